//! Runs a program once, on terms in place of values, to get its trace.
//!
//! Both sides of a branch are run and merged where they meet, a loop's body is run for any one iteration, and a call is
//! run in its own context. So a term says exactly how a value follows from the ranks, wherever that is simple.

mod blocks;
mod budget;
mod calls;
mod control;
mod entry_points;
mod executor;
mod frame;
mod instructions;
mod loops;
mod merge;
mod models;
mod recursion;
mod run;
mod sharing;
mod skipped;
mod state;

pub(crate) use entry_points::execute;
