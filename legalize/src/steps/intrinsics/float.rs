//! Float classes, minimum and maximum, conversions, and the functions with an exponent or a second result.

use irtool_ir::{ApInt, BinaryOp, CastOp, FloatKind, FloatPredicate, Intrinsic::*, Type, Value};

use super::{Call, apply};
use crate::emit::Emit;

/// The fields of an IEEE 754 format of at most 64 bits.
#[derive(Clone, Copy)]
pub(in crate::steps) struct FloatFormat {
    pub(in crate::steps) width: u32,
    pub(in crate::steps) fraction: u32,
}

impl FloatFormat {
    pub(in crate::steps) fn of(e: &Emit<'_>, ty: Type) -> Option<Self> {
        let kind = ty.scalar(e.ctx).float_kind()?;
        let fraction = match kind {
            FloatKind::Half => 10,
            FloatKind::BFloat => 7,
            FloatKind::Float => 23,
            FloatKind::Double => 52,
            _ => return None,
        };
        Some(Self { width: kind.bits(), fraction })
    }

    pub(in crate::steps) fn bias(self) -> u32 {
        (1 << (self.width - self.fraction - 2)) - 1
    }

    /// The bits of positive infinity.
    pub(in crate::steps) fn infinity(self) -> u64 {
        (1 << (self.width - 1)) - (1 << self.fraction)
    }
}

/// The minimum or maximum that puts -0 below +0, and either spreads a NaN or passes over it.
pub(super) fn extreme(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    use FloatPredicate::{Oeq, Ogt, Olt, Uno};
    let &[a, b] = call.args else { return None };
    let (wins, sign) = if matches!(call.id, Minimum | Minimumnum) { (Olt, BinaryOp::Or) } else { (Ogt, BinaryOp::And) };
    // Equal numbers differ at most in the sign of zero.
    let tie = e.bitcast(e.binary(sign, e.bits_of(a), e.bits_of(b)), call.result);
    let ordered = e.select(e.fcmp(Oeq, a, b), tie, e.select(e.fcmp(wins, a, b), a, b));
    let nan = e.binary(BinaryOp::FAdd, a, b);
    let unordered = match call.id {
        Minimum | Maximum => nan,
        _ => e.select(e.fcmp(Uno, a, a), e.select(e.fcmp(Uno, b, b), nan, b), a),
    };
    Some(e.select(e.fcmp(Uno, a, b), unordered, ordered))
}

/// Tests the bits, on which neither flushing to zero nor fast math has any effect.
pub(super) fn class(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let &[float, mask] = call.args else { return None };
    let (format, mask) = (FloatFormat::of(e, e.ty(float))?, e.known_u64(mask)?);
    let (sign, normal) = (1u64 << (format.width - 1), 1u64 << format.fraction);
    let (infinity, quiet) = (format.infinity(), sign - normal / 2);
    // The range of each class's magnitudes, and the bits of the mask for its negative and its positive members.
    let classes = [
        (infinity + 1..quiet, 0, 0),
        (quiet..sign, 1, 1),
        (infinity..infinity + 1, 2, 9),
        (normal..infinity, 3, 8),
        (1..normal, 4, 7),
        (0..1, 5, 6),
    ];
    let bits = e.bits_of(float);
    let magnitude = e.low_bits(bits, format.width - 1);
    Some(classes.into_iter().fold(e.zero(call.result), |found, (range, negative, positive)| {
        let (tested, start) = match (mask >> negative & 1, mask >> positive & 1) {
            (0, 0) => return found,
            (0, _) => (bits, range.start),
            (_, 0) => (bits, range.start | sign),
            _ => (magnitude, range.start),
        };
        e.or(found, e.ult(e.sub(tested, start), range.end - range.start))
    }))
}

pub(super) fn saturating_conversion(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    use FloatPredicate::{Oge, Ole, Uno};
    let (float, width) = (call.arg(0)?, e.type_width(call.result));
    // A bound that the format cannot hold becomes infinite, which is as good.
    let power = |exponent: u32| f64::from_bits(u64::from((1023 + exponent).min(2047)) << 52);
    let (op, (low, least), (high, greatest)) = match call.id {
        FptouiSat => (CastOp::FpToUi, (0.0, ApInt::new(width, 0)), (power(width), ApInt::new(width, -1))),
        _ => (
            CastOp::FpToSi,
            (-power(width - 1), ApInt::signed_min(width)),
            (power(width - 1), ApInt::signed_max(width)),
        ),
    };
    let cases = [(Ole, low, least), (Oge, high, greatest), (Uno, 0.0, ApInt::new(width, 0))];
    Some(cases.into_iter().fold(e.cast(op, float, call.result), |value, (predicate, bound, result)| {
        e.select(e.fcmp(predicate, float, e.float(e.ty(float), bound)), e.int(call.result, result), value)
    }))
}

pub(super) fn rounding_conversion(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let rounded = apply(e, if matches!(call.id, Lrint | Llrint) { Rint } else { Round }, &[call.arg(0)?]);
    // Out of range the result is unspecified, and not poison.
    Some(e.call(FptosiSat, call.result, &[rounded]))
}

/// The same call with an `i32` exponent.
pub(super) fn with_exponent(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let &[float, mut exponent] = call.args else { return None };
    if e.width(exponent) > 32 {
        // Scaling has long saturated at these bounds, but a power of a number near 1 has not.
        let clamp =
            |id, value, bound: i32| (call.id == Ldexp).then(|| apply(e, id, &[value, e.int(e.ty(value), bound)]));
        exponent = clamp(Smin, clamp(Smax, exponent, -(1 << 16))?, 1 << 16)?;
    }
    Some(e.flagged(e.call(call.id, call.result, &[float, e.extend(true, exponent, 32)]), call.fast_math()))
}

/// `frexp`, `modf` or `sincos` lane by lane, with an `i32` exponent.
pub(super) fn two_results(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let &[first, second] = call.result.children(e.ctx) else { return None };
    let float = first.scalar(e.ctx);
    let pair = e.ctx.struct_type(&[float, if call.id == Frexp { Type::I32 } else { float }], false);
    let lane = |lane| {
        let pair = e.flagged(e.call(call.id, pair, &[lane]), call.fast_math());
        let (first, other) = (e.member(pair, 0), e.member(pair, 1));
        (first, if call.id == Frexp { e.extend(true, other, e.type_width(second)) } else { other })
    };
    let (firsts, seconds): (Vec<_>, Vec<_>) = e.members(call.arg(0)?).into_iter().map(lane).unzip();
    call.pair(e, [e.compose(first, &firsts), e.compose(second, &seconds)])
}
