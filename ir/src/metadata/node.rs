//! Metadata nodes, and their attachment to instructions and globals.

use std::sync::LazyLock;

use smallvec::SmallVec;

use crate::{BuildError, BuildErrorKind, Context, Field, MdKind, Metadata, Place, SourcePos, Symbol};

define_id! {
    /// A metadata node. Nodes are not interned: two equal ones stay two, as they were written.
    MdNode
}

/// The contents of a metadata node. The operands of a specialised node are its fields, in its schema's order.
#[derive(Clone, Debug)]
pub struct MdData {
    operands: SmallVec<[Metadata; 4]>,
    pos: Option<SourcePos>,
    kind: MdKind,
    is_distinct: bool,
    /// A field that was set although its kind has none such, for the verifier to report.
    pub(super) stray_field: Option<Field>,
}

impl MdData {
    /// A node that is not distinct.
    #[inline]
    pub fn new(kind: MdKind, operands: &[Metadata]) -> Self {
        Self { operands: SmallVec::from_slice(operands), pos: None, kind, is_distinct: false, stray_field: None }
    }

    properties! {
        /// Where it was written.
        pos, set_pos: Option<SourcePos>;
        /// Whether it is kept apart from nodes with the same contents.
        is_distinct, set_distinct: bool;
    }

    /// The same node, but distinct.
    #[must_use]
    pub fn distinct(self) -> Self {
        Self { is_distinct: true, ..self }
    }

    pub(crate) fn stray_field(&self) -> Option<Field> {
        self.stray_field
    }

    /// What it is.
    #[inline]
    pub fn kind(&self) -> MdKind {
        self.kind
    }

    /// Its operands.
    #[inline]
    pub fn operands(&self) -> &[Metadata] {
        &self.operands
    }

    /// Its operands, to change.
    #[inline]
    pub fn operands_mut(&mut self) -> &mut [Metadata] {
        &mut self.operands
    }

    /// Sets one operand. Any that the node lacks before it become absent.
    pub fn set_operand(&mut self, index: usize, operand: Metadata) -> &mut Self {
        if index >= self.operands.len() {
            self.operands.resize(index + 1, Metadata::ABSENT);
        }
        self.operands[index] = operand;
        self
    }
}

impl MdNode {
    /// Its contents. A node that is reserved and not yet defined reads as `!{}`.
    #[inline]
    pub fn data(self, ctx: &Context) -> &MdData {
        static EMPTY: LazyLock<MdData> = LazyLock::new(|| MdData::new(MdKind::Tuple, &[]));
        ctx.nodes.get(self.index()).unwrap_or_else(|| &EMPTY)
    }

    /// What it is.
    #[inline]
    pub fn kind(self, ctx: &Context) -> MdKind {
        self.data(ctx).kind
    }

    /// Its operands.
    #[inline]
    pub fn operands(self, ctx: &Context) -> &[Metadata] {
        &self.data(ctx).operands
    }

    /// One operand, which is absent past the last.
    #[inline]
    pub fn operand(self, ctx: &Context, index: usize) -> Metadata {
        self.operands(ctx).get(index).copied().unwrap_or_default()
    }
}

/// Making metadata.
impl Context {
    /// A new node.
    pub fn add_node(&self, data: MdData) -> MdNode {
        MdNode::at(self.nodes.push(data))
    }

    /// A new `!{operands}`.
    pub fn md_tuple(&self, operands: &[Metadata]) -> MdNode {
        self.add_node(MdData::new(MdKind::Tuple, operands))
    }

    /// Ids for nodes that are [defined](Self::define_node) later, so that nodes can refer forwards and to themselves.
    pub fn reserve_nodes(&self, count: usize) -> impl ExactSizeIterator<Item = MdNode> + use<> {
        let first = self.nodes.reserve(count);
        self.nodes.allocate(first..first + count);
        (first..first + count).map(MdNode::at)
    }

    /// The id for one node that is [defined](Self::define_node) later.
    pub fn reserve_node(&self) -> MdNode {
        MdNode::at(self.nodes.reserve(1))
    }

    /// Gives a reserved node its contents. It is an error if it has some.
    pub fn define_node(&self, node: MdNode, data: MdData) -> Result<(), BuildError> {
        let is_new = self.nodes.fill(node.index(), data);
        if is_new {
            Ok(())
        } else {
            Err(BuildError::new("the node is defined already", Place::default()).of_kind(BuildErrorKind::Redefinition))
        }
    }

    /// The number of nodes made or reserved, used or not: one more than the highest index.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }
}

/// `!kind !node` on an instruction or a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attachment {
    kind: Symbol,
    node: MdNode,
}

impl Attachment {
    /// An attachment. The kind is the name without `!`.
    pub fn new(kind: Symbol, node: MdNode) -> Self {
        Self { kind, node }
    }

    /// The name, such as `tbaa`.
    #[inline]
    pub fn kind(self) -> Symbol {
        self.kind
    }

    /// The node.
    #[inline]
    pub fn node(self) -> MdNode {
        self.node
    }

    /// The first node in `attachments` of this kind.
    pub(crate) fn find(ctx: &Context, attachments: &[Self], kind: &str) -> Option<MdNode> {
        attachments.iter().find(|attachment| attachment.kind.text(ctx) == kind).map(|attachment| attachment.node)
    }
}
