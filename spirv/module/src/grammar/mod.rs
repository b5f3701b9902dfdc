//! SPIR-V's grammar: names, numbers, operands and requirements of opcodes, enumerants and extended instructions.
//!
//! ```
//! use irtool_spirv::{Capability, ExtInstSet, Op};
//!
//! let entry = Op::from_name("GenericCastToPtr").and_then(Op::entry).unwrap();
//! assert_eq!(entry.capabilities(), [Capability::Kernel]);
//! assert_eq!(entry.inputs()[0].name(), "Pointer");
//! assert_eq!(ExtInstSet::OpenCl.table().by_name("sqrt").unwrap().value(), 61);
//! ```

mod entry;
mod expected;
#[macro_use]
pub(crate) mod generated;
mod names;

pub(crate) use entry::rows;
pub use entry::{Category, Entry, OperandKind, OperandSpec, Quantifier, Table};
pub(crate) use expected::Expected;
pub use names::{ExtInstSet, Extension, Op, Version};
