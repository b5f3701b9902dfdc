//! Mapping types, constants, attributes, metadata and code, within a module or into another.
//!
//! Cloning, inlining, retyping and linking all go through here. A [`Mapper`] maps what functions share, by a caller's
//! [`MapRules`]. [`Editor::copy_body`](crate::Editor::copy_body) maps what is local to one.

mod code;
mod copy;
mod graph;
mod mapper;
mod nodes;
mod rules;
mod types;

pub use copy::ValueMap;
pub use mapper::Mapper;
pub use rules::{MapRules, Rule};
