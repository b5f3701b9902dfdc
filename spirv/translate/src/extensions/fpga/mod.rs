//! The extensions for FPGAs, under Intel's names or Altera's. All are hints, and are left out where they are off.

mod annotations;
mod attributes;
mod loops;
mod registers;

pub(super) use annotations::Annotations;
pub(super) use attributes::Attributes;
pub(super) use loops::{LoopControls, UnstructuredLoops};
pub(super) use registers::Registers;
