//! The typing rule of each operation, shared by the builder, the parser and the verifier.

use crate::{CallSig, CastOp, Context, Indices, Op, RmwOp, Type, TypeError, TypeErrorKind, TypeKind, Value};

/// Checks the number and the types of an operation's operands, and gives the type of its result.
///
/// `type_of(i)` is the type of `operands[i]`. `stated` is the result type of the operations that spell it out
/// (casts, `phi`, `alloca`, `load`, `va_arg` and `landingpad`), and is ignored for the others.
#[inline]
pub fn result_type(
    ctx: &Context,
    op: Op,
    stated: Type,
    operands: &[Value],
    type_of: impl Fn(usize) -> Type,
) -> Result<Type, TypeError> {
    Rule { ctx, op, operands, type_of }.apply(stated)
}

struct Rule<'a, F> {
    ctx: &'a Context,
    op: Op,
    operands: &'a [Value],
    type_of: F,
}

#[cold]
fn error(kind: TypeErrorKind, op: Op, problem: std::fmt::Arguments<'_>) -> TypeError {
    TypeError::new(kind, format!("`{}` {problem}", op.name()))
}

#[cold]
fn wrong_type(ctx: &Context, op: Op, wanted: &str, found: Type) -> TypeError {
    error(TypeErrorKind::OperandType, op, format_args!("needs {wanted}, found `{}`", found.display(ctx)))
}

#[cold]
fn mismatch(ctx: &Context, op: Op, what: &str, wanted: Type, found: Type) -> TypeError {
    wrong_type(ctx, op, &format!("{what} of type `{}`", wanted.display(ctx)), found)
}

