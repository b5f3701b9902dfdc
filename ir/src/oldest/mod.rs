//! The oldest LLVM that could have written a module: the newest release that brought anything in it.
//!
//! Types, constants, attributes and nodes are read off the context's tables, and only instructions need a walk.

mod debug_info;
pub mod forms;

use self::forms::NOTHING;
pub(crate) use self::forms::Need;
use crate::{
    AttrKind, AttrSet, Context, Global, GlobalId, LlvmVersion, MdNode, MetadataKind, Module, Op, Signatures, Type,
};

impl Module {
    /// The oldest LLVM that could have written the module, by all that is in it and by its
    /// [spelling](Context::spelling). Types, constants, attributes and nodes count even once nothing uses them.
    pub fn oldest_llvm(&self) -> LlvmVersion {
        self.newest_need().0
    }

    /// The same without its spelling, by which a module with a `ptr` is never older than LLVM 15.
    pub fn oldest_llvm_by_contents(&self) -> LlvmVersion {
        self.newest_need_from(LlvmVersion::default()).0
    }

    /// The functions that have the name of an intrinsic of a later release, if the module may be just what this release
    /// printed. To that release they are ordinary ones.
    pub fn intrinsics_unknown_to(&self, version: LlvmVersion) -> Vec<GlobalId> {
        let is_later = |global| of_intrinsic(self.context(), global).is_some_and(|(since, _)| since > version);
        let found = self.globals().iter().filter(|(_, global)| is_later(global) && self.is_unknown_to_writer(global));
        found.map(|(id, _)| id).collect()
    }

    /// LLVM always prints the name of the source, and gives the intrinsics that it knows their attributes.
    fn is_unknown_to_writer(&self, function: &Global) -> bool {
        let has = |kind| function.has_attribute(self.context(), kind);
        !self.is_edited()
            && self.source_filename().is_some()
            && !has(AttrKind::WillReturn)
            && !has(AttrKind::Speculatable)
    }

    pub(crate) fn newest_need(&self) -> Need {
        self.newest_need_from(self.context().spelling())
    }

    fn newest_need_from(&self, oldest: LlvmVersion) -> Need {
        let ctx = self.context();
        // Every context has the types up to `ptr`, in use or not.
        let types = ctx.all_types().filter(|&ty| ty > Type::PTR).map(|ty| forms::of_type(ctx, ty));
        let constants =
            ctx.all_constants().map(|constant| forms::of_constant(ctx, constant.ty(ctx), constant.kind(ctx)));
        let sets = (0..ctx.attr_sets.values.len()).filter(|&index| ctx.attr_sets.values.get(index).is_some());
        let attributes = sets.flat_map(|index| AttrSet::at(index).known(ctx));
        let attributes = attributes.map(|(kind, value)| forms::of_attribute(kind, value));
        let nodes = (0..ctx.node_count()).map(|index| of_node(ctx, MdNode::at(index)));
        let globals = self.globals().iter().map(|(_, global)| of_global(self, global));
        let instructions = self.functions().flat_map(|function| function.instructions()).map(|inst| {
            let ty = || match (inst.op(), inst.operands()) {
                (Op::Store(_), &[value, _]) => inst.function().type_of(value),
                _ => inst.ty(),
            };
            forms::of_operation(ctx, inst.op(), inst.flags(), ty)
        });
        let all = types.chain(constants).chain(attributes).chain(nodes).chain(globals).chain(instructions);
        // Names break ties, so that the order of the tables does not show.
        all.fold((oldest, ""), |most, need| if need.0 < most.0 { most } else { most.max(need) })
    }
}

fn of_node(ctx: &Context, node: MdNode) -> Need {
    let kind = node.kind(ctx);
    let fields = kind.fields().iter().zip(node.operands(ctx));
    let written = fields.filter(|(spec, value)| spec.since() > kind.since() && value.kind() != MetadataKind::Absent);
    written.map(|(spec, _)| (spec.since(), spec.field().name())).fold((kind.since(), kind.name()), Need::max)
}

fn of_global(module: &Module, global: &Global) -> Need {
    let ctx = module.context();
    // A name that is new to LLVM is an old front end's own in a module that still has typed pointers.
    let is_own = || ctx.has_typed_pointers() || module.is_unknown_to_writer(global);
    forms::of_properties(global).max(of_intrinsic(ctx, global).filter(|_| !is_own()).unwrap_or(NOTHING))
}

fn of_intrinsic(ctx: &Context, global: &Global) -> Option<Need> {
    let (signatures, ty) = (Signatures::of(global.name()?.text(ctx))?, global.value_type().as_function(ctx)?);
    Some((signatures.since(ctx, ty), signatures.stem))
}
