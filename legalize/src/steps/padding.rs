//! An atomic operation on part of a word accesses the whole word, which must then lie inside the variable.

use irtool_ir::{Align, Context, GlobalKind, Inst, Module, Op, Type};
use rustc_hash::FxHashSet;

use super::globals::redirect_uses;
use super::initializers::alignment;
use crate::error::Result;
use crate::rules::{CONSTANT, GENERIC, WORD_BYTES, is_for_tools};

/// Makes whole, aligned words of every variable that a pointer of one of these address spaces may reach.
pub(super) fn pad_variables(module: &mut Module, spaces: &FxHashSet<u32>) -> Result<()> {
    let is_generic = spaces.contains(&GENERIC);
    let word = Align::new(WORD_BYTES);

    let mut successors = Vec::new();
    for id in Vec::from_iter(module.globals().ids()) {
        let (ctx, old) = (module.context(), &module[id]);
        let is_reached = spaces.contains(&old.address_space()) || is_generic && old.address_space() != CONSTANT;
        let is_data = old.kind() == GlobalKind::Variable && !is_for_tools(ctx, old);
        let Some(value) = old.initializer().filter(|_| is_reached && is_data) else { continue };
        let (ty, align) = (padded(ctx, old.value_type()), word.max(Some(alignment(ctx, old))));
        if ty == old.value_type() {
            module[id].set_align(align);
            continue;
        }
        let mut new = old.retyped(ty, old.address_space());
        let members = [value, ctx.const_zero(ty.children(ctx)[1])];
        new.set_initializer(Some(if value.is_undefined(ctx) {
            ctx.undef(ty)
        } else {
            ctx.const_aggregate(ty, &members)
        }));
        new.set_align(align);
        successors.push((id, module.replace_global(id, new)));
    }
    redirect_uses(module, &successors);

    for id in module.function_ids().into_iter().filter(|_| is_generic) {
        let mut editor = module.edit(id);
        for inst in editor.insts().collect::<Vec<Inst>>() {
            let (ctx, Op::Alloca { allocated, align }) = (editor.context(), editor.op(inst)) else { continue };
            // With a count, each element is padded, which is more than enough.
            let (ty, align) = (padded(ctx, allocated), word.max(align.or(allocated.abi_align(ctx))));
            let (old, count) = (editor.inst_type(inst), editor.operands(inst).to_vec());
            if ty == allocated {
                editor.set_op(inst, Op::Alloca { allocated, align });
                continue;
            }
            let pointer = ctx.pointer_to(ty, old.address_space(ctx).unwrap_or(0));
            let mut builder = editor.before(inst);
            let new = builder.build(Op::Alloca { allocated: ty, align }, pointer, &count)?;
            let new = builder.as_pointer_to(new, allocated)?;
            editor.replace(inst, new);
        }
    }
    Ok(())
}

/// A type that starts with `ty`, and is a whole number of words.
fn padded(ctx: &Context, ty: Type) -> Type {
    match ty.alloc_size(ctx).map_or(0, |size| size % WORD_BYTES) {
        0 => ty,
        rest => ctx.struct_type(&[ty, ctx.array_type(Type::I8, WORD_BYTES - rest)], true),
    }
}
