//! Loops. The body is run for any one round, in which what earlier rounds may have changed is a carried variable.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use irtool_ir::Block;
use rustc_hash::FxBuildHasher;

use super::content::Slot;
use super::control::{Pending, Target};
use super::memory::{Memory, ObjectId};
use super::term::Term;
use super::trace::{Action, Carried, CarriedId, ContextId, Loop, LoopId};
use super::{Machine, State};
use crate::program::Outline;

/// A loop is run again this often in all, as more turns out to change in it.
const MAX_RERUNS: u32 = 6;
/// A loop inside this many others is never run again.
const MAX_RERUN_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Variable {
    Phi(usize),
    Memory(ObjectId, Slot),
}

/// What is known of a loop from the times that it was run before.
#[derive(Default)]
struct History {
    changed: BTreeSet<Variable>,
    reruns: u32,
}

#[derive(Default)]
pub(super) struct LoopTable {
    histories: IndexMap<(ContextId, Block), History, FxBuildHasher>,
    /// Each carried variable, with the bytes that it moves in a round if it is a pointer that does.
    variables: IndexMap<(LoopId, Variable), Option<u32>, FxBuildHasher>,
    /// The loops being run, outermost first.
    running: Vec<LoopId>,
}

impl LoopTable {
    pub(super) fn innermost(&self) -> Option<LoopId> {
        self.running.last().copied()
    }

    pub(super) fn stride(&self, variable: CarriedId) -> Option<u32> {
        self.variables[variable.index()]
    }
}

/// One run of a loop's body.
pub(super) struct Round {
    id: LoopId,
    header: Block,
    entry: State,
    memory_at_header: Memory,
    first_step: usize,
    variables: Vec<(CarriedId, Variable, Term)>,
    pub(super) pending: Pending,
    latches: Vec<State>,
    exits: Pending,
    /// The way out that the loop's own test takes, rather than a `break`.
    regular_exit: Option<Target>,
}

impl Round {
    pub(super) fn first_step(&self) -> usize {
        self.first_step
    }

    pub(super) fn receive(&mut self, outline: &Outline, from: Option<Block>, target: Target, state: State) {
        let this = outline.loops.innermost(self.header);
        match target {
            Target::Block(_, block) if block == self.header => self.latches.push(state),
            Target::Block(_, block) if this.is_some_and(|this| this.contains(block)) => {
                self.pending.entry(target).or_default().push(state)
            }
            _ => {
                let is_test = |from| {
                    from == self.header || outline.cfg.successors(from).iter().take(2).any(|&next| next == self.header)
                };
                if target != Target::Unwind && from.is_some_and(is_test) {
                    self.regular_exit = Some(target);
                }
                self.exits.entry(target).or_default().push(state);
            }
        }
    }
}

