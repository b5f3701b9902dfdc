//! Playing loops. A long one is left early, and its members compare how many rounds each had left.

use irtool_ir::{BinaryOp, IntPredicate};

use super::play::{Play, Post, Stop};
use crate::symbolic::{LoopId, Operator, Term, Trace};

/// After this many rounds a loop is left, unless it is known to end soon.
const SAMPLED_ROUNDS: u64 = 24;
/// A loop with at most this many rounds more is played to its end.
const SOON: u64 = 104;
/// What stands for both where loops are shortened.
const FEW_ROUNDS: u64 = 4;
/// The tests of a loop are searched for among this many terms.
const MAX_TESTS: usize = 32;

/// A loop that a member is in.
#[derive(Clone)]
pub(super) struct Running {
    pub(super) id: LoopId,
    pub(super) round: u64,
    /// How many collectives the member had called before it.
    calls_before: usize,
    /// What [`Play::gaps`] gave in the round before.
    gaps: Vec<(IntPredicate, i128)>,
}

impl Play<'_, '_, '_> {
    pub(super) fn enter_loop(&mut self, member: usize, id: LoopId) {
        let cursor = &mut self.cursors[member];
        cursor.loops.push(Running { id, round: 0, calls_before: cursor.history.len(), gaps: Vec::new() });
        self.begin_round(member, id, true);
    }

    fn begin_round(&mut self, member: usize, id: LoopId, is_first: bool) {
        self.sample.begin_round(member, id, is_first);
        self.cursors[member].step = self.sample.trace.loops[id.index()].steps.map_or(usize::MAX, |steps| steps.0 + 1);
    }

    /// Ends a round of the innermost loop.
    pub(super) fn repeat_loop(&mut self, member: usize) -> Result<(), Stop> {
        let Some(mut running) = self.cursors[member].loops.pop() else { return Ok(()) };
        let again = self.sample.trace.loops[running.id.index()].again;
        self.cursors[member].step += 1;
        if !self.sample.holds(again, member) {
            return Ok(());
        }
        running.round += 1;
        let (sampled, soon) =
            if self.sample.setting.insight.shortens_loops { (FEW_ROUNDS, FEW_ROUNDS) } else { (SAMPLED_ROUNDS, SOON) };
        if running.round >= sampled - 1 {
            let gaps = self.gaps(again, member);
            let remaining = gaps
                .iter()
                .zip(&running.gaps)
                .filter_map(|(&(predicate, now), before)| rounds_left(predicate, before.1, now))
                .min();
            running.gaps = gaps;
            if running.round >= sampled && remaining.is_none_or(|rounds| rounds + running.round > sampled + soon) {
                return self.skip_rounds(member, &running, remaining);
            }
        }
        let id = running.id;
        self.cursors[member].loops.push(running);
        self.begin_round(member, id, false);
        Ok(())
    }

    fn skip_rounds(&mut self, member: usize, running: &Running, remaining: Option<u64>) -> Result<(), Stop> {
        let cursor = &self.cursors[member];
        self.has_skipped |= remaining.is_some();
        self.has_guessed |= remaining.is_none();
        match cursor.last.clone().filter(|_| cursor.history.len() > running.calls_before && remaining.is_some()) {
            Some((event, group)) => {
                self.post(group, Post { member, event, rounds: remaining, root: None, operation: None, sent: None })
            }
            None => Ok(()),
        }
    }

    /// For each comparison that decides whether a loop goes on, how far its sides are apart.
    fn gaps(&mut self, again: Term, member: usize) -> Vec<(IntPredicate, i128)> {
        let (trace, mut gaps) = (self.sample.trace, Vec::new());
        trace.walk(&[again], MAX_TESTS, |term| match (trace.terms[term].operator, &trace.terms[term].operands[..]) {
            (Operator::Compare(predicate), &[lhs, rhs]) => {
                let [lhs, rhs] = [lhs, rhs].map(|side| i128::from(self.sample.signed(side, member)));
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

    /// Whether two parts that differ show a conflict. Rounds that are skipped in one loop may be matched by the rounds
    /// of another that has fewer collectives in each.
    pub(super) fn are_comparable(&self, one: &Post, other: &Post) -> bool {
        let (skipped, played) = if one.rounds.is_some() { (one, other) } else { (other, one) };
        let loop_of = |post: &Post| {
            self.cursors[post.member]
                .history
                .last()
                .and_then(|&step| self.layout.loops_around(self.sample.trace, step).next())
        };
        skipped.rounds.is_some() == played.rounds.is_some()
            || self.cursors[played.member].loops.is_empty()
            || loop_of(skipped) == loop_of(played)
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

/// In how many rounds a comparison changes, if the gap between its sides goes on as it did in the last.
fn rounds_left(predicate: IntPredicate, before: i128, now: i128) -> Option<u64> {
    let step = now - before;
    let rounds = match predicate {
        _ if step == 0 || now.signum() == step.signum() => return None,
        IntPredicate::Eq => (now % step == 0).then(|| -now / step)?,
        _ if now < 0 => (-now + step - 1) / step,
        _ => (step < 0).then(|| now / -step + 1)?,
    };
    u32::try_from(rounds).ok().map(u64::from)
}
