//! Facts about a phi: from what comes in on each edge, and from the direction in which a loop steps it.

use irtool_ir::{BinaryOp, Block, Flags, Instruction, IntPredicate, Op, Value};

use super::{Facts, Known, comparison, no_wrap};
use crate::values::operation::{Application, Operation};

/// A phi with more entries is not looked into.
const MAX_ENTRIES: usize = 8;

/// A phi that is `start` at first, and then `op(phi, step)`.
pub(crate) struct Recurrence {
    pub(crate) start: Value,
    op: BinaryOp,
    flags: Flags,
    step: Value,
    next: (Value, Block),
}

pub(crate) fn recurrence(phi: Instruction<'_>) -> Option<Recurrence> {
    let (Op::Phi, &[first, first_from, second, second_from]) = (phi.op(), phi.operands()) else { return None };
    [(first, second, second_from), (second, first, first_from)].into_iter().find_map(|(start, next, from)| {
        let inst = phi.function().definition(next)?;
        let application = Application::of(inst)?;
        let (Operation::Binary(op), &[lhs, step]) = (application.operation, application.operands()) else {
            return None;
        };
        let next = (next, from.as_block()?);
        (lhs == phi.result()).then_some(Recurrence { start, op, flags: inst.flags(), step, next })
    })
}

impl Recurrence {
    /// The comparison with its start that the phi always passes.
    pub(crate) fn direction(&self, step: &Facts, signed: bool) -> Option<IntPredicate> {
        use {BinaryOp::*, IntPredicate::*};
        let (up, down) = if signed { (Sge, Sle) } else { (Uge, Ule) };
        let (low, high) = step.bounds(signed);
        match self.op {
            Add | Sub if self.flags.contains(no_wrap(signed)) && (low >= 0 || high <= 0) => {
                Some(if (low >= 0) == (self.op == Add) { up } else { down })
            }
            Shl if !signed && self.flags.contains(Flags::NUW) => Some(up),
            LShr | UDiv | And if !signed => Some(down),
            _ => None,
        }
    }

    pub(crate) fn step(&self) -> Value {
        self.step
    }
}

/// The comparison of a value that holds on the edge from a block to that of a phi.
pub(crate) fn guard(phi: Instruction<'_>, (value, from): (Value, Block)) -> Option<(IntPredicate, Value)> {
    let function = phi.function();
    let branch = function.inst(function.terminator(from)?);
    let (Op::CondBr, &[condition, if_true, if_false]) = (branch.op(), branch.operands()) else { return None };
    let (predicate, lhs, rhs) = comparison(function, condition, if_true.as_block() == phi.block())?;
    let sides = [(lhs, predicate, rhs), (rhs, predicate.swapped(), lhs)];
    sides.into_iter().find(|side| side.0 == value && if_true != if_false).map(|side| (side.1, side.2))
}

pub(super) fn of_phi(known: &Known, phi: Instruction<'_>, depth: u32) -> Option<Facts> {
    let function = phi.function();
    if phi.operands().len() > 2 * MAX_ENTRIES {
        return None;
    }
    // One level keeps the work from growing with the number of entries at each.
    let of = |value: Value| known.within(function, value, depth.saturating_sub(1).min(1));
    let mut entries = function.incoming(phi.id()).filter(|entry| entry.0 != phi.result()).map(|entry| {
        let facts = of(entry.0)?;
        Some(
            guard(phi, entry).and_then(|(predicate, other)| Some(facts.given(predicate, &of(other)?))).unwrap_or(facts),
        )
    });
    let first = entries.next()??;
    let mut facts = entries.try_fold(first, |all, entry| Some(all.or(&entry?)))?;
    let Some(recurrence) = recurrence(phi) else { return Some(facts) };
    let (start, step, width) = (of(recurrence.start)?, of(recurrence.step)?, facts.width());
    for signed in [false, true] {
        facts = recurrence.direction(&step, signed).map_or(facts, |predicate| facts.given(predicate, &start));
    }
    if recurrence.op == BinaryOp::Add {
        facts = facts.and(&Facts::with_bits(
            width,
            super::domain::mask(start.trailing_zeros().min(step.trailing_zeros())),
            0,
        ));
        // Counting up by one, it cannot pass the end without meeting it.
        if let (Some(1), Some((IntPredicate::Ne, end))) = (step.as_constant(), guard(phi, recurrence.next))
            && let Some(end) = of(end)?.as_constant().filter(|&end| start.bounds(false).1 < end.into())
        {
            facts = facts.and(&Facts::between(width, start.bounds(false).0, i128::from(end) - 1));
        }
    }
    Some(facts)
}
