//! The passes that turn memory into values, and remove or move its accesses.

mod access;
mod bits;
mod dse;
mod events;
mod gvn;
mod licm;
mod memcpy;
mod sroa;

use irtool_ir::Function;
use irtool_passes::Registry;

pub use dse::Dse;
pub use gvn::Gvn;
pub use licm::Licm;
pub use memcpy::MemcpyOpt;
pub use sroa::Sroa;

pub(crate) fn register(registry: &mut Registry) {
    registry
        .add("dse", "Erase the writes that nothing reads", |_| Ok(Dse))
        .add("early-cse", "Like gvn, but follow memory only up to where paths meet", |_| Ok(Gvn::early()))
        .add("gvn", "Remove the computations and loads whose value is already there", |_| Ok(Gvn::default()))
        .add("licm", "Move invariant code out of loops, and keep their memory in registers", |_| Ok(Licm))
        .add("memcpyopt", "Remove copies, and the temporaries between them", |_| Ok(MemcpyOpt))
        .add("sroa", "Split stack slots into their fields, and turn those into SSA values", |_| Ok(Sroa));
}

/// The size that budgets are measured by. Debug information must not change what they allow.
fn code_size(function: Function<'_>) -> usize {
    function.instructions().filter(|inst| !inst.is_debug_info()).count()
}
