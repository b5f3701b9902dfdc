//! Facts about memory: what a pointer leads into, where it gets to, and what may read or write there.
//!
//! Every answer errs on the side of "it may".

mod alias;
mod effects;
mod escape;
mod object;

pub use alias::{AliasAnalysis, AliasResult, MemoryLocation};
pub use effects::ModRef;
pub use escape::{Escapes, PointerUse};
pub use object::{ObjectKind, UnderlyingObject};
