//! Symbolic memory: objects, their contents on each path, and accesses through terms of addresses.

mod access;
mod content;
mod escapes;
mod heap;
mod objects;
mod pointers;
mod snapshot;
mod targets;

pub(crate) use content::{FAR, Slot};
pub(crate) use heap::{Accessor, Globals, Heap, Pointee};
pub(crate) use snapshot::{Memory, ObjectId};
pub(crate) use targets::Target;
