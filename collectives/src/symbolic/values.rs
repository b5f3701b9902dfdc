//! The terms of operands, and of the instructions that neither call nor branch.

use std::hash::Hash;

use irtool_ir::{
    CastOp, Const, ConstKind, Context, FloatPredicate, GepStep, Instruction, IntPredicate, Op, Type, Value, ValueKind,
};
use smallvec::SmallVec;

use super::library::Model;
use super::term::{BLOB, Operator, Term, hash, width_of};
use super::{Machine, State};

/// A constant that is nested deeper than this is some unknown one.
const MAX_NESTING: u32 = 16;
/// A vector of more lanes than this is not followed lane by lane.
const MAX_LANES: u32 = 16;

/// The bytes that a value of a type takes.
pub(super) fn size(ctx: &Context, ty: Type) -> i64 {
    ty.store_size(ctx).map_or(0, |bytes| bytes.min(1 << 32) as i64)
}

/// The width of the terms of a type.
pub(super) fn width(ctx: &Context, ty: Type) -> u8 {
    match ty.int_width(ctx) {
        Some(bits @ ..=64) => bits as u8,
        _ => width_of(size(ctx, ty)),
    }
}

/// The number and the type of the lanes of a vector that is followed lane by lane.
fn lanes(ctx: &Context, ty: Type) -> Option<(i64, Type)> {
    let (count, lane) = (ty.lanes(ctx).filter(|&count| ty.is_vector(ctx) && count <= MAX_LANES)?, ty.scalar(ctx));
    (width(ctx, lane) >= 8).then_some((count.into(), lane))
}

/// The offset and the type of a member of an aggregate.
fn member(ctx: &Context, ty: Type, path: &[u32]) -> Option<(i64, Type)> {
    path.iter().try_fold((0i64, ty), |(offset, ty), &index| {
        Some((offset.wrapping_add(ty.member_offset(ctx, index.into())? as i64), ty.member(ctx, index.into())?))
    })
}

