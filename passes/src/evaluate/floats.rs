//! Folding float operations in software, so that the result never depends on the host.
//!
//! Targets differ in the NaNs that they give and in whether they flush subnormal numbers, so neither is folded.

use irtool_ir::{ApInt, BinaryOp, CastOp, Const, ConstKind, Context, FloatKind, Intrinsic, Op, Type};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

/// Calls a function that is generic over the format of a type, or gives `None`.
macro_rules! in_format {
    ($ty:expr, $function:ident($($arg:expr),*)) => {
        match $ty.float_kind() {
            Some(FloatKind::Half) => $function::<Half>($($arg),*),
            Some(FloatKind::BFloat) => $function::<BFloat>($($arg),*),
            Some(FloatKind::Float) => $function::<Single>($($arg),*),
            Some(FloatKind::Double) => $function::<Double>($($arg),*),
            Some(FloatKind::Fp128) => $function::<Quad>($($arg),*),
            _ => None,
        }
    };
}

/// Whether a type is an IEEE format, in which every pattern of bits is one value.
pub(super) fn is_supported(ty: Type) -> bool {
    ty.float_kind().is_some_and(|kind| !matches!(kind, FloatKind::X86Fp80 | FloatKind::PpcFp128))
}

pub(super) fn fold(ctx: &Context, op: Op, ty: Type, operands: &[Const]) -> Option<Const> {
    let first = *operands.first()?;
    match (op, first.as_int(ctx)) {
        (Op::Cast(op @ (CastOp::SiToFp | CastOp::UiToFp)), Some(value)) => in_format!(ty, from_int(ctx, ty, op, value)),
        _ => in_format!(first.ty(ctx), on_floats(ctx, op, ty, operands)),
    }
}

pub(super) fn intrinsic(ctx: &Context, intrinsic: Intrinsic, ty: Type, args: &[Const]) -> Option<Const> {
    in_format!(ty, exact_intrinsic(ctx, intrinsic, ty, args))
}

/// The intrinsics whose result is the same on every target.
fn exact_intrinsic<F: Float>(ctx: &Context, intrinsic: Intrinsic, ty: Type, args: &[Const]) -> Option<Const> {
    let arg = |index: usize| read::<F>(ctx, *args.get(index).filter(|arg| arg.ty(ctx) == ty)?);
    let value = arg(0)?;
    let result = match intrinsic {
        Intrinsic::Fabs => value.abs(),
        Intrinsic::Copysign => value.copy_sign(arg(1)?),
        Intrinsic::Ceil => value.round_to_integral(Round::TowardPositive).value,
        Intrinsic::Floor => value.round_to_integral(Round::TowardNegative).value,
        Intrinsic::Round => value.round_to_integral(Round::NearestTiesToAway).value,
        Intrinsic::Trunc => value.round_to_integral(Round::TowardZero).value,
        Intrinsic::Fma => value.mul_add(arg(1)?, arg(2)?).value,
        _ => return None,
    };
    make(ctx, ty, result)
}

fn read<F: Float>(ctx: &Context, constant: Const) -> Option<F> {
    match *constant.kind(ctx) {
        ConstKind::Float(bits) => Some(F::from_bits(bits)).filter(|value| !value.is_denormal()),
        _ => None,
    }
}

fn make<F: Float>(ctx: &Context, ty: Type, value: F) -> Option<Const> {
    (!value.is_nan() && !value.is_denormal()).then(|| ctx.constant(ty, ConstKind::Float(value.to_bits())))
}

fn from_int<F: Float>(ctx: &Context, ty: Type, op: CastOp, value: &ApInt) -> Option<Const> {
    let float = if op == CastOp::SiToFp { F::from_i128(value.to_i128()?) } else { F::from_u128(value.to_u128()?) };
    make(ctx, ty, float.value)
}

fn from_quad<F: Float>(ctx: &Context, ty: Type, value: Quad) -> Option<Const>
where
    Quad: FloatConvert<F>,
{
    make::<F>(ctx, ty, value.convert(&mut false).value)
}

fn on_floats<F: FloatConvert<Quad>>(ctx: &Context, op: Op, ty: Type, operands: &[Const]) -> Option<Const> {
    let operand = |index: usize| read::<F>(ctx, *operands.get(index)?);
    let value = operand(0)?;
    let result = match op {
        Op::FNeg => -value,
        Op::Binary(BinaryOp::FAdd) => (value + operand(1)?).value,
        Op::Binary(BinaryOp::FSub) => (value - operand(1)?).value,
        Op::Binary(BinaryOp::FMul) => (value * operand(1)?).value,
        Op::Binary(BinaryOp::FDiv) => (value / operand(1)?).value,
        Op::Binary(BinaryOp::FRem) => value.c_fmod(operand(1)?).value,
        Op::FCmp(predicate) => return Some(predicate.holds(value.partial_cmp(&operand(1)?)).into()),
        // Every format fits in the widest, so this rounds once.
        Op::Cast(CastOp::FpExt | CastOp::FpTrunc) => {
            return in_format!(ty, from_quad(ctx, ty, value.convert(&mut false).value));
        }
        Op::Cast(op @ (CastOp::FpToSi | CastOp::FpToUi)) => {
            let width = ty.int_width(ctx).filter(|&width| width <= 128)? as usize;
            // The library cannot make a signed integer of one bit.
            if op == CastOp::FpToSi && width == 1 {
                let int = value.to_i128(2);
                let fits = !int.status.contains(Status::INVALID_OP) && (-1..=0).contains(&int.value);
                return fits.then(|| ctx.const_int(ty, int.value));
            }
            let int =
                if op == CastOp::FpToSi { value.to_i128(width) } else { value.to_u128(width).map(|int| int as i128) };
            return (!int.status.contains(Status::INVALID_OP)).then(|| ctx.const_int(ty, int.value));
        }
        _ => return None,
    };
    make(ctx, ty, result)
}
