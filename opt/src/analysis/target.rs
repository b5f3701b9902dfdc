//! What a module's target and dialect allow a pass to make.

use irtool_conventions::Numbering;
use irtool_ir::{LlvmVersion, Module};
use irtool_passes::{Analyses, ModuleAnalysis};

pub(crate) struct Target {
    /// Nothing may be made that this release lacks.
    pub(crate) llvm: LlvmVersion,
    /// That of a GPU's address spaces.
    pub(crate) numbering: Option<Numbering>,
}

impl ModuleAnalysis for Target {
    fn compute(module: &Module, _: &mut Analyses) -> Self {
        Self { llvm: module.oldest_llvm(), numbering: Numbering::of_triple(module.triple()) }
    }
}
