//! A pass manager, analyses, transforms and legalization for LLVM IR.

#![forbid(unsafe_code)]

mod analysis;
mod manager;
mod registry;

pub mod legalize;

pub use analysis::*;
pub use manager::*;
pub use registry::*;

/// Adds the passes of this crate to a registry.
fn register_passes(_registry: &mut Registry) {}
