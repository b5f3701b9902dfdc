//! The extensions for FPGAs, under Intel's names or Altera's. All are hints, and are left out where they are off.

mod annotations;
mod attributes;
mod loops;
mod registers;

pub(super) use annotations::{Annotated, Annotations};
pub(super) use attributes::Attributes;
pub(super) use loops::{IndexGroups, LoopControls, UnstructuredLoops};
pub(super) use registers::Registers;
