//! The variables of loops that are not simulated.
//!
//! At first each is some function of what goes into its loop, which is cheap, but differs wherever those inputs do. So
//! a divergence is tried again with a [`Refinement`](super::Refinement) of the loops that it depends on.

use std::rc::Rc;

use super::evaluator::{Evaluator, Member, Slice};
use crate::decide::uniformity::Uniformity;
use crate::term::{CarriedId, LoopId, Operator, Term, hash};

/// What a loop's variable depends on is searched for among this many terms.
pub(crate) const MAX_SLICE: usize = 8192;
/// A loop without collectives is run for at most this many iterations.
const MAX_ITERATIONS: usize = 64;

impl Member {
    /// Drops the results of the loops that were run on demand, from one on.
    fn forget_loops_from(&mut self, first: LoopId, uniformity: &Uniformity) {
        for id in self.finished.split_off(&first) {
            for variable in uniformity.variables(id) {
                self.carried.remove(variable);
            }
        }
    }
}

impl Evaluator<'_, '_> {
    /// Gives a member's variables of a loop their values for its first iteration, or for the next.
    pub(crate) fn begin_iteration(&mut self, member: usize, id: LoopId, is_first: bool) {
        let (trace, variables) = (self.trace, self.environment.uniformity.variables(id));
        let value = |&variable: &CarriedId| {
            let carried = trace.carried[variable.index()];
            (variable, self.value(if is_first { carried.initial } else { carried.next }, member))
        };
        let values: Vec<_> = variables.iter().map(value).collect();
        let state = &mut self.members[member];
        // The loops in this one that were run on demand must be run anew.
        state.forget_loops_from(LoopId(id.0 + 1), self.environment.uniformity);
        state.carried.extend(values);
        state.current.clear();
        *state.iterations.entry(id).or_default() += 1;
    }

    /// Whether all members start a variable alike, change it alike, and run its loop as often.
    pub(crate) fn stays_uniform(&mut self, variable: Term) -> bool {
        self.trace.inputs(variable).into_iter().all(|input| {
            let first = self.value(input, 0);
            (1..self.members.len()).all(|member| self.value(input, member) == first)
        })
    }

    /// A loop's variable: its value if the loop was simulated or can be run, and else one that is drawn for it.
    pub(super) fn carried(&mut self, term: Term, id: CarriedId, member: usize) -> u64 {
        let (variable, refinement) = (self.trace.carried[id.index()], self.environment.refinement);
        if refinement.runs_loops && !self.members[member].carried.contains_key(&id) {
            self.run_collective_free_loop(variable.owner, member);
        }
        if let Some(&value) = self.members[member].carried.get(&id) {
            return value;
        } else if variable.next == term {
            return self.value(variable.initial, member);
        }
        let random = if refinement.uniform.contains(&term) {
            (hash(term), None)
        } else {
            let slice = match self.environment.slices.get(&term) {
                Some(slice) => Rc::clone(slice),
                None => Rc::new(self.slice(term, variable.owner)),
            };
            self.environment.slices.insert(term, Rc::clone(&slice));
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

    /// Runs a loop to its last iteration, if it has no collectives and is short.
    fn run_collective_free_loop(&mut self, id: LoopId, member: usize) {
        let this = &self.trace.loops[id.index()];
        if this.steps.is_some() || self.is_invalid {
            return;
        }
        for iteration in 0..MAX_ITERATIONS {
            self.begin_iteration(member, id, iteration == 0);
            if !self.holds(this.again, member) {
                self.members[member].finished.insert(id);
                return;
            }
        }
        self.is_invalid = true;
    }

    fn slice(&mut self, variable: Term, owner: LoopId) -> Slice {
        let (trace, environment) = (self.trace, &*self.environment);
        // Members that are in the same iteration have been through as many before it.
        let is_inside = trace.loops[owner.index()]
            .steps
            .is_some_and(|(first, last)| first < environment.start && environment.start <= last);
        let ignored = is_inside.then_some(trace.loops[owner.index()].again);
        let (mut slice, mut visited) = (Slice::default(), 0);
        let is_whole = trace.walk(&[variable], MAX_SLICE, |term| {
            let node = &trace.terms[term];
            visited += 1;
            slice.key = hash((slice.key, std::mem::discriminant(&node.operator)));
            match (node.operator, &node.operands[..]) {
                _ if Some(term) == ignored => {}
                _ if trace.terms.properties(term).latest_loop < Some(owner) => slice.inputs.push(term),
                _ if self.is_source(term) => slice.is_per_member = true,
                (Operator::Shared(team), _) if team == environment.level => {}
                (Operator::Choice, &[_, one, other]) if environment.matches.deliver_alike(trace, one, other) => {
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
                is_per_member: environment.uniformity.varies(variable, environment.level),
            };
        }
        self.spend(visited);
        slice
    }
}
