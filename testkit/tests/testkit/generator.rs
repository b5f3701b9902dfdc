//! Generated programs are valid, terminate, and have no undefined behaviour.

use irtool_testkit::{Feature, GenerateOptions, Program};

pub(crate) fn all_generic() -> GenerateOptions {
    GenerateOptions::default()
        .with(Feature::GenericPointers)
        .with(Feature::GenericPointersEverywhere)
        .with(Feature::AddressSpaceQueries)
}

/// The seeds `0..default`, or as many as `IRTOOL_SEEDS` says.
pub(crate) fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("IRTOOL_SEEDS").map_or(default, |count| count.parse().expect("IRTOOL_SEEDS is a number"))
}

/// Options that differ from seed to seed, and between them cover every feature and several layouts.
pub(crate) fn varied_options(seed: u64) -> GenerateOptions {
    match seed % 8 {
        0 => all_generic(),
        1 => all_generic().with(Feature::Kernel),
        2 => all_generic().with(Feature::TypedPointers),
        3 => all_generic().data_layout("E-p:32:32".parse().unwrap()),
        4 => GenerateOptions::default().without(Feature::ALL[seed as usize / 8 % 8]),
        _ => GenerateOptions::default(),
    }
}

fn assert_sound(program: &Program) {
    // VERIFY
    if let Err(error) = program.output() {
        panic!("{}\n{program:?}: {error} at {:?}", program.module(), error.instruction());
    }
}

#[test]
fn every_seed_gives_a_sound_program() {
    for seed in seeds(64) {
        assert_sound(&Program::from_seed(seed, &varied_options(seed)));
    }
}
