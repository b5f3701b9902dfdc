//! Attributes of functions, parameters, results and variables.

mod set;
mod table;

pub use set::{AttrList, AttrSet, AttrValue, Attribute};
pub use table::AttrKind;
