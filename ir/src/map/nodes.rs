//! Metadata, as a graph to map.

use rustc_hash::FxHashMap;

use super::graph::{self, Graph, Opened, Vertex};
use crate::{ConstKind, MapRules, Mapper, MdData, MdNode, Metadata, MetadataKind, Rule};

/// Metadata.
impl<R: MapRules> Mapper<'_, R> {
    /// What a node becomes. Within a module, a node is copied if a rule says so or if it leads to one that changes.
    #[inline]
    pub fn node(&mut self, old: MdNode) -> MdNode {
        self.images.nodes.get(&old).copied().unwrap_or_else(|| {
            self.map_nodes([old]);
            self.images.nodes[&old]
        })
    }

    /// Maps several nodes at once, which is faster than one by one.
    pub fn map_nodes(&mut self, nodes: impl IntoIterator<Item = MdNode>) {
        graph::map(self, &mut nodes.into_iter());
    }

    /// What an operand of a node becomes.
    pub fn metadata(&mut self, old: Metadata) -> Metadata {
        match old.kind() {
            MetadataKind::Node(node) => self.node(node).into(),
            MetadataKind::String(text) => self.symbol(text).into(),
            MetadataKind::Const(constant) => {
                let new = self.constant(constant);
                let is_lost = *new.kind(self.to) == ConstKind::Poison && constant.as_global(self.from).is_some();
                if is_lost { Metadata::NULL } else { new.into() }
            }
            MetadataKind::WideInt(number) => {
                number.as_int(self.from).map_or(old, |number| Metadata::wide_int(self.to, number.clone()))
            }
            MetadataKind::Absent | MetadataKind::Null | MetadataKind::Int(_) => old,
        }
    }

    /// What the contents of a node become, for a caller that makes the node itself.
    pub fn node_contents(&mut self, old: &MdData) -> MdData {
        let mut new = old.clone();
        new.set_pos(self.pos(old.pos()));
        new.operands_mut().iter_mut().for_each(|operand| *operand = self.metadata(*operand));
        new
    }
}

impl<R: MapRules> Graph<MdNode> for Mapper<'_, R> {
    type Contents = MdData;

    fn images(&mut self) -> &mut FxHashMap<MdNode, MdNode> {
        &mut self.images.nodes
    }

    fn open(&mut self, old: MdNode) -> Opened<MdNode, MdData> {
        let (mut contents, mut is_changed) = match self.rules.node(old) {
            Rule::Use(new) => return Opened::Settled(new),
            Rule::Copy(data) => (data, true),
            Rule::Rebuild => (old.data(self.from).clone(), !self.is_within_a_module()),
        };
        contents.set_pos(self.pos(contents.pos()));
        for leaf in contents.operands_mut().iter_mut().filter(|operand| operand.as_node().is_none()) {
            let new = self.metadata(*leaf);
            is_changed |= std::mem::replace(leaf, new) != new;
        }
        let children = contents.operands().iter().filter_map(|operand| operand.as_node()).collect();
        Opened::Vertex(Vertex { children, is_changed, is_distinct: contents.is_distinct(), contents })
    }

    fn reserve(&mut self, _: &MdData) -> MdNode {
        self.to.reserve_node()
    }

    fn define(&mut self, reserved: Option<MdNode>, mut contents: MdData, children: &[MdNode]) -> MdNode {
        let slots = contents.operands_mut().iter_mut().filter(|operand| operand.as_node().is_some());
        slots.zip(children).for_each(|(slot, &child)| *slot = child.into());
        let Some(new) = reserved else { return self.rules.add_node(self.to, contents) };
        let defined = self.to.define_node(new, contents);
        debug_assert!(defined.is_ok(), "a node is defined once");
        new
    }
}
