//! Floating-point arithmetic on the bits of any IEEE format, in software so that every host agrees.

use std::cmp::Ordering;

use irtool_ir::{ApInt, BinaryOp, Flags, FloatKind, Type};
use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use crate::interpreter::format::{in_format, read};
use crate::interpreter::value::total;
use crate::interpreter::{Fault, Result, Val};

pub(crate) fn write<F: Float>(value: F) -> ApInt {
    ApInt::new(F::BITS as u32, value.to_bits() as i128)
}

pub(super) fn binary(kind: FloatKind, op: BinaryOp, a: &ApInt, b: &ApInt) -> Result<ApInt> {
    fn apply<F: Float>(op: BinaryOp, a: F, b: F) -> F {
        let result = match op {
            BinaryOp::FAdd => a + b,
            BinaryOp::FSub => a - b,
            BinaryOp::FMul => a * b,
            BinaryOp::FDiv => a / b,
            _ => a.c_fmod(b),
        };
        result.value
    }
    in_format!(kind, F => write(apply::<F>(op, read(a), read(b))))
}

pub(super) fn compare(kind: FloatKind, a: &ApInt, b: &ApInt) -> Result<Option<Ordering>> {
    in_format!(kind, F => read::<F>(a).partial_cmp(&read(b)))
}

/// The float with its sign bit set or cleared, and all else as it is.
pub(crate) fn with_sign(bits: &ApInt, negative: bool) -> ApInt {
    if bits.is_negative() == negative {
        bits.clone()
    } else {
        total(BinaryOp::Xor, bits, &ApInt::signed_min(bits.width()))
    }
}

/// Whether a scalar is a float that `nnan` or `ninf` rules out.
pub(super) fn is_excluded(ty: Type, value: &Val, flags: Flags) -> bool {
    let Some((kind, bits)) = ty.float_kind().zip(value.as_bits()) else { return false };
    let (nan, infinite) = in_format!(kind, F => (read::<F>(bits).is_nan(), read::<F>(bits).is_infinite()))
        .unwrap_or_else(|_: Fault| (false, false));
    nan && flags.contains(Flags::NNAN) || infinite && flags.contains(Flags::NINF)
}

/// Every format converts to the widest exactly, so going through it rounds once.
fn widen(kind: FloatKind, bits: &ApInt) -> Result<Quad> {
    in_format!(kind, F => read::<F>(bits).convert(&mut false).value)
}

pub(super) fn convert(from: FloatKind, to: FloatKind, bits: &ApInt) -> Result<ApInt> {
    let wide = widen(from, bits)?;
    in_format!(to, F => write::<F>(wide.convert(&mut false).value))
}

/// The float nearest to an integer.
pub(super) fn from_int(kind: FloatKind, value: &ApInt, signed: bool) -> Result<ApInt> {
    let negative = signed && value.is_negative();
    let magnitude = if negative { total(BinaryOp::Sub, &ApInt::new(value.width(), 0), value) } else { value.clone() };
    // Of the bits below the top 128, rounding only needs to know whether any is set.
    let dropped = (magnitude.width() - magnitude.leading_zeros()).saturating_sub(128);
    let top = magnitude.lshr(dropped).to_u128().unwrap_or(0) | u128::from(magnitude.trailing_zeros() < dropped);
    in_format!(kind, F => with_sign(&write(F::from_u128(top).value.scalbn(dropped as i32)), negative))
}

/// The integer of `width` bits that a float rounds to, if there is one.
pub(crate) fn to_int(kind: FloatKind, bits: &ApInt, width: u32, signed: bool, round: Round) -> Result<Option<ApInt>> {
    let value = widen(kind, bits)?.round_to_integral(round).value;
    if !value.is_finite() {
        return Ok(None);
    }
    let dropped = if value.is_zero() { 0 } else { (value.ilogb() - 126).max(0) };
    let top = value.scalbn(-dropped).to_i128(128);
    let exact = ApInt::new(width.max(128 + dropped as u32) + 1, top.value).shl(dropped as u32);
    let result = exact.sext_or_trunc(width);
    let widened = if signed { result.sext_or_trunc(exact.width()) } else { result.zext_or_trunc(exact.width()) };
    Ok((widened == exact && !top.status.contains(Status::INVALID_OP)).then_some(result))
}
