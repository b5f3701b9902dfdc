//! The trial of one window: looking for a world with a conflict, and then for a wider view or a second look at its
//! loops that explains it away.

use rustc_hash::FxHashSet;

use super::divergence::{Divergence, Outcome, play};
use super::groups::Matches;
use super::sample::{Sample, Setting};
use super::variables::{Insight, variables_of};
use super::variation::Variation;
use super::window::{Layout, MAX_SEARCH, Window};
use super::world::{Mode, Survey, World};
use crate::symbolic::{LoopId, Operator, Term, Trace};

/// A window that fewer worlds than this get into is played again, steered.
const ENOUGH_WORLDS: usize = 6;
/// This many wider views of each sort are tried.
const MAX_VIEWS: usize = 3;
/// A variable is taken to be uniform if it stays so in this many worlds.
const INDUCTION_WORLDS: usize = 192;

/// The work that it takes to set a world up.
const WORLD_COST: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) fuel: usize,
    pub(super) worlds: usize,
}

pub(super) struct Trial<'a> {
    trace: &'a Trace,
    variation: &'a Variation,
    layout: &'a Layout,
    matches: &'a mut Matches,
    window: &'a Window,
    effort: Effort,
    insight: Insight,
    /// The furthest that members had to go to be in step again.
    reach: usize,
    /// Whether the members were followed to the end in some world, and whether a limit stopped that in some.
    has_agreed: bool,
    is_cut_short: bool,
    /// Whether the work ran out in some world.
    is_exhausted: bool,
    /// Whether a divergence was dropped that there was no work left to confirm or to explain.
    is_in_doubt: bool,
    spent: usize,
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
            insight: Insight::default(),
            reach: window.steps.end,
            has_agreed: false,
            is_cut_short: false,
            is_in_doubt: false,
            spent: 0,
            is_exhausted: false,
        }
    }

    pub(super) fn reach(&self) -> usize {
        self.reach
    }

    pub(super) fn spent(&self) -> usize {
        self.spent
    }

    /// Whether it means anything that no divergence was found.
    pub(super) fn is_decided(&self) -> bool {
        !self.is_exhausted && !self.is_in_doubt && (self.has_agreed || !self.is_cut_short)
    }

    pub(super) fn run(&mut self, enclosing: &[Window]) -> Option<Divergence> {
        let survey = Survey::new(self.trace, self.window);
        let Some((witness, divergence)) = self.search(&survey, enclosing) else {
            if std::mem::take(&mut self.is_exhausted) {
                // Short loops can clear a window but not convict it: one that is unrolled has fewer rounds left.
                self.insight.shortens_loops = true;
                self.is_in_doubt |= self.search(&survey, enclosing).is_some();
            }
            return None;
        };
        self.survives_second_look(&survey, witness, enclosing).then_some(divergence)
    }

    /// Whether there is still a divergence with more insight into the loops that the window depends on.
    fn survives_second_look(&mut self, survey: &Survey, witness: World, enclosing: &[Window]) -> bool {
        let variables = variables_of(self.trace, self.window);
        if variables.is_empty() {
            return true;
        }
        let is_suspect = |&(variable, owner): &(Term, LoopId)| {
            self.trace.loops[owner.index()].steps.is_some() && self.variation.varies(variable, self.window.crew.axis)
        };
        let suspects = variables.into_iter().filter(is_suspect).map(|(variable, _)| variable).collect();
        self.insight =
            Insight { uniform: self.uniform_among(suspects, survey), runs_loops: true, shortens_loops: false };
        // Worlds whose loops are too long to run are left out. If the divergence was found in one, none is run.
        let mut is_too_long = false;
        self.play_all(self.window, survey, &[witness], None, |_, outcome| {
            is_too_long = matches!(outcome, Outcome::Inconclusive | Outcome::CutShort);
            true
        });
        self.insight.runs_loops = !is_too_long;
        self.is_exhausted = false;
        self.search(survey, enclosing).is_some() || self.is_exhausted
    }

    /// The most variables that stay the same on all members for a round, in every world, if they all begin it so.
    fn uniform_among(&mut self, mut variables: Vec<Term>, survey: &Survey) -> FxHashSet<Term> {
        let mut worlds = survey.worlds(Mode::Natural, INDUCTION_WORLDS);
        worlds.retain(|world| !world.is_sparse());
        let mut fuel = self.effort.fuel;
        while !variables.is_empty() && !worlds.is_empty() {
            let assumed = Insight { uniform: variables.iter().copied().collect(), ..Insight::default() };
            let mut setting = Setting::new(self.trace, self.variation, survey, self.matches, self.window, &assumed);
            for world in &worlds {
                let mut sample = Sample::new(&mut setting, world, fuel);
                variables.retain(|&variable| sample.stays_uniform(variable) && !sample.is_lost);
                fuel = sample.fuel;
            }
            if variables.len() == assumed.uniform.len() {
                return assumed.uniform;
            }
        }
        FxHashSet::default()
    }

    /// The first world with a divergence, unless a wider view explains that.
    fn search(&mut self, survey: &Survey, enclosing: &[Window]) -> Option<(World, Divergence)> {
        let (mut entered, mut exercised) = (0, 0);
        for mode in [Mode::Natural, Mode::Steered, Mode::Free] {
            let is_needed = match mode {
                Mode::Natural => true,
                Mode::Steered => survey.has_unknowns && entered < ENOUGH_WORLDS.min(self.effort.worlds / 3),
                Mode::Free => survey.has_unknowns && exercised == 0,
            };
            let worlds = if is_needed { survey.worlds(mode, self.effort.worlds) } else { Vec::new() };
            let (mut found, leaves_out) = (None, self.insight.runs_loops);
            self.play_all(self.window, survey, &worlds, None, |world, outcome| {
                match outcome {
                    Outcome::Missed => return true,
                    Outcome::Inconclusive | Outcome::CutShort if leaves_out => return true,
                    Outcome::Diverged(divergence) => found = Some((world.clone(), divergence)),
                    Outcome::Agreed { has_called, .. } => exercised += usize::from(has_called),
                    Outcome::Inconclusive | Outcome::CutShort | Outcome::Unexplained => exercised += 1,
                }
                entered += 1;
                found.is_none()
            });
            if let Some((witness, divergence)) = found {
                return self.stands(survey, worlds, &witness, enclosing, &divergence).then_some((witness, divergence));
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
        if self.wider_views(enclosing).iter().any(|view| self.is_explained(view, survey, &worlds, witness, divergence))
        {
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
        trace.walk(&window.conditions, MAX_SEARCH, |term| {
            if let Operator::Carried(id) = trace.terms[term].operator {
                let owner = trace.carried[id.index()].owner;
                loops.extend((!loops.contains(&owner)).then_some(owner));
            }
            true
        });
        let is_other = |view: &&Window| view.repeats.is_none_or(|id| !loops.contains(&id));
        let earlier = enclosing.iter().filter(|view| view.crew.axis == window.crew.axis);
        let mut earlier: Vec<_> = earlier.filter(is_other).cloned().collect();
        // The outermost, and the nearest.
        if earlier.len() > 1 + MAX_VIEWS {
            earlier.drain(1..earlier.len() - MAX_VIEWS);
        }
        let loops = loops.into_iter().filter_map(|id| Layout::loop_window(trace, id, window.crew));
        let loops = loops.filter(|view| view.steps.start < window.steps.start).take(2 * MAX_VIEWS);
        // A view that enters a loop around the window goes on to the end of that loop.
        let widen = |view: Window| {
            let around = self.layout.loops_around(trace, window.steps.start);
            let spans = around.map_while(|id| trace.loops[id.index()].steps.filter(|span| span.0 >= view.steps.start));
            let end = spans.last().map_or(window.steps.end, |(_, last)| window.steps.end.max(last + 1));
            Window { steps: view.steps.start..view.steps.end.max(end), ..view }
        };
        earlier.into_iter().chain(loops).map(widen).collect()
    }

    /// Whether a wider view reaches the call of a divergence, and has no conflict in any world.
    fn is_explained(
        &mut self,
        view: &Window,
        survey: &Survey,
        worlds: &[World],
        witness: &World,
        divergence: &Divergence,
    ) -> bool {
        // The rounds that are skipped may be those that go wrong, unless their number is what was in question.
        let tests = view.branches(self.trace, self.variation);
        let may_skip = view.repeats.is_none() || tests.iter().any(|test| Some(test.1) == divergence.condition);
        let (mut is_reached, mut is_sound) = (false, true);
        let unfinished = self.play_all(view, survey, worlds, Some(divergence), |_, outcome| {
            match outcome {
                Outcome::Agreed { has_called, has_skipped } => {
                    (is_reached, is_sound) = (is_reached || has_called, may_skip || !has_skipped)
                }
                Outcome::Diverged(_) | Outcome::Unexplained => is_sound = false,
                Outcome::Missed | Outcome::Inconclusive | Outcome::CutShort => {}
            }
            is_sound
        });
        if is_reached && is_sound && unfinished.contains(&witness.seed) {
            // The world of the divergence is the one that counts, so it gets work of its own, and short loops.
            let (shortened, mut is_cleared) = (std::mem::replace(&mut self.insight.shortens_loops, true), false);
            let unfinished =
                self.play_all(view, survey, std::slice::from_ref(witness), Some(divergence), |_, outcome| {
                    is_cleared = matches!(outcome, Outcome::Agreed { has_called: true, .. });
                    true
                });
            self.insight.shortens_loops = shortened;
            self.is_in_doubt |= !is_cleared || !unfinished.is_empty();
        }
        is_reached && is_sound
    }

    /// Plays a window in each world, while `note` says to go on. A wider view is played to see whether it gets to the
    /// call of a `wanted` divergence, and so is played even where the members agree on its own conditions.
    /// Gives the seeds of the worlds that were not played to their end.
    fn play_all(
        &mut self,
        window: &Window,
        survey: &Survey,
        worlds: &[World],
        wanted: Option<&Divergence>,
        mut note: impl FnMut(&World, Outcome) -> bool,
    ) -> Vec<u64> {
        let Self { trace, variation, layout, .. } = *self;
        let mut setting = Setting::new(trace, variation, survey, self.matches, window, &self.insight);
        let (mut fuel, mut unfinished) = (self.effort.fuel, worlds.iter().map(|world| world.seed).collect::<Vec<_>>());
        for world in worlds {
            let allowed = fuel.min(self.effort.fuel / 4);
            let mut sample = Sample::new(&mut setting, world, allowed);
            let (outcome, end) = play(&mut sample, layout, window, wanted);
            fuel -= allowed - sample.fuel;
            self.spent += allowed - sample.fuel + WORLD_COST;
            if wanted.is_none() {
                self.is_exhausted |= sample.fuel == 0;
                self.has_agreed |= matches!(outcome, Outcome::Agreed { .. });
                self.is_cut_short |= matches!(outcome, Outcome::CutShort);
                self.reach = self.reach.max(end);
            }
            unfinished.retain(|&seed| seed != world.seed || sample.fuel == 0);
            if !note(world, outcome) || fuel == 0 {
                break;
            }
        }
        unfinished
    }
}
