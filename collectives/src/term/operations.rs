//! The terms of LLVM's operations that only depend on their operands.

use std::hash::Hash;

use irtool_ir::{CastOp, Context, FloatPredicate, GepStep, Op, Type};
use smallvec::SmallVec;

use super::table::{BLOB, Operator, Term, Terms, hash, width_of};

/// A vector of more lanes than this is not followed lane by lane.
const MAX_LANES: u32 = 16;

/// The bytes that a value of a type takes.
pub(crate) fn type_size(ctx: &Context, ty: Type) -> i64 {
    ty.store_size(ctx).map_or(0, |bytes| bytes.min(1 << 32) as i64)
}

/// The width of the terms of a type.
pub(crate) fn type_width(ctx: &Context, ty: Type) -> u8 {
    match ty.int_width(ctx) {
        Some(bits @ ..=64) => bits as u8,
        _ => width_of(type_size(ctx, ty)),
    }
}

/// The number and the type of the lanes of a vector that is followed lane by lane.
fn lanes(ctx: &Context, ty: Type) -> Option<(i64, Type)> {
    let (count, lane) = (ty.lanes(ctx).filter(|&count| ty.is_vector(ctx) && count <= MAX_LANES)?, ty.scalar(ctx));
    (type_width(ctx, lane) >= 8).then_some((count.into(), lane))
}

/// The offset and the type of a member of an aggregate.
pub(crate) fn member_at(ctx: &Context, ty: Type, path: &[u32]) -> Option<(i64, Type)> {
    path.iter().try_fold((0i64, ty), |(offset, ty), &index| {
        Some((offset.wrapping_add(ty.member_offset(ctx, index.into())? as i64), ty.member(ctx, index.into())?))
    })
}

impl Terms {
    /// The result of an operation that only depends on its operands.
    pub(crate) fn compute(&mut self, ctx: &Context, op: Op, ty: Type, operands: &[(Term, Type)]) -> Term {
        let bits = type_width(ctx, ty);
        let is_number = |ty: Type| !ty.is_vector(ctx) && type_width(ctx, ty) != BLOB;
        let is_float = |ty| ty == Type::FLOAT || ty == Type::DOUBLE;
        let has_lanes = |ty| lanes(ctx, ty).is_some();
        match (op, operands) {
            (Op::Freeze | Op::Cast(CastOp::BitCast), &[(value, _)]) => value,
            (Op::Binary(op), &[(lhs, _), (rhs, _)]) if !op.is_float() && is_number(ty) => self.binary(op, lhs, rhs),
            (Op::ICmp(predicate), &[(lhs, compared), (rhs, _)]) if is_number(compared) => {
                self.compare(predicate, lhs, rhs)
            }
            (Op::FCmp(predicate), &[(lhs, _), (rhs, _)]) if ty == Type::I1 => self.compare_floats(predicate, lhs, rhs),
            (Op::Cast(cast), &[(value, from)])
                if is_number(from) && is_number(ty) && !from.is_float() && !ty.is_float() =>
            {
                self.resize(value, bits, cast == CastOp::SExt)
            }
            // Integers often travel in an array of floats.
            (Op::Cast(CastOp::SiToFp), &[(value, from)]) if is_number(from) && is_float(ty) => {
                self.make(Operator::ToFloat, bits, &[value])
            }
            (Op::Cast(CastOp::FpToSi), &[(value, from)]) if is_float(from) && is_number(ty) => {
                self.make(Operator::FromFloat, bits, &[value])
            }
            (Op::Gep { source }, [(base, _), indices @ ..]) if is_number(ty) => {
                self.address(ctx, *base, source, indices)
            }
            (Op::ExtractValue(path), &[(whole, from)])
                if let Some((offset, _)) = member_at(ctx, from, path.as_slice(ctx)) =>
            {
                self.extract(ctx, whole, offset, ty)
            }
            (Op::InsertValue(path), &[whole, value])
                if let Some((offset, _)) = member_at(ctx, ty, path.as_slice(ctx)) =>
            {
                self.insert(ctx, whole, offset, value)
            }
            (Op::ExtractElement, &[vector, (index, _)])
                if has_lanes(vector.1)
                    && let Some(index) = self.as_signed(index) =>
            {
                self.lane(ctx, vector, index).0
            }
            (Op::InsertElement, &[vector, value, (index, _)])
                if has_lanes(ty)
                    && let Some(index @ 0..64) = self.as_signed(index) =>
            {
                self.insert(ctx, vector, index * type_size(ctx, value.1), value)
            }
            (Op::ShuffleVector, &[lhs, rhs, mask])
                if let (Some(shape), Some((count, _))) = (lanes(ctx, ty), lanes(ctx, lhs.1)) =>
            {
                self.vector(ctx, shape, |this, index| {
                    let chosen = this.lane(ctx, mask, index).0;
                    let chosen = this.as_signed(chosen).unwrap_or(0);
                    this.lane(ctx, if chosen < count { lhs } else { rhs }, chosen % count).0
                })
            }
            (Op::Binary(_) | Op::Cast(_), [first, ..])
                if has_lanes(first.1)
                    && let Some(shape) = lanes(ctx, ty) =>
            {
                self.vector(ctx, shape, |this, index| {
                    let scalars: SmallVec<[_; 2]> =
                        operands.iter().map(|&operand| this.lane(ctx, operand, index)).collect();
                    this.compute(ctx, op, shape.1, &scalars)
                })
            }
            _ => {
                let operands: SmallVec<[_; 4]> = operands.iter().map(|operand| operand.0).collect();
                let predicate = if let Op::ICmp(predicate) = op { predicate.name() } else { "" };
                self.unknown_value((op.name(), predicate), ctx, ty, &operands)
            }
        }
    }

