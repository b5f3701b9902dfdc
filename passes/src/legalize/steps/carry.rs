//! `legalize-aggregates`: an aggregate with illegal members lives in its carrier, which has a legal one for each.
//!
//! The carrier of an odd integer is the next legal one. That of a wide integer or of an illegal vector is an array
//! of its limbs or lanes, and that of an empty array is an empty struct.

use irtool_ir::{ConstKind, Context, Op, Type, TypeKind, Value};
use smallvec::smallvec;

use super::Steps;
use super::parts::{Parts, Scheme};
use super::promote::promoted;
use crate::legalize::emit::{Emit, Old};
use crate::legalize::rules::{LIMB, Rules};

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

/// A value in its carrier.
pub(super) fn pack(e: &Emit<'_>, value: Value) -> Value {
    let (ty, carrier) = (e.ty(value), carrier(e.ctx, e.rules, e.ty(value)));
    match (value.as_const().map(|constant| constant.kind(e.ctx)), ty.int_width(e.ctx)) {
        _ if ty == carrier => value,
        (Some(ConstKind::Poison), _) => e.poison(carrier),
        (Some(ConstKind::Zero | ConstKind::Undef), _) => e.zero(carrier),
        (_, Some(..LIMB)) => e.resize(value, e.type_width(carrier)),
        (_, Some(_)) => e.compose(carrier, &e.limbs(value)),
        (_, None) => {
            e.compose(carrier, &e.members(value).into_iter().map(|member| pack(e, member)).collect::<Vec<_>>())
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

pub(super) struct Carry;

impl Scheme for Carry {
    const STEP: Steps = Steps::CARRY;

    fn shape(e: &Emit<'_>, ty: Type) -> (Type, usize) {
        (carrier(e.ctx, e.rules, ty), 1)
    }

    fn take_apart(e: &Emit<'_>, whole: Value) -> Parts {
        smallvec![pack(e, whole)]
    }

    fn put_together(e: &Emit<'_>, ty: Type, parts: &[Value]) -> Value {
        unpack(e, parts[0], ty)
    }

    fn rewrite(e: &Emit<'_>, old: &Old, operands: &[Parts]) -> Option<Parts> {
        let like = |operands: &[Value]| e.build(|builder| builder.build(old.op, Type::VOID, operands));
        let carried: Parts = operands.iter().map(|parts| parts[0]).collect();
        Some(smallvec![match old.op {
            Op::ExtractValue(_) if old.ty.is_aggregate(e.ctx) => like(&carried),
            Op::ExtractValue(_) => unpack(e, like(&carried), old.ty),
            Op::InsertValue(_) => like(&[carried[0], pack(e, carried[1])]),
            Op::Select | Op::Freeze => like(&carried),
            _ => return None,
        }])
    }
}
