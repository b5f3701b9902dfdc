//! Folding operations on scalars.

use irtool_ir::{ApInt, BinaryOp, CastOp, Const, ConstKind, Context, Op, Type};

use super::floats;

/// What a binary operation on integers gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IntResult {
    /// A number.
    Value(ApInt),
    /// Poison: a shift by the width or more.
    Poison,
    /// Undefined behaviour: a division by zero, or a signed one that overflows.
    Undefined,
}

impl IntResult {
    /// The result of an integer operation without flags.
    pub fn of(op: BinaryOp, lhs: &ApInt, rhs: &ApInt) -> Self {
        match lhs.binary(op, rhs) {
            Some(value) => Self::Value(value),
            None if matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => Self::Poison,
            None => Self::Undefined,
        }
    }

    /// The same where a number is needed in any case. Zero stands for poison and for undefined behaviour.
    pub fn number(op: BinaryOp, lhs: &ApInt, rhs: &ApInt) -> ApInt {
        match Self::of(op, lhs, rhs) {
            Self::Value(value) => value,
            Self::Poison | Self::Undefined => ApInt::new(lhs.width(), 0),
        }
    }
}

pub(super) fn fold(ctx: &Context, op: Op, ty: Type, operands: &[Const]) -> Option<Const> {
    use ConstKind::{Float, Global, Int, Null, Poison};
    let kind = |index: usize| operands.get(index).map(|operand| operand.kind(ctx));
    let int = |value: ApInt| ctx.constant(ty, Int(value));
    match (op, kind(0)?, kind(1)) {
        (Op::Select, Int(condition), _) => operands.get(1 + usize::from(condition.is_zero())).copied(),
        (Op::Freeze, Int(_) | Float(_) | Null | Global(_), _) => Some(operands[0]),
        (Op::Select | Op::Freeze, ..) => None,
        (Op::Binary(op), Int(lhs), Some(Int(rhs))) => match IntResult::of(op, lhs, rhs) {
            IntResult::Value(value) => Some(int(value)),
            IntResult::Poison => Some(ctx.poison(ty)),
            IntResult::Undefined => None,
        },
        (Op::Binary(op), ..) if op.is_int_division() => None,
        (_, Poison, _) | (_, _, Some(Poison)) => Some(ctx.poison(ty)),
        (Op::ICmp(predicate), Int(lhs), Some(Int(rhs))) => Some(lhs.compare(predicate, rhs).into()),
        (Op::ICmp(predicate), Null, Some(Null)) => Some(ApInt::new(1, 0).compare(predicate, &ApInt::new(1, 0)).into()),
        (Op::Cast(CastOp::Trunc | CastOp::ZExt), Int(value), _) => Some(int(value.zext_or_trunc(ty.int_width(ctx)?))),
        (Op::Cast(CastOp::SExt), Int(value), _) => Some(int(value.sext_or_trunc(ty.int_width(ctx)?))),
        _ => floats::fold(ctx, op, ty, operands),
    }
}
