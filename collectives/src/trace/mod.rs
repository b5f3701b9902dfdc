//! What is left of a program when all but its collectives, and what decides them, is taken away.

mod paths;
mod steps;

pub(crate) use paths::{Fork, Guard};
pub(crate) use steps::{Action, Carried, Creation, Event, Gap, Loop, Membership, Source, Step, Trace};
