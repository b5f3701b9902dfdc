//! The trial of one window: looking for a world with a conflict, and then for a wider view that explains it away.

use rustc_hash::FxHashMap;

use super::groups::Matches;
use super::play::{Conflict, Play, Stop};
use super::sample::{Sample, Setting};
use super::variation::{Variation, walk};
use super::window::{Layout, Window};
use super::world::{MAX_GUARDS, Mode, Survey, World};
use crate::Rule;
use crate::symbolic::{Action, EventId, Operator, Site, Term, Trace, hash};

/// Conditions are searched for branches, ranks and loops among this many terms.
const MAX_SEARCH: usize = 512;
/// A window that fewer worlds than this get into is played again, steered.
const ENOUGH_WORLDS: usize = 6;
/// This many wider views of each sort are tried.
const MAX_VIEWS: usize = 3;
/// A side of a finding shows this many calls.
const MAX_SHOWN: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) fuel: usize,
    pub(super) worlds: usize,
}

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
}

/// How one world went.
enum Outcome {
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
}

pub(super) struct Trial<'a> {
    trace: &'a Trace,
    variation: &'a Variation,
    layout: &'a Layout,
    matches: &'a mut Matches,
    window: &'a Window,
    effort: Effort,
    /// The furthest that members had to go to be in step again.
    reach: usize,
    has_concluded: bool,
    is_exhausted: bool,
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        trace: &'a Trace,
        variation: &'a Variation,
        layout: &'a Layout,
        matches: &'a mut Matches,
        window: &'a Window,
        effort: Effort,
    ) -> Self {
        Self {
            trace,
            variation,
            layout,
            matches,
            window,
            effort,
            reach: window.steps.end,
            has_concluded: false,
            is_exhausted: false,
        }
    }

    pub(super) fn reach(&self) -> usize {
        self.reach
    }

    /// Whether the limit on the work left some world to be played to its end.
    pub(super) fn is_decided(&self) -> bool {
        self.has_concluded || !self.is_exhausted
    }

    pub(super) fn run(&mut self, enclosing: &[Window]) -> Option<Divergence> {
        let survey = Survey::new(self.trace, self.window);
        let (mut entered, mut exercised) = (0, 0);
        for mode in [Mode::Natural, Mode::Steered, Mode::Free] {
            let is_needed = match mode {
                Mode::Natural => true,
                Mode::Steered => survey.has_unknowns && entered < ENOUGH_WORLDS.min(self.effort.worlds / 3),
                Mode::Free => survey.has_unknowns && exercised == 0,
            };
            let worlds = if is_needed { survey.worlds(mode, self.effort.worlds) } else { Vec::new() };
            let mut found = None;
            self.play_all(self.window, &survey, &worlds, None, |world, outcome| {
                match outcome {
                    Outcome::Missed => return true,
                    Outcome::Diverged(divergence) => found = Some((world.clone(), divergence)),
                    Outcome::Agreed { has_called, .. } => exercised += usize::from(has_called),
                    Outcome::Inconclusive | Outcome::Unexplained => exercised += 1,
                }
                entered += 1;
                found.is_none()
            });
            if let Some((witness, divergence)) = found {
                return self.stands(&survey, worlds, &witness, enclosing, &divergence).then_some(divergence);
            }
        }
        None
    }

    /// Whether a divergence is still one in every wider view.
    fn stands(
        &mut self,
        survey: &Survey,
        mut worlds: Vec<World>,
        witness: &World,
        enclosing: &[Window],
        divergence: &Divergence,
    ) -> bool {
        let known_matches = self.matches.count();
        worlds.retain(|world| !world.is_sparse() || witness.is_sparse());
        if self.wider_views(enclosing).iter().any(|view| self.is_explained(view, survey, &worlds, divergence)) {
            return false;
        }
        // Those views may have shown that two calls later in a loop deliver the same to its next round.
        let mut stands = self.matches.count() == known_matches;
        if !stands {
            self.play_all(self.window, survey, &worlds, None, |_, outcome| {
                stands = matches!(outcome, Outcome::Diverged(_));
                !stands
            });
        }
        stands
    }

    /// Windows that begin earlier, where a conflict may turn out to be none: another branch may complement this one,
    /// and the rounds of a loop may make up for each other or give its variables fewer values than were sampled.
    fn wider_views(&self, enclosing: &[Window]) -> Vec<Window> {
        let (trace, window) = (self.trace, self.window);
        let mut loops: Vec<_> = self.layout.loops_around(trace, window.steps.start).take(MAX_VIEWS).collect();
        walk(trace, &window.conditions, MAX_SEARCH, |term| {
            if let Operator::Carried(id) = trace.terms[term].operator {
                let owner = trace.carried[id.index()].owner;
                loops.extend((!loops.contains(&owner)).then_some(owner));
            }
            true
        });
        let loops = loops.into_iter().filter_map(|id| Layout::loop_window(trace, id, window.crew));
        let loops = loops.filter(|view| view.steps.start < window.steps.start).take(2 * MAX_VIEWS);
        let earlier = enclosing.iter().filter(|view| view.crew.axis == window.crew.axis && view.repeats.is_none());
        let views = earlier
            .clone()
            .take(1)
            .chain(earlier.skip(1).collect::<Vec<_>>().into_iter().rev().take(MAX_VIEWS))
            .cloned()
            .chain(loops);
        views.map(|view| Window { steps: view.steps.start..view.steps.end.max(window.steps.end), ..view }).collect()
    }

    /// Whether a wider view reaches the call of a divergence, and has no conflict in any world.
    fn is_explained(&mut self, view: &Window, survey: &Survey, worlds: &[World], divergence: &Divergence) -> bool {
        // The rounds that are skipped may be those that go wrong, unless their number is what was in question.
        let tests = branches(self.trace, self.variation, view);
        let may_skip = view.repeats.is_none() || tests.iter().any(|test| Some(test.1) == divergence.condition);
        let (mut is_reached, mut is_sound) = (false, true);
        self.play_all(view, survey, worlds, Some(divergence.event), |_, outcome| {
            match outcome {
                Outcome::Agreed { has_called, has_skipped } => {
                    (is_reached, is_sound) = (is_reached || has_called, may_skip || !has_skipped)
                }
                Outcome::Diverged(_) | Outcome::Unexplained => is_sound = false,
                Outcome::Missed | Outcome::Inconclusive => {}
            }
            is_sound
        });
        is_reached && is_sound
    }

    /// Plays a window in each world, while `note` says to go on. A wider view is played to see whether it gets to a
    /// `wanted` call, and so is played even where the members agree on its own conditions.
    fn play_all(
        &mut self,
        window: &Window,
        survey: &Survey,
        worlds: &[World],
        wanted: Option<EventId>,
        mut note: impl FnMut(&World, Outcome) -> bool,
    ) {
        let Self { trace, variation, layout, .. } = *self;
        let (axis, start) = (window.crew.axis, window.steps.start);
        let mut setting =
            Setting { trace, variation, survey, matches: self.matches, axis, start, slices: FxHashMap::default() };
        let mut fuel = self.effort.fuel;
        for world in worlds {
            let allowed = fuel.min(self.effort.fuel / 4);
            let mut sample = Sample::new(&mut setting, world, allowed);
            let (outcome, end) = play(&mut sample, layout, window, wanted);
            fuel -= allowed - sample.fuel;
            if wanted.is_none() {
                self.is_exhausted |= sample.fuel == 0;
                self.has_concluded |= !sample.is_lost;
                self.reach = self.reach.max(end);
            }
            if !note(world, outcome) || fuel == 0 {
                break;
            }
        }
    }
}

