//! Known bits and ranges of the integers and pointers of a function.

mod domain;
mod known;
mod phis;
mod promises;
mod transfer;

pub use domain::Facts;
pub(super) use known::{Known, comparison, width_of};
pub(super) use phis::{guard, recurrence};
pub(super) use promises::null_is_valid;
pub(super) use transfer::no_wrap;
