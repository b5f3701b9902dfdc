//! The stretches of a trace in which members may part: under a branch, in a loop, or at one call's arguments.

use std::cmp::Reverse;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::uniformity::{Uniformity, class};
use crate::registry::{Paradigm, Paradigms};
use crate::term::{Level, LoopId, Operator, Site, Term};
use crate::trace::{Action, Fork, Guard, Trace};

/// Conditions are searched for branches, ranks and loops among this many terms.
pub(super) const MAX_SEARCH: usize = 512;

/// Who runs a step side by side, and under which paradigm.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Participants {
    pub(super) level: Level,
    pub(super) paradigm: Paradigm,
}

#[derive(Clone)]
pub(super) struct Region {
    pub(super) participants: Participants,
    /// The members that reach it.
    pub(super) guard: Guard,
    pub(super) steps: Range<usize>,
    /// The terms on which members may disagree.
    pub(super) conditions: Vec<Term>,
    /// The loop whose number of iterations is in question, if that is what is.
    pub(super) repeats: Option<LoopId>,
    /// The branch, the loop or the call that it starts at.
    pub(super) start: Site,
}

impl Region {
    /// The place to show for it.
    pub(super) fn site(&self, trace: &Trace, uniformity: &Uniformity) -> Site {
        self.branches(trace, uniformity).first().map_or(self.start, |branch| branch.1)
    }

    /// The branches and selects in its conditions that may go different ways, each with its condition.
    pub(super) fn branches(&self, trace: &Trace, uniformity: &Uniformity) -> Vec<(Term, Site)> {
        let mut found = Vec::new();
        trace.walk(&self.conditions, MAX_SEARCH, |term| match trace.terms[term].operator {
            _ if !uniformity.varies(term, self.participants.level) => false,
            Operator::Branch(site) => {
                found.push((term, site));
                false
            }
            operator => {
                matches!(operator, Operator::Binary(_) | Operator::Choice | Operator::Resize { .. } | Operator::Deep)
            }
        });
        found
    }
}

/// The steps under a guard.
#[derive(Clone, Default)]
struct Span {
    steps: Option<Range<usize>>,
    count: usize,
    /// The processes, and the outermost team, that have a step there.
    by_level: [Option<Participants>; 2],
}

impl Span {
    fn add(&mut self, other: &Self) {
        let Some(steps) = &other.steps else { return };
        self.steps =
            Some(self.steps.as_ref().map_or(steps.clone(), |own| own.start.min(steps.start)..own.end.max(steps.end)));
        self.count += other.count;
        for (own, other) in self.by_level.iter_mut().zip(other.by_level) {
            *own = own.iter().copied().chain(other).min();
        }
    }
}

/// How the steps of a trace lie under its guards and in its loops.
pub(super) struct StepIndex {
    spans: Vec<Span>,
    /// For each class of level, how many steps before each one concern it.
    counts: [Vec<u32>; 2],
    /// The innermost loop around each step.
    loops: Vec<Option<LoopId>>,
    enabled: Paradigms,
}

impl StepIndex {
    pub(super) fn new(trace: &Trace, enabled: Paradigms) -> Self {
        let mut step_index = Self {
            spans: vec![Span::default(); trace.paths.len()],
            counts: [vec![0], vec![0]],
            loops: Vec::new(),
            enabled,
        };
        let mut open = Vec::new();
        for (position, step) in trace.steps.iter().enumerate() {
            let mut span = Span { steps: Some(position..position + 1), count: 1, by_level: [None; 2] };
            if let Some(participants) = step_index.participants(trace, step.action) {
                span.by_level[class(participants.level)] = Some(participants);
            }
            for (counts, participants) in step_index.counts.iter_mut().zip(span.by_level) {
                counts.push(counts[position] + u32::from(participants.is_some()));
            }
            step_index.spans[step.guard.0 as usize].add(&span);
            if matches!(step.action, Action::Repeat(_)) {
                open.pop();
            }
            step_index.loops.push(open.last().copied());
            if let Action::Enter(id) = step.action {
                open.push(id);
            }
        }
        for guard in (0..step_index.spans.len()).rev() {
            if let Some(parent) = trace.paths[Guard(guard as u32)].parent {
                let span = step_index.spans[guard].clone();
                step_index.spans[parent.0 as usize].add(&span);
            }
        }
        step_index
    }

