//! The operations on numbers that rules and facts speak of, however the IR spells them.

use irtool_ir::{
    ApInt, BinaryOp, CastOp, Const, Context, FloatPredicate, Instruction, IntPredicate, Intrinsic, Op, Type, Value,
};
use irtool_passes::{checked_operation, fold_int_intrinsic, has_standard_meaning};

/// An operation that works on each lane apart, and whose result depends on its operands alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are those of `Op`")]
pub enum Operation {
    Binary(BinaryOp),
    Cast(CastOp),
    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    FNeg,
    Select,
    /// A call of an intrinsic, without the argument that only says when the result is poison.
    Call(Intrinsic),
    /// The second result of a `with.overflow` intrinsic, and whether that is signed.
    Overflows(BinaryOp, bool),
}

/// An operation with its operands. Where they may be exchanged, a constant is on the right.
#[derive(Clone, Copy)]
pub(super) struct Application {
    pub(super) operation: Operation,
    operands: [Value; 3],
    arity: usize,
}

impl Operation {
    pub(super) fn has_poison_argument(self) -> bool {
        matches!(self, Self::Call(Intrinsic::Abs | Intrinsic::Ctlz | Intrinsic::Cttz))
    }

    /// The operation that gives the same with its two operands exchanged.
    pub(super) fn commuted(self) -> Option<Self> {
        use {BinaryOp::*, Intrinsic::*};
        match self {
            Self::ICmp(predicate) => Some(Self::ICmp(predicate.swapped())),
            Self::Binary(Add | Mul | And | Or | Xor | FAdd | FMul) | Self::Overflows(Add | Mul, _) => Some(self),
            Self::Call(Smax | Smin | Umax | Umin) => Some(self),
            _ => None,
        }
    }

    /// Its result of `width` bits on integers, unless that is poison or undefined behaviour.
    pub fn fold(self, width: u32, operands: &[ApInt]) -> Option<ApInt> {
        let truth = |holds: bool| ApInt::new(1, holds.into());
        match (self, operands) {
            (Self::Binary(op), [lhs, rhs]) => lhs.binary(op, rhs),
            (Self::Cast(CastOp::Trunc | CastOp::ZExt), [value]) => Some(value.zext_or_trunc(width)),
            (Self::Cast(CastOp::SExt), [value]) => Some(value.sext_or_trunc(width)),
            (Self::ICmp(predicate), [lhs, rhs]) => Some(truth(lhs.compare(predicate, rhs))),
            (Self::Select, [condition, a, b]) => Some(if condition.is_zero() { b } else { a }.clone()),
            (Self::Call(intrinsic), _) => fold_int_intrinsic(intrinsic, width, operands),
            (Self::Overflows(op, signed), [lhs, rhs]) => Some(truth(lhs.overflows(op, rhs, signed))),
            _ => None,
        }
    }
}

impl Application {
    /// What an instruction computes, if it had these operands.
    pub(super) fn with(inst: Instruction<'_>, operands: &[Value]) -> Option<Self> {
        let ctx = inst.context();
        let (operation, operands) = match inst.op() {
            Op::Binary(op) => (Operation::Binary(op), operands),
            Op::Cast(op) => (Operation::Cast(op), operands),
            Op::ICmp(predicate) => (Operation::ICmp(predicate), operands),
            Op::FCmp(predicate) => (Operation::FCmp(predicate), operands),
            Op::FNeg => (Operation::FNeg, operands),
            Op::Select => (Operation::Select, operands),
            Op::Call(sig) => {
                let operation =
                    Operation::Call(inst.called_intrinsic().filter(|_| sig.info(ctx).bundles().is_empty())?);
                (operation, operands.get(1..if operation.has_poison_argument() { 2 } else { operands.len() })?)
            }
            Op::ExtractValue(path) => {
                let call = inst.function().definition(operands[0])?;
                let (op, signed) = checked_operation(call.called_intrinsic()?)?;
                let is_flag = path.as_slice(ctx) == [1];
                let operation = if is_flag { Operation::Overflows(op, signed) } else { Operation::Binary(op) };
                // The old form for vectors has one flag for all lanes.
                (operation, call.operands().get(1..3).filter(|args| !inst.function().type_of(args[0]).is_vector(ctx))?)
            }
            _ => return None,
        };
        let mut application = Self { operation, operands: [*operands.first()?; 3], arity: operands.len() };
        application.operands.get_mut(..operands.len())?.copy_from_slice(operands);
        if let [lhs, rhs] = *operands
            && lhs.as_const().is_some()
            && rhs.as_const().is_none()
            && let Some(operation) = operation.commuted()
        {
            application = Self { operation, operands: [rhs, lhs, lhs], arity: 2 };
        }
        (inst.function().attachments(inst.id()).is_empty() || has_standard_meaning(inst)).then_some(application)
    }

    pub(super) fn of(inst: Instruction<'_>) -> Option<Self> {
        Self::with(inst, inst.operands())
    }

    pub(super) fn operands(&self) -> &[Value] {
        &self.operands[..self.arity]
    }
}

/// A scalar in every lane of a type, spelled as every LLVM can read it unless the vector is scalable or very long.
pub(super) fn in_each_lane(ctx: &Context, ty: Type, scalar: Const) -> Value {
    match ty.vector_shape(ctx) {
        Some((lanes @ ..=1024, false)) if !scalar.is_zero(ctx) => {
            ctx.const_aggregate(ty, &vec![scalar; lanes as usize]).into()
        }
        _ => ctx.const_splat(ty, scalar).into(),
    }
}
