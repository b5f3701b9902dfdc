//! The legal types in which illegal ones are passed and returned.
//!
//! The carrier of an odd integer is the next legal one. That of a wide integer or of an illegal vector is an array
//! of its limbs or lanes, and that of an empty array is an empty struct.

use irtool_ir::{ConstKind, Context, Type, TypeKind, Value};

use super::promote::promoted;
use crate::emit::Emit;
use crate::rules::{LIMB, Rules};

/// The legal type that holds a value of type `ty`.
pub(super) fn carrier(ctx: &Context, rules: &Rules, ty: Type) -> Type {
    match *ty.kind(ctx) {
        _ if rules.is_legal(ctx, ty) => ty,
        TypeKind::Int(width) if width < LIMB => ctx.int_type(promoted(width)),
        TypeKind::Int(width) => ctx.array_type(Type::I64, width.div_ceil(LIMB).into()),
        TypeKind::Vector { element, len, .. } => ctx.array_type(carrier(ctx, rules, element), len.into()),
        TypeKind::Array { len: 0, .. } => ctx.struct_type(&[], false),
        _ => {
            let members: Vec<Type> = ty.children(ctx).iter().map(|&member| carrier(ctx, rules, member)).collect();
            ctx.type_with_children(ty, &members)
        }
    }
}

/// A value in a carrier.
pub(super) fn pack(e: &Emit<'_>, value: Value, carrier: Type) -> Value {
    let ty = e.ty(value);
    match (value.as_const().map(|constant| constant.kind(e.ctx)), ty.int_width(e.ctx)) {
        _ if ty == carrier => value,
        (Some(ConstKind::Poison), _) => e.poison(carrier),
        (Some(ConstKind::Zero | ConstKind::Undef), _) => e.zero(carrier),
        (_, Some(..LIMB)) => e.resize(value, e.type_width(carrier)),
        (_, Some(_)) => e.compose(carrier, &e.limbs(value)),
        (_, None) => {
            let members = e.members(value).into_iter().zip(0..);
            let members = members.filter_map(|(member, index)| Some(pack(e, member, carrier.member(e.ctx, index)?)));
            e.compose(carrier, &members.collect::<Vec<_>>())
        }
    }
}

/// The value of type `ty` that a carrier holds.
pub(super) fn unpack(e: &Emit<'_>, carried: Value, ty: Type) -> Value {
    match ty.int_width(e.ctx) {
        _ if ty == e.ty(carried) => carried,
        Some(width @ ..LIMB) => e.resize(carried, width),
        Some(_) => e.join_limbs(ty, &e.members(carried)),
        None => {
            let members = e.members(carried).into_iter().zip(0..);
            let members = members.filter_map(|(member, index)| Some(unpack(e, member, ty.member(e.ctx, index)?)));
            e.compose(ty, &members.collect::<Vec<_>>())
        }
    }
}
