//! Facts about functions and modules, which [`Analyses`](crate::Analyses) can cache.

mod call_graph;
mod dominance;
mod frontier_index;
mod loop_search;
mod loops;
mod memory;

pub use call_graph::CallGraph;
pub use dominance::{ControlDependence, Frontiers, PostDomTree};
pub use loops::{Loop, LoopForest};
pub use memory::*;
