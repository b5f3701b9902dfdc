//! Legalization, and each of its steps, as passes.

use irtool_ir::Module;

use super::rules::Rules;
use super::steps::{STEPS, Step};
use super::{Feature, LegalizeError, Needs, Target};
use crate::{ModulePass, Params, PassContext, PassError, Registry};

/// The pass that makes a module legal for a target, as [`legalize`](super::legalize) does.
#[derive(Clone, Debug, Default)]
pub struct Legalize {
    target: Target,
}

impl Legalize {
    /// The pass for a target.
    pub fn new(target: Target) -> Self {
        Self { target }
    }
}

impl ModulePass for Legalize {
    fn name(&self) -> &str {
        "legalize"
    }

    fn run_on_module(&mut self, module: &mut Module, _: &mut PassContext) -> Result<bool, PassError> {
        let needs = Needs::of(module, &self.target);
        needs.apply(module)?;
        Ok(!needs.is_empty())
    }
}

/// One step alone. It leaves what it cannot take, with conversions around it.
struct OneStep {
    target: Target,
    step: &'static Step,
}

impl ModulePass for OneStep {
    fn name(&self) -> &str {
        self.step.name
    }

    fn run_on_module(&mut self, module: &mut Module, _: &mut PassContext) -> Result<bool, PassError> {
        Ok(Needs::of(module, &self.target).run(module, &Rules::new(self.target), self.step)?)
    }
}

impl From<LegalizeError> for PassError {
    fn from(error: LegalizeError) -> Self {
        Self::new(error.message(), error.place().clone()).with_source(error)
    }
}

/// Adds `legalize` and its steps. Each takes the target's features as flags.
pub(crate) fn register(registry: &mut Registry) {
    fn target(params: &mut Params<'_>) -> Target {
        Feature::all().filter(|feature| params.flag(feature.name()) == Some(true)).collect()
    }
    let description = "Rewrite what SPIR-V cannot say; parameters name the target's features";
    registry.add("legalize", description, |params| Ok(Legalize::new(target(params))));
    for step in STEPS {
        registry.add(step.name, step.description, move |params| Ok(OneStep { target: target(params), step }));
    }
}
