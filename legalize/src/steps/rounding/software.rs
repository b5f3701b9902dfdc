//! IEEE 754 arithmetic in integers, correctly rounded in any mode.
//!
//! Each operation takes its operands apart, finds the exact result as an integer whose lowest bit is *sticky* (set if
//! anything below it is), and rounds that once. Infinities, NaNs and the zeros of a division or a root need no rounding,
//! and are left to the target's own operation.
//!
//! A quotient or a root starts from the target's estimate, which OpenCL holds to within 3 and 4 ulp. The error is then
//! small enough that the remainder fits the float's own width, so one short division corrects it.

use irtool_ir::{BinaryOp, CastOp, Const, Flags, Intrinsic, Type, Value};

use crate::emit::Emit;
use crate::rules::{DIVISION_ULPS, Mode, Operation, ROOT_ULPS};
use crate::steps::intrinsics::{FloatFormat, apply};

/// The exponent of zero, which is far below that of any product.
const LEAST_EXPONENT: i32 = -(1 << 20);

/// The number `significand * 2^exponent`, with its sign.
#[derive(Clone, Copy)]
struct Number {
    is_negative: Value,
    significand: Value,
    /// An `i32`.
    exponent: Value,
}

/// The result of an operation on scalars, or `None` for a format that is not known.
pub(super) fn compute(e: &Emit<'_>, operation: Operation, mode: Mode, ty: Type, args: &[Value]) -> Option<Value> {
    let format = FloatFormat::of(e, ty)?;
    let fused = |a, b, c| {
        let is_finite = e.and(e.and(is_finite(e, a)?, is_finite(e, b)?), is_finite(e, c)?);
        Some((multiply_add(e, mode, [a, b, c])?, Some((is_finite, e.call(Intrinsic::Fma, ty, &[a, b, c])))))
    };
    // The exact result, and if only some operands have one, which they are and what the others give.
    let (exact, partial) = match (operation, args) {
        (Operation::Add, &[a, b]) => fused(a, e.float(ty, 1.0), b)?,
        (Operation::Subtract, &[a, b]) => fused(b, e.float(ty, -1.0), a)?,
        // Adding this zero changes the sign of neither zero.
        (Operation::Multiply, &[a, b]) => fused(a, b, e.float(ty, if mode == Mode::Downward { 0.0 } else { -0.0 }))?,
        (Operation::MultiplyAdd, &[a, b, c]) => fused(a, b, c)?,
        (Operation::Divide, &[a, b]) => {
            let is_ordinary = |value| is_finite_nonzero(e, format, e.low_bits(e.bits_of(value), format.width - 1));
            (divide(e, a, b)?, Some((e.and(is_ordinary(a), is_ordinary(b)), estimate_quotient(e, a, b))))
        }
        (Operation::SquareRoot, &[a]) => {
            (square_root(e, a)?, Some((is_finite_nonzero(e, format, e.bits_of(a)), estimate_root(e, a))))
        }
        (Operation::Scale, &[a, power]) => (scale(e, a, power)?, Some((is_finite(e, a)?, a))),
        (Operation::Narrow, &[a]) => {
            (unpack(e, a, e.width(a))?, Some((is_finite(e, a)?, e.cast(CastOp::FpTrunc, a, ty))))
        }
        (Operation::FromSigned | Operation::FromUnsigned, &[a]) => {
            let is_negative = if operation == Operation::FromSigned { e.slt(a, 0) } else { Const::FALSE.into() };
            let significand = e.resize(e.select(is_negative, e.neg(a), a), e.width(a).max(64));
            (Number { is_negative, significand, exponent: e.zero(Type::I32) }, None)
        }
        _ => return None,
    };
    let rounded = e.bitcast(round(e, exact, format, mode), ty);
    Some(partial.map_or(rounded, |(is_ordinary, special)| e.select(is_ordinary, rounded, special)))
}

fn is_finite(e: &Emit<'_>, float: Value) -> Option<Value> {
    let format = FloatFormat::of(e, e.ty(float))?;
    Some(e.ult(e.low_bits(e.bits_of(float), format.width - 1), format.infinity()))
}

/// Whether these are the bits of a finite number above zero.
fn is_finite_nonzero(e: &Emit<'_>, format: FloatFormat, bits: Value) -> Value {
    e.ult(e.sub(bits, 1), format.infinity() - 1)
}

