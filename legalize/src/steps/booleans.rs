//! `legalize-booleans`: SPIR-V's booleans are not numbers and have no size. As a signed `i1`, true is -1.

use irtool_ir::{BinaryOp, CastOp, IntPredicate, Op, Type, Value};

use crate::emit::{Emit, Old};

pub(super) fn rewrite(e: &Emit<'_>, old: &Old) -> Option<Value> {
    use {BinaryOp::*, IntPredicate::*};
    Some(match (old.op, &old.operands[..]) {
        (Op::Binary(Add | Sub), &[a, b]) => e.xor(a, b),
        (Op::Binary(Mul), &[a, b]) => e.and(a, b),
        // The only divisor is true, and the only shift is by nothing.
        (Op::Binary(UDiv | SDiv | Shl | LShr | AShr), &[a, _]) => a,
        (Op::Binary(URem | SRem), _) => e.zero(old.ty),
        (Op::ICmp(Ugt | Slt), &[a, b]) | (Op::ICmp(Ult | Sgt), &[b, a]) => e.and(a, e.not(b)),
        (Op::ICmp(Uge | Sle), &[a, b]) | (Op::ICmp(Ule | Sge), &[b, a]) => e.or(a, e.not(b)),
        (Op::Cast(CastOp::FpToSi | CastOp::FpToUi), &[float]) => {
            e.ne(e.cast(CastOp::FpToSi, float, e.int_like(float, 32)), 0)
        }
        (Op::Load(_), _) => e.resize(e.load(Type::I8, e.plain_address(old)?), 1),
        (Op::Store(_), &[value, _]) => e.store(e.resize(value, 8), e.plain_address(old)?),
        _ => return None,
    })
}
