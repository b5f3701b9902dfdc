//! Proving that one value is at most another, from a chain of comparisons that are known to hold.
//!
//! Values are read as whole numbers, signed or unsigned, so that a bound is `a <= b + k` with no wrapping. This is the
//! demand-driven search of Bodik, Gupta and Sarkar's ABCD, with a limit on its steps.

use irtool_ir::{BinaryOp, CastOp, Flags, Function, IntPredicate, Intrinsic, Op, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::values::facts::{Facts, Known, no_wrap, recurrence};
use crate::values::operation::{Application, Operation};

/// The links in a chain, the steps of one search, and the latest bounds of one value that are tried.
const MAX_LINKS: u32 = 4;
const MAX_STEPS: u32 = 24;
const MAX_BOUNDS: usize = 6;

/// A value, and whether it is read as signed.
#[derive(Clone, Copy, PartialEq)]
struct Number(Value, bool);

/// `from <= to + slack`
#[derive(Clone, Copy)]
struct Bound {
    from: Number,
    to: Number,
    slack: i128,
}

/// The bounds and the inequalities that hold at a point, of which the latest can be taken back.
#[derive(Default)]
pub(super) struct Order {
    upper: FxHashMap<Value, SmallVec<[Bound; 1]>>,
    unequal: FxHashMap<(Value, Value), u32>,
    /// The value that got a bound, or the pair that was found to differ.
    log: Vec<(Value, Option<Value>)>,
}

struct Search<'a> {
    function: Function<'a>,
    known: &'a Known,
    order: &'a Order,
    steps_left: u32,
}

impl Search<'_> {
    fn facts(&self, value: Value) -> Option<Facts> {
        self.known.facts(self.function, value)
    }

    fn is_same(&self, a: Number, b: Number) -> bool {
        a.0 == b.0 && (a.1 == b.1 || self.facts(a.0).is_some_and(|facts| facts.is_non_negative()))
    }

    /// What a number is computed from, and with which flags.
    fn source(&self, number: Number) -> Option<(Application, Flags)> {
        let inst = self.function.definition(number.0)?;
        Some((Application::of(inst)?, inst.flags()))
    }

    /// Another number that this one is a constant more than.
    fn peel(&self, number: Number) -> Option<(Number, i128)> {
        let ((source, flags), signed) = (self.source(number)?, number.1);
        match (source.operation, source.operands()) {
            (Operation::Binary(BinaryOp::Add), &[base, offset]) if offset.as_const().is_some() => {
                let (facts, offset) = (self.facts(base)?, self.facts(offset)?);
                offset.as_constant()?;
                let ((low, high), (min, max)) = (facts.bounds(signed), facts.limits(signed));
                let step = offset.bounds(true).0;
                if min <= low + step && high + step <= max {
                    return Some((Number(base, signed), step));
                }
                flags.contains(no_wrap(signed)).then(|| (Number(base, signed), offset.bounds(signed).0))
            }
            (Operation::Cast(CastOp::ZExt), &[base]) => Some((Number(base, false), 0)),
            (Operation::Cast(CastOp::SExt), &[base]) if signed || self.facts(base)?.is_non_negative() => {
                Some((Number(base, true), 0))
            }
            _ => None,
        }
    }

    fn split(&self, number: Number) -> (Number, i128) {
        let next = |&(number, sum): &(Number, i128)| self.peel(number).map(|(base, offset)| (base, sum + offset));
        std::iter::successors(Some((number, 0)), next).take(4).last().unwrap_or((number, 0))
    }

    /// The numbers that this one is at most, or at least, by the way that it is computed; each plus a constant.
    fn neighbours(&self, number: Number, above: bool) -> Option<SmallVec<[(Value, i128); 2]>> {
        use {BinaryOp::*, Intrinsic::*};
        let (inst, signed) = (self.function.definition(number.0)?, number.1);
        if inst.op() == Op::Phi {
            let recurrence = recurrence(inst)?;
            // What is known here of a step that varies need not have held in earlier rounds.
            let direction = recurrence.direction(&self.facts(recurrence.step().as_const()?.into())?, signed)?;
            return ((direction.unsigned() == IntPredicate::Ule) == above)
                .then(|| [(recurrence.start, 0)].into_iter().collect());
        }
        let (source, flags) = self.source(number)?;
        let &[x, y] = source.operands() else { return None };
        let extreme = |value: Value, greatest: bool| {
            self.facts(value).map(|facts| facts.bounds(signed)).map(|(low, high)| if greatest { high } else { low })
        };
        let is_exact = flags.contains(no_wrap(signed));
        let pairs: &[(Value, i128)] = match (source.operation, above, signed) {
            (Operation::Binary(Add), ..) if is_exact => &[(x, extreme(y, above)?), (y, extreme(x, above)?)],
            (Operation::Binary(Sub), ..) if is_exact => &[(x, -extreme(y, !above)?)],
            (Operation::Binary(LShr | UDiv), true, false) | (Operation::Call(UsubSat), true, false) => &[(x, 0)],
            (Operation::Binary(URem), true, false) => &[(y, -1), (x, 0)],
            (Operation::Binary(And) | Operation::Call(Umin), true, false)
            | (Operation::Binary(Or) | Operation::Call(Umax), false, false)
            | (Operation::Call(Smin), true, true)
            | (Operation::Call(Smax), false, true) => &[(x, 0), (y, 0)],
            _ => &[],
        };
        Some(pairs.iter().copied().filter(|pair| pair.0.as_const().is_none()).collect())
    }

    /// Whether `a <= b + slack`.
    fn is_at_most(&mut self, a: Number, b: Number, slack: i128, links: u32) -> bool {
        let Some((ours, theirs)) = self.facts(a.0).zip(self.facts(b.0)) else { return false };
        let (ours, theirs) = (ours.bounds(a.1), theirs.bounds(b.1));
        if ours.1 <= theirs.0 + slack || ours.0 > theirs.1 + slack {
            return ours.1 <= theirs.0 + slack;
        }
        let ((base_a, offset_a), (base_b, offset_b)) = (self.split(a), self.split(b));
        if self.is_same(base_a, base_b) && base_a.0.as_const().is_none() {
            return offset_a <= offset_b + slack;
        }
        if links == 0 || self.steps_left == 0 {
            return false;
        }
        self.steps_left -= 1;
        let (order, slack_a) = (self.order, slack - offset_a);
        // A bound was noted on what could be split off then, which may have been less.
        for (from, slack) in [(base_a, slack_a), (a, slack)].into_iter().take(if base_a == a { 1 } else { 2 }) {
            for bound in order.upper.get(&from.0).into_iter().flatten().rev().take(MAX_BOUNDS) {
                if self.is_same(bound.from, from) && self.is_at_most(bound.to, b, slack - bound.slack, links - 1) {
                    return true;
                }
            }
        }
        let (above, below) = (self.neighbours(base_a, true), self.neighbours(base_b, false));
        above.into_iter().flatten().any(|(x, k)| self.is_at_most(Number(x, base_a.1), b, slack_a - k, links - 1))
            || below
                .into_iter()
                .flatten()
                .any(|(x, k)| self.is_at_most(a, Number(x, base_b.1), slack + offset_b + k, links - 1))
    }
}

