//! How one window goes in one world, and which two members to show if they part.

use super::play::{Conflict, Play, Stop};
use super::sample::Sample;
use super::window::{Layout, MAX_SEARCH, Window};
use super::world::{MAX_GUARDS, Mode};
use crate::Rule;
use crate::symbolic::{Action, EventId, Operator, Site, Term, hash};

/// A side of a finding shows this many calls.
const MAX_SHOWN: usize = 4;

/// What one of two members does.
pub(crate) struct Side {
    /// Its rank in `MPI_COMM_WORLD`, or its linear id in its team.
    pub(crate) id: u64,
    pub(crate) calls: Vec<EventId>,
}

/// Two members that disagree in one world.
pub(crate) struct Divergence {
    pub(crate) rule: Rule,
    pub(crate) event: EventId,
    pub(crate) condition: Option<Site>,
    pub(crate) origin: Option<Site>,
    /// The number of members in that world.
    pub(crate) size: u64,
    pub(crate) sides: [Side; 2],
    is_in_guessed_group: bool,
}

/// How one world went.
pub(super) enum Outcome {
    /// No two members that get to the window differ in its conditions.
    Missed,
    Agreed {
        has_called: bool,
        has_skipped: bool,
    },
    Diverged(Divergence),
    /// There is a conflict, but not one that the window's conditions account for.
    Unexplained,
    Inconclusive,
    /// A limit kept the members from being followed until they were in step.
    CutShort,
}

/// Plays one world. Gives the step at which the members were in step again too.
pub(super) fn play(
    sample: &mut Sample<'_, '_>,
    layout: &Layout,
    window: &Window,
    wanted: Option<&Divergence>,
) -> (Outcome, usize) {
    let (trace, members) = (sample.trace, 0..sample.members.len());
    let guards: Vec<_> = trace.paths.ancestors(window.guard).take(MAX_GUARDS).collect();
    if sample.world.mode >= Mode::Steered {
        guards.iter().for_each(|&guard| sample.force(trace.paths[guard].literal));
    }
    sample.spend(guards.len() * members.len());
    let is_present = |member| {
        guards.iter().rev().map(|&guard| &trace.paths[guard]).all(|node| {
            sample.holds(node.literal, member)
                && node.required_before(window.steps.start).all(|(test, outcome)| sample.holds(test, member) == outcome)
        })
    };
    let present: Vec<_> = members.clone().map(is_present).collect();
    let signature = |member| window.conditions.iter().fold(0, |key, &term| hash((key, sample.value(term, member))));
    let is_decided_on_entry = window.repeats.is_none() && wanted.is_none();
    let signatures: Vec<_> = if is_decided_on_entry {
        members.clone().map(signature).collect()
    } else {
        members.clone().map(hash).collect()
    };
    let mut distinct = members.filter(|&member| present[member]).map(|member| signatures[member]);
    if distinct.next().is_none_or(|first| distinct.all(|other| other == first)) {
        return (if sample.is_lost { Outcome::Inconclusive } else { Outcome::Missed }, 0);
    }
    let mut play = Play::new(sample, layout, window.steps.clone(), &present, &guards);
    play.ignores_guessed_groups = wanted.is_some_and(|wanted| !wanted.is_in_guessed_group);
    let outcome = match play.run() {
        Ok(()) => {
            let is_wanted = |&step: &usize| {
                wanted.map_or(window.steps.contains(&step), |wanted| {
                    trace.steps[step].action == Action::Collective(wanted.event)
                })
            };
            let has_called = play.cursors.iter().any(|cursor| cursor.history.iter().any(is_wanted));
            return (Outcome::Agreed { has_called, has_skipped: play.has_skipped }, play.end);
        }
        Err(Stop::Inconclusive) => Outcome::Inconclusive,
        Err(Stop::CutShort) => Outcome::CutShort,
        Err(Stop::Conflict(conflict)) => {
            let round = |member: usize| {
                play.cursors[member]
                    .loops
                    .first()
                    .filter(|running| Some(running.id) == window.repeats)
                    .map(|running| running.round)
            };
            let differ = |&[one, other]: &[usize; 2]| match window.repeats {
                Some(_) => round(one).is_none() || round(one) != round(other),
                None => signatures[one] != signatures[other],
            };
            let pair = conflict.pairs.iter().copied().find(differ);
            match pair {
                _ if conflict.group.is_guessed && !is_about_group(&mut play, window, &conflict) => {
                    Outcome::Inconclusive
                }
                Some(pair) => {
                    describe(&mut play, window, &conflict, pair).map_or(Outcome::Unexplained, Outcome::Diverged)
                }
                None => Outcome::Unexplained,
            }
        }
    };
    (outcome, 0)
}

/// Whether a window's conditions are about ranks in the group of a conflict, and in no other. Only then can they be
/// judged without knowing who is in it.
fn is_about_group(play: &mut Play<'_, '_, '_>, window: &Window, conflict: &Conflict) -> bool {
    let (trace, mut handles) = (play.sample.trace, Vec::<Term>::new());
    trace.walk(&window.conditions, MAX_SEARCH, |term| {
        let is_rank = matches!(trace.terms[term].operator, Operator::Index { .. });
        handles.extend(trace.terms[term].operands.iter().filter(|_| is_rank));
        !is_rank && !matches!(trace.terms[term].operator, Operator::Count { .. })
    });
    let member = conflict.pairs.first().map_or(0, |pair| pair[0]);
    !handles.is_empty()
        && handles
            .into_iter()
            .all(|handle| play.sample.group(handle, member).is_some_and(|group| group.key == conflict.group.key))
}

fn describe(
    play: &mut Play<'_, '_, '_>,
    window: &Window,
    conflict: &Conflict,
    mut pair: [usize; 2],
) -> Option<Divergence> {
    let (trace, variation, axis) = (play.sample.trace, play.sample.setting.variation, window.crew.axis);
    pair.sort_unstable();
    let event_at = |step: usize| match trace.steps[step].action {
        Action::Collective(event) => Some(event),
        _ => None,
    };
    // Each side shows its last calls in the window, and the first after it.
    let shown = pair.map(|member| {
        let history = &play.cursors[member].history;
        let end = history.len().min(history.iter().take_while(|step| window.steps.contains(step)).count() + 1);
        let mut steps = history[end.saturating_sub(MAX_SHOWN)..end].to_vec();
        steps.dedup();
        steps
    });
    let last_inside = |side: usize| shown[side].iter().rev().find(|step| window.steps.contains(step));
    let calls_inside =
        |side: usize| play.cursors[pair[side]].history.iter().filter(|step| window.steps.contains(step)).count();
    let busier = usize::from(calls_inside(1) > calls_inside(0));
    let event = event_at(*last_inside(busier).or(shown.iter().flatten().next())?)?;
    let branches = window.branches(trace, variation);
    let differs = |branch: &&(Term, Site)| play.sample.value(branch.0, pair[0]) != play.sample.value(branch.0, pair[1]);
    let branch = branches.iter().find(differs).or(branches.first());
    let origin =
        branch.map(|branch| branch.0).iter().chain(&window.conditions).find_map(|&term| variation.origin(term, axis));
    let sides = [0, 1].map(|side| Side {
        id: play.sample.world.ids[pair[side]],
        calls: shown[side].iter().filter_map(|&step| event_at(step)).collect(),
    });
    Some(Divergence {
        rule: conflict.rule,
        event,
        condition: branch.map(|branch| branch.1),
        origin,
        size: play.sample.world.size(),
        sides,
        is_in_guessed_group: conflict.group.is_guessed,
    })
}
