//! The passes that change branches, and the edits of control flow that the loop passes share with them.

mod branches;
pub(crate) mod cleanup;
pub(crate) mod copy;
pub(crate) mod edges;
pub(crate) mod facts;
mod tail_calls;
mod threading;

use irtool_passes::Registry;

pub use branches::SimplifyBranches;
pub use tail_calls::TailCallElim;
pub use threading::JumpThreading;

pub(crate) fn register(registry: &mut Registry) {
    registry
        .add("jump-threading", "Send a path past a branch whose outcome it decides", |_| Ok(JumpThreading::default()))
        .add(
            "simplify-branches",
            "Simplify switches, invokes and dead ends; <late> also speculates, hoists and sinks",
            |params| Ok(if params.flag("late") == Some(true) { SimplifyBranches::late() } else { Default::default() }),
        )
        .add("tailcallelim", "Turn tail recursion into a loop", |_| Ok(TailCallElim::default()));
}
