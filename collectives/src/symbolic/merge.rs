//! Merging paths where they meet.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::executor::Executor;
use super::state::State;
use crate::term::Term;

/// Siblings are merged in runs of this many, so that a switch of many cases gives shallow terms.
const MAX_RUN: usize = 8;

impl Executor<'_, '_> {
    /// The state of all the members of some states. `None` if there are none.
    pub(super) fn merge(&mut self, mut states: Vec<State>) -> Option<State> {
        // The deepest guards go first, each with its siblings.
        let mut families = BTreeMap::<_, Vec<State>>::new();
        while states.len() + families.len() > 1 || !families.is_empty() {
            for state in states.drain(..) {
                let node = &self.trace.paths[state.guard];
                families.entry((Reverse(node.depth), node.parent)).or_default().push(state);
            }
            let (_, family) = families.pop_first()?;
            let count = family.len();
            let (literal, mut state) = self.merge_siblings(family)?;
            let united = self.trace.paths.unite(&mut self.trace.terms, state.guard, count, literal);
            state.guard = self.trace.paths.widen(united);
            if state.guard == united && !families.is_empty() {
                // States that meet have one root, so only it cannot be lifted.
                state.guard = self.trace.paths.lift(&mut self.trace.terms, united)?;
            }
            states.push(state);
        }
        let mut state = states.pop()?;
        state.guard = self.trace.paths.widen(state.guard);
        Some(state)
    }

    /// Merges some siblings, and gives the condition for them all too.
    fn merge_siblings(&mut self, mut states: Vec<State>) -> Option<(Term, State)> {
        // The newest guards have the most tangled conditions. They go first, so that older ones choose between values.
        states.sort_by_key(|state| Reverse(state.guard));
        let mut level: Vec<_> =
            states.into_iter().map(|state| (self.trace.paths[state.guard].literal, state)).collect();
        while level.len() > 1 {
            let mut sides = std::mem::take(&mut level).into_iter();
            while let Some(first) = sides.next() {
                level.push(sides.by_ref().take(MAX_RUN - 1).fold(first, |(others, merged), (literal, mut state)| {
                    self.choose(literal, &mut state, &merged);
                    (self.trace.terms.or(literal, others), state)
                }));
            }
        }
        level.pop()
    }

    /// Keeps what a state has where a condition holds, and takes another's elsewhere.
    fn choose(&mut self, condition: Term, state: &mut State, other: &State) {
        for (value, &alternative) in state.values.iter_mut().zip(&other.values) {
            *value = self.trace.terms.choice(condition, *value, alternative);
        }
        for object in state.memory.changes(&other.memory) {
            let [one, another] = [&state.memory, &other.memory].map(|memory| self.heap.objects.content(memory, object));
            let chosen = one.choose(&mut self.trace.terms, condition, another);
            self.meter.spend(chosen.piece_count());
            *state.memory.entry(object) = Some(Rc::new(chosen));
        }
    }
}
