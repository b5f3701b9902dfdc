//! What the tests share.

use irtool_ir::Module;
use irtool_passes::Registry;
use irtool_testkit::{Checker, GenerateOptions};

pub(crate) fn registry() -> Registry {
    let mut registry = Registry::new();
    irtool_opt::register(&mut registry);
    registry
}

/// Holds a pipeline to the interpreter on generated programs, and fails if its last pass never changes anything.
/// `IRTOOL_SEEDS` sets how many programs there are.
pub(crate) fn keeps_meaning(passes: &str, options: &GenerateOptions) {
    let (registry, mut changed) = (registry(), false);
    let transform = |module: &mut Module| {
        let mut pipeline = registry.parse(passes)?;
        let last = pipeline.pass_names().pop().unwrap().to_owned();
        pipeline.run_with(module, |event| {
            changed |= event.changed() && event.pass() == last;
            Ok::<(), Box<dyn std::error::Error>>(())
        })?;
        Ok(())
    };
    let seeds = std::env::var("IRTOOL_SEEDS").map_or(16, |count| count.parse().unwrap());
    Checker::default().check_seeds(0..seeds, options, transform).unwrap();
    assert!(changed, "no program gave the last of `{passes}` anything to do");
}
