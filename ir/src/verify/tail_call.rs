//! `musttail` calls.

use super::Check;
use crate::views::Call;
use crate::{AttrKind, AttrList, Attribute, CastOp, ConstKind, Context, FunctionType, Op, Type};

/// The attributes of a parameter that decide how it is passed.
fn passing(ctx: &Context, list: AttrList, index: usize) -> impl Iterator<Item = &Attribute> {
    use AttrKind::*;
    let set = list.param(ctx, index);
    let is_in_memory = set.has(ctx, ByVal) || set.has(ctx, ByRef);
    set.attributes(ctx).iter().filter(move |attribute| match attribute.kind() {
        Some(StructRet | ByVal | InAlloca | InReg | StackAlignment | Preallocated | ByRef) => true,
        Some(SwiftSelf | SwiftAsync | SwiftError) => true,
        kind => kind == Some(Align) && is_in_memory,
    })
}

pub(super) fn check(call: Call<'_>, callee: &FunctionType, is_intrinsic: bool) -> Check {
    let (f, ctx) = (call.function(), call.context());
    let Some(caller) = f.global().value_type().as_function(ctx) else { return Ok(()) };
    let is_asm = call.callee().as_const().is_some_and(|callee| matches!(callee.kind(ctx), ConstKind::InlineAsm(_)));
    let is_alike = |a: Type, b: Type| a == b || a.is_pointer(ctx) && a.address_space(ctx) == b.address_space(ctx);
    let convention = call.info().calling_conv();
    ensure!(!is_asm, "inline assembly cannot be called with `musttail`");
    ensure!(caller.is_variadic() == callee.is_variadic(), "a `musttail` call must be variadic just if its caller is");
    ensure!(is_alike(caller.result(), callee.result()), "a `musttail` call must return what its caller does");
    ensure!(convention == f.global().calling_conv(), "a `musttail` call must have its caller's calling convention");
    check_return(call)?;

    let lists = [f.global().attributes(), call.info().attributes()];
    if let Some(name @ ("tailcc" | "swifttailcc")) = convention.name() {
        use AttrKind::*;
        for kind in [InAlloca, InReg, SwiftError, Preallocated, ByRef] {
            let has = lists.iter().any(|list| list.params(ctx).iter().any(|set| set.has(ctx, kind)));
            ensure!(!has, "a `musttail` call in `{name}` cannot involve `{kind}` parameters");
        }
        ensure!(!caller.is_variadic(), "a `musttail` call in `{name}` cannot be variadic");
        return Ok(());
    }
    let (own, passed) = (caller.params(), callee.params());
    let are_alike = own.len() == passed.len() && own.iter().zip(passed).all(|(&a, &b)| is_alike(a, b));
    ensure!(is_intrinsic || are_alike, "a `musttail` call must have its caller's parameter types");
    let agree = (0..own.len()).all(|index| passing(ctx, lists[0], index).eq(passing(ctx, lists[1], index)));
    ensure!(agree, "a `musttail` call must pass each parameter as its caller receives it");
    Ok(())
}

/// Nothing but a `bitcast` may come between the call and the `ret` of its result.
fn check_return(call: Call<'_>) -> Check {
    let (f, ctx) = (call.function(), call.context());
    let after = std::iter::successors(f.next_inst(call.id()), |&inst| f.next_inst(inst));
    let mut after = after.map(|inst| f.inst(inst)).filter(|inst| !inst.op().is_debug_record()).peekable();
    let cast = after.next_if(|next| next.op() == Op::Cast(CastOp::BitCast) && next.operands() == [call.result()]);
    let result = cast.map_or(call.result(), |cast| cast.result());
    let is_returned = after.next().is_some_and(|next| {
        let is_result = |&value| value == result || crate::Value::as_const(value).is_some_and(|c| c.is_undefined(ctx));
        next.op() == Op::Ret && next.operands().iter().all(is_result)
    });
    ensure!(is_returned, "a `musttail` call must be followed by a `ret` of its result");
    Ok(())
}
