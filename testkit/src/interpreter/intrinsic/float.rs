//! The intrinsics on floats, one lane at a time.

use irtool_ir::{ApInt, FloatKind, Intrinsic};
use rustc_apfloat::{Float, Round};

use crate::interpreter::format::{in_format, read};
use crate::interpreter::operation::float::{to_int, with_sign, write};
use crate::interpreter::operation::truth;
use crate::interpreter::{Fault, Result, Val};

/// Member `part` of the result, which has `width` bits; `None` is poison.
pub(super) fn compute(
    intrinsic: Intrinsic,
    kind: FloatKind,
    args: [&ApInt; 3],
    part: usize,
    width: u32,
) -> Result<Option<ApInt>> {
    use Intrinsic::*;
    let [a, b, _] = args;
    match intrinsic {
        Fabs => Ok(Some(with_sign(a, false))),
        Copysign => Ok(Some(with_sign(a, b.is_negative()))),
        FptosiSat | FptouiSat => saturate(kind, a, width, intrinsic == FptosiSat).map(Some),
        Lrint | Llrint => to_int(kind, a, width, true, rustc_apfloat::Round::NearestTiesToEven),
        Lround | Llround => to_int(kind, a, width, true, rustc_apfloat::Round::NearestTiesToAway),
        _ => match in_format!(kind, F => exact::<F>(intrinsic, args, part, width))? {
            Some(result) => Ok(Some(result)),
            None => in_double(intrinsic, kind, a, b, part).map(Some),
        },
    }
}

fn saturate(kind: FloatKind, value: &ApInt, width: u32, signed: bool) -> Result<ApInt> {
    let nearest_bound = || match (signed, value.is_negative()) {
        _ if crate::interpreter::is_nan(kind.ty(), &Val::Bits(value.clone())) => ApInt::new(width, 0),
        (true, true) => ApInt::signed_min(width),
        (true, false) => ApInt::signed_max(width),
        (false, negative) => ApInt::new(width, if negative { 0 } else { -1 }),
    };
    Ok(to_int(kind, value, width, signed, Round::TowardZero)?.unwrap_or_else(nearest_bound))
}

/// The intrinsics that have one right result; `None` for any other.
fn exact<F: Float>(intrinsic: Intrinsic, args: [&ApInt; 3], part: usize, width: u32) -> Option<ApInt> {
    use Intrinsic::*;
    use rustc_apfloat::Round::{NearestTiesToAway, NearestTiesToEven, TowardNegative, TowardPositive, TowardZero};
    let a = read::<F>(args[0]);
    let b = || read::<F>(args[1]);
    let rounded = |mode| a.round_to_integral(mode).value;
    let mut exponent = 0;
    Some(write(match intrinsic {
        Floor => rounded(TowardNegative),
        Ceil => rounded(TowardPositive),
        Trunc => rounded(TowardZero),
        Round => rounded(NearestTiesToAway),
        Rint | Nearbyint | Roundeven => rounded(NearestTiesToEven),
        Fma | Fmuladd => a.mul_add(b(), read(args[2])).value,
        Canonicalize => quieted(a),
        Minnum | Minimumnum => extreme(a, b(), false, false),
        Maxnum | Maximumnum => extreme(a, b(), true, false),
        Minimum => extreme(a, b(), false, true),
        Maximum => extreme(a, b(), true, true),
        Ldexp => a.scalbn(clamped(args[1])),
        Frexp if part == 0 => a.frexp(&mut exponent),
        Frexp => {
            let _ = a.frexp(&mut exponent);
            return Some(ApInt::new(width, if a.is_finite() { exponent.into() } else { 0 }));
        }
        Modf if part == 1 => rounded(TowardZero),
        Modf if a.is_infinite() => F::ZERO.copy_sign(a),
        Modf => (a - rounded(TowardZero)).value.copy_sign(a),
        IsFpclass => return Some(truth(args[1].bit(class(a)))),
        _ => return None,
    }))
}

/// An exponent, cut down to a range that still overflows and underflows every format.
fn clamped(exponent: &ApInt) -> i32 {
    const LIMIT: i64 = 1 << 20;
    exponent.to_i64().unwrap_or(if exponent.is_negative() { -LIMIT } else { LIMIT }).clamp(-LIMIT, LIMIT) as i32
}

fn quieted<F: Float>(value: F) -> F {
    if value.is_nan() { (value + value).value } else { value }
}

/// The greater or the lesser, with -0 below +0. A NaN wins if it `propagates`, and loses otherwise.
fn extreme<F: Float>(a: F, b: F, greater: bool, propagates: bool) -> F {
    let takes_a = match (a.is_nan(), b.is_nan()) {
        (false, false) if a == b => a.is_negative() != greater,
        (false, false) => (a > b) == greater,
        (a_is_nan, _) => a_is_nan == propagates,
    };
    quieted(if takes_a { a } else { b })
}

/// The bit of the mask of `llvm.is.fpclass` that a value falls under.
fn class<F: Float>(value: F) -> u32 {
    if value.is_nan() {
        return u32::from(!value.is_signaling());
    }
    let magnitude = [value.is_zero(), value.is_denormal(), value.is_finite(), true].iter().position(|&is| is);
    let magnitude = magnitude.unwrap_or(0) as u32;
    if value.is_negative() { 5 - magnitude } else { 6 + magnitude }
}

/// The functions that are computed as `double`, alike on every host. A square root is then correctly rounded in every
/// format that is no wider; LLVM leaves the accuracy of the others open.
fn in_double(intrinsic: Intrinsic, kind: FloatKind, a: &ApInt, b: &ApInt, part: usize) -> Result<ApInt> {
    use Intrinsic::*;
    let double = |bits: &ApInt| kind.bits_to_f64(bits.to_u128().unwrap_or(0));
    let x = double(a);
    let result = match intrinsic {
        _ if kind.bits() > 64 => return Err(Fault::Unsupported(format!("`{intrinsic}` on `{kind}`"))),
        Sqrt => libm::sqrt(x),
        Sin => libm::sin(x),
        Cos => libm::cos(x),
        Sincos => [libm::sin(x), libm::cos(x)][part % 2],
        Tan => libm::tan(x),
        Asin => libm::asin(x),
        Acos => libm::acos(x),
        Atan => libm::atan(x),
        Atan2 => libm::atan2(x, double(b)),
        Sinh => libm::sinh(x),
        Cosh => libm::cosh(x),
        Tanh => libm::tanh(x),
        Exp => libm::exp(x),
        Exp2 => libm::exp2(x),
        Exp10 => libm::exp10(x),
        Log => libm::log(x),
        Log2 => libm::log2(x),
        Log10 => libm::log10(x),
        Pow => libm::pow(x, double(b)),
        Powi => libm::pow(x, b.to_i64().unwrap_or(0) as f64),
        _ => return Err(Fault::unsupported(intrinsic)),
    };
    Ok(ApInt::from_unsigned(kind.bits(), kind.bits_from_f64(result).0))
}
