//! What the tests share.

use irtool_ir::Module;
use irtool_passes::{Pipeline, Registry};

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
    let mut registry = Registry::new();
    irtool_legalize::register(&mut registry);
    names.split(',').fold(Pipeline::new(), |pipeline, name| pipeline.then_all(registry.create(name, "").unwrap()))
}
