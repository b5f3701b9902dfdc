//! Edits that several passes, and users' passes, build on.

mod clone;
pub(crate) mod phis;
mod split_alloca;
mod ssa_updater;

pub use clone::{clone_function, clone_function_as};
pub use phis::{is_never_poison, may_trap, sole_value};
pub use split_alloca::{offset_uses, split_alloca};
pub use ssa_updater::SsaUpdater;