impl<'m> Machine<'_, 'm> {
    pub(super) fn value(&mut self, value: Value) -> Term {
        let frame = self.frame();
        match value.kind() {
            ValueKind::Inst(inst) => frame.values[inst.index()],
            ValueKind::Arg(arg) => frame.args.get(arg.index()).copied().unwrap_or(Term::UNDEFINED),
            ValueKind::Const(constant) => self.constant(frame.symbol.unit, constant, 0),
            _ => Term::UNDEFINED,
        }
    }

    pub(super) fn constant(&mut self, unit: u32, constant: Const, depth: u32) -> Term {
        if let Some(known) = self.constants[unit as usize][constant] {
            return known;
        }
        let ctx = self.program.context(unit);
        let (ty, bits) = (constant.ty(ctx), width(ctx, constant.ty(ctx)));
        let terms = &mut self.trace.terms;
        let term = match constant.kind(ctx) {
            _ if depth > MAX_NESTING => return terms.opaque("constant", bits, &[]),
            ConstKind::Int(value) if let Some(value) = value.to_u64() => terms.constant(bits, value),
            &ConstKind::Float(value) if bits != BLOB => terms.constant(bits, value as u64),
            ConstKind::Null | ConstKind::Zero => terms.constant(bits, 0),
            ConstKind::Bytes(bytes) => terms.make(Operator::Opaque { key: hash(bytes), is_small: false }, bits, &[]),
            &ConstKind::Global(id) => match self.program.model(self.program.link(unit, id)) {
                Some(Model::Handle(value)) => terms.constant(bits, value.into()),
                _ => terms.make(Operator::Symbol(self.program.link(unit, id)), bits, &[]),
            },
            &ConstKind::DsoLocalEquivalent(inner) | &ConstKind::NoCfi(inner) => self.constant(unit, inner, depth + 1),
            ConstKind::Aggregate(_) | ConstKind::Splat(_) if let Some(count @ ..=64) = ty.member_count(ctx) => {
                let field = |index| {
                    let (member, offset) = (constant.member(ctx, index)?, ty.member_offset(ctx, index)?);
                    Some((offset as i64, size(ctx, member.ty(ctx)), self.constant(unit, member, depth + 1)))
                };
                let fields: Vec<_> = (0..count).filter_map(field).collect();
                self.trace.terms.pack(size(ctx, ty), &fields)
            }
            ConstKind::Expr(expr) => {
                let operand = |&operand: &Const| (self.constant(unit, operand, depth + 1), operand.ty(ctx));
                let operands: Vec<_> = expr.operands().iter().map(operand).collect();
                self.compute(ctx, expr.op(), ty, &operands)
            }
            ConstKind::Undef | ConstKind::Poison => self.extract(ctx, Term::UNDEFINED, 0, ty),
            _ => terms.opaque("constant", bits, &[]),
        };
        self.constants[unit as usize][constant] = Some(term);
        term
    }

    pub(super) fn instruction(&mut self, inst: Instruction<'m>, state: &mut State) -> Term {
        let (ctx, ty) = (inst.context(), inst.ty());
        let operand = |&value: &Value| (self.value(value), inst.function().type_of(value));
        let operands: SmallVec<[(Term, Type); 4]> = inst.operands().iter().map(operand).collect();
        match (inst.op(), &operands[..]) {
            (Op::Alloca { .. }, _) => {
                let (address, object) = self.allocate(inst, state);
                self.frame_mut().locals.push(object);
                address
            }
            (Op::Load(_), &[(address, _)]) if self.is_standard_input(address) && ty.is_pointer(ctx) => address,
            (Op::Load(_), &[(address, _)]) => {
                self.refresh_builtin(inst, state, address);
                let value = self.load(state, address, size(ctx, ty));
                let mut value = self.trace.terms.resize(value, width(ctx, ty), false);
                // What is volatile or atomic, another thread or a signal handler may write.
                if inst.may_write_memory() {
                    value = self.trace.terms.unproved(self.site(inst.id()), value);
                }
                if self.is_critical { self.contended(inst, address, value) } else { value }
            }
            (Op::Store(_), &[(value, stored), (address, _)]) => {
                self.store(state, address, size(ctx, stored), value);
                Term::UNDEFINED
            }
            (Op::AtomicRmw(..) | Op::CmpXchg(..), &[(address, _), .., (operand, stored)]) => {
                let old = self.load(state, address, size(ctx, stored));
                let new = self.trace.terms.opaque("atomic", width(ctx, stored), &[old, operand]);
                self.store(state, address, size(ctx, stored), new);
                let result =
                    if ty == stored { old } else { self.trace.terms.opaque("exchange", width(ctx, ty), &[old]) };
                self.contended(inst, address, result)
            }
            (Op::Select, &[(condition, Type::I1), (if_true, _), (if_false, _)]) => {
                let condition = self.decision(inst.id(), condition);
                self.trace.terms.choice(condition, if_true, if_false)
            }
            (Op::LandingPad, clauses) => self.caught(state, ctx, ty, clauses),
            (op, operands) => self.compute(ctx, op, ty, operands),
        }
    }

    /// The value of a landing pad. Its first clause catches what no clause names exactly.
    fn caught(&mut self, state: &State, ctx: &Context, ty: Type, clauses: &[(Term, Type)]) -> Term {
        let address = self.exception_type_address();
        let thrown = self.load(state, address, 4);
        let terms = &mut self.trace.terms;
        let types: Vec<_> = clauses.iter().map(|clause| terms.resize(clause.0, 32, false)).collect();
        let selector = types.iter().copied().reduce(|earlier, clause| {
            let is_named = terms.compare(IntPredicate::Eq, thrown, clause);
            terms.choice(is_named, clause, earlier)
        });
        let field = member(ctx, ty, &[1]).zip(selector).map(|((offset, _), selector)| (offset, 4, selector));
        terms.pack(size(ctx, ty), field.as_slice())
    }

    /// Where the type of the exception in flight is kept.
    pub(super) fn exception_type_address(&mut self) -> Term {
        self.trace.terms.opaque("exception", 64, &[])
    }

    fn extract(&mut self, ctx: &Context, whole: Term, offset: i64, ty: Type) -> Term {
        let part = self.trace.terms.part(whole, offset, size(ctx, ty));
        self.trace.terms.resize(part, width(ctx, ty), false)
    }

    fn insert(&mut self, ctx: &Context, (whole, ty): (Term, Type), offset: i64, (value, member): (Term, Type)) -> Term {
        let mut fields: Vec<_> = self.trace.terms.fields(whole).collect();
        if fields.is_empty() {
            fields.push((0, size(ctx, ty), whole));
        }
        fields.push((offset, size(ctx, member), value));
        self.trace.terms.pack(size(ctx, ty), &fields)
    }

    /// A vector, from what each of its lanes is.
    fn vector(
        &mut self,
        ctx: &Context,
        (count, lane): (i64, Type),
        mut value: impl FnMut(&mut Self, i64) -> Term,
    ) -> Term {
        let fields: Vec<_> =
            (0..count).map(|index| (index * size(ctx, lane), size(ctx, lane), value(self, index))).collect();
        self.trace.terms.pack(count * size(ctx, lane), &fields)
    }

    fn lane(&mut self, ctx: &Context, (vector, ty): (Term, Type), index: i64) -> (Term, Type) {
        let lane = ty.scalar(ctx);
        (self.extract(ctx, vector, index.wrapping_mul(size(ctx, lane)), lane), lane)
    }

    /// The result of an operation that only depends on its operands.
    fn compute(&mut self, ctx: &Context, op: Op, ty: Type, operands: &[(Term, Type)]) -> Term {
        let bits = width(ctx, ty);
        let is_number = |ty: Type| !ty.is_vector(ctx) && width(ctx, ty) != BLOB;
        let is_float = |ty| ty == Type::FLOAT || ty == Type::DOUBLE;
        let has_lanes = |ty| lanes(ctx, ty).is_some();
        let terms = &mut self.trace.terms;
        match (op, operands) {
            (Op::Freeze | Op::Cast(CastOp::BitCast), &[(value, _)]) => value,
            (Op::Binary(op), &[(lhs, _), (rhs, _)]) if !op.is_float() && is_number(ty) => terms.binary(op, lhs, rhs),
            (Op::ICmp(predicate), &[(lhs, compared), (rhs, _)]) if is_number(compared) => {
                terms.compare(predicate, lhs, rhs)
            }
            (Op::FCmp(predicate), &[(lhs, _), (rhs, _)]) if ty == Type::I1 => self.compare_floats(predicate, lhs, rhs),
            (Op::Cast(cast), &[(value, from)])
                if is_number(from) && is_number(ty) && !from.is_float() && !ty.is_float() =>
            {
                terms.resize(value, bits, cast == CastOp::SExt)
            }
            // Integers often travel in an array of floats.
            (Op::Cast(CastOp::SiToFp), &[(value, from)]) if is_number(from) && is_float(ty) => {
                terms.make(Operator::ToFloat, bits, &[value])
            }
            (Op::Cast(CastOp::FpToSi), &[(value, from)]) if is_float(from) && is_number(ty) => {
                terms.make(Operator::FromFloat, bits, &[value])
            }
            (Op::Gep { source }, [(base, _), indices @ ..]) if is_number(ty) => {
                self.address(ctx, *base, source, indices)
            }
            (Op::ExtractValue(path), &[(whole, from)])
                if let Some((offset, _)) = member(ctx, from, path.as_slice(ctx)) =>
            {
                self.extract(ctx, whole, offset, ty)
            }
            (Op::InsertValue(path), &[whole, value]) if let Some((offset, _)) = member(ctx, ty, path.as_slice(ctx)) => {
                self.insert(ctx, whole, offset, value)
            }
            (Op::ExtractElement, &[vector, (index, _)])
                if has_lanes(vector.1)
                    && let Some(index) = terms.as_signed(index) =>
            {
                self.lane(ctx, vector, index).0
            }
            (Op::InsertElement, &[vector, value, (index, _)])
                if has_lanes(ty)
                    && let Some(index @ 0..64) = terms.as_signed(index) =>
            {
                self.insert(ctx, vector, index * size(ctx, value.1), value)
            }
            (Op::ShuffleVector, &[lhs, rhs, mask])
                if let (Some(shape), Some((count, _))) = (lanes(ctx, ty), lanes(ctx, lhs.1)) =>
            {
                self.vector(ctx, shape, |this, index| {
                    let chosen = this.lane(ctx, mask, index).0;
                    let chosen = this.trace.terms.as_signed(chosen).unwrap_or(0);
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

    /// Some function of some terms, as a value of a type.
    pub(super) fn unknown_value(&mut self, key: impl Hash, ctx: &Context, ty: Type, operands: &[Term]) -> Term {
        let bits = width(ctx, ty);
        if ty.is_vector(ctx) && bits >= 8 {
            // Each lane is sampled on its own.
            let lanes = self.trace.terms.opaque(key, BLOB, operands);
            let lanes = self.trace.terms.part(lanes, 0, size(ctx, ty));
            return self.trace.terms.resize(lanes, bits, false);
        }
        self.trace.terms.make(
            Operator::Opaque { key: hash(key), is_small: bits != BLOB && !ty.is_float() },
            bits,
            operands,
        )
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
        let test = self.trace.terms.opaque(key, 1, &operands);
        if is_negated { self.trace.terms.not(test) } else { test }
    }

    fn address(&mut self, ctx: &Context, mut address: Term, source: Type, indices: &[(Term, Type)]) -> Term {
        let terms = &mut self.trace.terms;
        let known: SmallVec<[_; 4]> = indices.iter().map(|&(index, _)| terms.as_constant(index)).collect();
        for (step, &(index, _)) in source.gep_steps(ctx, known).zip(indices) {
            address = match step.unwrap_or(GepStep::Stride(1)) {
                GepStep::Field(offset) => terms.offset(address, offset as i64),
                GepStep::Stride(stride) => terms.element(address, index, stride),
            };
        }
        address
    }
}
