//! Several modules seen as one program, and what is known of its functions before any is run.

mod function_info;
mod indirect;
mod link;
mod summary;

pub(crate) use function_info::FunctionInfo;
pub(crate) use indirect::IndirectCallees;
pub(crate) use link::{Program, Symbol};
pub(crate) use summary::Summaries;
