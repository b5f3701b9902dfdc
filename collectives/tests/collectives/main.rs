//! Tests of the registry and the checker.

mod checker;
mod limits;
mod programs;
mod registry;
mod reports;
mod support;