/// The branches and selects in a window's conditions that may go different ways, each with its condition.
pub(super) fn branches(trace: &Trace, variation: &Variation, window: &Window) -> Vec<(Term, Site)> {
    let mut found = Vec::new();
    walk(trace, &window.conditions, MAX_SEARCH, |term| match trace.terms[term].operator {
        _ if !variation.varies(term, window.crew.axis) => false,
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

/// Plays one world. Gives the step at which the members were in step again too.
fn play(sample: &mut Sample<'_, '_>, layout: &Layout, window: &Window, wanted: Option<EventId>) -> (Outcome, usize) {
    let (trace, members) = (sample.trace, 0..sample.members.len());
    let guards: Vec<_> = trace.paths.ancestors(window.guard).take(MAX_GUARDS).collect();
    if sample.world.mode >= Mode::Steered {
        guards.iter().for_each(|&guard| sample.force(trace.paths[guard].literal));
    }
    sample.spend(guards.len() * members.len());
    let is_present = |member| {
        guards.iter().rev().map(|&guard| &trace.paths[guard]).all(|node| {
            sample.holds(node.literal, member)
                && !node.fatal_before(window.steps.start).any(|fatal| sample.holds(fatal, member))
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
    let outcome = match play.run() {
        Ok(()) => {
            let is_wanted = |&step: &usize| {
                wanted
                    .map_or(window.steps.contains(&step), |event| trace.steps[step].action == Action::Collective(event))
            };
            let has_called = play.cursors.iter().any(|cursor| cursor.history.iter().any(is_wanted));
            return (Outcome::Agreed { has_called, has_skipped: play.has_skipped }, play.end);
        }
        Err(Stop::Inconclusive) => Outcome::Inconclusive,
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
                    describe(&mut play, window, conflict.rule, pair).map_or(Outcome::Unexplained, Outcome::Diverged)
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
    walk(trace, &window.conditions, MAX_SEARCH, |term| {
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

fn describe(play: &mut Play<'_, '_, '_>, window: &Window, rule: Rule, mut pair: [usize; 2]) -> Option<Divergence> {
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
    let branches = branches(trace, variation, window);
    let differs = |branch: &&(Term, Site)| play.sample.value(branch.0, pair[0]) != play.sample.value(branch.0, pair[1]);
    let branch = branches.iter().find(differs).or(branches.first());
    let origin =
        branch.map(|branch| branch.0).iter().chain(&window.conditions).find_map(|&term| variation.origin(term, axis));
    let sides = [0, 1].map(|side| Side {
        id: play.sample.world.ids[pair[side]],
        calls: shown[side].iter().filter_map(|&step| event_at(step)).collect(),
    });
    Some(Divergence {
        rule,
        event,
        condition: branch.map(|branch| branch.1),
        origin,
        size: play.sample.world.size(),
        sides,
    })
}
