//! What has been worked out in one configuration.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::decide::configuration::{Configuration, Hints};
use crate::decide::matches::Matches;
use crate::decide::region::Region;
use crate::decide::uniformity::Uniformity;
use crate::term::{CarriedId, EventId, Level, LoopId, Operator, Term, hash};
use crate::trace::Trace;

/// Evaluation gives up at this depth. One term is less deep, but it may lead to others through loops and collectives.
pub(super) const MAX_DEPTH: usize = 320;

pub(crate) struct Group {
    /// What tells it from the other groups of the configuration.
    pub(crate) key: u64,
    /// In the order of their ranks.
    pub(crate) members: Vec<usize>,
    /// Whether who is in it is a guess.
    pub(crate) is_guessed: bool,
}

/// What a member got from a collective.
#[derive(Clone, Copy)]
pub(crate) enum Delivery {
    Exact(u64),
    /// Some value, drawn from this.
    Random(u64),
}

/// What a variable is taken to be a function of.
#[derive(Default)]
pub(super) struct Slice {
    /// A hash of the shape of the computation, which is the same for copies of one loop.
    pub(super) key: u64,
    pub(super) inputs: Vec<Term>,
    pub(super) is_per_member: bool,
}

/// How exactly loops are modelled. The first search of a region has the default.
#[derive(Default)]
pub(crate) struct Refinement {
    /// The variables of loops with collectives that are the same on all members, although their inputs are not.
    pub(crate) uniform: FxHashSet<Term>,
    /// Whether loops without collectives are run. A configuration in which one is too long then shows nothing.
    pub(crate) runs_loops: bool,
    /// Whether loops with collectives are left after a few iterations, as there is no work for more.
    pub(crate) shortens_loops: bool,
}

/// What one member has worked out, and where its loops and collectives have got to.
#[derive(Clone, Default)]
pub(crate) struct Member {
    pub(super) stable: FxHashMap<Term, u64>,
    /// The values that hold until the next iteration or collective.
    pub(crate) current: FxHashMap<Term, u64>,
    pub(crate) carried: FxHashMap<CarriedId, u64>,
    /// How many iterations of each loop it has begun in all.
    pub(crate) iterations: FxHashMap<LoopId, u32>,
    /// The loops without collectives that it has run on demand.
    pub(super) finished: BTreeSet<LoopId>,
    pub(crate) results: FxHashMap<EventId, Delivery>,
}

/// The offset, size and value of each field of a pack.
pub(super) type Fields = Rc<[(i64, i64, u64)]>;

/// What stays the same in all the configurations of one region.
pub(crate) struct Environment<'a> {
    trace: &'a Trace,
    pub(crate) uniformity: &'a Uniformity,
    hints: &'a Hints,
    pub(crate) matches: &'a mut Matches,
    pub(crate) level: Level,
    /// The first step that is simulated.
    pub(crate) start: usize,
    pub(crate) refinement: &'a Refinement,
    pub(super) slices: FxHashMap<Term, Rc<Slice>>,
}

impl<'a> Environment<'a> {
    pub(crate) fn new(
        trace: &'a Trace,
        uniformity: &'a Uniformity,
        hints: &'a Hints,
        matches: &'a mut Matches,
        region: &Region,
        refinement: &'a Refinement,
    ) -> Self {
        let (level, start) = (region.participants.level, region.steps.start);
        Self { trace, uniformity, hints, matches, level, start, refinement, slices: FxHashMap::default() }
    }
}

pub(crate) struct Evaluator<'s, 'a> {
    pub(crate) environment: &'s mut Environment<'a>,
    pub(crate) trace: &'a Trace,
    pub(crate) configuration: &'s Configuration,
    pub(crate) members: Vec<Member>,
    pub(super) groups: FxHashMap<u64, Rc<Group>>,
    /// What each collective before the region delivered to each group.
    pub(super) delivered: FxHashMap<(EventId, u64), u64>,
    pub(super) packs: FxHashMap<u64, Fields>,
    /// The earlier writes, the position and the value that each blob of [`Operator::Written`] stands for.
    pub(super) writes: FxHashMap<u64, [u64; 3]>,
    pub(super) forced: FxHashMap<Term, u64>,
    pub(crate) depth: usize,
    pub(crate) fuel: usize,
    /// Whether some value could not be worked out, so that the configuration shows nothing.
    pub(crate) is_invalid: bool,
}

impl<'s, 'a> Evaluator<'s, 'a> {
    pub(crate) fn new(environment: &'s mut Environment<'a>, configuration: &'s Configuration, fuel: usize) -> Self {
        Self {
            trace: environment.trace,
            environment,
            configuration,
            members: vec![Member::default(); configuration.ids.len()],
            groups: FxHashMap::default(),
            delivered: FxHashMap::default(),
            packs: FxHashMap::default(),
            writes: FxHashMap::default(),
            forced: FxHashMap::default(),
            depth: 0,
            fuel,
            is_invalid: false,
        }
    }

    pub(crate) fn spend(&mut self, work: usize) {
        self.fuel = self.fuel.saturating_sub(work);
        self.is_invalid |= self.fuel == 0;
    }

    pub(crate) fn draw(&self, bits: u8, key: impl std::hash::Hash) -> u64 {
        self.environment.hints.draw(bits, hash((self.configuration.seed, hash(key))))
    }

    /// Whether a term is itself something else on each member of the level.
    pub(super) fn is_source(&self, term: Term) -> bool {
        match self.trace.terms[term].operator {
            Operator::Index { level, .. } => level == self.environment.level,
            Operator::Varying(id) => match (self.trace.sources[id.index()], self.environment.level) {
                (source, Level::PROCESSES) => source.by_process,
                (source, team) => source.team == team,
            },
            _ => false,
        }
    }

    /// Whether a member goes through a loop one iteration after another: one with collectives, or one that it is
    /// running now.
    pub(super) fn is_simulated(&self, id: LoopId, member: usize) -> bool {
        let state = &self.members[member];
        state.iterations.contains_key(&id) && !state.finished.contains(&id)
    }
}
