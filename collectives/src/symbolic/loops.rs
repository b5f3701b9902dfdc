//! Loops. The body is run for any one iteration, in which what earlier iterations may have changed is a carried
//! variable.

use irtool_ir::Block;

use super::executor::Executor;
use super::frame::{Iteration, Variable};
use super::state::{Destination, Pending, State};
use crate::limit::Limit;
use crate::term::{CarriedId, LoopId, Term};
use crate::trace::{Action, Carried, Loop};

/// A loop is run again at most this often in all, as more turns out to change in it.
const MAX_RERUNS: u32 = 64;
/// After this many of those, it is only if a run takes less than a share of the work that is left.
const FREE_RERUNS: u32 = 8;
const RERUN_SHARE: usize = 32;
/// A chain of pointers in unknown memory is followed for this many runs.
const MAX_LINKS: u32 = 3;

impl Executor<'_, '_> {
    pub(super) fn begin_iteration(&mut self, header: Block, entry: State) {
        let Some(first) = self.frame().function.first_inst(header) else { return };
        let history = self.loops.histories.entry((self.frame().context, header));
        let id = LoopId(history.index() as u32);
        let changed = &mut history.or_default().changed;
        // A phi that starts as a constant is sure to change. Another may only be reloaded, and stay what it was.
        let phis = (0..entry.values.len()).filter(|&phi| self.trace.terms.as_constant(entry.values[phi]).is_some());
        changed.extend(phis.map(Variable::Phi));
        let changed = changed.clone();
        if id.index() == self.trace.loops.len() {
            self.trace.loops.push(Loop { site: self.site(first), again: Term::FALSE, steps: None });
        }
        let mut state = State { guard: self.trace.paths.root(Some(entry.guard)), ..entry.clone() };

        let mut variables = Vec::new();
        for variable in changed {
            let initial = self.read_variable(&entry, variable);
            let number = CarriedId(self.loops.variables.insert_full((id, variable)).0 as u32);
            let terms = &mut self.trace.terms;
            let (term, initial) = terms.carried(number, id, initial);
            let carried = Carried { owner: id, initial, next: term };
            match self.trace.carried.get_mut(number.index()) {
                Some(old) => *old = carried,
                None => self.trace.carried.push(carried),
            }
            match variable {
                Variable::Phi(position) => state.values[position] = term,
                Variable::Memory(object, slot) => {
                    self.heap.objects.content_mut(&mut state.memory, object).set(terms, slot, term)
                }
            }
            variables.push((number, variable, term));
        }
        self.meter.spend(variables.len());
        let iteration = Iteration {
            id,
            header,
            memory_at_header: state.memory.clone(),
            first_step: self.trace.steps.len(),
            work_before: self.work(),
            revisions: self.heap.escapes.revisions(),
            variables,
            pending: Pending::new(),
            latches: Vec::new(),
            exits: Pending::new(),
            regular_exit: None,
            entry,
        };
        self.push_step(iteration.entry.guard, Action::Enter(id));
        self.loops.running.push(id);
        self.frame_mut().iterations.push(iteration);
        self.enter_block(header, state);
    }

    fn read_variable(&mut self, state: &State, variable: Variable) -> Term {
        match variable {
            Variable::Phi(position) => state.values.get(position).copied().unwrap_or(Term::UNDEFINED),
            Variable::Memory(object, slot) => {
                self.heap.objects.content(&state.memory, object).get(&mut self.trace.terms, slot)
            }
        }
    }

