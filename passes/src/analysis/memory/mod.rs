//! Facts about memory: what a pointer leads into, where it gets to, and what may read or write there.
//!
//! Every answer errs on the side of "it may".

mod address;
mod alias;
mod effects;
mod escape;
mod object;
mod tbaa;

pub use address::Address;
pub use alias::{AliasAnalysis, AliasResult, Effects, Footprint, MemoryLocation};
pub use effects::ModRef;
pub use escape::{Escapes, PointerUse};
pub use object::{ObjectKind, UnderlyingObject};