/// A finite float, with a significand of `width` bits.
fn unpack(e: &Emit<'_>, float: Value, width: u32) -> Option<Number> {
    let (format, bits) = (FloatFormat::of(e, e.ty(float))?, e.bits_of(float));
    let field = e.resize(e.lshr(e.low_bits(bits, format.width - 1), format.fraction), 32);
    let (is_normal, fraction) = (e.ne(field, 0), e.resize(e.low_bits(bits, format.fraction), width));
    Some(Number {
        is_negative: e.slt(bits, 0),
        significand: e.or(fraction, e.shl(e.resize(is_normal, width), format.fraction)),
        exponent: e.sub(e.select(is_normal, field, e.int(Type::I32, 1)), format.bias() + format.fraction),
    })
}

/// The same number with its leading one moved up to bit `top`.
fn normalize(e: &Emit<'_>, number: Number, top: u32) -> Number {
    let Number { significand, exponent, .. } = number;
    let zeros = apply(e, Intrinsic::Ctlz, &[e.or(significand, 1), Const::FALSE.into()]);
    let shift = e.sub(zeros, e.width(significand) - 1 - top);
    let exponent = e.sub(exponent, e.resize(shift, 32));
    let exponent = e.select(e.eq(significand, 0), e.int(Type::I32, LEAST_EXPONENT), exponent);
    Number { significand: e.shl(significand, shift), exponent, ..number }
}

/// Shifts right by any `i32` amount, with a sticky lowest bit.
fn shift_sticky(e: &Emit<'_>, value: Value, amount: Value) -> Value {
    let width = e.width(value);
    let amount = e.resize(apply(e, Intrinsic::Umin, &[amount, e.int(Type::I32, width - 1)]), width);
    let kept = e.lshr(value, amount);
    e.or(kept, e.resize(e.ne(e.shl(kept, amount), value), width))
}

/// The bits of the float that a number rounds to. If its lowest bit is sticky, it has two bits more than the format.
fn round(e: &Emit<'_>, number: Number, format: FloatFormat, mode: Mode) -> Value {
    let top = e.width(number.significand) - 1;
    let Number { is_negative, significand, exponent } = normalize(e, number, top);
    let biased = e.add(exponent, top + format.bias());
    // A subnormal number has the exponent of the least normal one, and fewer digits.
    let field = apply(e, Intrinsic::Smax, &[biased, e.int(Type::I32, 1)]);
    let digits = shift_sticky(e, significand, e.add(e.sub(field, biased), top - format.fraction - 2));
    let (kept, rest) = (e.lshr(digits, 2), e.and(digits, 3));
    let may_grow = match mode {
        Mode::TiesToEven | Mode::TiesAway => Const::TRUE.into(),
        Mode::TowardZero => Const::FALSE.into(),
        Mode::Upward => e.not(is_negative),
        Mode::Downward => is_negative,
    };
    let grows = match mode {
        Mode::TiesToEven => e.ugt(e.add(rest, e.and(kept, 1)), 2),
        Mode::TiesAway => e.uge(rest, 2),
        _ => e.and(may_grow, e.ne(rest, 0)),
    };
    // The leading one adds to the field, and so does a carry out of the digits.
    let base = e.shl(e.resize(e.sub(field, 1), format.width), format.fraction);
    let magnitude = e.add(e.add(base, e.resize(kept, format.width)), e.resize(grows, format.width));
    let limit = e.add(e.resize(may_grow, format.width), format.infinity() - 1);
    let magnitude = e.select(e.ugt(field, 2 * format.bias()), limit, magnitude);
    e.or(magnitude, e.shl(e.resize(is_negative, format.width), format.width - 1))
}

/// Twice the format's width leaves room under a product, so only terms too far apart to cancel lose bits in aligning.
fn multiply_add(e: &Emit<'_>, mode: Mode, [a, b, c]: [Value; 3]) -> Option<Number> {
    let width = 2 * e.width(a);
    let (a, b, c) = (unpack(e, a, width)?, unpack(e, b, width)?, unpack(e, c, width)?);
    let product = Number {
        is_negative: e.xor(a.is_negative, b.is_negative),
        significand: e.mul(a.significand, b.significand),
        exponent: e.add(a.exponent, b.exponent),
    };
    let terms = [product, c].map(|term| normalize(e, term, width - 2));
    let exponent = apply(e, Intrinsic::Smax, &terms.map(|term| term.exponent));
    let [x, y] = terms.map(|term| shift_sticky(e, term.significand, e.sub(exponent, term.exponent)));
    let (differ, is_less) = (e.xor(product.is_negative, c.is_negative), e.ult(x, y));
    let sign = e.select(is_less, c.is_negative, product.is_negative);
    Some(Number {
        is_negative: e.select(e.and(differ, e.eq(x, y)), Const::from(mode == Mode::Downward).into(), sign),
        significand: e.select(differ, e.select(is_less, e.sub(y, x), e.sub(x, y)), e.add(x, y)),
        exponent,
    })
}

