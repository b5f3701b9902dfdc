//! The steps of a trace, and the tables that they refer to.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::paths::{Guard, Paths};
use crate::limit::Limit;
use crate::program::Symbol;
use crate::registry::{Collective, Kind};
use crate::term::{ContextId, EventId, Level, LoopId, Operator, Site, Term, Terms};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Source {
    pub(crate) site: Site,
    /// Which of the instruction's outputs it is.
    pub(crate) output: u32,
    /// Whether it differs between processes, as well as between the threads of its team.
    pub(crate) by_process: bool,
    pub(crate) team: Level,
    pub(crate) within: Option<LoopId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Event {
    pub(crate) site: Site,
    pub(crate) collective: &'static Collective,
    /// Whether it is the `MPI_Start` of that collective.
    pub(crate) is_start: bool,
    pub(crate) level: Level,
    pub(crate) guard: Guard,
    pub(crate) group: Term,
    pub(crate) root: Option<Term>,
    pub(crate) operation: Option<Term>,
    /// What this member puts into an all-reduce, or into a broadcast if it is the root.
    pub(crate) sent: Option<Term>,
    pub(crate) creation: Option<Creation>,
}

/// How a collective divides a group to make a new one.
#[derive(Clone, Copy)]
pub(crate) struct Creation {
    pub(crate) colour: Term,
    pub(crate) key: Option<Term>,
    pub(crate) membership: Membership,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Membership {
    /// Those of the parent that have one colour.
    Known,
    /// Some of the parent, chosen in a way that is not followed.
    Guessed,
    /// Some of any processes.
    Unrelated,
}

pub(crate) struct Loop {
    /// The first instruction of its header.
    pub(crate) site: Site,
    /// Whether another iteration follows this one.
    pub(crate) again: Term,
    /// Its first and last steps, if it has any.
    pub(crate) steps: Option<(usize, usize)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Carried {
    pub(crate) owner: LoopId,
    pub(crate) initial: Term,
    pub(crate) next: Term,
}

/// Something that a member does if the guard holds for it.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) guard: Guard,
    pub(crate) action: Action,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Collective(EventId),
    /// The steps up to the matching [`Action::Repeat`] are one iteration of a loop.
    Enter(LoopId),
    Repeat(LoopId),
    /// The member ends, and the others go on.
    Exit,
    /// The whole job ends.
    Abort,
    /// A call that was not followed, and may reach collectives.
    Unknown,
}

/// Something that was not checked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Gap {
    pub(crate) limit: Limit,
    pub(crate) site: Site,
}

pub(crate) struct Trace {
    pub(crate) terms: Terms,
    pub(crate) paths: Paths,
    /// The steps of each entry point in turn, in an order in which any member takes those that it takes.
    pub(crate) steps: Vec<Step>,
    /// The call and the function of each context, with the team that runs it.
    pub(crate) contexts: IndexMap<(Option<Site>, Symbol), Level, FxBuildHasher>,
    pub(crate) events: IndexMap<(Site, Kind), Event, FxBuildHasher>,
    pub(crate) sources: IndexSet<Source, FxBuildHasher>,
    /// The threads in each dimension of each team whose size the program fixes.
    pub(crate) shapes: FxHashMap<Level, [u64; 3]>,
    pub(crate) loops: Vec<Loop>,
    pub(crate) carried: Vec<Carried>,
    /// What the run left out.
    pub(crate) gaps: IndexSet<Gap, FxBuildHasher>,
}

impl Trace {
    pub(crate) fn new() -> Self {
        Self {
            terms: Terms::new(),
            paths: Paths::default(),
            steps: Vec::new(),
            contexts: IndexMap::default(),
            events: IndexMap::default(),
            sources: IndexSet::default(),
            shapes: FxHashMap::default(),
            loops: Vec::new(),
            carried: Vec::new(),
            gaps: IndexSet::default(),
        }
    }

    /// Notes where each loop lies among the steps, once they are all there.
    pub(crate) fn find_loops(&mut self) {
        for (position, step) in self.steps.iter().enumerate() {
            match step.action {
                Action::Enter(id) => self.loops[id.index()].steps = Some((position, position)),
                Action::Repeat(id) => self.loops[id.index()].steps.get_or_insert((position, position)).1 = position,
                _ => {}
            }
        }
    }

    /// The terms that decide a term's value. For a loop's variable, how often the loop runs is among them.
    pub(crate) fn inputs(&self, term: Term) -> SmallVec<[Term; 4]> {
        match self.terms[term].operator {
            Operator::Carried(id) => {
                let variable = self.carried[id.index()];
                [variable.initial, variable.next, self.loops[variable.owner.index()].again].into_iter().collect()
            }
            _ => self.terms[term].operands.clone(),
        }
    }

    /// Visits at most `limit` terms under some, each once, in the order of their operands. `visit` says whether to go
    /// on to a term's inputs. Says whether the limit was enough.
    pub(crate) fn walk(&self, roots: &[Term], limit: usize, mut visit: impl FnMut(Term) -> bool) -> bool {
        let (mut open, mut seen) = (roots.iter().rev().copied().collect::<Vec<_>>(), FxHashSet::default());
        while let Some(term) = open.pop() {
            if seen.len() >= limit {
                return false;
            } else if seen.insert(term) && visit(term) {
                open.extend(self.inputs(term).into_iter().rev());
            }
        }
        true
    }

    pub(crate) fn event(&self, id: EventId) -> &Event {
        &self.events[id.index()]
    }

    /// The call that leads to a context, and its function.
    pub(crate) fn context(&self, id: ContextId) -> (Option<Site>, Symbol) {
        *self.contexts.get_index(id.index()).expect("contexts are never removed").0
    }
}
