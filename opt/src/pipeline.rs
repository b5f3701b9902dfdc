//! The pipelines `-O1` and `-O2`.

use irtool_passes::{Dce, GlobalDce, Pipeline, SimplifyCfg};

use crate::control::*;
use crate::ipo::*;
use crate::loops::*;
use crate::memory::*;
use crate::values::*;

/// How hard to optimize.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Level {
    /// Most of the gain, sooner.
    O1,
    /// All of it.
    O2,
}

/// The pipeline of a level.
pub fn optimize(level: Level) -> Pipeline<'static> {
    let inline = CostInline::default().with_threshold(if level == Level::O1 { 30 } else { 60 });
    Pipeline::new()
        .then(LibraryAttrs)
        .then_all(clean_up())
        .then(ConstantArguments)
        .then(GlobalOpt)
        .then(GlobalDce::default())
        // From here to the next pass on the module, each function is done before its callers.
        .then(inline)
        .then_all(simplify())
        .then(FunctionAttrs)
        .then(DropAvailableExternally)
        .then(GlobalDce::default())
        .then(GlobalOpt)
        .then(ConstantArguments)
        .then(DeadArguments)
        .then_all(finish())
        .then(GlobalDce::default())
}

/// Takes out what the front end left, so that the passes on the module see values.
fn clean_up() -> Pipeline<'static> {
    Pipeline::new().then(Sroa).then(Gvn::early()).then(InstCombine::default()).then(SimplifyCfg::default()).then(Dce)
}

/// The main work on a function, once its calls are inlined.
fn simplify() -> Pipeline<'static> {
    Pipeline::new()
        .then(Sroa)
        .then(InferAddressSpaces)
        .then(Gvn::early())
        .then(Sccp::default())
        .then(InstCombine::default())
        .then(JumpThreading::default())
        .then(CorrelatedPropagation::default())
        .then(SimplifyBranches::default())
        .then(TailCallElim::default())
        .then(LoopRotate::default())
        .then(Licm)
        .then(LoopUnroll::default())
        .then(IndVars::default())
        .then(Sroa)
        .then(Gvn::default())
        .then(MemcpyOpt)
        .then(InstCombine::default())
        .then(Dse)
        .then(Licm)
        .then(Dce)
        .then(LoopDeletion::default())
        .then(SimplifyCfg::default())
}

/// The last work, on the functions that remain.
fn finish() -> Pipeline<'static> {
    Pipeline::new().then(InstCombine::last()).then(SimplifyBranches::late()).then(Dce)
}
