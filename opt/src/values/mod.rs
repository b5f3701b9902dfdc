//! What can be learned about values, and the passes that use it.

mod simplify;

pub use simplify::{simplify, simplify_with};
