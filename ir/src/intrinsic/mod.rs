//! Intrinsic functions.

mod name;
mod pattern;
mod signatures;
mod table;

pub(crate) use pattern::Signatures;
pub use table::Intrinsic;