impl Machine<'_, '_> {
    pub(super) fn begin_round(&mut self, header: Block, entry: State) {
        let history = self.loops.histories.entry((self.frame().context, header));
        let id = LoopId(history.index() as u32);
        let changed = &mut history.or_default().changed;
        // A phi that starts as a constant is sure to change. Another may only be reloaded, and stay what it was.
        let is_last_run = self.loops.running.len() >= MAX_RERUN_DEPTH;
        let phis = (0..entry.values.len())
            .filter(|&phi| is_last_run || self.trace.terms.as_constant(entry.values[phi]).is_some());
        changed.extend(phis.map(Variable::Phi));
        let changed = changed.clone();
        if id.index() == self.trace.loops.len() {
            self.trace.loops.push(Loop { again: Term::FALSE, steps: None });
        }
        let mut state = State { guard: self.trace.paths.root(Some(entry.guard)), ..entry.clone() };

        let mut variables = Vec::new();
        for variable in changed {
            let initial = self.read_variable(&entry, variable);
            let known = self.loops.variables.entry((id, variable));
            let number = CarriedId(known.index() as u32);
            known.or_default();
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
                    self.objects.content_mut(&mut state.memory, object).set(terms, slot, term)
                }
            }
            variables.push((number, variable, term));
        }
        self.budget.spend(variables.len());
        let round = Round {
            id,
            header,
            memory_at_header: state.memory.clone(),
            first_step: self.trace.steps.len(),
            variables,
            pending: Pending::new(),
            latches: Vec::new(),
            exits: Pending::new(),
            regular_exit: None,
            entry,
        };
        self.push_step(round.entry.guard, Action::Enter(id));
        self.loops.running.push(id);
        self.frame_mut().rounds.push(round);
        self.enter_block(header, state);
    }

    fn read_variable(&mut self, state: &State, variable: Variable) -> Term {
        match variable {
            Variable::Phi(position) => state.values.get(position).copied().unwrap_or(Term::UNDEFINED),
            Variable::Memory(object, slot) => {
                self.objects.content(&state.memory, object).get(&mut self.trace.terms, slot)
            }
        }
    }

    /// Runs the loop again if its body changed what was taken to be constant, and leaves it otherwise.
    pub(super) fn finish_round(&mut self, mut round: Round) {
        self.loops.running.pop();
        let latch = self.merge(std::mem::take(&mut round.latches));
        self.trace.loops[round.id.index()].again =
            latch.as_ref().map_or(Term::FALSE, |latch| self.trace.paths[latch.guard].reach);
        let has_news = latch.is_some_and(|latch| self.learn(&round, &latch));
        let reruns = &mut self.loops.histories[round.id.index()].reruns;
        if has_news && *reruns < MAX_RERUNS && self.loops.running.len() < MAX_RERUN_DEPTH {
            *reruns += 1;
            self.trace.steps.truncate(round.first_step);
            return self.begin_round(round.header, round.entry);
        }
        if self.trace.steps[round.first_step + 1..].iter().all(|step| step.action == Action::Abort) {
            self.trace.steps.truncate(round.first_step);
        } else {
            self.push_step(round.entry.guard, Action::Repeat(round.id));
        }
        self.leave(round);
    }

    /// Notes what each variable is in the next round. Says whether the round was run on a wrong assumption.
    fn learn(&mut self, round: &Round, latch: &State) -> bool {
        let mut has_news = false;
        for &(number, variable, term) in &round.variables {
            let next = self.read_variable(latch, variable);
            self.trace.carried[number.index()].next = next;
            let moved =
                self.trace.terms.distance(term, next).and_then(|bytes| u32::try_from(bytes.unsigned_abs()).ok());
            let stride = &mut self.loops.variables[number.index()];
            if stride.is_none() && moved.is_some_and(|bytes| bytes > 0) {
                (*stride, has_news) = (moved, true);
            }
        }
        let changed = &mut self.loops.histories[round.id.index()].changed;
        for (position, _) in
            round.entry.values.iter().zip(&latch.values).enumerate().filter(|(_, (first, next))| first != next)
        {
            has_news |= changed.insert(Variable::Phi(position));
        }
        for object in round.memory_at_header.changes(&latch.memory) {
            let [before, after] =
                [&round.memory_at_header, &latch.memory].map(|memory| self.objects.content(memory, object));
            self.budget.spend(after.piece_count());
            for slot in before.changes(&mut self.trace.terms, after) {
                has_news |= changed.insert(Variable::Memory(object, slot));
            }
        }
        has_news
    }

    fn leave(&mut self, round: Round) {
        let mut exits: Vec<_> =
            round.exits.into_iter().filter_map(|(target, states)| Some((target, self.merge(states)?))).collect();
        exits.sort_by_key(|exit| Some(exit.0) == round.regular_exit);
        let Some(first) = self.frame().function.first_inst(round.header).filter(|_| !exits.is_empty()) else {
            return self.stop(round.entry, Action::Exit);
        };
        // Each condition is made to exclude the earlier ones, so that they do for any values of the variables.
        let (terms, mut rest) = (&mut self.trace.terms, Term::TRUE);
        let condition = |(_, state): &(Target, State)| {
            let reach = self.trace.paths[state.guard].reach;
            let (condition, other) = (terms.and(rest, reach), terms.not(reach));
            rest = terms.and(rest, other);
            condition
        };
        let conditions = exits.iter().map(condition).collect();
        for ((target, state), divided) in exits.into_iter().zip(self.divide(first, conditions, round.entry)) {
            self.send(target, State { guard: divided.guard, ..state });
        }
    }

    /// Forgets the loops that were being run.
    pub(super) fn abandon_loops(&mut self) {
        self.loops.running.clear();
    }
}
