//! The intrinsics that work across the lanes of a vector.

use irtool_ir::{ApInt, BinaryOp, IntPredicate, Intrinsic, Op};

use crate::interpreter::operation::{Operand, Operation};
use crate::interpreter::value::{check_limits, total};
use crate::interpreter::{Memory, Result, Val};

/// The result, or `None` if the intrinsic is not one of these.
pub(super) fn compute(intrinsic: Intrinsic, call: Operation<'_>, memory: &Memory<'_>) -> Result<Option<Val>> {
    use Intrinsic::*;
    let by_op = |op| reduce(call, |step| step.evaluate(Op::Binary(op), memory));
    let by_intrinsic = |intrinsic| reduce(call, |step| super::compute(intrinsic, step, memory));
    let lanes = |operand: usize| call.val(operand).members();
    let start = |operand: usize| call.val(operand).require_u64("an index").map(|index| index as usize);
    let lane_or_poison = |lane: Option<&Val>| Ok(lane.cloned().unwrap_or(Val::Poison));
    check_limits(call.ctx, call.ty)?;
    let result = match intrinsic {
        VectorReduceAdd => by_op(BinaryOp::Add),
        VectorReduceMul => by_op(BinaryOp::Mul),
        VectorReduceAnd => by_op(BinaryOp::And),
        VectorReduceOr => by_op(BinaryOp::Or),
        VectorReduceXor => by_op(BinaryOp::Xor),
        VectorReduceFadd => by_op(BinaryOp::FAdd),
        VectorReduceFmul => by_op(BinaryOp::FMul),
        VectorReduceSmax => by_intrinsic(Smax),
        VectorReduceSmin => by_intrinsic(Smin),
        VectorReduceUmax => by_intrinsic(Umax),
        VectorReduceUmin => by_intrinsic(Umin),
        VectorReduceFmax => by_intrinsic(Maxnum),
        VectorReduceFmin => by_intrinsic(Minnum),
        VectorReduceFmaximum => by_intrinsic(Maximum),
        VectorReduceFminimum => by_intrinsic(Minimum),
        VectorReverse => Ok(lanes(0).iter().rev().cloned().collect()),
        VectorExtract => call.each_lane(|lane| lane_or_poison(lanes(0).get(start(1)?.saturating_add(lane)))),
        VectorInsert => call.each_lane(|lane| {
            lane_or_poison(lane.checked_sub(start(2)?).and_then(|lane| lanes(1).get(lane)).or(lanes(0).get(lane)))
        }),
        Stepvector => call.each_lane(|lane| Ok(Val::int(call.width(), lane as i128))),
        GetActiveLaneMask => call.each_lane(|lane| Ok(is_active(call, lane).map_or(Val::Poison, Val::from))),
        _ => return Ok(None),
    };
    result.map(Some)
}

/// Combines the start value, if there is one, and then the lanes, in order.
fn reduce(call: Operation<'_>, combine: impl Fn(Operation<'_>) -> Result<Val>) -> Result<Val> {
    let lanes = |operand: &'_ Operand| match &operand.val {
        Val::Members(lanes) => lanes.to_vec(),
        start => vec![start.clone()],
    };
    let mut values = call.operands.iter().flat_map(lanes);
    let first = values.next().unwrap_or(Val::Poison);
    values.try_fold(first, |sum, lane| {
        combine(Operation { operands: &[sum, lane].map(|val| Operand { ty: call.ty, val }), ..call })
    })
}

fn is_active(call: Operation<'_>, lane: usize) -> Option<bool> {
    let (base, count) = (call.val(0).as_bits()?, call.val(1).as_bits()?);
    let width = base.width() + 32;
    let index = total(BinaryOp::Add, &base.zext_or_trunc(width), &ApInt::new(width, lane as i128));
    Some(index.compare(IntPredicate::Ult, &count.zext_or_trunc(width)))
}
