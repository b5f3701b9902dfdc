//! The containers under the IR.

mod id_map;
mod interner;
mod table;

pub use id_map::{Id, IdMap};
pub(crate) use interner::Interner;
pub(crate) use table::Table;
