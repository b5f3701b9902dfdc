//! The rules, the facts about values, and the passes that use them.

mod facts;
mod proof;
mod semantics;

use irtool_testkit::{Feature, GenerateOptions};

use crate::support::keeps_meaning;

#[test]
fn each_pass_keeps_meaning() {
    for pass in ["instcombine", "instcombine<last>", "instsimplify", "sccp", "correlated-propagation"] {
        keeps_meaning(&format!("mem2reg,{pass}"), &GenerateOptions::default());
    }
}

#[test]
fn the_passes_keep_meaning_together() {
    let passes = "inline,mem2reg,instcombine,simplifycfg,correlated-propagation,sccp,instcombine<last>";
    keeps_meaning(passes, &GenerateOptions::default());
    keeps_meaning(passes, &GenerateOptions::default().with(Feature::TypedPointers));
}
