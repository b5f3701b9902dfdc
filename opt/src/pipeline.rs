//! The pipelines `-O1` and `-O2`.

use irtool_passes::{ConstantFold, Dce, GlobalDce, Inline, Mem2Reg, Pipeline, SimplifyCfg};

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
    let inline = Inline::default().with_threshold(if level == Level::O1 { 50 } else { 200 });
    simplify().then(inline).then_all(simplify()).then(GlobalDce::default())
}

fn simplify() -> Pipeline<'static> {
    Pipeline::new().then(Mem2Reg).then(ConstantFold::default()).then(SimplifyCfg::default()).then(Dce)
}
