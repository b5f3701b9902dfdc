//! Path conditions, as a tree that grows at each branch and folds back where the paths meet again.

use std::ops::Index;

use crate::term::{Site, Term, Terms};

/// This many of the tests that a guard's members must pass are kept.
const MAX_REQUIRED: usize = 16;

/// The members for which some conditions hold. A parent has a lower number than its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Guard(pub(crate) u32);

/// One division of a guard into its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Fork {
    /// The first of the children that the branch made.
    first: Guard,
    pub(crate) site: Site,
}

pub(crate) struct Node {
    pub(crate) parent: Option<Guard>,
    /// `None` for the root of an entry point or of an iteration of a loop.
    pub(crate) fork: Option<Fork>,
    /// What must hold besides the parent.
    pub(crate) literal: Term,
    /// What must hold besides the nearest root.
    pub(crate) reach: Term,
    pub(crate) depth: u32,
    /// Tests of ranks and sizes, each with the number of steps before it and the outcome that does not end the job.
    required: Vec<(usize, Term, bool)>,
    /// The children that some path is still in.
    open: u32,
    /// Whether some members have left for a guard that is not under this one.
    has_leaked: bool,
}

impl Node {
    /// The tests that have one outcome for every member that gets as far as a step.
    pub(crate) fn required_before(&self, step: usize) -> impl Iterator<Item = (Term, bool)> {
        self.required.iter().filter(move |&&(at, ..)| at <= step).map(|&(_, test, outcome)| (test, outcome))
    }
}

#[derive(Default)]
pub(crate) struct Paths {
    nodes: Vec<Node>,
}

impl Paths {
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// A guard, its parent, and so on.
    pub(crate) fn ancestors(&self, guard: Guard) -> impl Iterator<Item = Guard> {
        std::iter::successors(Some(guard), |&guard| self[guard].parent)
    }

    fn push(&mut self, parent: Option<Guard>, fork: Option<Fork>, literal: Term, reach: Term) -> Guard {
        let depth = parent.map_or(0, |parent| self[parent].depth + 1);
        self.nodes.push(Node { parent, fork, literal, reach, depth, required: Vec::new(), open: 0, has_leaked: false });
        Guard(self.nodes.len() as u32 - 1)
    }

    fn node_mut(&mut self, guard: Guard) -> &mut Node {
        &mut self.nodes[guard.0 as usize]
    }

    /// The guard of all who run an entry point, or an iteration of a loop that `parent` enters.
    pub(crate) fn root(&mut self, parent: Option<Guard>) -> Guard {
        self.push(parent, None, Term::TRUE, Term::TRUE)
    }

    fn child(&mut self, terms: &mut Terms, parent: Guard, fork: Fork, literal: Term) -> Guard {
        self.node_mut(parent).open += 1;
        let reach = terms.and(self[parent].reach, literal);
        self.push(Some(parent), Some(fork), literal, reach)
    }

    /// Divides a guard by conditions of which exactly one holds.
    pub(crate) fn fork(&mut self, terms: &mut Terms, parent: Guard, site: Site, literals: &[Term]) -> Vec<Guard> {
        if literals.len() == 1 {
            return vec![parent];
        }
        let fork = Fork { first: Guard(self.nodes.len() as u32), site };
        literals.iter().map(|&literal| self.child(terms, parent, fork, literal)).collect()
    }

    /// The parent and the fork of a guard that is no root.
    fn origin(&self, guard: Guard) -> Option<(Guard, Fork)> {
        self[guard].parent.zip(self[guard].fork)
    }

    /// Notes that a condition ends the job for the members of a guard.
    pub(crate) fn forbid(&mut self, terms: &Terms, guard: Guard, step: usize, condition: Term) {
        for (test, outcome) in terms.consequences(condition, false) {
            // Few samples would pass any other test of unknowns.
            let is_passable = !terms.properties(test).has_unknowns || terms.tests_divisibility(test);
            if is_passable && self[guard].required.len() < MAX_REQUIRED {
                self.node_mut(guard).required.push((step, test, outcome));
            }
        }
    }

    /// Ends a path for good.
    pub(crate) fn close(&mut self, mut guard: Guard) {
        while let Some((parent, _)) = self.origin(guard) {
            self.node_mut(parent).open -= 1;
            if self[parent].open > 0 {
                break;
            }
            guard = parent;
        }
    }

    /// The widest guard that has no other members who are still running.
    pub(crate) fn widen(&mut self, mut guard: Guard) -> Guard {
        while let Some((parent, _)) = self.origin(guard)
            && self[parent].open == 1
            && !self[parent].has_leaked
        {
            self.node_mut(parent).open = 0;
            guard = parent;
        }
        guard
    }

    /// One guard in place of `count` siblings, `one` among them, for whose members `literal` holds.
    pub(crate) fn unite(&mut self, terms: &mut Terms, one: Guard, count: usize, literal: Term) -> Guard {
        let Some((parent, fork)) = self.origin(one).filter(|_| count > 1) else { return one };
        self.node_mut(parent).open -= count as u32;
        self.child(terms, parent, fork, literal)
    }

    /// The same members, as a sibling of the parent. `None` if there is no such place.
    pub(crate) fn lift(&mut self, terms: &mut Terms, guard: Guard) -> Option<Guard> {
        let (parent, _) = self.origin(guard)?;
        let (grandparent, fork) = self.origin(parent)?;
        let literal = terms.and(self[parent].literal, self[guard].literal);
        let lifted = self.child(terms, grandparent, fork, literal);
        self.node_mut(parent).has_leaked = true;
        self.close(guard);
        Some(lifted)
    }
}

impl Index<Guard> for Paths {
    type Output = Node;

    fn index(&self, guard: Guard) -> &Node {
        &self.nodes[guard.0 as usize]
    }
}
