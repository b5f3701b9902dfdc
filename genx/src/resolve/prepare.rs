//! Changes that let inference see more, and leave it fewer cases. The module stays valid.

use irtool_conventions::is_kernel;
use irtool_ir::{Align, AttrKind, AttrList, BuildError, CallSig, Context, Editor, Flags, GlobalId, Module, Op, Type};
use irtool_passes::{PassContext, PassError};

use super::constants::Contents;
use super::{Tables, attributes, slots};
use crate::expand::expand_constants;
use crate::space::{has_room_for_tags, is_generic};

pub(super) fn run(
    module: &mut Module,
    functions: &[GlobalId],
    tables: &mut Tables,
    cx: &mut PassContext,
) -> Result<(), PassError> {
    let ctx = module.context();
    for (_, global) in module.globals().iter() {
        let contents = global.constants().fold(Contents::empty(), |all, one| all | tables.contents(ctx, one));
        let refuse = |why| Err(PassError::new(why, global.place(ctx)));
        if contents.contains(Contents::FOREIGN) {
            return refuse("an initializer makes a generic pointer to memory that is not private, local or global");
        } else if contents.contains(Contents::TAG) && !has_room_for_tags(ctx) {
            return refuse("a generic pointer in an initializer needs a tag, which only 64-bit pointers have room for");
        }
    }
    for &id in functions {
        let editor = &mut module.edit(id);
        let ctx = editor.context();
        expand_constants(editor, |constant| (tables.contents(ctx, constant) - Contents::GENERIC).is_empty())?;
        copy_byval_arguments(editor)?;
        slots::promote(editor, &mut tables.types, cx)?;
        cx.invalidate(id);
    }
    let (ctx, globals) = module.context_and_globals_mut();
    for id in globals.ids().collect::<Vec<_>>() {
        let global = &mut globals[id];
        if let Some(ty) = global.value_type().as_function(ctx).filter(|_| !is_kernel(ctx, global)) {
            global.set_attributes(without_generic_byval(ctx, global.attributes(), ty.params()));
        }
    }
    Ok(())
}

fn without_generic_byval(ctx: &Context, list: AttrList, params: &[Type]) -> AttrList {
    let by_value = |&index: &usize| is_generic(ctx, params[index]) && list.param(ctx, index).has(ctx, AttrKind::ByVal);
    (0..params.len()).filter(by_value).fold(list, |list, index| {
        list.with_param(ctx, index, attributes::without(ctx, list.param(ctx, index), &[AttrKind::ByVal]))
    })
}

/// A call cannot copy through a tagged pointer, so the caller makes the copy that `byval` asks for.
fn copy_byval_arguments(editor: &mut Editor<'_>) -> Result<(), BuildError> {
    let ctx = editor.context();
    let Some(entry) = editor.entry() else { return Ok(()) };
    for inst in editor.insts().filter(|&inst| editor.op(inst).call_sig().is_some()).collect::<Vec<_>>() {
        let Some(call) = editor.inst(inst).as_call() else { continue };
        let declared = call.called_function().map_or(AttrList::EMPTY, |callee| editor.globals()[callee].attributes());
        let (own, args) = (call.info().attributes(), call.args());
        let by_value = |index: usize| {
            let set = [own, declared]
                .map(|list| list.param(ctx, index))
                .into_iter()
                .find(|set| set.has(ctx, AttrKind::ByVal))?;
            // Before LLVM 9 the attribute named no type.
            set.ty(ctx, AttrKind::ByVal).or(editor.type_of(args[index]).pointee(ctx))
        };
        let generic = (0..args.len()).filter(|&index| is_generic(ctx, editor.type_of(args[index])));
        let copies: Vec<_> = generic.filter_map(|index| Some((index, args[index], by_value(index)?))).collect();
        if copies.is_empty() {
            continue;
        }
        let (mut info, types) = (call.info().clone(), args.iter().map(|&arg| editor.type_of(arg)).collect::<Vec<_>>());
        info.set_attributes(without_generic_byval(ctx, own, &types));
        if !matches!(editor.op(inst), Op::Call(_)) || editor.flags(inst).contains(Flags::MUSTTAIL) {
            return Err(editor.error_at(inst, "only a plain `call` can pass a generic pointer `byval`"));
        }
        editor.set_op(inst, Op::Call(CallSig::new(ctx, info)));
        // `tail` promised that the callee leaves the caller's allocas alone.
        let flags = editor.flags(inst) - Flags::TAIL;
        editor.set_flags(inst, flags);
        for (index, source, allocated) in copies {
            let stated =
                [own, declared].map(|list| list.param(ctx, index).int(ctx, AttrKind::Align).and_then(Align::new));
            let align = stated[0].max(stated[1]).max(allocated.abi_align(ctx));
            let slot =
                editor.at_start(entry).build(Op::Alloca { allocated, align }, ctx.pointer_to(allocated, 0), &[])?;
            let b = &mut editor.before(inst);
            b.memcpy(slot, source, ctx.const_int(Type::I64, allocated.alloc_size(ctx).unwrap_or(0).into()))?;
            let copy = b.addrspacecast(slot, types[index])?;
            editor.set_operand(inst, index + 1, copy);
        }
    }
    Ok(())
}
