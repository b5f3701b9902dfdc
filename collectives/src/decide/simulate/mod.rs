//! Simulates a region in one configuration: each member takes its steps, and collectives are matched as in a runtime.

mod loops;
mod matching;
mod schedule;
mod simulation;

pub(super) use simulation::{Conflict, Simulation, Stop};
