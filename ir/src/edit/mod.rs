//! Changing functions, and adding to them.

mod build_calls;
mod build_memory;
mod build_values;
mod builder;
mod copy;
mod edges;
mod editor;

pub use builder::{BuildError, Builder};
pub use copy::ValueMap;
pub use editor::Editor;
