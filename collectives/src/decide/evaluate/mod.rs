//! The value of a term for one member of one configuration.
//!
//! Evaluation is recursive, as terms are: a term may be a loop's variable or what a collective delivers, and those are
//! given by other terms. So `terms`, `variables` and `groups` call each other, down to a stated depth.

mod evaluator;
mod groups;
mod terms;
mod variables;

pub(super) use evaluator::{Delivery, Environment, Evaluator, Group, Refinement};
pub(super) use variables::MAX_SLICE;
