//! Tests of the registry and the checker.

mod checker;
mod limits;
mod live_code;
mod programs;
mod registry;
mod reports;
mod support;
