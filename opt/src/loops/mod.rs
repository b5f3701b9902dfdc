//! The passes that work on loops.

mod comparisons;
mod deletion;
pub(crate) mod form;
mod induction;
mod indvars;
mod rotate;
mod unroll;
mod widen;

use irtool_passes::Registry;

pub use deletion::LoopDeletion;
pub use form::LoopSimplify;
pub use indvars::IndVars;
pub use rotate::LoopRotate;
pub use unroll::LoopUnroll;

pub(crate) fn register(registry: &mut Registry) {
    registry
        .add(
            "indvars",
            "Merge and widen induction variables, and compute their last values",
            |_| Ok(IndVars::default()),
        )
        .add("loop-deletion", "Remove the loops that end and do nothing", |_| Ok(LoopDeletion::default()))
        .add("loop-rotate", "Move the test of a loop to its end", |_| Ok(LoopRotate::default()))
        .add("loop-simplify", "Give each loop a preheader, one latch and exits of its own", |_| {
            Ok(LoopSimplify::default())
        })
        .add("loop-unroll", "Unroll short loops in full; <threshold=N> sets the size", |params| {
            Ok(params
                .value("threshold")?
                .map_or_else(LoopUnroll::default, |size| LoopUnroll::default().with_threshold(size)))
        });
}
