//! Joining offsets and casts, and turning questions about pointers into questions about their indices.

use irtool_ir::{BinaryOp, CastOp, Const, ConstExpr, Flags, Function, Inst, IntPredicate, Op, Type, Value};
use smallvec::SmallVec;

use super::{Combiner, Outcome, Rewritten};
use crate::values::simplify::address_of;

/// A pointer that is `base + index * stride`, with an index as wide as the offsets of its address space.
struct Element {
    base: Value,
    index: Value,
    stride: u64,
    flags: Flags,
}

fn element(function: Function<'_>, pointer: Value) -> Option<Element> {
    let (ctx, gep) = (function.context(), function.definition(pointer)?);
    let (Op::Gep { source }, &[base, index]) = (gep.op(), gep.operands()) else { return None };
    let width = ctx.data_layout().index_width(gep.ty().address_space(ctx)?);
    let stride = source.alloc_size(ctx).filter(|&size| (1..1 << 15).contains(&size) && !source.is_scalable(ctx))?;
    let is_full_width = function.type_of(index).int_width(ctx) == Some(width) && width >= 16;
    is_full_width.then_some(Element { base, index, stride, flags: gep.flags() })
}

/// Two pointers as elements of one array. Either may be its start.
fn elements(function: Function<'_>, a: Value, b: Value) -> Option<[Element; 2]> {
    let start = |other: &Element| {
        let index = function.context().const_zero(function.type_of(other.index)).into();
        Element { index, flags: Flags::INBOUNDS | Flags::NUW, ..*other }
    };
    match (element(function, a), element(function, b)) {
        (Some(a), _) if a.base == b => Some(start(&a)).map(|b| [a, b]),
        (_, Some(b)) if b.base == a => Some([start(&b), b]),
        (Some(a), Some(b)) if a.base == b.base && a.stride == b.stride => Some([a, b]),
        _ => None,
    }
}

impl Combiner<'_, '_> {
    /// Constant offsets become one count of bytes, and a constant if their base is a global.
    pub(super) fn offset(&mut self, inst: Inst) -> Rewritten {
        let (ctx, function) = (self.editor.context(), self.editor.function());
        let (ty, operands) = (function.inst_type(inst), function.operands(inst));
        let Some(space) = ty.address_space(ctx) else { return Ok(Outcome::Kept) };
        if operands[1..].iter().any(|index| index.as_const().is_none_or(|index| index.as_int(ctx).is_none())) {
            return Ok(Outcome::Kept);
        }
        let width = ctx.data_layout().index_width(space);
        if !ctx.has_typed_pointers() && !self.is_for_spirv && width <= 64 {
            let has_no_range =
                |value: Value| value.as_const().and_then(|c| c.as_expr(ctx)).is_none_or(|e| e.in_range().is_none());
            let steps = function.pointer_steps(inst.into()).take(4);
            let steps = steps.take_while(|step| {
                matches!(step.operator().op(), Op::Gep { .. }) && has_no_range(step.operator().result())
            });
            let (mut base, mut sum, mut flags) = (inst.into(), 0i64, function.flags(inst));
            for (step, offset) in steps.map_while(|step| Some((step, step.offset()?))) {
                if base != inst.into() {
                    flags &= step.operator().flags() - Flags::NUSW;
                }
                (base, sum) = (step.base(), sum.wrapping_add(offset));
            }
            let bytes = [base, ctx.const_int(ctx.int_type(width), sum.into()).into()];
            if base != inst.into() && (function.op(inst) != Op::Gep { source: Type::I8 } || operands != bytes) {
                self.editor.set_op(inst, Op::Gep { source: Type::I8 });
                self.editor.set_flags(inst, flags);
                return Ok(self.change(inst, &bytes));
            }
        }
        Ok(self.as_constant(inst))
    }

    /// An offset or a cast of a global, or a cast of a number, as a constant expression.
    fn as_constant(&self, inst: Inst) -> Outcome {
        let (ctx, inst) = (self.editor.context(), self.editor.inst(inst));
        let is_atom = |constant: &Const| constant.as_global(ctx).is_some() || constant.as_int(ctx).is_some();
        let operands = inst.operands().iter().map(|value| value.as_const().filter(is_atom));
        match operands.collect::<Option<SmallVec<[Const; 4]>>>().filter(|_| !self.is_for_spirv) {
            Some(operands) => {
                Outcome::Replaced(ctx.const_expr(inst.ty(), ConstExpr::new(inst.op(), inst.flags(), &operands)).into())
            }
            None => Outcome::Kept,
        }
    }

