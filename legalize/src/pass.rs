//! Legalization, and each of its steps, as passes.

use irtool_ir::Module;

use irtool_passes::{ModulePass, Params, PassContext, PassError, Registry};

use crate::steps::rules_for;
use crate::{Feature, LegalizeError, Needs, Step, Target};

/// The pass that makes a module legal for a target, as [`legalize`](super::legalize) does.
#[derive(Clone, Debug, Default)]
pub struct Legalize {
    target: Target,
    alone: Option<Step>,
}

impl Legalize {
    /// The pass for a target.
    pub fn new(target: Target) -> Self {
        Self { target, alone: None }
    }

    /// One step, once. It leaves what it cannot take, with conversions around it.
    pub fn step(step: Step, target: Target) -> Self {
        Self { target, alone: Some(step) }
    }
}

impl ModulePass for Legalize {
    fn name(&self) -> &str {
        self.alone.map_or("legalize", Step::name)
    }

    fn run_on_module(&mut self, module: &mut Module, _: &mut PassContext) -> Result<bool, PassError> {
        let mut needs = Needs::of(module, &self.target);
        Ok(match self.alone {
            Some(step) => needs.run(module, &rules_for(self.target), step)?,
            None => needs.apply(module).map(|()| !needs.is_empty())?,
        })
    }
}

impl From<LegalizeError> for PassError {
    fn from(error: LegalizeError) -> Self {
        Self::new(error.message(), error.place().clone()).with_source(error)
    }
}

/// Adds `legalize` and its steps. Each takes the target's features as flags.
pub fn register(registry: &mut Registry) {
    fn target(params: &mut Params<'_>) -> Target {
        Feature::all().filter(|feature| params.flag(feature.name()) == Some(true)).collect()
    }
    let description = "Rewrite what SPIR-V cannot say; parameters name the target's features";
    registry.add("legalize", description, |params| Ok(Legalize::new(target(params))));
    for step in Step::all() {
        registry.add(step.name(), step.description(), move |params| Ok(Legalize::step(step, target(params))));
    }
}
