//! The variables of loops that are not played.
//!
//! At first each is some function of what goes into its loop, which is cheap, but differs wherever those inputs do. So
//! a divergence gets a second look, with an [`Insight`] into the loops that it depends on.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::sample::{Member, Sample};
use super::variation::Variation;
use super::window::Window;
use crate::symbolic::{CarriedId, LoopId, Operator, Term, Trace, hash};

/// What a loop's variable depends on is searched for among this many terms.
const MAX_SLICE: usize = 8192;
/// A loop without collectives is run for at most this many rounds.
const MAX_ROUNDS: usize = 64;

/// What a variable is taken to be a function of.
#[derive(Default)]
pub(super) struct Slice {
    /// A hash of the shape of the computation, which is the same for copies of one loop.
    key: u64,
    inputs: Vec<Term>,
    is_per_member: bool,
}

/// What a second look adds. The first has the default.
#[derive(Default)]
pub(super) struct Insight {
    /// The variables of loops with collectives that are the same on all members, although their inputs are not.
    pub(super) uniform: FxHashSet<Term>,
    /// Whether loops without collectives are run. A world in which one is too long then shows nothing.
    pub(super) runs_loops: bool,
    /// Whether loops with collectives are left after a few rounds, as there is no work for more.
    pub(super) shortens_loops: bool,
}

/// The variables of loops that a window's conditions depend on, each with its loop.
pub(super) fn variables_of(trace: &Trace, window: &Window) -> Vec<(Term, LoopId)> {
    let mut found = Vec::new();
    trace.walk(&window.conditions, MAX_SLICE, |term| {
        if let Operator::Carried(id) = trace.terms[term].operator {
            found.push((term, trace.carried[id.index()].owner));
        }
        true
    });
    found
}

impl Member {
    /// Drops the results of the loops that were run on demand, from one on.
    fn forget_loops_from(&mut self, first: LoopId, variation: &Variation) {
        for id in self.finished.split_off(&first) {
            for variable in variation.variables(id) {
                self.carried.remove(variable);
            }
        }
    }
}

impl Sample<'_, '_> {
    /// Gives a member's variables of a loop their values for its first round, or for the next.
    pub(super) fn begin_round(&mut self, member: usize, id: LoopId, is_first: bool) {
        let (trace, variables) = (self.trace, self.setting.variation.variables(id));
        let value = |&variable: &CarriedId| {
            let carried = trace.carried[variable.index()];
            (variable, self.value(if is_first { carried.initial } else { carried.next }, member))
        };
        let values: Vec<_> = variables.iter().map(value).collect();
        let state = &mut self.members[member];
        // The loops in this one that were run on demand must be run anew.
        state.forget_loops_from(LoopId(id.0 + 1), self.setting.variation);
        state.carried.extend(values);
        state.current.clear();
        *state.rounds.entry(id).or_default() += 1;
    }

    /// Whether a member goes through a loop round by round: one with collectives, or one that it is running now.
    pub(super) fn is_played(&self, id: LoopId, member: usize) -> bool {
        let state = &self.members[member];
        state.rounds.contains_key(&id) && !state.finished.contains(&id)
    }

    /// Whether all members start a variable alike, change it alike, and go round its loop as often.
    pub(super) fn stays_uniform(&mut self, variable: Term) -> bool {
        self.trace.inputs(variable).into_iter().all(|input| {
            let first = self.value(input, 0);
            (1..self.members.len()).all(|member| self.value(input, member) == first)
        })
    }

    /// A loop's variable: its value if the loop was played or can be run, and else one that is drawn for it.
    pub(super) fn carried(&mut self, term: Term, id: CarriedId, member: usize) -> u64 {
        let (variable, insight) = (self.trace.carried[id.index()], self.setting.insight);
        if insight.runs_loops && !self.members[member].carried.contains_key(&id) {
            self.run_quiet_loop(variable.owner, member);
        }
        if let Some(&value) = self.members[member].carried.get(&id) {
            return value;
        } else if variable.next == term {
            return self.value(variable.initial, member);
        }
        let random = if insight.uniform.contains(&term) {
            (hash(term), None)
        } else {
            let slice = match self.setting.slices.get(&term) {
                Some(slice) => Rc::clone(slice),
                None => Rc::new(self.slice(term, variable.owner)),
            };
            self.setting.slices.insert(term, Rc::clone(&slice));
            (self.hash_of(slice.key, &slice.inputs, member), slice.is_per_member.then_some(member))
        };
        match self.trace.terms.distance(term, variable.next) {
            // A pointer that steps through an array stays at an element of it.
            Some(step) => {
                self.value(variable.initial, member).wrapping_add(self.draw(8, random).wrapping_mul(step as u64))
            }
            None => self.draw(self.trace.terms[term].bits, random),
        }
    }

    /// Runs a loop to its last round, if it has no collectives and is short.
    fn run_quiet_loop(&mut self, id: LoopId, member: usize) {
        let quiet = &self.trace.loops[id.index()];
        if quiet.steps.is_some() || self.is_lost {
            return;
        }
        for round in 0..MAX_ROUNDS {
            self.begin_round(member, id, round == 0);
            if !self.holds(quiet.again, member) {
                self.members[member].finished.insert(id);
                return;
            }
        }
        self.is_lost = true;
    }

    fn slice(&mut self, variable: Term, owner: LoopId) -> Slice {
        let (trace, setting) = (self.trace, &*self.setting);
        // Members that are in the same round have been through as many before it.
        let is_inside = trace.loops[owner.index()]
            .steps
            .is_some_and(|(first, last)| first < setting.start && setting.start <= last);
        let ignored = is_inside.then_some(trace.loops[owner.index()].again);
        let (mut slice, mut visited) = (Slice::default(), 0);
        let is_whole = trace.walk(&[variable], MAX_SLICE, |term| {
            let node = &trace.terms[term];
            visited += 1;
            slice.key = hash((slice.key, std::mem::discriminant(&node.operator)));
            match (node.operator, &node.operands[..]) {
                _ if Some(term) == ignored => {}
                _ if trace.terms.traits(term).latest_loop < Some(owner) => slice.inputs.push(term),
                _ if self.is_source(term) => slice.is_per_member = true,
                (Operator::Shared(team), _) if team == setting.axis => {}
                (Operator::Choice, &[_, one, other]) if setting.matches.deliver_alike(trace, one, other) => {
                    slice.inputs.extend(&trace.terms[one].operands)
                }
                _ => return true,
            }
            false
        });
        if !is_whole {
            slice = Slice {
                key: hash(variable),
                inputs: Vec::new(),
                is_per_member: setting.variation.varies(variable, setting.axis),
            };
        }
        self.spend(visited);
        slice
    }
}
