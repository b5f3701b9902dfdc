//! Attributes of functions, parameters, results and variables.

mod denormal;
mod form;
mod set;
mod table;

pub use denormal::{DenormalKind, DenormalMode};
pub use form::AttrForm;
pub use set::{AttrList, AttrSet, AttrValue, Attribute};
pub use table::AttrKind;
pub(crate) use table::{AttrSites, AttrSubject};
