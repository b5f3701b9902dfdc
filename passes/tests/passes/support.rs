//! What the tests share.

use irtool_ir::{Block, Function, Module};
use irtool_passes::{Pipeline, Registry};
use proptest::test_runner::{Config, RngSeed};

pub(crate) fn parse(text: &str) -> Module {
    let module = irtool_parser::parse(text).unwrap();
    assert_valid(&module);
    module
}

/// Fails on a warning too, which is how broken debug information shows.
pub(crate) fn assert_valid(module: &Module) {
    let warnings = module.verify().unwrap_or_else(|errors| panic!("{errors}\n{module}"));
    assert!(warnings.is_empty(), "{warnings:?}\n{module}");
}

/// The passes in a list such as `mem2reg,dce`.
pub(crate) fn pipeline(names: &str) -> Pipeline<'static> {
    let registry = Registry::new();
    names.split(',').fold(Pipeline::new(), |pipeline, name| pipeline.then_all(registry.create(name, "").unwrap()))
}

pub(crate) fn block(function: Function<'_>, name: &str) -> Block {
    function.blocks().find(|&block| function.name(block).is_some_and(|own| own == name)).unwrap()
}

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
