//! The oldest LLVM that could have written a module: the newest release that brought anything in it.
//!
//! Types, constants, attributes and nodes are read off the context's tables, and only instructions need a walk.

mod debug_info;
pub mod forms;

use self::forms::NOTHING;
pub(crate) use self::forms::Need;
use crate::{AttrSet, Context, Global, LlvmVersion, MdNode, MetadataKind, Module, Op, Signatures, Type};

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
        let globals = self.globals().iter().map(|(_, global)| of_global(ctx, global));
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

fn of_global(ctx: &Context, global: &Global) -> Need {
    // A name that is new to LLVM is an old front end's own in a module that still has typed pointers.
    let intrinsic = global.name().filter(|_| !ctx.has_typed_pointers()).and_then(|name| {
        let (signatures, ty) = (Signatures::of(name.text(ctx))?, global.value_type().as_function(ctx)?);
        Some((signatures.since(ctx, ty), signatures.stem))
    });
    forms::of_properties(global).max(intrinsic.unwrap_or(NOTHING))
}