    pub(super) fn extract(&mut self, ctx: &Context, whole: Term, offset: i64, ty: Type) -> Term {
        let part = self.part(whole, offset, type_size(ctx, ty));
        self.resize(part, type_width(ctx, ty), false)
    }

    fn insert(&mut self, ctx: &Context, (whole, ty): (Term, Type), offset: i64, (value, member): (Term, Type)) -> Term {
        let mut fields: Vec<_> = self.fields(whole).collect();
        if fields.is_empty() {
            fields.push((0, type_size(ctx, ty), whole));
        }
        fields.push((offset, type_size(ctx, member), value));
        self.pack(type_size(ctx, ty), &fields)
    }

    /// A vector, from what each of its lanes is.
    fn vector(
        &mut self,
        ctx: &Context,
        (count, lane): (i64, Type),
        mut value: impl FnMut(&mut Self, i64) -> Term,
    ) -> Term {
        let fields: Vec<_> =
            (0..count).map(|index| (index * type_size(ctx, lane), type_size(ctx, lane), value(self, index))).collect();
        self.pack(count * type_size(ctx, lane), &fields)
    }

    fn lane(&mut self, ctx: &Context, (vector, ty): (Term, Type), index: i64) -> (Term, Type) {
        let lane = ty.scalar(ctx);
        (self.extract(ctx, vector, index.wrapping_mul(type_size(ctx, lane)), lane), lane)
    }

    /// Some function of some terms, as a value of a type.
    pub(crate) fn unknown_value(&mut self, key: impl Hash, ctx: &Context, ty: Type, operands: &[Term]) -> Term {
        let bits = type_width(ctx, ty);
        if ty.is_vector(ctx) && bits >= 8 {
            // Each lane is sampled on its own.
            let lanes = self.opaque(key, BLOB, operands);
            let lanes = self.part(lanes, 0, type_size(ctx, ty));
            return self.resize(lanes, bits, false);
        }
        self.make(Operator::Opaque { key: hash(key), is_small: bits != BLOB && !ty.is_float() }, bits, operands)
    }

    /// Floats are not computed, but a comparison and its opposite get one term and its negation. That ignores NaN.
    fn compare_floats(&mut self, predicate: FloatPredicate, lhs: Term, rhs: Term) -> Term {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let [less, equal, greater] = [Less, Equal, Greater].map(|order| predicate.holds(Some(order)));
        let (key, operands, is_negated) = match (less == greater, equal == greater) {
            (true, true) => ("unordered", [lhs, rhs], less),
            (true, false) => ("equal", [lhs, rhs], less),
            (false, true) => ("less", [lhs, rhs], equal),
            (false, false) => ("less", [rhs, lhs], equal),
        };
        let test = self.opaque(key, 1, &operands);
        if is_negated { self.not(test) } else { test }
    }

    fn address(&mut self, ctx: &Context, mut address: Term, source: Type, indices: &[(Term, Type)]) -> Term {
        let known: SmallVec<[_; 4]> = indices.iter().map(|&(index, _)| self.as_constant(index)).collect();
        for (step, &(index, _)) in source.gep_steps(ctx, known).zip(indices) {
            address = match step.unwrap_or(GepStep::Stride(1)) {
                GepStep::Field(offset) => self.offset(address, offset as i64),
                GepStep::Stride(stride) => self.element(address, index, stride),
            };
        }
        address
    }
}
