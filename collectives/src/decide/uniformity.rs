//! Uniformity analysis: which terms may differ between members at all, and the nearest source of each difference.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::library::COMM_SELF;
use crate::term::{CarriedId, Level, LoopId, Operator, Site, Term};
use crate::trace::{Action, Guard, Trace};

/// Which of two tables a level is in: all teams share the second.
pub(super) fn class(level: Level) -> usize {
    usize::from(level != Level::PROCESSES)
}

pub(super) struct Uniformity {
    /// For each term that may differ between processes, and between threads, the source that it is nearest to.
    origins: [FxHashMap<Term, Option<Site>>; 2],
    /// The variables of each loop that some step depends on.
    variables: FxHashMap<LoopId, Vec<CarriedId>>,
}

/// The terms that the steps of a trace use themselves.
fn used_terms(trace: &Trace) -> Vec<Term> {
    let (mut terms, mut seen) = (Vec::new(), FxHashSet::<Guard>::default());
    for step in &trace.steps {
        for guard in trace.paths.ancestors(step.guard).take_while(|&guard| seen.insert(guard)) {
            terms.push(trace.paths[guard].literal);
        }
        if let Action::Repeat(id) = step.action {
            terms.push(trace.loops[id.index()].again);
        }
    }
    for event in trace.events.values() {
        let (colour, key) =
            (event.creation.map(|creation| creation.colour), event.creation.and_then(|creation| creation.key));
        terms.extend([Some(event.group), event.root, event.operation, event.sent, colour, key].into_iter().flatten());
    }
    terms
}

impl Uniformity {
    pub(super) fn new(trace: &Trace) -> Self {
        let mut uniformity = Self { origins: Default::default(), variables: FxHashMap::default() };
        let (mut open, mut seen) = (used_terms(trace), vec![false; trace.terms.len()]);
        let (mut uses, mut sources) = (Vec::new(), [VecDeque::new(), VecDeque::new()]);
        while let Some(term) = open.pop() {
            if std::mem::replace(&mut seen[term.index()], true) {
                continue;
            }
            match trace.terms[term].operator {
                Operator::Index { level, site, .. } => sources[class(level)].push_front((term, Some(site))),
                Operator::Varying(id) => {
                    let source = trace.sources[id.index()];
                    sources
                        .iter_mut()
                        .skip((!source.by_process).into())
                        .for_each(|list| list.push_front((term, Some(source.site))));
                }
                // It is one handle, but names another group on each process.
                Operator::Constant(COMM_SELF) => sources[0].push_back((term, None)),
                Operator::Carried(id) => {
                    uniformity.variables.entry(trace.carried[id.index()].owner).or_default().push(id)
                }
                _ => {}
            }
            for input in trace.inputs(term) {
                uses.push((input, term));
                open.push(input);
            }
        }
        uses.sort_unstable();
        for (class, (mut queue, origins)) in sources.into_iter().zip(&mut uniformity.origins).enumerate() {
            while let Some((term, origin)) = queue.pop_front() {
                let is_synchronized = class == 1 && matches!(trace.terms[term].operator, Operator::Shared(_));
                if let (Entry::Vacant(entry), false) = (origins.entry(term), is_synchronized) {
                    entry.insert(origin);
                    let users =
                        uses[uses.partition_point(|edge| edge.0 < term)..].iter().take_while(|edge| edge.0 == term);
                    queue.extend(users.map(|edge| (edge.1, origin)));
                }
            }
        }
        uniformity
    }

    pub(super) fn varies(&self, term: Term, level: Level) -> bool {
        self.origins[class(level)].contains_key(&term)
    }

    pub(super) fn origin(&self, term: Term, level: Level) -> Option<Site> {
        *self.origins[class(level)].get(&term)?
    }

    pub(super) fn variables(&self, id: LoopId) -> &[CarriedId] {
        self.variables.get(&id).map_or(&[], |variables| variables)
    }
}
