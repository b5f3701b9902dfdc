//! How one region goes in one configuration, and which two members to show if they part.

use super::configuration::{MAX_GUARDS, Mode};
use super::evaluate::Evaluator;
use super::region::{MAX_SEARCH, Region, StepIndex};
use super::simulate::{Conflict, Simulation, Stop};
use crate::rule::Rule;
use crate::term::{EventId, Operator, Site, Term, hash};
use crate::trace::Action;

/// A side of a finding shows this many calls.
const MAX_SHOWN: usize = 4;

/// What one of two members does.
pub(crate) struct Side {
    /// Its rank in `MPI_COMM_WORLD`, or its linear id in its team.
    pub(crate) id: u64,
    pub(crate) calls: Vec<EventId>,
}

/// Two members that disagree in one configuration.
pub(crate) struct Divergence {
    pub(crate) rule: Rule,
    pub(crate) event: EventId,
    pub(crate) condition: Option<Site>,
    pub(crate) origin: Option<Site>,
    /// The number of members in that configuration.
    pub(crate) size: u64,
    pub(crate) sides: [Side; 2],
    is_in_guessed_group: bool,
}

/// How one configuration went.
pub(super) enum Outcome {
    /// No two members that get to the region differ in its conditions.
    Missed,
    Agreed {
        has_called: bool,
        has_skipped: bool,
    },
    Diverged(Divergence),
    /// There is a conflict, but not one that the region's conditions account for.
    Unexplained,
    Inconclusive,
    /// A limit kept the members from being followed until they were in step.
    CutShort,
}

/// Simulates one configuration. Gives the step at which the members were in step again too.
pub(super) fn simulate(
    evaluator: &mut Evaluator<'_, '_>,
    step_index: &StepIndex,
    region: &Region,
    wanted: Option<&Divergence>,
) -> (Outcome, usize) {
    let (trace, members) = (evaluator.trace, 0..evaluator.members.len());
    let guards: Vec<_> = trace.paths.ancestors(region.guard).take(MAX_GUARDS).collect();
    if evaluator.configuration.mode >= Mode::Forced {
        guards.iter().for_each(|&guard| evaluator.force(trace.paths[guard].literal));
    }
    evaluator.spend(guards.len() * members.len());
    let is_present = |member| {
        guards.iter().rev().map(|&guard| &trace.paths[guard]).all(|node| {
            evaluator.holds(node.literal, member)
                && node
                    .required_before(region.steps.start)
                    .all(|(test, outcome)| evaluator.holds(test, member) == outcome)
        })
    };
    let present: Vec<_> = members.clone().map(is_present).collect();
    let signature = |member| region.conditions.iter().fold(0, |key, &term| hash((key, evaluator.value(term, member))));
    let is_decided_on_entry = region.repeats.is_none() && wanted.is_none();
    let signatures: Vec<_> = if is_decided_on_entry {
        members.clone().map(signature).collect()
    } else {
        members.clone().map(hash).collect()
    };
    let mut distinct = members.filter(|&member| present[member]).map(|member| signatures[member]);
    if distinct.next().is_none_or(|first| distinct.all(|other| other == first)) {
        return (if evaluator.is_invalid { Outcome::Inconclusive } else { Outcome::Missed }, 0);
    }
    let mut simulation = Simulation::new(evaluator, step_index, region.steps.clone(), &present, &guards);
    simulation.ignores_guessed_groups = wanted.is_some_and(|wanted| !wanted.is_in_guessed_group);
    let outcome = match simulation.run() {
        Ok(()) => {
            let is_wanted = |&step: &usize| {
                wanted.map_or(region.steps.contains(&step), |wanted| {
                    trace.steps[step].action == Action::Collective(wanted.event)
                })
            };
            let has_called = simulation.cursors.iter().any(|cursor| cursor.history.iter().any(is_wanted));
            return (Outcome::Agreed { has_called, has_skipped: simulation.has_skipped }, simulation.end);
        }
        Err(Stop::Inconclusive) => Outcome::Inconclusive,
        Err(Stop::CutShort) => Outcome::CutShort,
        Err(Stop::Conflict(conflict)) => {
            let iteration = |member: usize| {
                simulation.cursors[member]
                    .loops
                    .first()
                    .filter(|running| Some(running.id) == region.repeats)
                    .map(|running| running.iteration)
            };
            let differ = |&[one, other]: &[usize; 2]| match region.repeats {
                Some(_) => iteration(one).is_none() || iteration(one) != iteration(other),
                None => signatures[one] != signatures[other],
            };
            let pair = conflict.pairs.iter().copied().find(differ);
            match pair {
                _ if conflict.group.is_guessed && !is_about_group(&mut simulation, region, &conflict) => {
                    Outcome::Inconclusive
                }
                Some(pair) => {
                    describe(&mut simulation, region, &conflict, pair).map_or(Outcome::Unexplained, Outcome::Diverged)
                }
                None => Outcome::Unexplained,
            }
        }
    };
    (outcome, 0)
}

