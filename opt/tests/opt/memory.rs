//! The passes on memory, held to the interpreter.

use irtool_testkit::{Feature, GenerateOptions};

use crate::support::keeps_meaning;

/// With both kinds of pointer, and with pointers into other address spaces.
fn keeps_meaning_everywhere(passes: &str) {
    let options = GenerateOptions::default().with(Feature::StackSlots);
    keeps_meaning(passes, &options);
    keeps_meaning(passes, &options.with(Feature::TypedPointers).with(Feature::GenericPointers));
}

#[test]
fn sroa_keeps_meaning() {
    keeps_meaning_everywhere("sroa");
}

#[test]
fn gvn_keeps_meaning() {
    keeps_meaning_everywhere("early-cse");
    keeps_meaning_everywhere("gvn");
}

#[test]
fn dse_keeps_meaning() {
    keeps_meaning_everywhere("dse");
}

#[test]
fn memcpyopt_keeps_meaning() {
    keeps_meaning_everywhere("memcpyopt");
}

#[test]
fn licm_keeps_meaning() {
    keeps_meaning_everywhere("mem2reg,early-cse,licm");
}