impl<F: Fn(usize) -> Type> Rule<'_, F> {
    #[inline(always)]
    fn need(&self, holds: bool, wanted: &str, found: Type) -> Result<(), TypeError> {
        if holds { Ok(()) } else { Err(wrong_type(self.ctx, self.op, wanted, found)) }
    }

    #[inline(always)]
    fn same(&self, what: &str, wanted: Type, found: Type) -> Result<(), TypeError> {
        if wanted == found { Ok(()) } else { Err(mismatch(self.ctx, self.op, what, wanted, found)) }
    }

    #[inline]
    fn count(&self, holds: bool) -> Result<(), TypeError> {
        if holds {
            Ok(())
        } else {
            Err(error(
                TypeErrorKind::OperandCount,
                self.op,
                format_args!("cannot have {} operands", self.operands.len()),
            ))
        }
    }

    /// The types of exactly `N` operands.
    #[inline(always)]
    fn exactly<const N: usize>(&self) -> Result<[Type; N], TypeError> {
        self.count(self.operands.len() == N)?;
        Ok(std::array::from_fn(&self.type_of))
    }

    /// The type of the first of at least `least` operands.
    #[inline]
    fn first_of(&self, least: usize) -> Result<Type, TypeError> {
        self.count(self.operands.len() >= least)?;
        Ok((self.type_of)(0))
    }

    fn labels_from(&self, start: usize) -> Result<(), TypeError> {
        (start..self.operands.len()).try_for_each(|index| self.label(index))
    }

    #[inline]
    fn label(&self, index: usize) -> Result<(), TypeError> {
        self.need(self.operands[index].as_block().is_some(), "a block", (self.type_of)(index))
    }

    /// Checks an address, which in a module with typed pointers must point to `accessed`.
    #[inline(always)]
    fn address(&self, pointer: Type, accessed: Type) -> Result<(), TypeError> {
        if pointer == Type::PTR { Ok(()) } else { self.other_address(pointer, accessed) }
    }

    fn other_address(&self, pointer: Type, accessed: Type) -> Result<(), TypeError> {
        match *pointer.kind(self.ctx) {
            TypeKind::Pointer { pointee: Some(pointee), space } if pointee != accessed => {
                self.same("a pointer", self.ctx.pointer_to(accessed, space), pointer)
            }
            TypeKind::Pointer { .. } => Ok(()),
            _ => self.need(false, "a pointer", pointer),
        }
    }

    #[inline(always)]
    fn sized(&self, ty: Type) -> Result<(), TypeError> {
        self.need(ty.is_sized(self.ctx), "a type with a size", ty)
    }

    #[inline(always)]
    fn apply(&self, stated: Type) -> Result<Type, TypeError> {
        let ctx = self.ctx;
        let count = self.operands.len();
        Ok(match self.op {
            Op::FNeg => {
                let [ty] = self.exactly()?;
                self.need(ty.scalar(ctx).is_float(), "a float", ty)?;
                ty
            }
            Op::Binary(op) => {
                let [lhs, rhs] = self.exactly()?;
                self.same("a second operand", lhs, rhs)?;
                match op.is_float() {
                    true => self.need(lhs.is_float() || lhs.scalar(ctx).is_float(), "floats", lhs)?,
                    false => self.need(lhs.scalar(ctx).is_int(ctx), "integers", lhs)?,
                }
                lhs
            }
            Op::Cast(op) => {
                let [from] = self.exactly()?;
                if !op.is_valid(ctx, from, stated) {
                    let (from, to) = (from.display(ctx), stated.display(ctx));
                    return Err(error(TypeErrorKind::Cast, self.op, format_args!("cannot convert `{from}` to `{to}`")));
                }
                stated
            }
            Op::ICmp(_) | Op::FCmp(_) => {
                let [lhs, rhs] = self.exactly()?;
                self.same("a second operand", lhs, rhs)?;
                let scalar = lhs.scalar(ctx);
                match self.op {
                    Op::FCmp(_) => self.need(scalar.is_float(), "floats", lhs)?,
                    _ => self.need(scalar.is_int(ctx) || scalar.is_pointer(ctx), "integers or pointers", lhs)?,
                }
                lhs.with_scalar(ctx, Type::I1)
            }
            Op::Select => {
                let [condition, lhs, rhs] = self.exactly()?;
                self.same("a second value", lhs, rhs)?;
                self.need(lhs != Type::TOKEN && lhs.is_first_class(ctx), "values that are not tokens", lhs)?;
                if condition != Type::I1 {
                    self.same("a condition", lhs.with_scalar(ctx, Type::I1), condition)?;
                }
                lhs
            }
            Op::Freeze => self.exactly::<1>()?[0],
            Op::Phi => {
                self.count(count.is_multiple_of(2))?;
                self.need(stated != Type::TOKEN && stated.is_first_class(ctx), "a first-class type", stated)?;
                for index in (0..count).step_by(2) {
                    self.same("a value", stated, (self.type_of)(index))?;
                    self.label(index + 1)?;
                }
                stated
            }
            Op::Call(sig) | Op::Invoke(sig) | Op::CallBr(sig) => self.call(sig)?,
            Op::Gep { source } => self.gep(source)?,
            Op::Alloca { .. } | Op::Load(_) | Op::Store(_) | Op::Fence(_) | Op::CmpXchg(..) | Op::AtomicRmw(..) => {
                self.memory(stated)?
            }
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => self.vector()?,
            Op::ExtractValue(indices) => self.member(self.exactly::<1>()?[0], indices)?,
            Op::InsertValue(indices) => {
                let [aggregate, member] = self.exactly()?;
                self.same("a member", self.member(aggregate, indices)?, member)?;
                aggregate
            }
            Op::VaArg => {
                self.exactly::<1>()?;
                self.need(stated.is_first_class(ctx), "a first-class type", stated)?;
                stated
            }
            Op::LandingPad => stated,
            Op::CatchPad | Op::CleanupPad => {
                self.same("a parent", Type::TOKEN, self.first_of(1)?)?;
                Type::TOKEN
            }
            Op::DebugRecord(_) => {
                (0..count).try_for_each(|index| self.same("operands", Type::METADATA, (self.type_of)(index)))?;
                Type::VOID
            }
            Op::Wrap { list } => {
                self.count(list || count == 1)?;
                Type::METADATA
            }
            _ => self.terminator()?,
        })
    }

    fn terminator(&self) -> Result<Type, TypeError> {
        let count = self.operands.len();
        let (count_fits, first_label) = match self.op {
            Op::Ret => (count <= 1, 1),
            Op::Br => (count == 1, 0),
            Op::CondBr => (count == 3, 1),
            Op::Switch => (count >= 2 && count.is_multiple_of(2), count),
            Op::IndirectBr => (count >= 1, 1),
            Op::Resume => (count == 1, 1),
            Op::CatchSwitch { to_caller } => (count >= 3 - usize::from(to_caller), 1),
            Op::CatchRet => (count == 2, 1),
            Op::CleanupRet => (count == 1 || count == 2, 1),
            _ => (count == 0, 0),
        };
        self.count(count_fits)?;
        self.labels_from(first_label)?;
        let first = || (self.type_of)(0);
        match self.op {
            Op::CondBr => self.same("a condition", Type::I1, first())?,
            Op::IndirectBr => self.need(first().is_pointer(self.ctx), "a pointer", first())?,
            Op::CatchSwitch { .. } | Op::CatchRet | Op::CleanupRet => self.same("a pad", Type::TOKEN, first())?,
            Op::Switch => {
                self.need(first().is_int(self.ctx), "an integer", first())?;
                (1..count).step_by(2).try_for_each(|index| self.label(index))?;
                for index in (2..count).step_by(2) {
                    let ty = (self.type_of)(index);
                    self.same("a case", first(), ty)?;
                    let case = self.operands[index].as_const().and_then(|case| case.as_int(self.ctx));
                    self.need(case.is_some(), "cases that are constant integers", ty)?;
                }
            }
            _ => {}
        }
        Ok(if matches!(self.op, Op::CatchSwitch { .. }) { Type::TOKEN } else { Type::VOID })
    }

    fn call(&self, sig: CallSig) -> Result<Type, TypeError> {
        let info = sig.info(self.ctx);
        let Some(function) = info.function_type().as_function(self.ctx) else {
            return Err(wrong_type(self.ctx, self.op, "a function type", info.function_type()));
        };
        let successors = successor_count(self.ctx, self.op, self.operands);
        self.count(successors > 0 || matches!(self.op, Op::Call(_)))?;
        let others = 1 + info.bundle_operand_count() + successors;
        self.address(self.first_of(others)?, info.function_type())?;
        self.labels_from(self.operands.len() - successors)?;
        let (given, wanted) = (self.operands.len() - others, function.params().len());
        if given < wanted || given > wanted && !function.is_variadic() {
            return Err(error(
                TypeErrorKind::OperandCount,
                self.op,
                format_args!("passes {given} arguments to a function that takes {wanted}"),
            ));
        }
        for (index, &param) in function.params().iter().enumerate() {
            self.same("an argument", param, (self.type_of)(1 + index))?;
        }
        Ok(function.result())
    }

    #[inline]
    fn memory(&self, stated: Type) -> Result<Type, TypeError> {
        let ctx = self.ctx;
        Ok(match self.op {
            Op::Alloca { allocated, .. } => {
                self.count(self.operands.len() <= 1)?;
                self.sized(allocated)?;
                self.address(stated, allocated)?;
                if let Some(count) = self.operands.first().map(|_| (self.type_of)(0)) {
                    self.need(count.is_int(ctx), "an integer count", count)?;
                }
                stated
            }
            Op::Load(_) => {
                self.address(self.exactly::<1>()?[0], stated)?;
                self.sized(stated)?;
                stated
            }
            Op::Store(_) => {
                let [value, pointer] = self.exactly()?;
                self.address(pointer, value)?;
                self.sized(value)?;
                Type::VOID
            }
            Op::CmpXchg(..) => {
                let [pointer, expected, new] = self.exactly()?;
                self.address(pointer, expected)?;
                self.same("a new value", expected, new)?;
                self.need(new.is_int(ctx) || new.is_pointer(ctx), "an integer or a pointer", new)?;
                ctx.struct_type(&[new, Type::I1], false)
            }
            Op::AtomicRmw(op, _) => {
                let [pointer, ty] = self.exactly()?;
                self.address(pointer, ty)?;
                let lane = if ty.is_scalable(ctx) { ty } else { ty.scalar(ctx) };
                match op {
                    RmwOp::Xchg => {
                        self.need(lane.is_int(ctx) || lane.is_float() || lane.is_pointer(ctx), "a scalar", ty)?
                    }
                    _ if op.is_float() => self.need(lane.is_float(), "a float", ty)?,
                    _ => self.need(lane.is_int(ctx), "an integer", ty)?,
                }
                ty
            }
            _ => self.exactly::<0>().map(|_| Type::VOID)?,
        })
    }

    fn gep(&self, source: Type) -> Result<Type, TypeError> {
        let ctx = self.ctx;
        let base = self.first_of(1)?;
        let pointer = base.scalar(ctx);
        self.address(pointer, source)?;
        let (mut shaped, mut current) = (base, source);
        for (position, operand) in self.operands.iter().enumerate().skip(1) {
            let ty = (self.type_of)(position);
            if ty != Type::I32 && ty != Type::I64 && !ty.is_int(ctx) {
                self.need(ty.scalar(ctx).is_int(ctx), "integer indices", ty)?;
                let fits = shaped.vector_shape(ctx).is_none_or(|shape| Some(shape) == ty.vector_shape(ctx));
                self.need(fits, "vectors of one length", ty)?;
                shaped = ty;
            }
            current = match current.kind(ctx) {
                _ if position == 1 => self.sized(source).map(|()| source)?,
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => *element,
                TypeKind::Struct(_) => {
                    let index = operand
                        .as_const()
                        .filter(|_| ty == Type::I32 || ty.lanes(ctx).is_some() && ty.scalar(ctx) == Type::I32);
                    let field =
                        index.and_then(|index| index.as_u64(ctx).or_else(|| index.splat_value(ctx)?.as_u64(ctx)));
                    let field = field.and_then(|field| current.member(ctx, field));
                    field.ok_or_else(|| {
                        error(
                            TypeErrorKind::Index,
                            self.op,
                            format_args!("needs a constant `i32` field of `{}`", current.display(ctx)),
                        )
                    })?
                }
                _ => return Err(wrong_type(ctx, self.op, "an aggregate to index into", current)),
            };
        }
        Ok(match *pointer.kind(ctx) {
            TypeKind::Pointer { space, pointee: Some(_) } => shaped.with_scalar(ctx, ctx.pointer_to(current, space)),
            _ if shaped == base => base,
            _ => shaped.with_scalar(ctx, pointer),
        })
    }

    fn vector(&self) -> Result<Type, TypeError> {
        let ctx = self.ctx;
        let vector = self.first_of(2)?;
        self.need(vector.is_vector(ctx), "a vector", vector)?;
        let (element, last) = (vector.scalar(ctx), (self.type_of)(self.operands.len() - 1));
        if self.op == Op::ShuffleVector {
            self.same("a second vector", vector, self.exactly::<3>()?[1])?;
            self.need(self.is_shuffle_mask(vector, last), "a constant mask of `i32` lanes in range", last)?;
            return Ok(last.with_scalar(ctx, element));
        }
        self.need(last.is_int(ctx), "an integer index", last)?;
        if self.op == Op::ExtractElement {
            return self.exactly::<2>().map(|_| element);
        }
        self.same("an element", element, self.exactly::<3>()?[1]).map(|()| vector)
    }

    fn is_shuffle_mask(&self, vector: Type, ty: Type) -> bool {
        let ctx = self.ctx;
        let (Some(mask), Some((len, scalable))) = (self.operands[2].as_const(), vector.vector_shape(ctx)) else {
            return false;
        };
        let in_range = |lane: &crate::Const| {
            lane.is_undefined(ctx) || lane.as_u64(ctx).is_some_and(|index| index < 2 * u64::from(len))
        };
        let is_listed = matches!(mask.kind(ctx), crate::ConstKind::Aggregate(_) | crate::ConstKind::Splat(_));
        ty.scalar(ctx) == Type::I32
            && ty.vector_shape(ctx).is_some_and(|(_, is_scalable)| is_scalable == scalable)
            && (mask.is_undefined(ctx)
                || mask.is_zero(ctx)
                || !scalable && is_listed && mask.operands(ctx).iter().all(in_range))
    }

    fn member(&self, aggregate: Type, indices: Indices) -> Result<Type, TypeError> {
        let ctx = self.ctx;
        let step = |ty: Type, &index: &u32| {
            let exists = ty.is_aggregate(ctx) && Some(u64::from(index)) < ty.member_count(ctx);
            ty.member(ctx, index.into()).filter(|_| exists)
        };
        let indices = indices.as_slice(ctx);
        indices.iter().try_fold(aggregate, step).filter(|_| !indices.is_empty()).ok_or_else(|| {
            error(
                TypeErrorKind::Index,
                self.op,
                format_args!("has indices that name no member of `{}`", aggregate.display(ctx)),
            )
        })
    }
}

