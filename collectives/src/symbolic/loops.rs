//! Loops. The body is run for any one round, in which what earlier rounds may have changed is a carried variable.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use irtool_ir::{Block, Instruction};
use rustc_hash::FxBuildHasher;

use super::content::Slot;
use super::control::{Pending, Target};
use super::memory::{Memory, ObjectId};
use super::pointers::Movement;
use super::term::Term;
use super::trace::{Action, Carried, CarriedId, ContextId, Loop, LoopId};
use super::{Machine, State};
use crate::Limit;
use crate::program::Outline;

/// A loop is run again at most this often in all, as more turns out to change in it.
const MAX_RERUNS: u32 = 64;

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
    /// Whether no path has left it. Its tests are then taken as unproved, as it is more likely that a write was missed.
    seems_endless: bool,
}

/// What is known of a carried variable as a pointer.
#[derive(Default)]
struct Pointer {
    movement: Movement,
    is_dereferenced: bool,
}

#[derive(Default)]
pub(super) struct LoopTable {
    histories: IndexMap<(ContextId, Block), History, FxBuildHasher>,
    variables: IndexMap<(LoopId, Variable), Pointer, FxBuildHasher>,
    /// The loops being run, outermost first.
    running: Vec<LoopId>,
}

impl LoopTable {
    pub(super) fn innermost(&self) -> Option<LoopId> {
        self.running.last().copied()
    }

    /// How a variable moves. If an access relies on that, the loop is run again when it turns out to move otherwise.
    pub(super) fn movement(&mut self, variable: CarriedId, is_for_access: bool) -> &Movement {
        let pointer = &mut self.variables[variable.index()];
        pointer.is_dereferenced |= is_for_access;
        &pointer.movement
    }
}

/// One run of a loop's body.
pub(super) struct Round {
    id: LoopId,
    header: Block,
    entry: State,
    memory_at_header: Memory,
    first_step: usize,
    /// The revisions of what has escaped, when it began.
    revisions: usize,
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
            revisions: self.escapes.revisions(),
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
        let history = &mut self.loops.histories[round.id.index()];
        let is_endless = !has_news && round.exits.is_empty() && !std::mem::replace(&mut history.seems_endless, true);
        if is_endless || (has_news && history.reruns < MAX_RERUNS) {
            history.reruns += 1;
            self.trace.steps.truncate(round.first_step);
            return self.begin_round(round.header, round.entry);
        } else if has_news {
            self.leave_out(Limit::Loop, self.trace.loops[round.id.index()].site.inst);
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
        let mut has_news = round.revisions != self.escapes.revisions();
        for &(number, variable, term) in &round.variables {
            let next = self.read_variable(latch, variable);
            self.trace.carried[number.index()].next = next;
            let movement = self.movement_after_round(number, term);
            let pointer = &mut self.loops.variables[number.index()];
            has_news |= pointer.is_dereferenced && pointer.movement != movement;
            pointer.movement = movement;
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

    /// The value that a branch tests, which is unproved if it keeps all members in a loop for ever.
    pub(super) fn tested(&mut self, branch: Instruction<'_>, value: Term) -> Term {
        let frame = self.frame();
        let Some(round) = frame.rounds.last().filter(|round| self.loops.histories[round.id.index()].seems_endless)
        else {
            return value;
        };
        let this = frame.outline.loops.innermost(round.header);
        let mut successors = frame.block.iter().flat_map(|&block| frame.outline.cfg.successors(block));
        let may_leave = successors.any(|&next| this.is_some_and(|this| !this.contains(next)));
        let is_literal = branch.operands().first().is_some_and(|operand| operand.as_const().is_some());
        if may_leave && !is_literal { self.trace.terms.unproved(self.site(branch.id()), value) } else { value }
    }

    fn leave(&mut self, round: Round) {
        let mut exits: Vec<_> =
            round.exits.into_iter().filter_map(|(target, states)| Some((target, self.merge(states)?))).collect();
        exits.sort_by_key(|exit| Some(exit.0) == round.regular_exit);
        let (first, mut entry) = (self.trace.loops[round.id.index()].site.inst, round.entry);
        if exits.is_empty() {
            return self.stop(entry, Action::Exit);
        } else if self.loops.histories[round.id.index()].seems_endless {
            // Those who stay leave the others to wait, and what follows is checked in case they do not.
            let stays = self.trace.terms.unproved(round.id, Term::TRUE);
            let Ok([stayed, left]) = <[State; 2]>::try_from(self.divide(first, vec![stays, Term::TRUE], entry)) else {
                return;
            };
            self.stop(stayed, Action::Exit);
            entry = left;
        }
        // Each condition is made to exclude the earlier ones, so that they do for any values of the variables.
        let (terms, mut rest) = (&mut self.trace.terms, Term::TRUE);
        let condition = |(_, state): &(Target, State)| {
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

    /// Forgets the loops that were being run.
    pub(super) fn abandon_loops(&mut self) {
        self.loops.running.clear();
    }
}
