//! The passes on branches and loops, held to the interpreter.

use irtool_testkit::{Feature, GenerateOptions};

use crate::support::keeps_meaning;

/// Programs with the shapes that these passes look for, on a target where widening pays.
fn check(passes: &str) {
    let options = GenerateOptions::default().with(Feature::ControlIdioms).without(Feature::HugeIntegers);
    keeps_meaning(passes, &options.with_data_layout("e-i64:64-n8:16:32:64".parse().unwrap()));
}

#[test]
fn branches_keep_meaning() {
    check("simplifycfg,simplify-branches");
    check("simplify-branches,simplify-branches<late>");
}

#[test]
fn threading_keeps_meaning() {
    check("jump-threading");
    check("simplify-branches,loop-rotate,jump-threading");
}

#[test]
fn the_form_of_loops_keeps_meaning() {
    check("simplifycfg,jump-threading,loop-simplify");
    check("loop-rotate");
}

#[test]
fn induction_variables_keep_meaning() {
    check("indvars");
    check("loop-rotate,indvars,dce,loop-deletion");
}

#[test]
fn unrolling_keeps_meaning() {
    check("loop-unroll<threshold=2000>");
    check("loop-rotate,loop-unroll");
}
