//! The passes that turn memory into values, and remove or move its accesses.

mod access;
mod bits;
mod sroa;

use irtool_passes::Registry;

pub use sroa::Sroa;

pub(crate) fn register(registry: &mut Registry) {
    registry.add("sroa", "Split stack slots into their fields, and turn those into SSA values", |_| Ok(Sroa));
}