/// Whether a region's conditions are about ranks in the group of a conflict, and in no other. Only then can they be
/// judged without knowing who is in it.
fn is_about_group(simulation: &mut Simulation<'_, '_, '_>, region: &Region, conflict: &Conflict) -> bool {
    let (trace, mut handles) = (simulation.evaluator.trace, Vec::<Term>::new());
    trace.walk(&region.conditions, MAX_SEARCH, |term| {
        let is_rank = matches!(trace.terms[term].operator, Operator::Index { .. });
        handles.extend(trace.terms[term].operands.iter().filter(|_| is_rank));
        !is_rank && !matches!(trace.terms[term].operator, Operator::Count { .. })
    });
    let member = conflict.pairs.first().map_or(0, |pair| pair[0]);
    !handles.is_empty()
        && handles.into_iter().all(|handle| {
            simulation.evaluator.group(handle, member).is_some_and(|group| group.key == conflict.group.key)
        })
}

fn describe(
    simulation: &mut Simulation<'_, '_, '_>,
    region: &Region,
    conflict: &Conflict,
    mut pair: [usize; 2],
) -> Option<Divergence> {
    let (trace, uniformity, level) =
        (simulation.evaluator.trace, simulation.evaluator.environment.uniformity, region.participants.level);
    pair.sort_unstable();
    let event_at = |step: usize| match trace.steps[step].action {
        Action::Collective(event) => Some(event),
        _ => None,
    };
    // Each side shows its last calls in the region, and the first after it.
    let shown = pair.map(|member| {
        let history = &simulation.cursors[member].history;
        let end = history.len().min(history.iter().take_while(|step| region.steps.contains(step)).count() + 1);
        let mut steps = history[end.saturating_sub(MAX_SHOWN)..end].to_vec();
        steps.dedup();
        steps
    });
    let last_inside = |side: usize| shown[side].iter().rev().find(|step| region.steps.contains(step));
    let calls_inside =
        |side: usize| simulation.cursors[pair[side]].history.iter().filter(|step| region.steps.contains(step)).count();
    let busier = usize::from(calls_inside(1) > calls_inside(0));
    let event = event_at(*last_inside(busier).or(shown.iter().flatten().next())?)?;
    let branches = region.branches(trace, uniformity);
    let differs = |branch: &&(Term, Site)| {
        simulation.evaluator.value(branch.0, pair[0]) != simulation.evaluator.value(branch.0, pair[1])
    };
    let branch = branches.iter().find(differs).or(branches.first());
    let origin =
        branch.map(|branch| branch.0).iter().chain(&region.conditions).find_map(|&term| uniformity.origin(term, level));
    let sides = [0, 1].map(|side| Side {
        id: simulation.evaluator.configuration.ids[pair[side]],
        calls: shown[side].iter().filter_map(|&step| event_at(step)).collect(),
    });
    Some(Divergence {
        rule: conflict.rule,
        event,
        condition: branch.map(|branch| branch.1),
        origin,
        size: simulation.evaluator.configuration.size(),
        sides,
        is_in_guessed_group: conflict.group.is_guessed,
    })
}
