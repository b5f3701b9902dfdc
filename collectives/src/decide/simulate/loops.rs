//! Simulating loops. A long one is left early, and its members compare how many iterations each had left.

use irtool_ir::{BinaryOp, IntPredicate};

use super::simulation::{Arrival, Running, Simulation, Stop};
use crate::term::{LoopId, Operator, Term};
use crate::trace::Trace;

/// After this many iterations a loop is left, unless it is known to end soon.
const SAMPLED_ITERATIONS: u64 = 24;
/// A loop with at most this many iterations more is simulated to its end.
const SOON: u64 = 104;
/// What takes the place of both those numbers where loops are shortened.
const FEW_ITERATIONS: u64 = 4;
/// The tests of a loop are searched for among this many terms.
const MAX_TESTS: usize = 32;

impl Simulation<'_, '_, '_> {
    pub(super) fn enter_loop(&mut self, member: usize, id: LoopId) {
        let cursor = &mut self.cursors[member];
        cursor.loops.push(Running { id, iteration: 0, calls_before: cursor.history.len(), gaps: Vec::new() });
        self.begin_iteration(member, id, true);
    }

    fn begin_iteration(&mut self, member: usize, id: LoopId, is_first: bool) {
        self.evaluator.begin_iteration(member, id, is_first);
        self.cursors[member].step =
            self.evaluator.trace.loops[id.index()].steps.map_or(usize::MAX, |steps| steps.0 + 1);
    }

    /// Ends an iteration of the innermost loop.
    pub(super) fn repeat_loop(&mut self, member: usize) -> Result<(), Stop> {
        let Some(mut running) = self.cursors[member].loops.pop() else { return Ok(()) };
        let again = self.evaluator.trace.loops[running.id.index()].again;
        self.cursors[member].step += 1;
        if !self.evaluator.holds(again, member) {
            return Ok(());
        }
        running.iteration += 1;
        let (sampled, soon) = if self.evaluator.environment.refinement.shortens_loops {
            (FEW_ITERATIONS, FEW_ITERATIONS)
        } else {
            (SAMPLED_ITERATIONS, SOON)
        };
        if running.iteration >= sampled - 1 {
            let gaps = self.gaps(again, member);
            let remaining = gaps
                .iter()
                .zip(&running.gaps)
                .filter_map(|(&(predicate, now), before)| iterations_left(predicate, before.1, now))
                .min();
            running.gaps = gaps;
            if running.iteration >= sampled
                && remaining.is_none_or(|iterations| iterations + running.iteration > sampled + soon)
            {
                return self.skip_iterations(member, &running, remaining);
            }
        }
        let id = running.id;
        self.cursors[member].loops.push(running);
        self.begin_iteration(member, id, false);
        Ok(())
    }

    fn skip_iterations(&mut self, member: usize, running: &Running, remaining: Option<u64>) -> Result<(), Stop> {
        let cursor = &self.cursors[member];
        self.has_skipped |= remaining.is_some();
        self.has_guessed |= remaining.is_none();
        match cursor.last.clone().filter(|_| cursor.history.len() > running.calls_before && remaining.is_some()) {
            Some((event, group)) => self.arrive(
                group,
                Arrival { member, event, iterations: remaining, root: None, operation: None, sent: None },
            ),
            None => Ok(()),
        }
    }

    /// For each comparison that decides whether a loop goes on, how far its sides are apart.
    fn gaps(&mut self, again: Term, member: usize) -> Vec<(IntPredicate, i128)> {
        let (trace, mut gaps) = (self.evaluator.trace, Vec::new());
        trace.walk(&[again], MAX_TESTS, |term| match (trace.terms[term].operator, &trace.terms[term].operands[..]) {
            (Operator::Compare(predicate), &[lhs, rhs]) => {
                let [lhs, rhs] = [lhs, rhs].map(|side| i128::from(self.evaluator.signed(side, member)));
                gaps.extend(
                    trace.terms[term]
                        .operands
                        .iter()
                        .any(|&side| is_counter(trace, side))
                        .then_some((predicate, lhs - rhs)),
                );
                false
            }
            (operator, _) => matches!(operator, Operator::Branch(_) | Operator::Binary(_) | Operator::Choice),
        });
        gaps
    }
}

/// Whether a term is a variable that a loop adds to, give or take something.
fn is_counter(trace: &Trace, term: Term) -> bool {
    let is_sum = |term: Term| {
        use {BinaryOp::*, Operator::*};
        matches!(trace.terms[term].operator, Binary(Add | Sub | Mul | Shl) | Resize { .. } | Offset(_) | Indexed { .. })
    };
    let mut found = false;
    trace.walk(&[term], MAX_TESTS, |term| {
        found |= matches!(trace.terms[term].operator, Operator::Carried(id) if is_sum(trace.carried[id.index()].next));
        is_sum(term)
    });
    found
}

/// In how many iterations a comparison changes, if the gap between its sides goes on as it did in the last.
fn iterations_left(predicate: IntPredicate, before: i128, now: i128) -> Option<u64> {
    let step = now - before;
    let iterations = match predicate {
        _ if step == 0 || now.signum() == step.signum() => return None,
        IntPredicate::Eq => (now % step == 0).then(|| -now / step)?,
        _ if now < 0 => (-now + step - 1) / step,
        _ => (step < 0).then(|| now / -step + 1)?,
    };
    u32::try_from(iterations).ok().map(u64::from)
}
