//! Constants, with a leaning to the edges of their types.

use irtool_ir::{ApInt, CastOp, Const, ConstExpr, Context, Flags, Op, Type, TypeKind};

use super::rng::Rng;
use super::types::{holds_pointer, members};

#[rustfmt::skip]
const FLOATS: &[f64] = &[
    0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.5, 0.1, 255.75, 65504.0, 16_777_217.0, -2_147_483_648.0, 1e19, 3e38, 1e300,
    1e-7, -1e-40, 5e-324, f64::INFINITY, f64::NEG_INFINITY, f64::NAN,
];

pub(super) fn integer(rng: &Rng, width: u32) -> ApInt {
    match rng.below(12) {
        0 => ApInt::signed_min(width),
        1 => ApInt::signed_max(width),
        2 => ApInt::new(width, 1).shl(rng.between(0, width - 1)),
        3 => ApInt::new(width, -1).lshr(rng.between(0, width - 1)),
        4..=6 => ApInt::new(width, rng.pick(&[0, 1, -1, 2, -2, 3, 7, -100])),
        _ => scrambled(rng, width),
    }
}

/// An integer all of whose bits are random.
pub(super) fn scrambled(rng: &Rng, width: u32) -> ApInt {
    ApInt::from_le_bytes(width, &(0..width.div_ceil(8)).map(|_| rng.word() as u8).collect::<Vec<_>>())
}

/// A constant in which every pointer is `window`, cast to its address space.
pub(super) fn constant(ctx: &Context, rng: &Rng, ty: Type, window: Const) -> Const {
    match *ty.kind(ctx) {
        TypeKind::Int(width) => ctx.const_ap_int(integer(rng, width)),
        TypeKind::Float(_) if rng.one_in(2) => ctx.const_float(ty, rng.pick(FLOATS)),
        TypeKind::Float(_) => ctx.const_float(ty, f64::from(rng.word() as i16) / 48.0),
        TypeKind::Pointer { .. } => cast(ctx, CastOp::AddrSpaceCast, window, ty),
        _ if ty.member_count(ctx) == Some(0) => ctx.const_zero(ty),
        _ if rng.one_in(8) && !holds_pointer(ctx, ty, &|_| true) => ctx.const_zero(ty),
        TypeKind::Vector { element, .. } if rng.one_in(4) => ctx.const_splat(ty, constant(ctx, rng, element, window)),
        _ => {
            let members: Vec<Const> = members(ctx, ty).map(|(_, ty)| constant(ctx, rng, ty, window)).collect();
            ctx.const_aggregate(ty, &members)
        }
    }
}

/// A cast as a constant expression, unless the constant has the type already.
pub(super) fn cast(ctx: &Context, op: CastOp, constant: Const, ty: Type) -> Const {
    if constant.ty(ctx) == ty {
        return constant;
    }
    ctx.const_expr(ty, ConstExpr::new(Op::Cast(op), Flags::empty(), &[constant]))
}

/// The address of a global as a pointer to bytes, `offset` of them on.
pub(super) fn byte_address(ctx: &Context, address: Const, offset: u64) -> Const {
    let ty = ctx.pointer_type(address.ty(ctx).address_space(ctx).unwrap_or(0));
    let base = cast(ctx, CastOp::BitCast, address, ty);
    if offset == 0 {
        return base;
    }
    let operands = [base, ctx.const_int(Type::I32, offset.into())];
    ctx.const_expr(ty, ConstExpr::new(Op::Gep { source: Type::I8 }, Flags::INBOUNDS, &operands))
}
