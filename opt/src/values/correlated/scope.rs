//! What is known at one point of a function, from the branches and the assumptions on the way there.

use irtool_ir::{BinaryOp, Block, CastOp, Const, Flags, Function, IntPredicate, Op, Value};
use irtool_passes::is_never_poison;

use super::order::Order;
use crate::values::facts::{Facts, Known, comparison};
use crate::values::operation::{Application, Operation};

/// How many instructions back what is learned is passed on.
const DEPTH: u32 = 4;
/// The edges of a larger `switch` teach nothing, since each would have to look at all its cases.
const MAX_CASES: usize = 64;

#[derive(Default)]
pub(super) struct Scope {
    pub(super) known: Known,
    order: Order,
    /// What was known of each value before it was narrowed.
    log: Vec<(Value, Option<Facts>)>,
    /// The values that have decided a branch, and so are not poison.
    compared: Vec<Value>,
}

/// A state to go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize, usize, usize);

impl Scope {
    pub(super) fn mark(&self) -> Mark {
        Mark(self.log.len(), self.order.len(), self.compared.len())
    }

    pub(super) fn go_back(&mut self, mark: Mark) {
        for (value, facts) in self.log.drain(mark.0..).rev() {
            self.known.note(value, facts);
        }
        self.order.truncate(mark.1);
        self.compared.truncate(mark.2);
    }

    /// Adds to the facts about a value, and gives them if they are new.
    fn narrow(&mut self, function: Function<'_>, value: Value, facts: Facts) -> Option<Facts> {
        let old = self.known.facts(function, value).filter(|_| value.as_const().is_none())?;
        let new = Some(old.and(&facts)).filter(|new| *new != old)?;
        self.log.push((value, self.known.note(value, Some(new))));
        Some(new)
    }

    /// Brings the facts about a value up to date with what has been learned about those that it was computed from.
    /// A phi is not looked into: its entries are from an earlier time.
    pub(super) fn refresh(&mut self, function: Function<'_>, value: Value, depth: u32) {
        let Some(inst) = function.definition(value).filter(|_| depth > 0 && !self.log.is_empty()) else { return };
        let Some(application) = Application::of(inst) else { return };
        application.operands().iter().for_each(|&operand| self.refresh(function, operand, depth - 1));
        if let Some(facts) = self.known.derive(inst, inst.operands()) {
            self.narrow(function, value, facts);
        }
    }

    /// Learns facts about a value, and what follows for those that it was computed from.
    fn learn(&mut self, function: Function<'_>, value: Value, facts: Facts, depth: u32) -> Option<()> {
        use {BinaryOp::*, Operation::*};
        let (facts, depth) = (self.narrow(function, value, facts)?, depth.checked_sub(1)?);
        let inst = function.definition(value)?;
        let application = Application::of(inst)?;
        let (first, holds) = (application.operands()[0], facts.as_constant().map(|value| value != 0));
        let (width, second) = (self.known.facts(function, first)?.width(), application.operands().get(1).copied());
        let other = second.and_then(|second| self.known.facts(function, second));
        let undo = |operation, operands: &[Facts]| Facts::of(operation, Flags::empty(), width, operands);
        let is = |value: Value, truth: bool| value == Const::from(truth).into();
        let (operand, facts) = match (application.operation, application.operands()) {
            (ICmp(_), _) => return self.learn_comparison(function, comparison(function, value, holds?)?, depth),
            (Overflows(Sub, false), &[a, b]) => {
                let predicate = if holds? { IntPredicate::Ult } else { IntPredicate::Uge };
                return self.learn_comparison(function, (predicate, a, b), depth);
            }
            (Binary(op @ (And | Or)), &[a, b]) if facts.width() == 1 && holds? == (op == And) => {
                self.learn(function, a, facts, depth);
                (b, facts)
            }
            (Select, &[a, b, c]) if facts.width() == 1 && is(if holds? { c } else { b }, !holds?) => {
                self.learn(function, a, facts, depth);
                (if holds? { b } else { c }, facts)
            }
            (Binary(Add), _) => (first, undo(Binary(Sub), &[facts, other?])),
            (Binary(Xor), _) => (first, undo(Binary(Xor), &[facts, other?])),
            (Binary(And), _) => (first, facts.under_mask(&other?)),
            (Cast(CastOp::ZExt | CastOp::SExt), _) => (first, undo(Cast(CastOp::Trunc), &[facts])),
            (Cast(CastOp::Trunc), _) if inst.flags().contains(Flags::NUW) => {
                (first, undo(Cast(CastOp::ZExt), &[facts]))
            }
            (Cast(CastOp::PtrToInt), _) if width == facts.width() => (first, facts),
            _ => return None,
        };
        self.learn(function, operand, facts, depth)
    }