    /// Who must agree on an action. A process that ends leaves the others to wait for it.
    pub(super) fn participants(&self, trace: &Trace, action: Action) -> Option<Participants> {
        let participants = match action {
            Action::Collective(id) => {
                Participants { level: trace.event(id).level, paradigm: trace.event(id).collective.paradigm() }
            }
            // Of the paradigms of processes this sorts last, and so gives way to that of any collective.
            Action::Exit => Participants { level: Level::PROCESSES, paradigm: Paradigm::Upc },
            _ => return None,
        };
        (action == Action::Exit || self.enabled.contains(participants.paradigm.into())).then_some(participants)
    }

    /// Whether any of some steps concerns a level of this class.
    pub(super) fn concerns(&self, steps: Range<usize>, level: Level) -> bool {
        let counts = &self.counts[class(level)];
        counts[steps.start] != counts[steps.end]
    }

    /// The step after the last one under a guard, if no other lies among them.
    pub(super) fn end_of_run(&self, guard: Guard) -> Option<usize> {
        let span = &self.spans[guard.0 as usize];
        span.steps.as_ref().filter(|steps| steps.len() == span.count).map(|steps| steps.end)
    }

    /// The loops around a step, innermost first.
    pub(super) fn loops_around(&self, trace: &Trace, step: usize) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.loops[step], |id| self.loops[trace.loops[id.index()].steps?.0])
    }

    pub(super) fn loop_region(trace: &Trace, id: LoopId, participants: Participants) -> Option<Region> {
        let (first, last) = trace.loops[id.index()].steps?;
        let conditions = vec![trace.loops[id.index()].again];
        Some(Region {
            participants,
            guard: trace.steps[first].guard,
            steps: first..last + 1,
            conditions,
            repeats: Some(id),
            start: trace.loops[id.index()].site,
        })
    }

    /// Every region with a condition that may differ, in order, each before those inside it.
    pub(super) fn regions(&self, trace: &Trace, uniformity: &Uniformity) -> Vec<Region> {
        let mut forks = IndexMap::<(Fork, Guard), (Span, Vec<Term>), FxBuildHasher>::default();
        let mut regions = Vec::new();
        for (span, guard) in self.spans.iter().zip((0..).map(Guard)).filter(|(span, _)| span.count > 0) {
            let node = &trace.paths[guard];
            if let Some(origin) = node.fork.zip(node.parent) {
                let (all, literals) = forks.entry(origin).or_default();
                all.add(span);
                literals.push(node.literal);
            } else if let Some(id) = span.steps.as_ref().and_then(|steps| self.loops[steps.start]) {
                regions.extend(
                    span.by_level
                        .iter()
                        .flatten()
                        .filter_map(|&participants| Self::loop_region(trace, id, participants)),
                );
            }
        }
        for ((fork, guard), (span, conditions)) in forks {
            for (&participants, steps) in
                span.by_level.iter().flatten().filter_map(|participants| Some((participants, span.steps.clone()?)))
            {
                regions.push(Region {
                    participants,
                    guard,
                    steps,
                    conditions: conditions.clone(),
                    repeats: None,
                    start: fork.site,
                });
            }
        }
        for (position, step) in trace.steps.iter().enumerate() {
            if let (Action::Collective(id), Some(participants)) = (step.action, self.participants(trace, step.action)) {
                let event = trace.event(id);
                // What a collective made, each of its members has.
                let is_plain = matches!(
                    trace.terms[event.group].operator,
                    Operator::Created(_) | Operator::SubGroup | Operator::Constant(_)
                );
                let conditions = [event.root, event.operation, Some(event.group).filter(|_| !is_plain)]
                    .into_iter()
                    .flatten()
                    .collect();
                regions.push(Region {
                    participants,
                    guard: step.guard,
                    steps: position..position + 1,
                    conditions,
                    repeats: None,
                    start: event.site,
                });
            }
        }
        regions.retain(|region| {
            region.conditions.iter().any(|&condition| uniformity.varies(condition, region.participants.level))
        });
        regions.sort_by_key(|region| (region.steps.start, Reverse(region.steps.end), trace.paths[region.guard].depth));
        regions
    }
}
