//! What a pointer is plainly an offset from.

use irtool_ir::{CastOp, Flags, Function, Linkage, Op, Value};

/// How many casts and offsets are followed.
const MAX_STEPS: usize = 8;

/// The pointer under any casts and offsets, and whether all of those stay in bounds.
pub(crate) fn origin(function: Function<'_>, mut pointer: Value) -> (Value, bool) {
    let (ctx, mut is_in_bounds) = (function.context(), true);
    for _ in 0..MAX_STEPS {
        let (op, flags, base) = match (pointer.as_inst(), pointer.as_const().and_then(|it| it.as_expr(ctx))) {
            (Some(inst), _) => (function.op(inst), function.flags(inst), function.operands(inst).first().copied()),
            (_, Some(expr)) => (expr.op(), expr.flags(), expr.operands().first().map(|&base| base.into())),
            _ => break,
        };
        match (op, base) {
            (Op::Cast(CastOp::BitCast), Some(base)) => pointer = base,
            (Op::Gep { .. }, Some(base)) => {
                (pointer, is_in_bounds) = (base, is_in_bounds && flags.contains(Flags::INBOUNDS))
            }
            _ => break,
        }
    }
    (pointer, is_in_bounds)
}

/// Whether a value is the address of a global that is sure to exist.
pub(crate) fn is_global(function: Function<'_>, value: Value) -> bool {
    let (globals, id) = (function.globals(), value.as_const().and_then(|it| it.as_global(function.context())));
    id.is_some_and(|id| globals.contains(id) && globals[id].linkage() != Linkage::ExternWeak)
}

/// Whether a pointer is not plainly inside a variable or an `alloca`.
pub(crate) fn may_be_null(function: Function<'_>, pointer: Value) -> bool {
    let (origin, is_in_bounds) = origin(function, pointer);
    let is_alloca = origin.as_inst().is_some_and(|inst| matches!(function.op(inst), Op::Alloca { .. }));
    !(is_in_bounds && (is_alloca || is_global(function, origin)))
}