impl Order {
    pub(super) fn len(&self) -> usize {
        self.log.len()
    }

    /// Takes back all but the first `len` things that were noted.
    pub(super) fn truncate(&mut self, len: usize) {
        for (value, other) in self.log.drain(len..) {
            match other {
                Some(other) => _ = self.unequal.entry((value, other)).and_modify(|count| *count -= 1),
                None => _ = self.upper.get_mut(&value).and_then(SmallVec::pop),
            }
        }
    }

    fn search<'a>(&'a self, function: Function<'a>, known: &'a Known) -> Search<'a> {
        Search { function, known, order: self, steps_left: MAX_STEPS }
    }

    /// Whether `icmp` of two values is sure to be true.
    pub(super) fn proves(
        &self,
        function: Function<'_>,
        known: &Known,
        predicate: IntPredicate,
        a: Value,
        b: Value,
    ) -> bool {
        use IntPredicate::*;
        let signed = predicate.is_signed();
        let is_at_most =
            |slack| self.search(function, known).is_at_most(Number(a, signed), Number(b, signed), slack, MAX_LINKS);
        let proves = |predicate| self.proves(function, known, predicate, a, b);
        match predicate.unsigned() {
            Ult => is_at_most(-1),
            Ule => is_at_most(0),
            Ugt | Uge => self.proves(function, known, predicate.swapped(), b, a),
            Eq => proves(Ule) && proves(Uge),
            _ => {
                self.unequal.get(&(a.min(b), a.max(b))).is_some_and(|&count| count > 0)
                    || [Ult, Ugt, Slt, Sgt].into_iter().any(proves)
            }
        }
    }

    /// Notes that `icmp` of two values is true.
    pub(super) fn note(&mut self, function: Function<'_>, known: &Known, predicate: IntPredicate, a: Value, b: Value) {
        use IntPredicate::*;
        match predicate.unsigned() {
            Ult | Ule if a.as_const().is_some() || b.as_const().is_some() => {}
            Ult | Ule => {
                let search = self.search(function, known);
                let ((from, offset), to) =
                    (search.split(Number(a, predicate.is_signed())), Number(b, predicate.is_signed()));
                let slack = -offset - i128::from(predicate.unsigned() == Ult);
                self.upper.entry(from.0).or_default().push(Bound { from, to, slack });
                self.log.push((from.0, None));
            }
            Ugt | Uge => self.note(function, known, predicate.swapped(), b, a),
            Eq => [Ule, Uge, Sle, Sge].into_iter().for_each(|half| self.note(function, known, half, a, b)),
            _ => {
                if a.as_const().is_none() && b.as_const().is_none() {
                    for (weak, strict) in [(Ule, Ult), (Uge, Ugt), (Sle, Slt), (Sge, Sgt)] {
                        if self.proves(function, known, weak, a, b) {
                            self.note(function, known, strict, a, b);
                        }
                    }
                }
                *self.unequal.entry((a.min(b), a.max(b))).or_default() += 1;
                self.log.push((a.min(b), Some(a.max(b))));
            }
        }
    }
}
