//! Attributes that say what a function does: found from its body, or known from its name.

mod inferred;
mod library;
mod memory;
mod spelling;

pub use inferred::FunctionAttrs;
pub use library::LibraryAttrs;
pub(super) use memory::allow_globals;
