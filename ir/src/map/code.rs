//! Mapping instructions where they stand.
//!
//! Many bodies take three steps: each says what it mentions, side by side; the mapper maps that, in order, so that no
//! result depends on the threads; and each looks its things up, side by side again.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::mapper::Images;
use crate::{
    Access, Attachment, Block, Body, CallSig, Const, Indices, Inst, MapRules, Mapper, MdNode, Op, SourcePos, Symbol,
    Type, ValueKind, parallel,
};

/// Code.
impl<R: MapRules> Mapper<'_, R> {
    /// Maps all that a body mentions, after which it belongs to the destination. Its own ids stay the same.
    pub fn map_body(&mut self, body: &mut Body) {
        self.map_bodies([body]);
    }

    /// As [`map_body`](Self::map_body), for many bodies side by side.
    pub fn map_bodies<'b>(&mut self, bodies: impl IntoIterator<Item = &'b mut Body>) {
        let mut bodies = Vec::from_iter(bodies);
        for mentions in substitute_side_by_side(&mut bodies, Mentions::default) {
            self.map_types(mentions.types);
            mentions.symbols.into_iter().for_each(|old| _ = self.symbol(old));
            mentions.signatures.into_iter().for_each(|old| _ = self.signature(old));
            mentions.indices.into_iter().for_each(|old| _ = self.indices(old));
            mentions.constants.into_iter().for_each(|old| _ = self.constant(old));
            self.map_nodes(mentions.nodes);
        }
        substitute_side_by_side(&mut bodies, || &self.images);
    }

    /// Maps the nodes that some instructions refer to, and nothing else of them: for a copy within a module.
    pub fn map_metadata_of(&mut self, body: &mut Body, insts: &[Inst]) {
        let mut nodes = Vec::new();
        for &inst in insts {
            substitute_nodes(body, inst, |node| *nodes.push_mut(node));
        }
        if !nodes.is_empty() {
            self.map_nodes(nodes);
            insts.iter().for_each(|&inst| substitute_nodes(body, inst, |node| self.images.nodes[&node]));
        }
    }
}

fn substitute_side_by_side<S: Substitution + Send>(bodies: &mut [&mut Body], new: impl Fn() -> S + Sync) -> Vec<S> {
    let substitute = |(): &mut (), batch: &mut [&mut Body]| {
        let mut substitution = new();
        batch.iter_mut().for_each(|body| substitution.substitute_body(body));
        substitution
    };
    parallel::map_mut(bodies, |body| body.inst_capacity() / 8 + 1, || (), substitute)
}

fn substitute_nodes(body: &mut Body, inst: Inst, mut image: impl FnMut(MdNode) -> MdNode) {
    body.set_location(inst, body.location(inst).map(&mut image));
    for attachment in body.attachments_mut(inst) {
        *attachment = Attachment::new(attachment.kind(), image(attachment.node()));
    }
    for operand in body.shared_operands_mut(inst) {
        *operand = operand.as_node().map_or(*operand, |node| image(node).into());
    }
}

/// An answer for each kind of thing that code mentions.
pub(super) trait Substitution {
    fn symbol(&mut self, old: Symbol) -> Symbol;
    fn ty(&mut self, old: Type) -> Type;
    fn constant(&mut self, old: Const) -> Const;
    fn signature(&mut self, old: CallSig) -> CallSig;
    fn indices(&mut self, old: Indices) -> Indices;
    fn node(&mut self, old: MdNode) -> MdNode;
    fn pos(&mut self, old: Option<SourcePos>) -> Option<SourcePos>;

    fn substitute_op(&mut self, mut op: Op) -> Op {
        use Op::*;
        match &mut op {
            Alloca { allocated: ty, .. } | Gep { source: ty } => *ty = self.ty(*ty),
            Call(sig) | Invoke(sig) | CallBr(sig) => *sig = self.signature(*sig),
            ExtractValue(path) | InsertValue(path) => *path = self.indices(*path),
            Load(access) | Store(access) | Fence(access) | CmpXchg(access, _) | AtomicRmw(_, access) => {
                *access = Access::with_scope(*access, access.scope().map(|scope| self.symbol(scope)));
            }
            _ => {}
        }
        op
    }

    fn substitute_body(&mut self, body: &mut Body) {
        for arg in body.args().filter_map(|value| value.as_arg()) {
            body.set_arg_type(arg, self.ty(body.arg_types()[arg.index()]));
        }
        for block in (0..body.block_capacity()).map(Block::at) {
            body.set_block_pos(block, self.pos(body.block_pos(block)));
        }
        for inst in (0..body.inst_capacity()).map(Inst::at) {
            body.set_op(inst, self.substitute_op(body.op(inst)));
            body.set_inst_type(inst, self.ty(body.inst_type(inst)));
            body.set_pos(inst, self.pos(body.pos(inst)));
            substitute_nodes(body, inst, |node| self.node(node));
            for attachment in body.attachments_mut(inst) {
                *attachment = Attachment::new(self.symbol(attachment.kind()), attachment.node());
            }
            for operand in body.shared_operands_mut(inst) {
                match operand.kind() {
                    ValueKind::Const(old) => *operand = self.constant(old).into(),
                    ValueKind::String(old) => *operand = ValueKind::String(self.symbol(old)).into(),
                    _ => {}
                }
            }
        }
        body.rename_addressed_blocks(|label| self.symbol(label));
        body.use_list_orders_mut().clear();
    }
}

/// Implements the two steps that run side by side, from the list of what is mentioned.
macro_rules! substitutions {
    ($($method:ident $table:ident $id:ty;)*) => {
        /// Changes nothing, and lists what it is asked about.
        #[derive(Default)]
        struct Mentions {
            $($table: IndexSet<$id, FxBuildHasher>,)*
        }

        impl Substitution for Mentions {
            $(#[inline]
            fn $method(&mut self, old: $id) -> $id {
                self.$table.insert(old);
                old
            })*

            fn pos(&mut self, old: Option<SourcePos>) -> Option<SourcePos> {
                old
            }
        }

        /// Looks up what has been mapped. Within a module, strings stay and are not listed.
        impl Substitution for &Images {
            $(#[inline]
            fn $method(&mut self, old: $id) -> $id {
                self.$table.get(&old).copied().unwrap_or(old)
            })*

            fn pos(&mut self, old: Option<SourcePos>) -> Option<SourcePos> {
                old?.shifted(self.position_shift)
            }
        }
    };
}

substitutions! {
    symbol symbols Symbol;
    ty types Type;
    constant constants Const;
    signature signatures CallSig;
    indices indices Indices;
    node nodes MdNode;
}

impl<R: MapRules> Substitution for Mapper<'_, R> {
    fn symbol(&mut self, old: Symbol) -> Symbol {
        Mapper::symbol(self, old)
    }

    fn ty(&mut self, old: Type) -> Type {
        Mapper::ty(self, old)
    }

    fn constant(&mut self, old: Const) -> Const {
        Mapper::constant(self, old)
    }

    fn signature(&mut self, old: CallSig) -> CallSig {
        Mapper::signature(self, old)
    }

    fn indices(&mut self, old: Indices) -> Indices {
        *self.images.indices.entry(old).or_insert_with(|| Indices::new(self.to, old.as_slice(self.from)))
    }

    fn node(&mut self, old: MdNode) -> MdNode {
        Mapper::node(self, old)
    }

    fn pos(&mut self, old: Option<SourcePos>) -> Option<SourcePos> {
        Mapper::pos(self, old)
    }
}
