//! Taking vectors, aggregates and wide integers apart, and putting them together.

use irtool_ir::{Const, Type, Value};

use super::Emit;
use crate::rules::LIMB;

impl Emit<'_> {
    /// One lane of a vector, or one member of an aggregate.
    pub(crate) fn member(&self, whole: Value, index: u32) -> Value {
        match whole.as_const().and_then(|whole| whole.member(self.ctx, index.into())) {
            Some(member) => member.into(),
            None if self.ty(whole).is_vector(self.ctx) => {
                let index = self.int(Type::I32, index);
                self.build(|builder| builder.extract_element(whole, index))
            }
            None => self.build(|builder| builder.extract_value(whole, &[index])),
        }
    }

    /// The lanes of a vector, or the members of an aggregate; a scalar alone.
    pub(crate) fn members(&self, whole: Value) -> Vec<Value> {
        match self.ty(whole).member_count(self.ctx) {
            Some(count) => (0..count as u32).map(|index| self.member(whole, index)).collect(),
            None => vec![whole],
        }
    }

    /// A vector or an aggregate with one member changed.
    pub(crate) fn with_member(&self, whole: Value, index: u32, member: Value) -> Value {
        if !self.ty(whole).is_vector(self.ctx) {
            return self.build(|builder| builder.insert_value(whole, member, &[index]));
        }
        let index = self.int(Type::I32, index);
        self.build(|builder| builder.insert_element(whole, member, index))
    }

    /// The inverse of [`members`](Self::members).
    pub(crate) fn compose(&self, ty: Type, members: &[Value]) -> Value {
        if let (None, &[scalar]) = (ty.member_count(self.ctx), members) {
            return scalar;
        }
        let constants: Option<Vec<Const>> = members.iter().map(|member| member.as_const()).collect();
        match constants {
            Some(constants) if constants.is_empty() => self.zero(ty),
            Some(constants) => self.ctx.const_aggregate(ty, &constants).into(),
            None => {
                let defined = (0..).zip(members).filter(|&(_, &member)| member != self.poison(self.ty(member)));
                defined.fold(self.poison(ty), |whole, (index, &member)| self.with_member(whole, index, member))
            }
        }
    }

    /// A scalar in every lane of `model`, if that is a vector type; any other value as it is.
    pub(crate) fn broadcast(&self, value: Value, model: Type) -> Value {
        match model.lanes(self.ctx) {
            Some(lanes) if !self.ty(value).is_vector(self.ctx) => self.build(|builder| builder.splat(value, lanes)),
            _ => value,
        }
    }

    /// The 64-bit limbs of an integer, the lowest first, with zeros above its width.
    pub(crate) fn limbs(&self, value: Value) -> Vec<Value> {
        (0..self.width(value)).step_by(LIMB as usize).map(|at| self.resize(self.lshr(value, at), LIMB)).collect()
    }

    /// The inverse of [`limbs`](Self::limbs).
    pub(crate) fn join_limbs(&self, ty: Type, limbs: &[Value]) -> Value {
        let width = self.type_width(ty);
        let placed = (0..width).step_by(LIMB as usize).zip(limbs);
        placed.fold(self.zero(ty), |whole, (at, &limb)| self.or(whole, self.shl(self.resize(limb, width), at)))
    }
}
