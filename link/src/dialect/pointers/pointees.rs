//! Writing down, in attributes, the pointees that older releases took from a typed pointer.

use irtool_ir::{AttrKind, AttrList, AttrValue, Attribute, Context, Instruction, Intrinsic, Module, Type};

use crate::dialect::{Dialect, Result, assembly, edit};

/// The attributes whose type could be left out, each with the release that needs it.
const NEEDED: [(AttrKind, u32); 3] = [(AttrKind::ByVal, 12), (AttrKind::StructRet, 12), (AttrKind::InAlloca, 13)];

pub(in crate::dialect) fn state_pointees(module: &mut Module, to: Dialect) -> Result<()> {
    if !module.context().has_typed_pointers() || to.lacks(12) {
        return Ok(());
    }
    for id in Vec::from_iter(module.globals().ids()) {
        let (ctx, old) = (module.context(), module[id].attributes());
        let new = with_types(ctx, old, |index| module[id].value_type().children(ctx).get(1 + index).copied(), to);
        if new != old {
            module[id].set_attributes(new);
        }
    }
    let lacks_types = |inst: Instruction<'_>| {
        inst.op().call_sig().is_some() && of_call(inst, to) != edit::call_attributes(inst.context(), inst.op())
    };
    let stated = edit::rewrite_each(module, lacks_types, |editor, call| {
        let attributes = of_call(editor.inst(call), to);
        edit::change_signature(editor, call, |info| _ = info.set_attributes(attributes));
        Ok(())
    });
    stated.map(drop)
}

fn stating(ctx: &Context, list: AttrList, index: usize, kind: AttrKind, pointer: Option<Type>) -> AttrList {
    let set = list.param(ctx, index);
    match pointer.and_then(|pointer| pointer.pointee(ctx)).filter(|_| set.ty(ctx, kind).is_none()) {
        Some(pointee) => list.with_param(ctx, index, set.with(ctx, Attribute::Known(kind, AttrValue::Type(pointee)))),
        None => list,
    }
}

fn with_types(ctx: &Context, mut list: AttrList, type_of: impl Fn(usize) -> Option<Type>, to: Dialect) -> AttrList {
    for (index, set) in list.params(ctx).iter().enumerate() {
        for (kind, _) in NEEDED.into_iter().filter(|&(kind, since)| to.has(since) && set.has(ctx, kind)) {
            list = stating(ctx, list, index, kind, type_of(index));
        }
    }
    list
}

fn of_call(call: Instruction<'_>, to: Dialect) -> AttrList {
    let (ctx, function) = (call.context(), call.function());
    let type_of = |index: usize| call.operands().get(1 + index).map(|&arg| function.type_of(arg));
    let list = with_types(ctx, edit::call_attributes(ctx, call.op()), type_of, to);
    let name = edit::callee(call).and_then(|id| function.globals()[id].name()).map(|name| name.text(ctx));
    let of_intrinsic = name.filter(|name| name.starts_with(b"llvm.")).and_then(|name| match name {
        _ if to.lacks(if name.starts_with(b"llvm.preserve.") { 13 } else { 15 }) => None,
        _ if name.starts_with(b"llvm.experimental.gc.statepoint") => Some(2),
        _ => Intrinsic::element_type_argument(name),
    });
    let of_assembly = assembly::called(call).filter(|_| to.has(14)).map(|asm| assembly::indirect_arguments(ctx, asm));
    let indices = of_intrinsic.into_iter().chain(of_assembly.into_iter().flatten());
    indices.fold(list, |list, index| stating(ctx, list, index, AttrKind::ElementType, type_of(index)))
}
