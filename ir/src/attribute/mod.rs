//! Attributes of functions, parameters, results and variables.

mod form;
mod set;
mod table;

pub use form::AttrForm;
pub use set::{AttrList, AttrSet, AttrValue, Attribute};
pub use table::AttrKind;
pub(crate) use table::{AttrSites, AttrSubject};