/// How many of the last operands of a call are the blocks that it goes on to.
#[inline]
pub(crate) fn successor_count(ctx: &Context, op: Op, operands: &[Value]) -> usize {
    match op {
        Op::Invoke(_) => 2,
        Op::CallBr(sig) => {
            let info = sig.info(ctx);
            let params = info.function_type().as_function(ctx).map_or(0, |function| function.params().len());
            let rest = operands.get(1 + params + info.bundle_operand_count()..).unwrap_or_default();
            rest.iter().rev().take_while(|operand| operand.as_block().is_some()).count()
        }
        _ => 0,
    }
}

impl CastOp {
    /// Whether it can convert a value of one type to another.
    pub fn is_valid(self, ctx: &Context, from: Type, to: Type) -> bool {
        use TypeKind::{Byte, Float, Int, Pointer};
        let same_shape = from.vector_shape(ctx) == to.vector_shape(ctx);
        let fits = match (self, from.scalar(ctx).kind(ctx), to.scalar(ctx).kind(ctx)) {
            (Self::Trunc, Int(from), Int(to)) => from > to,
            (Self::ZExt | Self::SExt, Int(from), Int(to)) => from < to,
            (Self::FpTrunc, Float(from), Float(to)) => from.bits() > to.bits(),
            (Self::FpExt, Float(from), Float(to)) => from.bits() < to.bits(),
            (Self::FpToUi | Self::FpToSi, Float(_), Int(_)) | (Self::UiToFp | Self::SiToFp, Int(_), Float(_)) => true,
            (Self::PtrToInt, Pointer { .. }, Int(_)) | (Self::IntToPtr, Int(_), Pointer { .. }) => true,
            (Self::PtrToAddr, Pointer { space, .. }, Int(to)) => ctx.data_layout().index_width(*space) == *to,
            (Self::AddrSpaceCast, Pointer { space: from, .. }, Pointer { space: to, .. }) => from != to,
            (Self::BitCast, Pointer { space: from_space, .. }, Pointer { space: to_space, .. }) => {
                let shape = |ty: Type| ty.vector_shape(ctx).unwrap_or((1, false));
                return from_space == to_space && shape(from) == shape(to);
            }
            (Self::BitCast, Pointer { .. }, Byte(_)) | (Self::BitCast, Byte(_), Pointer { .. }) => {
                return least_size(ctx, from) == least_size(ctx, to);
            }
            (Self::BitCast, TypeKind::Target(_), _) => return from == to,
            (Self::BitCast, ..) => return bit_count(ctx, from).is_some_and(|bits| Some(bits) == bit_count(ctx, to)),
            _ => false,
        };
        fits && same_shape
    }
}

/// The size of a type that `bitcast` takes as plain bits, and whether it is scalable.
fn bit_count(ctx: &Context, ty: Type) -> Option<(u64, bool)> {
    use TypeKind::*;
    least_size(ctx, ty).filter(|_| matches!(ty.scalar(ctx).kind(ctx), Int(_) | Byte(_) | Float(_) | X86Mmx | X86Amx))
}

/// The bits in a scalar or a vector, and whether they are multiplied by `vscale`.
fn least_size(ctx: &Context, ty: Type) -> Option<(u64, bool)> {
    let (len, scalable) = ty.vector_shape(ctx).unwrap_or((1, false));
    Some((ty.scalar(ctx).size_in_bits(ctx)? * u64::from(len), scalable))
}