    fn learn_comparison(
        &mut self,
        function: Function<'_>,
        (predicate, a, b): (IntPredicate, Value, Value),
        depth: u32,
    ) -> Option<()> {
        let (ours, theirs) = (self.known.facts(function, a)?, self.known.facts(function, b)?);
        self.learn(function, a, ours.given(predicate, &theirs), depth);
        self.learn(function, b, theirs.given(predicate.swapped(), &ours), depth);
        self.compared.extend([a, b]);
        self.order.note(function, &self.known, predicate, a, b);
        Some(())
    }

    pub(super) fn assume(&mut self, function: Function<'_>, condition: Value, holds: bool) {
        self.learn(function, condition, Facts::truth(Some(holds)), DEPTH);
    }

    /// Learns what holds when control goes from one block to another.
    pub(super) fn take_edge(&mut self, function: Function<'_>, from: Block, to: Block) -> Option<()> {
        let end = function.inst(function.terminator(from)?);
        match (end.op(), end.operands()) {
            (Op::CondBr, &[condition, if_true, if_false]) if if_true != if_false => {
                self.assume(function, condition, if_true == to.into());
            }
            (Op::Switch, &[value, default, ref cases @ ..]) if cases.len() <= 2 * MAX_CASES => {
                let mut facts = (default == to.into()).then(|| self.known.facts(function, value)).flatten();
                for case in cases.chunks(2).filter(|case| (case[1] == to.into()) != (default == to.into())) {
                    let number = self.known.facts(function, case[0])?;
                    facts = Some(match facts {
                        Some(facts) if default == to.into() => facts.given(IntPredicate::Ne, &number),
                        facts => facts.map_or(number, |facts| facts.or(&number)),
                    });
                }
                self.learn(function, value, facts?, DEPTH);
            }
            _ => {}
        }
        Some(())
    }

    /// Whether a value is plainly a number. What is proved of one that may be poison teaches nothing about others.
    pub(super) fn is_number(&self, function: Function<'_>, value: Value) -> bool {
        match value.as_const() {
            Some(constant) => constant.as_int(function.context()).is_some(),
            None => {
                is_never_poison(function, value) || self.compared.iter().rev().take(32).any(|&other| other == value)
            }
        }
    }

    /// Notes what holds of a phi because it holds of each of its entries.
    pub(super) fn note_order(&mut self, function: Function<'_>, comparison: (IntPredicate, Value, Value)) {
        self.learn_comparison(function, comparison, 0);
    }

    /// The result of `icmp`, if it is known.
    pub(super) fn compare(&self, function: Function<'_>, predicate: IntPredicate, a: Value, b: Value) -> Option<bool> {
        let by_facts = self.known.facts(function, a)?.compare(predicate, &self.known.facts(function, b)?);
        let proves = |predicate| self.order.proves(function, &self.known, predicate, a, b);
        by_facts.or_else(|| proves(predicate).then_some(true)).or_else(|| proves(predicate.inverse()).then_some(false))
    }
}
