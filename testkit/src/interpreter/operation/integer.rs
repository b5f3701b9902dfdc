//! Integer arithmetic and comparison, with poison and undefined bits.

use irtool_ir::BinaryOp::{self, *};
use irtool_ir::{ApInt, Flags, IntPredicate};

use crate::interpreter::value::total;
use crate::interpreter::{Fault, Result, Val};

pub(super) fn binary(op: BinaryOp, flags: Flags, lhs: &Val, rhs: &Val) -> Result<Val> {
    if op.is_int_division() {
        check_division(op, lhs, rhs)?;
    }
    if let (Val::Bits(a), Val::Bits(b)) = (lhs, rhs) {
        return Ok(match a.binary(op, b) {
            Some(result) if flags.is_empty() || keeps_promises(op, flags, a, b) => Val::Bits(result),
            _ => Val::Poison,
        });
    }
    Ok(lhs.split().zip(rhs.split()).and_then(|(lhs, rhs)| partial_binary(op, lhs, rhs)).unwrap_or(Val::Poison))
}

fn check_division(op: BinaryOp, dividend: &Val, divisor: &Val) -> Result<()> {
    let Some((bits, undefined)) = divisor.split() else { return Err(Fault::UndefinedValue("a divisor")) };
    if bits.is_zero() {
        return Err(if undefined.is_zero() { Fault::DivisionByZero } else { Fault::UndefinedValue("a divisor") });
    }
    let may_be_least = || dividend.split().is_none_or(|(bits, _)| bits == ApInt::signed_min(bits.width()));
    if matches!(op, SDiv | SRem) && bits.is_all_ones() && may_be_least() {
        return Err(Fault::UndefinedBehaviour("a signed division overflows"));
    }
    Ok(())
}

fn keeps_promises(op: BinaryOp, flags: Flags, a: &ApInt, b: &ApInt) -> bool {
    let is_exact = || match op {
        UDiv => total(URem, a, b).is_zero(),
        SDiv => total(SRem, a, b).is_zero(),
        _ => b.to_u64().is_some_and(|amount| a.is_zero() || amount <= a.trailing_zeros().into()),
    };
    !(flags.contains(Flags::NUW) && a.overflows(op, b, false)
        || flags.contains(Flags::NSW) && a.overflows(op, b, true)
        || flags.contains(Flags::EXACT) && !is_exact()
        || flags.contains(Flags::DISJOINT) && !total(And, a, b).is_zero())
}

/// Follows undefined bits exactly through the operations that code uses to mask and move them, and coarsely through
/// the others. Each operand is its defined bits and its undefined mask.
fn partial_binary(op: BinaryOp, (a, a_mask): (ApInt, ApInt), (b, b_mask): (ApInt, ApInt)) -> Option<Val> {
    let either = total(Or, &a_mask, &b_mask);
    let all = ApInt::new(a.width(), -1);
    let undefined = match op {
        And => total(And, &either, &total(And, &total(Or, &a, &a_mask), &total(Or, &b, &b_mask))),
        Or => total(And, &either, &total(Or, &a, &b).not()),
        Xor => either,
        Mul if a.is_zero() && a_mask.is_zero() || b.is_zero() && b_mask.is_zero() => all.not(),
        Add | Sub | Mul => all.shl(either.trailing_zeros()),
        Shl | LShr | AShr if b_mask.is_zero() => a_mask.binary(op, &b)?,
        _ => return Some(Val::undefined_bits(a.width())),
    };
    Some(Val::partial(a.binary(op, &b)?, undefined))
}

pub(super) fn compare(predicate: IntPredicate, flags: Flags, lhs: &Val, rhs: &Val) -> Val {
    if let (Val::Bits(a), Val::Bits(b)) = (lhs, rhs) {
        let is_poison = flags.contains(Flags::SAMESIGN) && a.is_negative() != b.is_negative();
        return if is_poison { Val::Poison } else { a.compare(predicate, b).into() };
    }
    let Some(((a, a_mask), (b, b_mask))) = lhs.split().zip(rhs.split()) else { return Val::Poison };
    let undefined = total(Or, &a_mask, &b_mask);
    let differing = total(And, &total(Xor, &a, &b), &undefined.not());
    let is_decided = match predicate {
        IntPredicate::Eq | IntPredicate::Ne => !differing.is_zero(),
        _ => differing.leading_zeros() < undefined.leading_zeros(),
    };
    if is_decided { a.compare(predicate, &b).into() } else { Val::undefined_bits(1) }
}
