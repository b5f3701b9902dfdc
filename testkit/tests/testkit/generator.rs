//! Generated programs are valid, terminate, and have no undefined behaviour.

use arbitrary::{Arbitrary, Unstructured};
use irtool_testkit::{Feature, GenerateOptions, Program};
use proptest::test_runner::{Config, RngAlgorithm, TestError, TestRng, TestRunner};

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
        3 => all_generic().with_data_layout("E-p:32:32".parse().unwrap()),
        4 => GenerateOptions::default().without(Feature::ALL[seed as usize / 8 % 8]),
        _ => GenerateOptions::default(),
    }
}

fn assert_sound(program: &Program) {
    if let Err(errors) = program.module().verify() {
        panic!("{}\n{program:?}: {errors}", program.module());
    }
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

#[test]
fn odd_layouts_give_sound_programs() {
    for layout in
        ["", "A5-G1", "P1", "e-p:16:16", "e-p:64:64:64:32", "e-p:128:128", "e-p1:24:32", "e-p4:32:32", "e-i32:64"]
    {
        for seed in seeds(6) {
            assert_sound(&Program::from_seed(seed, &all_generic().with_data_layout(layout.parse().unwrap())));
        }
    }
}

#[test]
fn the_dullest_bytes_give_sound_programs() {
    for (byte, len) in [(0, 0), (0, 3), (0, 5000), (1, 9), (0xff, 5000)] {
        let bytes = vec![byte; len];
        assert_sound(&Program::arbitrary_take_rest(Unstructured::new(&bytes)).unwrap());
        assert_sound(&Program::arbitrary(&mut Unstructured::new(&bytes)).unwrap());
    }
}

/// One word over and over is one statement nested in itself as deep as it goes.
#[test]
fn a_repeated_statement_gives_a_sound_program() {
    for seed in seeds(48) {
        assert_sound(&Program::from_bytes(&seed.to_le_bytes().repeat(30), &all_generic()));
    }
}

#[test]
fn the_bytes_of_a_program_make_it_again() {
    let (options, text) = (all_generic(), |program: &Program| program.module().to_string());
    let program = Program::from_seed(7, &options);
    assert_eq!(text(&program), text(&Program::from_bytes(program.bytes(), &options)));
    assert_ne!(text(&program), text(&Program::from_seed(8, &options)));
}

#[test]
fn a_feature_shows_only_when_it_is_on() {
    let signs = [
        (Feature::OddIntegers, "i33"),
        (Feature::HugeIntegers, "i200"),
        (Feature::Vectors, "x i32>"),
        (Feature::Floats, "double"),
        (Feature::Intrinsics, "@llvm."),
        (Feature::Atomics, "atomicrmw"),
        (Feature::GenericPointers, "addrspace(4)"),
        (Feature::GenericPointersEverywhere, "addrspacecast ("),
        (Feature::AddressSpaceQueries, "@__to_local"),
        (Feature::Kernel, "spir_kernel"),
        (Feature::TypedPointers, "i8*"),
    ];
    for (feature, sign) in signs {
        assert_eq!(Feature::from_name(feature.name()), Some(feature));
        let shows = |options: GenerateOptions, count| {
            (0..count).any(|seed| Program::from_seed(seed, &options).module().to_string().contains(sign))
        };
        assert!(shows(all_generic().with(feature), 200) && !shows(all_generic().without(feature), 10), "{feature:?}");
    }
}

#[test]
fn the_strategy_shrinks_to_few_statements() {
    let config = Config { failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&irtool_testkit::programs(GenerateOptions::default()), |program| {
        proptest::prop_assert!(!program.module().to_string().contains("switch"));
        Ok(())
    });
    let Err(TestError::Fail(_, smallest)) = outcome else { panic!("no program has a switch") };
    assert_eq!(smallest.bytes().len(), 16);
}
