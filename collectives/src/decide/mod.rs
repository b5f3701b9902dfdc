//! Decides where the members of a group part ways.
//!
//! A [uniformity] analysis finds the [regions](region) of a trace whose conditions may differ between members. Each is
//! then [simulated](simulate) in some sample [configurations](configuration), and only one in which two members really
//! disagree is a finding. So equal sequences, complementary branches, colours and tests that always hold give none.

mod configuration;
mod divergence;
mod evaluate;
mod matches;
mod region;
mod search;
mod simulate;
mod uniformity;

use rustc_hash::FxHashSet;

use crate::limit::Limit;
use crate::registry::Paradigms;
use crate::term::Site;
use crate::trace::{Gap, Trace};
pub(crate) use divergence::{Divergence, Side};
use matches::Matches;
use region::{Region, StepIndex};
use search::{Effort, Search};
use uniformity::Uniformity;

/// The work for all regions together, and the least and the most for one.
const TOTAL_FUEL: usize = 30_000_000;
const REGION_FUEL: (usize, usize) = (20_000, 4_000_000);
const TOTAL_CONFIGURATIONS: usize = 100_000;
const REGION_CONFIGURATIONS: (usize, usize) = (16, 64);
/// Once that work is spent, a region that was seen in another context is simulated in only so many configurations.
const CONFIGURATIONS_WHEN_SEEN: usize = 3;
/// This many regions are remembered that reach into later ones.
const MAX_ENCLOSING: usize = 32;

/// The divergences of a trace, and the regions that could not be decided.
pub(crate) fn decide(trace: &Trace, enabled: Paradigms) -> (Vec<Divergence>, Vec<Gap>) {
    let (uniformity, step_index) = (Uniformity::new(trace), StepIndex::new(trace, enabled));
    let regions = step_index.regions(trace, &uniformity);
    let share = |total: usize, (least, most)| (total / regions.len().max(1)).clamp(least, most);
    let effort = Effort {
        fuel: share(TOTAL_FUEL, REGION_FUEL),
        configurations: share(TOTAL_CONFIGURATIONS, REGION_CONFIGURATIONS),
    };
    let (mut matches, mut reported, mut seen) = (Matches::default(), FxHashSet::default(), FxHashSet::default());
    let instruction = |site: Site| (trace.context(site.context).1, site.inst);
    let (mut divergences, mut gaps, mut spent) = (Vec::new(), Vec::new(), 0);
    // Earlier regions, each as far as its members had to go to be in step again.
    let mut enclosing = Vec::<Region>::new();
    for region in &regions {
        enclosing.retain(|earlier| earlier.steps.end > region.steps.start);
        let branches: Vec<_> =
            region.branches(trace, &uniformity).into_iter().map(|branch| instruction(branch.1)).collect();
        let is_rationed = branches.first().is_some_and(|&first| !seen.insert((first, region.repeats.is_some())))
            && spent > TOTAL_FUEL;
        let effort = if is_rationed { Effort { configurations: CONFIGURATIONS_WHEN_SEEN, ..effort } } else { effort };
        let mut search = Search::new(trace, &uniformity, &step_index, &mut matches, region, effort);
        // One condition is one finding, in however many contexts it runs.
        if branches.is_empty() || !branches.iter().all(|branch| reported.contains(branch)) {
            if let Some(divergence) = search.run(&enclosing) {
                reported.extend(divergence.condition.map(instruction));
                divergences.push(divergence);
            } else if is_rationed || !search.is_decided() {
                gaps.push(Gap { limit: Limit::Simulation, site: region.site(trace, &uniformity) });
            }
            spent += search.spent();
        }
        if enclosing.len() == MAX_ENCLOSING {
            enclosing.remove(1);
        }
        enclosing.push(Region { steps: region.steps.start..search.reach(), ..region.clone() });
    }
    (divergences, gaps)
}
