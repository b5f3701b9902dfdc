//! Typed and opaque pointers.
//!
//! The dialect of pointers belongs to a module's context, so a change [maps](rebuild) the module into a new one.
//! On the way to typed pointers, every pointer first becomes an `i8*`. The instructions then get the
//! [pointees that are evident](evidence), and [casts](casts) wherever a use needs another.

mod casts;
mod evidence;
mod handles;
mod pointees;
mod rebuild;
mod signatures;

use irtool_ir::{CastOp, Const, ConstKind, Context, Id, IdMap, Instruction, LlvmVersion, MdNode, Module, Op, Type};
pub(super) use pointees::state_pointees;

use super::{Result, edit};

pub(super) fn has_target_types(ctx: &Context) -> bool {
    ctx.all_types().any(|ty| ty.as_target(ctx).is_some())
}

/// Whether it has an `alloca`, or the address of a global for anything but a call. In LLVM 13 those are typed,
/// unless what they point to is itself a `ptr`.
pub(super) fn takes_an_address(module: &Module) -> bool {
    let (ctx, mut holds) = (module.context(), IdMap::<Const, bool>::new());
    for constant in ctx.all_constants() {
        let is_address = match constant.kind(ctx) {
            &ConstKind::Global(id) => !module.globals().contains(id) || !module[id].value_type().is_pointer(ctx),
            kind => matches!(kind, ConstKind::BlockAddress { .. }),
        };
        holds[constant] = is_address || constant.operands(ctx).iter().any(|&operand| holds[operand]);
    }
    let is_address = |constant: Option<Const>| constant.is_some_and(|constant| holds[constant]);
    let takes = |inst: Instruction<'_>| {
        let operands = &inst.operands()[usize::from(edit::callee(inst).is_some())..];
        matches!(inst.op(), Op::Alloca { allocated, .. } if !allocated.is_pointer(ctx) && inst.function().users(inst.id()).next().is_some())
            || operands.iter().any(|operand| is_address(operand.as_const()))
    };
    let mut in_nodes = (0..ctx.node_count()).flat_map(|index| MdNode::from_index(index).operands(ctx));
    module.globals().iter().flat_map(|(_, global)| global.constants()).any(|constant| holds[constant])
        || in_nodes.any(|operand| is_address(operand.as_const()))
        || !edit::find(module, takes).is_empty()
}

pub(super) fn make_opaque(module: &mut Module) -> Result<()> {
    rebuild::rebuild(module, Module::new(), false);
    module.set_spelling(module.context().spelling().max(LlvmVersion::V15));
    remove_idle_casts(module)
}

pub(super) fn make_typed(module: &mut Module) -> Result<()> {
    rebuild::rebuild(module, Module::with_typed_pointers(), false);
    edit::rewrite(module, |inst| inst.op().is_terminator(), |editor, _| casts::insert(editor)).map(drop)
}

/// From LLVM 20 on, `x86_mmx` is `<1 x i64>`.
pub(super) fn replace_mmx(module: &mut Module) -> Result<()> {
    let ctx = module.context();
    let is_held = ctx.all_types().any(|ty| ty.children(ctx).contains(&Type::X86_MMX))
        || ctx.all_constants().any(|constant| constant.ty(ctx) == Type::X86_MMX)
        || module.globals().iter().any(|(_, global)| global.value_type() == Type::X86_MMX);
    let is_used = |inst: Instruction<'_>| match inst.op() {
        Op::Alloca { allocated: ty, .. } | Op::Gep { source: ty } => ty == Type::X86_MMX,
        _ => inst.ty() == Type::X86_MMX,
    };
    if is_held || !edit::find(module, is_used).is_empty() {
        rebuild::rebuild(module, Module::new(), true);
        remove_idle_casts(module)?;
    }
    Ok(())
}

fn remove_idle_casts(module: &mut Module) -> Result<()> {
    let is_idle = |inst: Instruction<'_>| {
        inst.op() == Op::Cast(CastOp::BitCast) && inst.function().type_of(inst.operands()[0]) == inst.ty()
    };
    let removed = edit::rewrite_each(module, is_idle, |editor, cast| {
        let value = editor.operands(cast)[0];
        editor.replace_all_uses(cast, value);
        editor.erase(cast);
        Ok(())
    });
    removed.map(drop)
}
