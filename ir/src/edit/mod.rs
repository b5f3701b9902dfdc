//! Changing functions, and adding to them.

mod build_calls;
mod build_memory;
mod build_values;
mod builder;
mod edges;
mod editor;
mod phis;

pub use builder::Builder;
pub use editor::Editor;
