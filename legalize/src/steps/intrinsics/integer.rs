//! Minimum, maximum, three-way comparison, and arithmetic that reports overflow or saturates.

use irtool_ir::{ApInt, CastOp, IntPredicate, Intrinsic::*, Type, Value};

use super::Call;
use crate::emit::Emit;
use crate::steps::promote::promoted;

pub(super) fn order(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let &[a, b] = call.args else { return None };
    let less = if matches!(call.id, Smin | Smax | Scmp) { IntPredicate::Slt } else { IntPredicate::Ult };
    Some(match call.id {
        Abs => e.select(e.slt(a, 0), e.neg(a), a),
        Smin | Umin => e.select(e.icmp(less, a, b), a, b),
        Smax | Umax => e.select(e.icmp(less, a, b), b, a),
        _ => {
            let greater = e.resize(e.icmp(less, b, a), e.type_width(call.result));
            e.select(e.icmp(less, a, b), e.int(call.result, -1), greater)
        }
    })
}

/// The wrapped result of an operation, and whether that is not the exact one.
fn checked(e: &Emit<'_>, call: &Call<'_>) -> Option<[Value; 2]> {
    let &[a, b] = call.args else { return None };
    let differs_in_sign_from_both = |odd, x, y| e.slt(e.and(e.xor(odd, x), e.xor(odd, y)), 0);
    let with = |result, overflow: &dyn Fn(Value) -> Value| [result, overflow(result)];
    Some(match call.id {
        UaddWithOverflow | UaddSat => with(e.add(a, b), &|sum| e.ult(sum, a)),
        UsubWithOverflow | UsubSat => with(e.sub(a, b), &|_| e.ult(a, b)),
        SaddWithOverflow | SaddSat => with(e.add(a, b), &|sum| differs_in_sign_from_both(sum, a, b)),
        SsubWithOverflow | SsubSat => with(e.sub(a, b), &|difference| differs_in_sign_from_both(a, b, difference)),
        UshlSat => with(e.shl(a, b), &|shifted| e.ne(e.lshr(shifted, b), a)),
        SshlSat => with(e.shl(a, b), &|shifted| e.ne(e.ashr(shifted, b), a)),
        _ => {
            let widen = |value| e.extend(call.id == SmulWithOverflow, value, promoted(2 * e.width(a)));
            let exact = e.mul(widen(a), widen(b));
            with(e.resize(exact, e.width(a)), &|product| e.ne(widen(product), exact))
        }
    })
}

pub(super) fn with_overflow(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    call.pair(e, checked(e, call)?)
}

pub(super) fn saturating(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let [result, overflow] = checked(e, call)?;
    let width = e.width(result);
    let limit = match call.id {
        UsubSat => e.zero(call.result),
        UaddSat | UshlSat => e.int(call.result, -1),
        // Each overflows towards the sign of its first operand.
        _ => e.xor(e.ashr(call.arg(0)?, width - 1), ApInt::signed_max(width)),
    };
    Some(e.select(overflow, limit, result))
}

/// Steps back by the bits that the mask clears, so that the result stays a pointer into the same object.
pub(super) fn ptrmask(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let &[pointer, mask] = call.args else { return None };
    let mask = e.resize(mask, e.index_width(pointer));
    let cleared = e.and(e.cast(CastOp::PtrToInt, pointer, e.ty(mask)), e.not(mask));
    Some(e.bitcast(e.advance(pointer, Type::I8, e.neg(cleared)), call.result))
}
