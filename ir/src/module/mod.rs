//! Modules, and the globals in them.

mod contents;
mod definitions;
mod draft;
mod global;
mod globals;
mod linkage;
mod rewrite;

pub use contents::Module;
pub use global::{Global, GlobalId, GlobalKind};
pub use globals::Globals;
pub use linkage::*;