    pub(super) fn on_pointers(&mut self, inst: Inst) -> Rewritten {
        let function = self.editor.function();
        match (function.op(inst), function.operands(inst)) {
            (Op::Cast(CastOp::IntToPtr | CastOp::PtrToInt), _) => Ok(self.as_constant(inst)),
            (Op::Cast(CastOp::BitCast), &[value]) => Ok(match function.definition(value) {
                Some(inner)
                    if inner.op() == function.op(inst) && self.are_plain(inner.operands()[0], value, inst.into()) =>
                {
                    let source = inner.operands()[0];
                    self.change(inst, &[source])
                }
                _ => Outcome::Kept,
            }),
            (Op::ICmp(predicate), &[lhs, rhs]) => self.compare(inst, predicate, lhs, rhs),
            (Op::Binary(BinaryOp::Sub), &[lhs, rhs]) => self.difference(inst, lhs, rhs),
            _ => Ok(Outcome::Kept),
        }
    }

    /// Whether these are numbers or pointers, or vectors of them, and nothing that only some casts are allowed for.
    fn are_plain(&self, first: Value, second: Value, third: Value) -> bool {
        let ctx = self.editor.context();
        let scalars = [first, second, third].map(|value| self.editor.type_of(value).scalar(ctx));
        scalars.iter().all(|ty| ty.is_int(ctx) || ty.is_float() || ty.is_pointer(ctx))
    }

    fn compare(&mut self, inst: Inst, predicate: IntPredicate, lhs: Value, rhs: Value) -> Rewritten {
        use IntPredicate::*;
        let (ctx, function) = (self.editor.context(), self.editor.function());
        let is_zero = rhs.as_const().is_some_and(|constant| constant.is_zero(ctx));
        let (predicate, lhs, rhs) = if let Some(pointer) = address_of(function, lhs) {
            let ty = function.type_of(pointer);
            let null = (is_zero && ty.address_space(ctx) == Some(0)).then(|| ctx.const_zero(ty).into());
            let other = null.or_else(|| address_of(function, rhs).filter(|&other| function.type_of(other) == ty));
            let Some(other) = other.filter(|_| !self.is_for_spirv) else { return Ok(Outcome::Kept) };
            (predicate, pointer, other)
        } else if let Some([a, b]) =
            elements(function, lhs, rhs).filter(|[a, b]| (a.flags & b.flags).contains(Flags::INBOUNDS))
        {
            let of_indices = [(Eq, Eq), (Ne, Ne), (Ult, Slt), (Ule, Sle), (Ugt, Sgt), (Uge, Sge)];
            let Some(row) = of_indices.into_iter().find(|row| row.0 == predicate) else { return Ok(Outcome::Kept) };
            (if (a.flags & b.flags).contains(Flags::NUW) { predicate } else { row.1 }, a.index, b.index)
        } else {
            // An offset within an object is null only if its base is.
            let stays = |gep: &irtool_ir::Instruction<'_>| {
                matches!(gep.op(), Op::Gep { .. })
                    && gep.flags().contains(Flags::INBOUNDS)
                    && function.type_of(gep.operands()[0]) == gep.ty()
                    && !crate::values::facts::null_is_valid(function, gep.ty())
            };
            let gep = function.definition(lhs).filter(|gep| is_zero && matches!(predicate, Eq | Ne) && stays(gep));
            let Some(gep) = gep else { return Ok(Outcome::Kept) };
            (predicate, gep.operands()[0], rhs)
        };
        self.editor.before(inst).icmp(predicate, lhs, rhs).map(Outcome::Replaced)
    }

    fn difference(&mut self, inst: Inst, lhs: Value, rhs: Value) -> Rewritten {
        let (ctx, function) = (self.editor.context(), self.editor.function());
        let pointers = address_of(function, lhs).and_then(|lhs| Some((lhs, address_of(function, rhs)?)));
        let Some([a, b]) = pointers.and_then(|(a, b)| elements(function, a, b)) else { return Ok(Outcome::Kept) };
        let is_from_start = b.index.as_const().is_some_and(|index| index.is_zero(ctx));
        let promises = [(Flags::INBOUNDS, Flags::NSW), (Flags::NUW, Flags::NUW)];
        let flags =
            promises.into_iter().filter(|row| is_from_start && a.flags.contains(row.0)).map(|row| row.1).collect();
        let stride = ctx.const_int(function.inst_type(inst), a.stride.into());
        let mut builder = self.editor.before(inst);
        let count = builder.sub(a.index, b.index)?;
        builder.with_flags(flags).mul(count, stride).map(Outcome::Replaced)
    }
}
