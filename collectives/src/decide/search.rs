//! The search of one region for a configuration with a conflict, and then for a wider region or a refined model of its
//! loops that explains the conflict away.

use rustc_hash::FxHashSet;

use super::configuration::{Configuration, Hints, Mode};
use super::divergence::{Divergence, Outcome, simulate};
use super::evaluate::{Environment, Evaluator, MAX_SLICE, Refinement};
use super::matches::Matches;
use super::region::{MAX_SEARCH, Region, StepIndex};
use super::uniformity::Uniformity;
use crate::term::{LoopId, Operator, Term};
use crate::trace::Trace;

/// A region that fewer configurations than this get into is simulated again, with its conditions forced.
const ENOUGH_CONFIGURATIONS: usize = 6;
/// This many wider regions of each sort are tried.
const MAX_WIDER: usize = 3;
/// A variable is taken to be uniform if it stays so in this many configurations.
const INDUCTION_CONFIGURATIONS: usize = 192;

/// The work that it takes to set a configuration up.
const CONFIGURATION_COST: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) fuel: usize,
    pub(super) configurations: usize,
}

pub(super) struct Search<'a> {
    trace: &'a Trace,
    uniformity: &'a Uniformity,
    step_index: &'a StepIndex,
    matches: &'a mut Matches,
    region: &'a Region,
    effort: Effort,
    refinement: Refinement,
    /// The furthest that members had to go to be in step again.
    reach: usize,
    /// Whether the members were followed to the end in some configuration, and whether a limit stopped that in some.
    has_agreed: bool,
    is_cut_short: bool,
    /// Whether the work ran out in some configuration.
    is_exhausted: bool,
    /// Whether a divergence was dropped that there was no work left to confirm or to explain.
    is_in_doubt: bool,
    spent: usize,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        trace: &'a Trace,
        uniformity: &'a Uniformity,
        step_index: &'a StepIndex,
        matches: &'a mut Matches,
        region: &'a Region,
        effort: Effort,
    ) -> Self {
        Self {
            trace,
            uniformity,
            step_index,
            matches,
            region,
            effort,
            refinement: Refinement::default(),
            reach: region.steps.end,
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

    pub(super) fn run(&mut self, enclosing: &[Region]) -> Option<Divergence> {
        let hints = Hints::new(self.trace, self.region);
        let Some((witness, divergence)) = self.first_divergence(&hints, enclosing) else {
            if std::mem::take(&mut self.is_exhausted) {
                // Short loops can show that a region is right, but not that it is wrong: one that is unrolled has fewer
                // iterations left.
                self.refinement.shortens_loops = true;
                self.is_in_doubt |= self.first_divergence(&hints, enclosing).is_some();
            }
            return None;
        };
        self.survives_refinement(&hints, witness, enclosing).then_some(divergence)
    }

    /// Whether there is still a divergence with a refined model of the loops that the region depends on.
    fn survives_refinement(&mut self, hints: &Hints, witness: Configuration, enclosing: &[Region]) -> bool {
        let variables = variables_of(self.trace, self.region);
        if variables.is_empty() {
            return true;
        }
        let may_vary = |&(variable, owner): &(Term, LoopId)| {
            self.trace.loops[owner.index()].steps.is_some()
                && self.uniformity.varies(variable, self.region.participants.level)
        };
        let candidates = variables.into_iter().filter(may_vary).map(|(variable, _)| variable).collect();
        self.refinement =
            Refinement { uniform: self.uniform_among(candidates, hints), runs_loops: true, shortens_loops: false };
        // Configurations whose loops are too long to run are left out. If the divergence was found in one, none is run.
        let mut is_too_long = false;
        self.simulate_all(self.region, hints, &[witness], None, |_, outcome| {
            is_too_long = matches!(outcome, Outcome::Inconclusive | Outcome::CutShort);
            true
        });
        self.refinement.runs_loops = !is_too_long;
        self.is_exhausted = false;
        self.first_divergence(hints, enclosing).is_some() || self.is_exhausted
    }

    /// The most variables that stay the same on all members for an iteration, in every configuration, if they all begin
    /// it so.
    fn uniform_among(&mut self, mut variables: Vec<Term>, hints: &Hints) -> FxHashSet<Term> {
        let mut configurations = hints.configurations(Mode::Random, INDUCTION_CONFIGURATIONS);
        configurations.retain(|configuration| !configuration.is_sparse());
        let mut fuel = self.effort.fuel;
        while !variables.is_empty() && !configurations.is_empty() {
            let assumed = Refinement { uniform: variables.iter().copied().collect(), ..Refinement::default() };
            let mut environment =
                Environment::new(self.trace, self.uniformity, hints, self.matches, self.region, &assumed);
            for configuration in &configurations {
                let mut evaluator = Evaluator::new(&mut environment, configuration, fuel);
                variables.retain(|&variable| evaluator.stays_uniform(variable) && !evaluator.is_invalid);
                fuel = evaluator.fuel;
            }
            if variables.len() == assumed.uniform.len() {
                return assumed.uniform;
            }
        }
        FxHashSet::default()
    }

    /// The first configuration with a divergence, unless a wider region explains that.
    fn first_divergence(&mut self, hints: &Hints, enclosing: &[Region]) -> Option<(Configuration, Divergence)> {
        let (mut entered, mut exercised) = (0, 0);
        for mode in [Mode::Random, Mode::Forced, Mode::Unconstrained] {
            let is_needed = match mode {
                Mode::Random => true,
                Mode::Forced => {
                    hints.has_unknowns && entered < ENOUGH_CONFIGURATIONS.min(self.effort.configurations / 3)
                }
                Mode::Unconstrained => hints.has_unknowns && exercised == 0,
            };
            let configurations =
                if is_needed { hints.configurations(mode, self.effort.configurations) } else { Vec::new() };
            let (mut found, leaves_out) = (None, self.refinement.runs_loops);
            self.simulate_all(self.region, hints, &configurations, None, |configuration, outcome| {
                match outcome {
                    Outcome::Missed => return true,
                    Outcome::Inconclusive | Outcome::CutShort if leaves_out => return true,
                    Outcome::Diverged(divergence) => found = Some((configuration.clone(), divergence)),
                    Outcome::Agreed { has_called, .. } => exercised += usize::from(has_called),
                    Outcome::Inconclusive | Outcome::CutShort | Outcome::Unexplained => exercised += 1,
                }
                entered += 1;
                found.is_none()
            });
            if let Some((witness, divergence)) = found {
                return self
                    .stands(hints, configurations, &witness, enclosing, &divergence)
                    .then_some((witness, divergence));
            }
        }
        None
    }

    /// Whether a divergence is still one in every wider region.
    fn stands(
        &mut self,
        hints: &Hints,
        mut configurations: Vec<Configuration>,
        witness: &Configuration,
        enclosing: &[Region],
        divergence: &Divergence,
    ) -> bool {
        let known_matches = self.matches.count();
        configurations.retain(|configuration| !configuration.is_sparse() || witness.is_sparse());
        if self
            .wider_regions(enclosing)
            .iter()
            .any(|wider| self.is_explained(wider, hints, &configurations, witness, divergence))
        {
            return false;
        }
        // Those regions may have shown that two calls later in a loop deliver the same to its next iteration.
        let mut stands = self.matches.count() == known_matches;
        if !stands {
            self.simulate_all(self.region, hints, &configurations, None, |_, outcome| {
                stands = matches!(outcome, Outcome::Diverged(_));
                !stands
            });
        }
        stands
    }

    /// Regions that begin earlier, where a conflict may turn out to be none: another branch may complement this one,
    /// and the iterations of a loop may make up for each other or give its variables fewer values than were sampled.
    fn wider_regions(&self, enclosing: &[Region]) -> Vec<Region> {
        let (trace, region) = (self.trace, self.region);
        let mut loops: Vec<_> = self.step_index.loops_around(trace, region.steps.start).take(MAX_WIDER).collect();
        trace.walk(&region.conditions, MAX_SEARCH, |term| {
            if let Operator::Carried(id) = trace.terms[term].operator {
                let owner = trace.carried[id.index()].owner;
                loops.extend((!loops.contains(&owner)).then_some(owner));
            }
            true
        });
        let is_other = |wider: &&Region| wider.repeats.is_none_or(|id| !loops.contains(&id));
        let earlier = enclosing.iter().filter(|wider| wider.participants.level == region.participants.level);
        let mut earlier: Vec<_> = earlier.filter(is_other).cloned().collect();
        // The outermost, and the nearest.
        if earlier.len() > 1 + MAX_WIDER {
            earlier.drain(1..earlier.len() - MAX_WIDER);
        }
        let loops = loops.into_iter().filter_map(|id| StepIndex::loop_region(trace, id, region.participants));
        let loops = loops.filter(|wider| wider.steps.start < region.steps.start).take(2 * MAX_WIDER);
        // One that enters a loop around the region goes on to the end of that loop.
        let widen = |wider: Region| {
            let around = self.step_index.loops_around(trace, region.steps.start);
            let spans = around.map_while(|id| trace.loops[id.index()].steps.filter(|span| span.0 >= wider.steps.start));
            let end = spans.last().map_or(region.steps.end, |(_, last)| region.steps.end.max(last + 1));
            Region { steps: wider.steps.start..wider.steps.end.max(end), ..wider }
        };
        earlier.into_iter().chain(loops).map(widen).collect()
    }

    /// Whether a wider region reaches the call of a divergence, and has no conflict in any configuration.
    fn is_explained(
        &mut self,
        wider: &Region,
        hints: &Hints,
        configurations: &[Configuration],
        witness: &Configuration,
        divergence: &Divergence,
    ) -> bool {
        // The iterations that are skipped may be those that go wrong, unless their number is what was in question.
        let tests = wider.branches(self.trace, self.uniformity);
        let may_skip = wider.repeats.is_none() || tests.iter().any(|test| Some(test.1) == divergence.condition);
        let (mut is_reached, mut is_sound) = (false, true);
        let unfinished = self.simulate_all(wider, hints, configurations, Some(divergence), |_, outcome| {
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
            // The configuration of the divergence is the one that counts, so it gets work of its own, and short loops.
            let (shortened, mut is_cleared) = (std::mem::replace(&mut self.refinement.shortens_loops, true), false);
            let unfinished =
                self.simulate_all(wider, hints, std::slice::from_ref(witness), Some(divergence), |_, outcome| {
                    is_cleared = matches!(outcome, Outcome::Agreed { has_called: true, .. });
                    true
                });
            self.refinement.shortens_loops = shortened;
            self.is_in_doubt |= !is_cleared || !unfinished.is_empty();
        }
        is_reached && is_sound
    }

    /// Simulates a region in each configuration, while `note` says to go on. A wider region is simulated to see whether
    /// it gets to the call of a `wanted` divergence, and so is simulated even where the members agree on its own
    /// conditions. Gives the seeds of the configurations that were not simulated to their end.
    fn simulate_all(
        &mut self,
        region: &Region,
        hints: &Hints,
        configurations: &[Configuration],
        wanted: Option<&Divergence>,
        mut note: impl FnMut(&Configuration, Outcome) -> bool,
    ) -> Vec<u64> {
        let Self { trace, uniformity, step_index, .. } = *self;
        let mut environment = Environment::new(trace, uniformity, hints, self.matches, region, &self.refinement);
        let (mut fuel, mut unfinished) =
            (self.effort.fuel, configurations.iter().map(|configuration| configuration.seed).collect::<Vec<_>>());
        for configuration in configurations {
            let allowed = fuel.min(self.effort.fuel / 4);
            let mut evaluator = Evaluator::new(&mut environment, configuration, allowed);
            let (outcome, end) = simulate(&mut evaluator, step_index, region, wanted);
            fuel -= allowed - evaluator.fuel;
            self.spent += allowed - evaluator.fuel + CONFIGURATION_COST;
            if wanted.is_none() {
                self.is_exhausted |= evaluator.fuel == 0;
                self.has_agreed |= matches!(outcome, Outcome::Agreed { .. });
                self.is_cut_short |= matches!(outcome, Outcome::CutShort);
                self.reach = self.reach.max(end);
            }
            unfinished.retain(|&seed| seed != configuration.seed || evaluator.fuel == 0);
            if !note(configuration, outcome) || fuel == 0 {
                break;
            }
        }
        unfinished
    }
}

/// The variables of loops that a region's conditions depend on, each with its loop.
fn variables_of(trace: &Trace, region: &Region) -> Vec<(Term, LoopId)> {
    let mut found = Vec::new();
    trace.walk(&region.conditions, MAX_SLICE, |term| {
        if let Operator::Carried(id) = trace.terms[term].operator {
            found.push((term, trace.carried[id.index()].owner));
        }
        true
    });
    found
}
