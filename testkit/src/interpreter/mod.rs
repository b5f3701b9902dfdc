//! The interpreter.

mod access;
mod constants;
mod error;
mod external;
mod format;
mod intrinsic;
mod machine;
mod memory;
mod operation;
mod options;
mod value;

pub use error::{Fault, RunError};
pub use external::ExternalCall;
use format::is_nan;
pub use machine::Interpreter;
pub use memory::Memory;
pub(crate) use memory::{Byte, encode};
pub use options::{MemoryModel, RunOptions};
pub use value::{Partial, Val};

type Result<T, E = Fault> = std::result::Result<T, E>;