/// The type in which the target estimates for this operand, its format, and the operand with that format's digits.
fn widen(e: &Emit<'_>, float: Value) -> Option<(Type, FloatFormat, Number)> {
    let ty = if e.ty(float) == Type::DOUBLE { Type::DOUBLE } else { Type::FLOAT };
    let format = FloatFormat::of(e, ty)?;
    let number = normalize(e, unpack(e, float, format.width)?, format.fraction);
    // The result for zero is not used, but must not be a division by zero.
    Some((ty, format, Number { significand: e.or(number.significand, 1u64 << format.fraction), ..number }))
}

fn divide(e: &Emit<'_>, a: Value, b: Value) -> Option<Number> {
    /// More than the estimate's error, of which an ulp is 8.
    const MARGIN: u32 = 64;
    let ((ty, format, a), (_, _, b)) = (widen(e, a)?, widen(e, b)?);
    let places = format.fraction + 3;
    let ratio = estimate_quotient(e, scaled(e, a.significand, ty, places), e.cast(CastOp::UiToFp, b.significand, ty));
    let low = e.sub(e.cast(CastOp::FpToUi, ratio, e.ty(a.significand)), MARGIN);
    let remainder = e.sub(e.shl(a.significand, places), e.mul(low, b.significand));
    let step = e.binary(BinaryOp::UDiv, remainder, b.significand);
    let is_inexact = e.ne(e.mul(step, b.significand), remainder);
    Some(Number {
        is_negative: e.xor(a.is_negative, b.is_negative),
        significand: e.or(e.add(low, step), e.resize(is_inexact, format.width)),
        exponent: e.sub(e.sub(a.exponent, b.exponent), places),
    })
}

fn square_root(e: &Emit<'_>, a: Value) -> Option<Number> {
    /// More than the estimate's error, of which an ulp is 2.
    const MARGIN: u32 = 16;
    let (ty, format, a) = widen(e, a)?;
    let places = format.fraction + 2;
    let exponent = e.sub(a.exponent, places);
    let significand = e.shl(a.significand, e.resize(e.and(exponent, 1), format.width));
    let square = e.shl(significand, places);
    let estimate = estimate_root(e, scaled(e, significand, ty, places));
    let low = e.sub(e.cast(CastOp::FpToUi, estimate, e.ty(square)), MARGIN);
    // One step of Newton's method from below gives the integer root, or one more.
    let root = e.add(low, e.binary(BinaryOp::UDiv, e.sub(square, e.mul(low, low)), e.shl(low, 1)));
    let remainder = e.sub(square, e.mul(root, root));
    let root = e.add(root, e.ashr(remainder, format.width - 1));
    Some(Number {
        is_negative: Const::FALSE.into(),
        significand: e.or(e.shl(root, 1), e.resize(e.ne(remainder, 0), format.width)),
        exponent: e.sub(e.ashr(exponent, 1), 1),
    })
}

fn scale(e: &Emit<'_>, float: Value, power: Value) -> Option<Number> {
    let (number, power) = (unpack(e, float, e.width(float))?, e.extend(true, power, e.width(power).max(32)));
    let clamp = |id, value, bound: i32| apply(e, id, &[value, e.int(e.ty(value), bound)]);
    let power = clamp(Intrinsic::Smin, clamp(Intrinsic::Smax, power, -(1 << 16)), 1 << 16);
    Some(Number { exponent: e.add(number.exponent, e.resize(power, 32)), ..number })
}

/// `integer * 2^places` as a float, which holds it exactly.
fn scaled(e: &Emit<'_>, integer: Value, ty: Type, places: u32) -> Value {
    let product = e.binary(BinaryOp::FMul, e.cast(CastOp::UiToFp, integer, ty), e.float(ty, (1u64 << places) as f64));
    e.flagged(product, Flags::CONTRACT)
}

fn estimate_quotient(e: &Emit<'_>, a: Value, b: Value) -> Value {
    within(e, e.flagged(e.binary(BinaryOp::FDiv, a, b), Flags::CONTRACT), DIVISION_ULPS)
}

fn estimate_root(e: &Emit<'_>, a: Value) -> Value {
    within(e, e.call(Intrinsic::Sqrt, e.ty(a), &[a]), ROOT_ULPS)
}

/// Allows an operation an error, so that it is left to the target.
fn within(e: &Emit<'_>, value: Value, ulps: f64) -> Value {
    if let Some(inst) = value.as_inst() {
        let node = e.ctx.md_tuple(&[e.ctx.const_float(Type::FLOAT, ulps).into()]);
        e.with(|builder| builder.set_metadata(inst, e.ctx.symbol("fpmath"), Some(node)));
    }
    value
}
