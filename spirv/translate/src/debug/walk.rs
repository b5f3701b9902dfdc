//! The order in which nodes are described.
//!
//! Debug information is a graph with cycles, and SPIR-V wants nearly every id defined before it is used. So a node is
//! described after those that it needs, a cycle is cut at a struct by declaring it first, and whatever merely belongs
//! to a node (methods, template parameters, retained variables) waits until that node is done.

use irtool_ir::{Field, MdKind, MdNode};
use irtool_spirv::Id;

use super::emit::Op;
use super::{Describer, composites};

/// How often a type is entered while it is still waiting for its parts. Going round a cycle again leads to its struct.
const MAX_VISITS: u8 = 4;

/// The most steps and operands. Nodes that share long lists could otherwise ask for the square of the input's size.
pub(super) const MAX_WORK: usize = 1 << 26;

/// The fields whose nodes an instruction refers to.
#[rustfmt::skip]
const NEEDED: [Field; 18] = [
    Field::Unit, Field::Scope, Field::InlinedAt, Field::Type, Field::BaseType, Field::Types, Field::ExtraData,
    Field::Count, Field::LowerBound, Field::UpperBound, Field::Stride, Field::DataLocation, Field::Associated,
    Field::Allocated, Field::Rank, Field::StringLength, Field::Entity, Field::Var,
];

/// The instruction that describes a node.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) id: Id,
    pub(super) op: Op,
    /// The `DebugTypeBasic` that it is, or is another name for.
    pub(super) basic: Option<Id>,
}

/// How far the description of a node has come.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// None if it is not done, or if SPIR-V cannot describe it.
    pub(super) entry: Option<Entry>,
    visits: u8,
    is_done: bool,
}

impl Progress {
    pub(super) fn is_under_way(self) -> bool {
        self.visits > 0 && !self.is_done
    }
}

pub(super) enum Step {
    Enter(MdNode),
    Finish(MdNode),
}

/// What waits until the node that it belongs to is described.
pub(super) enum Later {
    Node(MdNode),
    /// An element of a struct, with the id that the struct has listed for it.
    Member {
        node: MdNode,
        owner: MdNode,
        reserved: Id,
    },
    /// The template parameters of a struct or a function.
    Template(MdNode),
}

impl Describer<'_, '_> {
    /// Describes a node, and all that it needs or that belongs to it.
    pub(super) fn describe(&mut self, node: impl Into<Option<MdNode>>) {
        self.require(node.into());
        while let Some(job) = self.later.pop_front().filter(|_| self.may_go_on()) {
            match job {
                Later::Node(node) => self.require(Some(node)),
                Later::Member { node, owner, reserved } => {
                    self.require(composites::member_type(self.ctx, node));
                    self.member(node, owner, Some(reserved));
                }
                Later::Template(node) => self.template(node),
            }
        }
    }

    /// Describes a node and all that it needs. It is never called while another node is under way.
    pub(super) fn require(&mut self, node: Option<MdNode>) {
        let Some(node) = node.filter(|&node| !self.info.nodes[node].is_done) else { return };
        self.steps.push(Step::Enter(node));
        while let Some(step) = self.steps.pop().filter(|_| self.may_go_on()) {
            match step {
                Step::Enter(node) => self.enter(node),
                Step::Finish(node) => {
                    let entry = self.finish(node);
                    let progress = &mut self.info.nodes[node];
                    (progress.entry, progress.is_done) = (entry, true);
                }
            }
        }
    }

    /// Counts one step, and tells whether the work so far is within the limit.
    pub(super) fn may_go_on(&mut self) -> bool {
        self.writer.work += 1;
        self.writer.work <= MAX_WORK
    }

    fn enter(&mut self, node: MdNode) {
        let (ctx, progress) = (self.ctx, &mut self.info.nodes[node]);
        let (kind, is_struct) = (node.kind(ctx), composites::is_struct(ctx, node));
        if progress.is_done || progress.visits >= if kind.is_type() && !is_struct { MAX_VISITS } else { 1 } {
            return;
        }
        progress.visits += 1;
        self.lend_name(node);
        self.steps.push(Step::Finish(node));

        // In the OpenCL set, a struct may list its members before they are defined.
        if kind == MdKind::CompositeType && !(is_struct && self.set().is_opencl()) {
            let elements = node.list(ctx, Field::Elements).iter().rev().filter_map(|element| element.as_node());
            let parts = elements.filter(|&element| !is_struct || composites::is_member(ctx, element));
            self.steps.extend(parts.map(Step::Enter));
        }
        let declaration = node.node(ctx, Field::Declaration).filter(|_| kind == MdKind::Subprogram);
        for needed in NEEDED.iter().rev().filter_map(|&field| node.node(ctx, field)).chain(declaration) {
            match needed.kind(ctx) {
                MdKind::Tuple => {
                    let listed = needed.operands(ctx).iter().rev().filter_map(|element| element.as_node());
                    self.steps.extend(listed.map(Step::Enter));
                }
                _ => self.steps.push(Step::Enter(needed)),
            }
        }
    }

    fn finish(&mut self, node: MdNode) -> Option<Entry> {
        match node.kind(self.ctx) {
            MdKind::CompileUnit => self.unit(node),
            MdKind::Subprogram => self.function(node),
            MdKind::LexicalBlock | MdKind::Namespace | MdKind::CommonBlock => self.block(node),
            MdKind::LexicalBlockFile => self.block_in_file(node),
            MdKind::Module => self.source_module(node),
            MdKind::ImportedEntity => self.import(node),
            MdKind::Location => self.inlined_at(node),
            MdKind::LocalVariable => self.local_variable(node),
            MdKind::GlobalVariable => self.global_variable(node),
            MdKind::BasicType | MdKind::FixedPointType => self.basic_type(node),
            MdKind::StringType => self.string_type(node),
            MdKind::DerivedType => self.derived_type(node),
            MdKind::SubroutineType => self.function_type(Some(node)),
            MdKind::CompositeType => self.composite_type(node),
            MdKind::SubrangeType => self.type_in(node, Field::BaseType),
            MdKind::Subrange | MdKind::GenericSubrange => self.subrange(node),
            _ => None,
        }
    }
}
