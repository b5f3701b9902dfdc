//! Phis that merge only one value.

use irtool_ir::{AttrKind, Const, ConstKind, ConstMemo, Context, DomTree, Function, Inst, Op, Value, ValueKind};

/// Whether a value is plainly never poison.
pub fn is_never_poison(function: Function<'_>, value: Value) -> bool {
    let ctx = function.context();
    match value.kind() {
        ValueKind::Const(constant) => {
            use ConstKind::*;
            let is_plain = |kind: &ConstKind| matches!(kind, Int(_) | Float(_) | Null | Zero | Undef | Global(_));
            match constant.kind(ctx) {
                Aggregate(_) | Splat(_) => constant.operands(ctx).iter().all(|part| is_plain(part.kind(ctx))),
                kind => is_plain(kind),
            }
        }
        ValueKind::Arg(arg) => function.global().attributes().param(ctx, arg.index()).has(ctx, AttrKind::NoUndef),
        ValueKind::Inst(inst) => match function.op(inst) {
            Op::Call(sig) => sig.info(ctx).attributes().result(ctx).has(ctx, AttrKind::NoUndef),
            op => matches!(op, Op::Alloca { .. } | Op::Freeze),
        },
        _ => false,
    }
}

/// Whether a value is a constant that divides, as one could before LLVM 15. It must not be computed on more paths.
pub fn may_trap(ctx: &Context, value: Value) -> bool {
    let divides = |part: Const, operands: &[bool]| {
        operands.contains(&true)
            || matches!(part.as_expr(ctx).map(|expr| expr.op()), Some(Op::Binary(op)) if op.is_int_division())
    };
    value.as_const().is_some_and(|root| !root.operands(ctx).is_empty() && ConstMemo::new().compute(ctx, root, divides))
}

/// The value that can stand for a phi of a reachable block, if every entry is that, the phi, or undefined.
pub fn sole_value(function: Function<'_>, tree: &DomTree, phi: Inst) -> Option<Value> {
    let ctx = function.context();
    let (mut sole, mut has_undef, mut has_poison) = (None, false, false);
    for (value, _) in function.incoming(phi).filter(|&(value, from)| value != phi.into() && tree.contains(from)) {
        match value.as_const().map(|constant| constant.kind(ctx)) {
            Some(ConstKind::Undef) => has_undef = true,
            Some(ConstKind::Poison) => has_poison = true,
            _ if *sole.get_or_insert(value) != value => return None,
            _ => {}
        }
    }
    let ty = function.inst_type(phi);
    let Some(sole) = sole else { return Some(if has_undef { ctx.undef(ty) } else { ctx.poison(ty) }.into()) };
    // Without an undefined entry, every way in has been through the definition.
    let is_available = |definition: Inst| {
        let blocks = function.block_of(definition).zip(function.block_of(phi));
        !function.op(definition).is_terminator() && blocks.is_some_and(|(from, to)| tree.strictly_dominates(from, to))
    };
    let is_in_reach = !(has_undef || has_poison) || (sole.as_inst().is_none_or(is_available) && !may_trap(ctx, sole));
    (is_in_reach && (!has_undef || is_never_poison(function, sole))).then_some(sole)
}
