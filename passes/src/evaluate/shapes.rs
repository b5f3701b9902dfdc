//! Folding operations on vectors and aggregates, down to those on scalars.

use irtool_ir::{ApInt, BinaryOp, CastOp, Const, ConstKind, Context, Op, Type};
use smallvec::SmallVec;

use super::scalars;

/// A vector or an aggregate with more members is not spelled out, nor a member at a longer path replaced.
const MAX_MEMBERS: u64 = 1024;
const MAX_PATH: usize = 16;

/// The result, of type `ty`, of an operation on constants that suit it.
///
/// It is `None` if an operand is not known well enough, if the operation has undefined behaviour, and where targets
/// differ: on NaNs and subnormal numbers. Flags such as `nsw` play no part, since any value may stand for poison.
pub fn fold_constants(ctx: &Context, op: Op, ty: Type, operands: &[Const]) -> Option<Const> {
    match (op, operands) {
        (Op::Cast(CastOp::BitCast), &[value]) => bitcast(ctx, value, ty),
        (Op::FNeg | Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Freeze, _) => {
            lanewise(ctx, ty, operands, |ty, lanes| scalars::fold(ctx, op, ty, lanes))
        }
        (Op::ExtractElement, &[vector, index]) => vector.member(ctx, index.as_u64(ctx)?),
        (Op::InsertElement, &[vector, element, index]) => {
            insert(ctx, vector, &[index.as_u64(ctx)?.try_into().ok()?], element)
        }
        (Op::ShuffleVector, &[lhs, rhs, mask]) => {
            let len = u64::from(lhs.ty(ctx).lanes(ctx)?);
            assemble(ctx, ty, |lane| match mask.member(ctx, lane)?.as_u64(ctx) {
                Some(index) if index < len => lhs.member(ctx, index),
                Some(index) => rhs.member(ctx, index - len),
                // Older versions of LLVM make such a lane `undef`, and newer ones poison.
                None => Some(ctx.undef(ty.scalar(ctx))),
            })
        }
        (Op::ExtractValue(path), &[whole]) => {
            path.as_slice(ctx).iter().try_fold(whole, |c, &i| c.member(ctx, i.into()))
        }
        (Op::InsertValue(path), &[whole, member]) => insert(ctx, whole, path.as_slice(ctx), member),
        _ => None,
    }
}

/// The vector or aggregate with these members, unless it is scalable or very large.
fn assemble(ctx: &Context, ty: Type, member: impl FnMut(u64) -> Option<Const>) -> Option<Const> {
    let count = ty.member_count(ctx).filter(|&count| count <= MAX_MEMBERS && !ty.is_scalable(ctx))?;
    let members: Vec<Const> = (0..count).map(member).collect::<Option<_>>()?;
    Some(match members.first() {
        Some(&first) if ty.is_vector(ctx) && first.is_zero(ctx) && members.iter().all(|&m| m == first) => {
            ctx.const_zero(ty)
        }
        _ => ctx.const_aggregate(ty, &members),
    })
}

/// Applies `scalar` to each lane of the operands. One that is not a vector is the same in every lane.
pub(super) fn lanewise(
    ctx: &Context,
    ty: Type,
    operands: &[Const],
    scalar: impl Fn(Type, &[Const]) -> Option<Const>,
) -> Option<Const> {
    if !ty.is_vector(ctx) {
        return scalar(ty, operands);
    }
    assemble(ctx, ty, |lane| {
        let lane_of =
            |&operand: &Const| if operand.ty(ctx).is_vector(ctx) { operand.member(ctx, lane) } else { Some(operand) };
        scalar(ty.scalar(ctx), &operands.iter().map(lane_of).collect::<Option<SmallVec<[Const; 3]>>>()?)
    })
}

fn insert(ctx: &Context, whole: Const, path: &[u32], new: Const) -> Option<Const> {
    let Some((&first, rest)) = path.split_first() else { return Some(new) };
    // An expression inside a constant is of less use to a translator than the instruction.
    if path.len() > MAX_PATH || new.as_expr(ctx).is_some() {
        return None;
    }
    let new = insert(ctx, whole.member(ctx, first.into())?, rest, new)?;
    assemble(ctx, whole.ty(ctx), |index| if index == first.into() { Some(new) } else { whole.member(ctx, index) })
}

/// Reinterprets numbers, and vectors of them, through one wide integer.
fn bitcast(ctx: &Context, value: Const, to: Type) -> Option<Const> {
    let from = value.ty(ctx);
    let width = from.size_in_bits(ctx).filter(|&bits| bits <= MAX_MEMBERS * 8)? as u32;
    // The lanes of a type, and where in the wide integer one of them is.
    let lanes = |ty: Type| ty.lanes(ctx).unwrap_or(1);
    let offset = |ty: Type, lane: u32| {
        (if ctx.data_layout().is_big_endian() { lanes(ty) - 1 - lane } else { lane }) * (width / lanes(ty))
    };
    let is_plain = |ty: Type| ty.is_int(ctx) || super::floats::is_supported(ty);
    if !is_plain(from.scalar(ctx)) || !is_plain(to.scalar(ctx)) {
        return None;
    }
    let mut bits = ApInt::new(width, 0);
    for lane in 0..lanes(from) {
        let part = match (if from.is_vector(ctx) { value.member(ctx, lane.into())? } else { value }).kind(ctx) {
            ConstKind::Int(part) => part.zext_or_trunc(width),
            ConstKind::Float(part) => ApInt::from_unsigned(width, *part),
            _ => return None,
        };
        bits = bits.binary(BinaryOp::Or, &part.shl(offset(from, lane)))?;
    }
    let lane = |lane: u64| {
        let part = bits.lshr(offset(to, lane as u32)).zext_or_trunc(width / lanes(to));
        let is_float = to.scalar(ctx).is_float();
        Some(if is_float {
            ctx.constant(to.scalar(ctx), ConstKind::Float(part.to_u128()?))
        } else {
            ctx.const_ap_int(part)
        })
    };
    if to.is_vector(ctx) { assemble(ctx, to, lane) } else { lane(0) }
}
