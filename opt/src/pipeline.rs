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
    let (threshold, [clean_up, simplify, finish]) = match level {
        Level::O1 => (40, quick()),
        Level::O2 => (60, thorough()),
    };
    Pipeline::new()
        .then(LibraryAttrs)
        .then_all(clean_up)
        .then(ConstantArguments)
        .then(GlobalOpt)
        // From here to the next pass on the module, each function is done before its callers.
        .then(CostInline::default().with_threshold(threshold))
        .then_all(simplify)
        .then(FunctionAttrs)
        .then(DropAvailableExternally)
        .then(GlobalDce::default())
        .then(GlobalOpt)
        .then(ConstantArguments)
        .then(DeadArguments)
        .then_all(finish)
        .then(GlobalDce::default())
}

macro_rules! passes {
    ($($pass:expr),* $(,)?) => { Pipeline::new()$(.then($pass))* };
}

/// The passes on a function: those that take out what the front end left, the main ones once its calls are inlined,
/// and the last ones if it remains.
type Stages = [Pipeline<'static>; 3];

#[rustfmt::skip]
fn quick() -> Stages {
    let (combine, branches, cfg) = (InstCombine::default, SimplifyBranches::default, SimplifyCfg::default);
    [
        passes![Sroa, cfg()],
        passes![
            Sroa, InferAddressSpaces, Gvn::early(), combine(), branches(),
            LoopRotate::default(), Licm, IndVars::default(), LoopUnroll::default(),
            Sroa, Gvn::default(), combine(), MemcpyOpt, Dse, Dce, LoopDeletion::default(), cfg(),
        ],
        passes![SimplifyBranches::late(), InstCombine::last(), Dce],
    ]
}

#[rustfmt::skip]
fn thorough() -> Stages {
    let (combine, branches, cfg) = (InstCombine::default, SimplifyBranches::default, SimplifyCfg::default);
    let (thread, correlate, rotate) = (JumpThreading::default, CorrelatedPropagation::default, LoopRotate::default);
    [
        passes![cfg(), Sroa, Gvn::early(), combine(), branches()],
        passes![
            Sroa, InferAddressSpaces, Gvn::early(), combine(), thread(), correlate(), branches(), TailCallElim::default(),
            Licm, rotate(), Licm, combine(), IndVars::default(), LoopDeletion::default(), LoopUnroll::default(),
            // Unrolling has made indices constant.
            Sroa, Gvn::default(), Sccp::default(), combine(), thread(), correlate(), MemcpyOpt, Dse, Dce, branches(),
        ],
        passes![
            Sccp::default(), rotate(), Licm, Gvn::default(), InstCombine::last(),
            SimplifyBranches::late(), InstCombine::last(), Dce,
        ],
    ]
}
