//! Snapshots of a function's control flow: its graph, and its dominator trees.

mod block_lists;
mod dominators;
mod graph;
mod lengauer_tarjan;
#[cfg(test)]
mod tests;

pub use dominators::DomTree;
pub use graph::Cfg;
