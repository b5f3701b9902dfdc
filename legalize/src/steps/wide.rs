//! `expand-wide-arithmetic`: the operations on wide integers that do not go limb by limb, in terms of those that do.

use irtool_ir::{BinaryOp, CastOp, Const, Intrinsic, Op, Type, Value};

use super::intrinsics::{FloatFormat, apply};
use crate::emit::{Emit, Old};
use crate::rules::LIMB;

pub(super) fn rewrite(e: &Emit<'_>, old: &Old) -> Option<Value> {
    let negative = |value| e.slt(value, 0);
    let negate_if = |condition, value| e.select(condition, e.neg(value), value);
    let magnitude = |value| negate_if(negative(value), value);
    Some(match (old.op, &old.operands[..]) {
        (Op::Binary(BinaryOp::Mul), &[a, b]) => multiply(e, a, b),
        (Op::Binary(BinaryOp::UDiv), &[a, b]) => divide(e, a, b)[0],
        (Op::Binary(BinaryOp::URem), &[a, b]) => divide(e, a, b)[1],
        (Op::Binary(BinaryOp::SDiv), &[a, b]) => {
            negate_if(negative(e.xor(a, b)), divide(e, magnitude(a), magnitude(b))[0])
        }
        (Op::Binary(BinaryOp::SRem), &[a, b]) => negate_if(negative(a), divide(e, magnitude(a), magnitude(b))[1]),
        (Op::Cast(CastOp::UiToFp), &[value]) => to_float(e, value, old.ty)?,
        (Op::Cast(CastOp::SiToFp), &[value]) => {
            let float = to_float(e, magnitude(value), old.ty)?;
            e.select(negative(value), e.build(|builder| builder.fneg(float)), float)
        }
        (Op::Cast(CastOp::FpToUi | CastOp::FpToSi), &[float]) => {
            let value = magnitude_of_float(e, float, old.ty)?;
            negate_if(negative(e.bits_of(float)), value)
        }
        _ => return None,
    })
}

/// The quotient and the remainder, one bit at a time. The quotient moves in as the dividend moves out.
fn divide(e: &Emit<'_>, dividend: Value, divisor: Value) -> [Value; 2] {
    let width = e.width(dividend);
    e.repeat(width, [dividend, e.zero(e.ty(dividend))], |_, [quotient, remainder]| {
        let remainder = e.or(e.shl(remainder, 1), e.lshr(quotient, width - 1));
        let fits = e.uge(remainder, divisor);
        [e.or(e.shl(quotient, 1), e.resize(fits, width)), e.select(fits, e.sub(remainder, divisor), remainder)]
    })
}

/// Doubles and adds, from the top bit of `b` down.
fn multiply(e: &Emit<'_>, a: Value, b: Value) -> Value {
    let zero = e.zero(e.ty(a));
    let step = |_, [product, b]: [Value; 2]| [e.add(e.shl(product, 1), e.select(e.slt(b, 0), a, zero)), e.shl(b, 1)];
    e.repeat(e.width(a), [zero, b], step)[0]
}

/// Converts the leading limb's worth of bits, with the lowest set if any below it is, so that it rounds only once.
fn to_float(e: &Emit<'_>, value: Value, ty: Type) -> Option<Value> {
    let (format, width) = (FloatFormat::of(e, ty)?, e.width(value));
    let above = e.lshr(value, LIMB);
    let zeros = apply(e, Intrinsic::Ctlz, &[above, Const::FALSE.into()]);
    let dropped = e.sub(e.int(Type::I32, width), e.resize(zeros, 32));
    let amount = e.resize(dropped, width);
    let kept = e.lshr(value, amount);
    let is_inexact = e.ne(e.shl(kept, amount), value);
    let rounded = e.cast(CastOp::UiToFp, e.or(e.resize(kept, LIMB), e.resize(is_inexact, LIMB)), ty);
    // An exponent field of all ones makes the scale infinite.
    let exponent = apply(e, Intrinsic::Umin, &[e.add(dropped, format.bias()), e.int(Type::I32, 2 * format.bias() + 1)]);
    let scale = e.bitcast(e.shl(e.resize(exponent, format.width), format.fraction), ty);
    Some(e.binary(BinaryOp::FMul, rounded, scale))
}

/// The integer part of a float, without its sign.
fn magnitude_of_float(e: &Emit<'_>, float: Value, ty: Type) -> Option<Value> {
    let (format, width) = (FloatFormat::of(e, e.ty(float))?, e.type_width(ty));
    let bits = e.resize(e.low_bits(e.bits_of(float), format.width - 1), LIMB);
    let significand = e.or(e.low_bits(bits, format.fraction), 1u64 << format.fraction);
    let exponent = e.sub(e.lshr(bits, format.fraction), format.bias() + format.fraction);
    let clamped = |id, value, limit: u32| apply(e, id, &[value, e.int(Type::I64, limit)]);
    let down = clamped(Intrinsic::Umin, clamped(Intrinsic::Smax, e.neg(exponent), 0), LIMB - 1);
    let up = clamped(Intrinsic::Smax, exponent, 0);
    Some(e.shl(e.resize(e.lshr(significand, down), width), e.resize(up, width)))
}
