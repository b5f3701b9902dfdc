//! The stretches of a trace in which members may part: under a branch, in a loop, or at one call's arguments.

use std::cmp::Reverse;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::variation::{Variation, class};
use crate::symbolic::{Action, Axis, Fork, Guard, LoopId, Operator, Site, Term, Trace};
use crate::{Paradigm, Paradigms};

/// Conditions are searched for branches, ranks and loops among this many terms.
pub(super) const MAX_SEARCH: usize = 512;

/// Who runs a step side by side, and under which paradigm.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Crew {
    pub(super) axis: Axis,
    pub(super) paradigm: Paradigm,
}

#[derive(Clone)]
pub(super) struct Window {
    pub(super) crew: Crew,
    /// The members that reach it.
    pub(super) guard: Guard,
    pub(super) steps: Range<usize>,
    /// The terms on which members may disagree.
    pub(super) conditions: Vec<Term>,
    /// The loop whose number of rounds is in question, if that is what is.
    pub(super) repeats: Option<LoopId>,
    /// The branch, the loop or the call that it starts at.
    pub(super) start: Site,
}

impl Window {
    /// The place to show for it.
    pub(super) fn site(&self, trace: &Trace, variation: &Variation) -> Site {
        self.branches(trace, variation).first().map_or(self.start, |branch| branch.1)
    }

    /// The branches and selects in its conditions that may go different ways, each with its condition.
    pub(super) fn branches(&self, trace: &Trace, variation: &Variation) -> Vec<(Term, Site)> {
        let mut found = Vec::new();
        trace.walk(&self.conditions, MAX_SEARCH, |term| match trace.terms[term].operator {
            _ if !variation.varies(term, self.crew.axis) => false,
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
    crews: [Option<Crew>; 2],
}

impl Span {
    fn add(&mut self, other: &Self) {
        let Some(steps) = &other.steps else { return };
        self.steps =
            Some(self.steps.as_ref().map_or(steps.clone(), |own| own.start.min(steps.start)..own.end.max(steps.end)));
        self.count += other.count;
        for (own, other) in self.crews.iter_mut().zip(other.crews) {
            *own = own.iter().copied().chain(other).min();
        }
    }
}

/// How the steps of a trace lie under its guards and in its loops.
pub(super) struct Layout {
    spans: Vec<Span>,
    /// For each class of axis, how many steps before each one concern it.
    counts: [Vec<u32>; 2],
    /// The innermost loop around each step.
    loops: Vec<Option<LoopId>>,
    enabled: Paradigms,
}

impl Layout {
    pub(super) fn new(trace: &Trace, enabled: Paradigms) -> Self {
        let mut layout = Self {
            spans: vec![Span::default(); trace.paths.len()],
            counts: [vec![0], vec![0]],
            loops: Vec::new(),
            enabled,
        };
        let mut open = Vec::new();
        for (position, step) in trace.steps.iter().enumerate() {
            let mut span = Span { steps: Some(position..position + 1), count: 1, crews: [None; 2] };
            if let Some(crew) = layout.crew(trace, step.action) {
                span.crews[class(crew.axis)] = Some(crew);
            }
            for (counts, crew) in layout.counts.iter_mut().zip(span.crews) {
                counts.push(counts[position] + u32::from(crew.is_some()));
            }
            layout.spans[step.guard.0 as usize].add(&span);
            if matches!(step.action, Action::Repeat(_)) {
                open.pop();
            }
            layout.loops.push(open.last().copied());
            if let Action::Enter(id) = step.action {
                open.push(id);
            }
        }
        for guard in (0..layout.spans.len()).rev() {
            if let Some(parent) = trace.paths[Guard(guard as u32)].parent {
                let span = layout.spans[guard].clone();
                layout.spans[parent.0 as usize].add(&span);
            }
        }
        layout
    }

    /// Who must agree on an action. A process that ends leaves the others to wait for it.
    pub(super) fn crew(&self, trace: &Trace, action: Action) -> Option<Crew> {
        let crew = match action {
            Action::Collective(id) => {
                Crew { axis: trace.event(id).axis, paradigm: trace.event(id).collective.paradigm() }
            }
            // Of the paradigms of processes this sorts last, and so gives way to that of any collective.
            Action::Exit => Crew { axis: Axis::PROCESSES, paradigm: Paradigm::Upc },
            _ => return None,
        };
        (action == Action::Exit || self.enabled.contains(crew.paradigm.into())).then_some(crew)
    }

    /// Whether any of some steps concerns an axis of this class.
    pub(super) fn concerns(&self, steps: Range<usize>, axis: Axis) -> bool {
        let counts = &self.counts[class(axis)];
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

    pub(super) fn loop_window(trace: &Trace, id: LoopId, crew: Crew) -> Option<Window> {
        let (first, last) = trace.loops[id.index()].steps?;
        let conditions = vec![trace.loops[id.index()].again];
        Some(Window {
            crew,
            guard: trace.steps[first].guard,
            steps: first..last + 1,
            conditions,
            repeats: Some(id),
            start: trace.loops[id.index()].site,
        })
    }

    /// Every window with a condition that may differ, in order, each before those inside it.
    pub(super) fn windows(&self, trace: &Trace, variation: &Variation) -> Vec<Window> {
        let mut forks = IndexMap::<(Fork, Guard), (Span, Vec<Term>), FxBuildHasher>::default();
        let mut windows = Vec::new();
        for (span, guard) in self.spans.iter().zip((0..).map(Guard)).filter(|(span, _)| span.count > 0) {
            let node = &trace.paths[guard];
            if let Some(origin) = node.fork.zip(node.parent) {
                let (all, literals) = forks.entry(origin).or_default();
                all.add(span);
                literals.push(node.literal);
            } else if let Some(id) = span.steps.as_ref().and_then(|steps| self.loops[steps.start]) {
                windows.extend(span.crews.iter().flatten().filter_map(|&crew| Self::loop_window(trace, id, crew)));
            }
        }
        for ((fork, guard), (span, conditions)) in forks {
            for (&crew, steps) in span.crews.iter().flatten().filter_map(|crew| Some((crew, span.steps.clone()?))) {
                windows.push(Window {
                    crew,
                    guard,
                    steps,
                    conditions: conditions.clone(),
                    repeats: None,
                    start: fork.site,
                });
            }
        }
        for (position, step) in trace.steps.iter().enumerate() {
            if let (Action::Collective(id), Some(crew)) = (step.action, self.crew(trace, step.action)) {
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
                windows.push(Window {
                    crew,
                    guard: step.guard,
                    steps: position..position + 1,
                    conditions,
                    repeats: None,
                    start: event.site,
                });
            }
        }
        windows
            .retain(|window| window.conditions.iter().any(|&condition| variation.varies(condition, window.crew.axis)));
        windows.sort_by_key(|window| (window.steps.start, Reverse(window.steps.end), trace.paths[window.guard].depth));
        windows
    }
}
