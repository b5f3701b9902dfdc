//! Decides where the members of a group part ways.
//!
//! A cheap search finds the [windows](window) of a trace whose conditions may differ between members. Each is then
//! [played](play) in some sample [worlds](world), and only a world in which two members really disagree is a finding.
//! That is what keeps quiet about equal sequences, complementary branches, colours and tests that always hold.

mod divergence;
mod groups;
mod play;
mod rounds;
mod sample;
mod trial;
mod variables;
mod variation;
mod window;
mod world;

use rustc_hash::FxHashSet;

pub(crate) use divergence::{Divergence, Side};
use groups::Matches;
use trial::{Effort, Trial};
use variation::Variation;
use window::{Layout, Window};

use crate::symbolic::{Gap, Site, Trace};
use crate::{Limit, Paradigms};

/// The work for all windows together, and the least and the most for one.
const TOTAL_FUEL: usize = 30_000_000;
const WINDOW_FUEL: (usize, usize) = (20_000, 4_000_000);
const TOTAL_WORLDS: usize = 100_000;
const WINDOW_WORLDS: (usize, usize) = (16, 64);
/// Once that work is spent, a window that was seen in another context is played in only so many worlds.
const WORLDS_WHEN_SEEN: usize = 3;
/// This many windows are remembered that reach into later ones.
const MAX_ENCLOSING: usize = 32;

/// The divergences of a trace, and the windows that could not be decided.
pub(crate) fn decide(trace: &Trace, enabled: Paradigms) -> (Vec<Divergence>, Vec<Gap>) {
    let (variation, layout) = (Variation::new(trace), Layout::new(trace, enabled));
    let windows = layout.windows(trace, &variation);
    let share = |total: usize, (least, most)| (total / windows.len().max(1)).clamp(least, most);
    let effort = Effort { fuel: share(TOTAL_FUEL, WINDOW_FUEL), worlds: share(TOTAL_WORLDS, WINDOW_WORLDS) };
    let (mut matches, mut reported, mut seen) = (Matches::default(), FxHashSet::default(), FxHashSet::default());
    let instruction = |site: Site| (trace.context(site.context).1, site.inst);
    let (mut divergences, mut gaps, mut spent) = (Vec::new(), Vec::new(), 0);
    // Earlier windows, each as far as its members had to go to be in step again.
    let mut enclosing = Vec::<Window>::new();
    for window in &windows {
        enclosing.retain(|earlier| earlier.steps.end > window.steps.start);
        let branches: Vec<_> =
            window.branches(trace, &variation).into_iter().map(|branch| instruction(branch.1)).collect();
        let is_routine = branches.first().is_some_and(|&first| !seen.insert((first, window.repeats.is_some())))
            && spent > TOTAL_FUEL;
        let effort = if is_routine { Effort { worlds: WORLDS_WHEN_SEEN, ..effort } } else { effort };
        let mut trial = Trial::new(trace, &variation, &layout, &mut matches, window, effort);
        // One condition is one finding, in however many contexts it runs.
        if branches.is_empty() || !branches.iter().all(|branch| reported.contains(branch)) {
            if let Some(divergence) = trial.run(&enclosing) {
                reported.extend(divergence.condition.map(instruction));
                divergences.push(divergence);
            } else if is_routine || !trial.is_decided() {
                gaps.push(Gap { limit: Limit::Simulation, site: window.site(trace, &variation) });
            }
            spent += trial.spent();
        }
        if enclosing.len() == MAX_ENCLOSING {
            enclosing.remove(1);
        }
        enclosing.push(Window { steps: window.steps.start..trial.reach(), ..window.clone() });
    }
    (divergences, gaps)
}
