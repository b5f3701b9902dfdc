//! What the OpenCL environment settles: which modules are for it, the header, the handle types and the memory orders.
//!
//! The writers ask here for whatever another environment would answer differently. The builtins, which are OpenCL's
//! library, are in [`crate::builtins`].

pub(crate) mod handles;
mod header;
pub(crate) mod memory_order;
mod modes;

pub(crate) use header::{Triple, empty_module, is_before_opencl_2};
pub(crate) use modes::{EXECUTION_MODEL, FLOAT_MODES, HINTS, SIZES, vector_type_hint};
