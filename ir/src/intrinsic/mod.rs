//! Intrinsic functions.

mod name;
mod table;

pub use table::Intrinsic;