    /// Runs the loop again if its body changed what was taken to be constant, and leaves it otherwise.
    pub(super) fn finish_iteration(&mut self, mut iteration: Iteration) {
        self.loops.running.pop();
        let latch = self.merge(std::mem::take(&mut iteration.latches));
        self.trace.loops[iteration.id.index()].again =
            latch.as_ref().map_or(Term::FALSE, |latch| self.trace.paths[latch.guard].reach);
        let has_changed = latch.is_some_and(|latch| self.learn(&iteration, &latch));
        let is_cheap = self.work() - iteration.work_before < self.budget.fuel(self.work()) / RERUN_SHARE;
        let history = &mut self.loops.histories[iteration.id.index()];
        let is_endless =
            !has_changed && iteration.exits.is_empty() && !std::mem::replace(&mut history.seems_endless, true);
        if is_endless || (has_changed && history.reruns < if is_cheap { MAX_RERUNS } else { FREE_RERUNS }) {
            history.reruns += 1;
            self.trace.steps.truncate(iteration.first_step);
            return self.begin_iteration(iteration.header, iteration.entry);
        } else if has_changed {
            self.leave_out(Limit::Loop, self.trace.loops[iteration.id.index()].site.inst);
        }
        if self.trace.steps[iteration.first_step + 1..].iter().all(|step| step.action == Action::Abort) {
            self.trace.steps.truncate(iteration.first_step);
        } else {
            self.push_step(iteration.entry.guard, Action::Repeat(iteration.id));
        }
        self.leave(iteration);
    }

    /// Notes what each variable is in the next iteration. Says whether the iteration was run on a wrong assumption.
    fn learn(&mut self, iteration: &Iteration, latch: &State) -> bool {
        let mut has_changed = iteration.revisions != self.heap.escapes.revisions();
        for &(number, variable, term) in &iteration.variables {
            let next = self.read_variable(latch, variable);
            self.trace.carried[number.index()].next = next;
            has_changed |= self.access().learn_movement(number, term);
        }
        let history = &mut self.loops.histories[iteration.id.index()];
        let (changed, is_late) = (&mut history.changed, history.reruns >= MAX_LINKS);
        for (position, _) in
            iteration.entry.values.iter().zip(&latch.values).enumerate().filter(|(_, (first, next))| first != next)
        {
            has_changed |= changed.insert(Variable::Phi(position));
        }
        for object in iteration.memory_at_header.changes(&latch.memory) {
            // An unknown address that is worked out in each iteration is taken to be another one in each. So is one
            // that only turns up after some runs: each run gets one link further along a chain in unknown memory.
            let base = self.heap.objects.base(object);
            let is_link = !self.trace.terms[base].operator.is_object() && iteration.entry.memory.get(object).is_none();
            if self.trace.terms.properties(base).latest_loop >= Some(iteration.id) || (is_link && is_late) {
                continue;
            }
            let [before, after] =
                [&iteration.memory_at_header, &latch.memory].map(|memory| self.heap.objects.content(memory, object));
            self.meter.spend(after.piece_count());
            for slot in before.changes(&mut self.trace.terms, after) {
                has_changed |= changed.insert(Variable::Memory(object, slot));
            }
        }
        has_changed
    }

    fn leave(&mut self, iteration: Iteration) {
        let mut exits: Vec<_> =
            iteration.exits.into_iter().filter_map(|(target, states)| Some((target, self.merge(states)?))).collect();
        exits.sort_by_key(|exit| Some(exit.0) == iteration.regular_exit);
        let (first, mut entry) = (self.trace.loops[iteration.id.index()].site.inst, iteration.entry);
        if exits.is_empty() {
            return self.stop(entry, Action::Exit);
        } else if self.loops.histories[iteration.id.index()].seems_endless {
            // Those who stay leave the others to wait, and what follows is checked in case they do not.
            let stays = self.trace.terms.unproved(iteration.id, Term::TRUE);
            let Ok([stayed, left]) = <[State; 2]>::try_from(self.divide(first, vec![stays, Term::TRUE], entry)) else {
                return;
            };
            self.stop(stayed, Action::Exit);
            entry = left;
        }
        // Each condition is made to exclude the earlier ones, so that they do for any values of the variables.
        let (terms, mut rest) = (&mut self.trace.terms, Term::TRUE);
        let condition = |(_, state): &(Destination, State)| {
            let reach = self.trace.paths[state.guard].reach;
            let (condition, other) = (terms.and(rest, reach), terms.not(reach));
            rest = terms.and(rest, other);
            condition
        };
        let conditions = exits.iter().map(condition).collect();
        for ((target, state), divided) in exits.into_iter().zip(self.divide(first, conditions, entry)) {
            self.send(target, State { guard: divided.guard, ..state });
        }
    }
}
