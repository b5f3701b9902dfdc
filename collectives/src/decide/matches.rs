//! The calls that simulations have shown to be one collective.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::term::{EventId, Operator, Term};
use crate::trace::Trace;

/// At most this many calls are known to be one collective.
const MAX_MATCHED: usize = 64;

/// The calls that were seen to be one collective, as the two broadcasts of a root and of the others are.
#[derive(Default)]
pub(super) struct Matches {
    classes: FxHashMap<EventId, Rc<[EventId]>>,
}

impl Matches {
    /// How many calls are known to match another.
    pub(super) fn count(&self) -> usize {
        self.classes.len()
    }

    /// The calls that match one, in order.
    pub(super) fn class(&self, event: EventId) -> Rc<[EventId]> {
        self.classes.get(&event).map_or_else(|| Rc::from([event]), Rc::clone)
    }

    /// Whether two terms are what matching calls deliver to one group that stays the same.
    pub(super) fn deliver_alike(&self, trace: &Trace, one: Term, other: Term) -> bool {
        let [one, other] = [one, other].map(|term| &trace.terms[term]);
        let is_fixed = |group: &Term| trace.terms.properties(*group).latest_loop.is_none();
        match (one.operator, other.operator) {
            (Operator::Received(a), Operator::Received(b)) => self.are_one(a, b) && one.operands.iter().all(is_fixed),
            _ => false,
        }
    }

    fn are_one(&self, one: EventId, other: EventId) -> bool {
        one == other || self.classes.get(&one).is_some_and(|class| class.contains(&other))
    }

    pub(super) fn join(&mut self, one: EventId, other: EventId) {
        if !self.are_one(one, other) {
            let mut class = [self.class(one), self.class(other)].concat();
            class.sort_unstable();
            let class = Rc::<[_]>::from(class);
            self.classes
                .extend(class.iter().filter(|_| class.len() <= MAX_MATCHED).map(|&event| (event, Rc::clone(&class))));
        }
    }
}
