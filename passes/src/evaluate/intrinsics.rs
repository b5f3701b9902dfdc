//! Folding intrinsics.

use irtool_ir::{ApInt, BinaryOp, Const, Context, IntPredicate, Intrinsic, Type};
use smallvec::SmallVec;

use super::{floats, shapes};

/// The operation whose overflow a `with.overflow` intrinsic reports, and whether it is signed.
pub fn checked_operation(intrinsic: Intrinsic) -> Option<(BinaryOp, bool)> {
    Some(match intrinsic {
        Intrinsic::UaddWithOverflow => (BinaryOp::Add, false),
        Intrinsic::SaddWithOverflow => (BinaryOp::Add, true),
        Intrinsic::UsubWithOverflow => (BinaryOp::Sub, false),
        Intrinsic::SsubWithOverflow => (BinaryOp::Sub, true),
        Intrinsic::UmulWithOverflow => (BinaryOp::Mul, false),
        Intrinsic::SmulWithOverflow => (BinaryOp::Mul, true),
        _ => return None,
    })
}

/// The result, of type `ty`, of an intrinsic on constants, if it is one that is known.
pub fn fold_intrinsic(ctx: &Context, intrinsic: Intrinsic, ty: Type, args: &[Const]) -> Option<Const> {
    if let (Some((op, signed)), &[lhs, rhs]) = (checked_operation(intrinsic), args) {
        let (lhs, rhs) = (lhs.as_int(ctx)?, rhs.as_int(ctx)?);
        let members = [ctx.const_ap_int(lhs.binary(op, rhs)?), lhs.overflows(op, rhs, signed).into()];
        let fits = ty.as_struct(ctx)?.fields() == members.map(|member| member.ty(ctx));
        return fits.then(|| ctx.const_aggregate(ty, &members));
    }
    shapes::lanewise(ctx, ty, args, |ty, lanes| {
        let Some(width) = ty.int_width(ctx) else { return floats::intrinsic(ctx, intrinsic, ty, lanes) };
        let ints = lanes.iter().map(|lane| lane.as_int(ctx).cloned()).collect::<Option<SmallVec<[ApInt; 3]>>>()?;
        fold_int_intrinsic(intrinsic, width, &ints).map(|value| ctx.const_ap_int(value))
    })
}

/// The same for bare integers. Where a flag makes the result poison, the value without the flag stands for that.
pub fn fold_int_intrinsic(intrinsic: Intrinsic, width: u32, args: &[ApInt]) -> Option<ApInt> {
    use {BinaryOp::*, IntPredicate::*, Intrinsic::*};
    let value = args.first()?;
    let arg = |index: usize| args.get(index).filter(|other| other.width() == value.width());
    let number = |number: i128| ApInt::new(width, number);
    let choose = |predicate| arg(1).map(|other| if value.compare(predicate, other) { value } else { other }.clone());
    let order = |less: IntPredicate| {
        let is = |predicate| Some(i128::from(value.compare(predicate, arg(1)?)));
        Some(number(is(less.swapped())? - is(less)?))
    };
    let saturate = |op, signed: bool| match value.overflows(op, arg(1)?, signed) {
        false => value.binary(op, arg(1)?),
        true if signed => Some(if value.is_negative() { ApInt::signed_min(width) } else { ApInt::signed_max(width) }),
        true => Some(number(if op == Add { -1 } else { 0 })),
    };
    let bytes_reversed = || value.to_le_bytes().into_iter().rev().collect::<Vec<u8>>();
    let result = match intrinsic {
        Abs if value.is_negative() => number(0).binary(Sub, value)?,
        Abs | Expect => value.clone(),
        Bswap => ApInt::from_le_bytes(width, &bytes_reversed()),
        Bitreverse => ApInt::from_unsigned(width, value.to_u128()?.reverse_bits() >> 128u32.checked_sub(width)?),
        Ctlz => number(value.leading_zeros().into()),
        Ctpop => number(value.count_ones().into()),
        Cttz => number(value.trailing_zeros().into()),
        Fshl | Fshr => {
            let amount = (arg(2)?.to_u128()? % u128::from(width)) as u32;
            let left = if intrinsic == Fshl { amount } else { width - amount };
            value.shl(left).binary(Or, &arg(1)?.lshr(width - left))?
        }
        SaddSat => saturate(Add, true)?,
        SsubSat => saturate(Sub, true)?,
        UaddSat => saturate(Add, false)?,
        UsubSat => saturate(Sub, false)?,
        Scmp => order(Slt)?,
        Ucmp => order(Ult)?,
        Smax => choose(Sgt)?,
        Smin => choose(Slt)?,
        Umax => choose(Ugt)?,
        Umin => choose(Ult)?,
        _ => return None,
    };
    (result.width() == width).then_some(result)
}
