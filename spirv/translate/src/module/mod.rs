//! What stands outside function bodies: the header, variables, signatures, entry points and decorations.

mod annotations;
mod decorations;
mod entry_points;
mod functions;
mod header;
mod linkage;
mod stated_decorations;
mod variables;

pub(crate) use decorations::{alignment_word, text};
pub(crate) use functions::FunctionHeader;
pub(crate) use header::{Triple, empty_module, is_before_opencl_2};
