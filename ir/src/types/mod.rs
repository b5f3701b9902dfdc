//! Types, and how a target lays them out in memory.

mod align;
mod data_layout;
mod gep;
mod kind;
mod query;
mod role;
mod size;
mod target;
mod target_layouts;

pub use align::Align;
pub use data_layout::{DataLayout, DataLayoutError, DataLayoutErrorKind};
pub use gep::GepStep;
pub(crate) use kind::TypeEntry;
pub use kind::{FloatKind, FunctionType, StructType, TargetType, Type, TypeKind};
pub use role::TypeRole;
pub(crate) use size::Generation;
pub(crate) use target::TargetUses;
