//! What an operation gives on constants. The folder, legalization and the checker all ask here.

mod floats;
mod intrinsics;
mod loads;
pub(crate) mod rounding;
mod scalars;
mod shapes;

pub use intrinsics::{checked_operation, fold_int_intrinsic, fold_intrinsic};
pub use loads::fold_load;
pub use rounding::has_standard_meaning;
pub use scalars::IntResult;
pub use shapes::fold_constants;

/// The widest integer that is worth folding. Each result is kept, and could take far more memory than its text.
pub const MAX_FOLDED_WIDTH: u32 = 1 << 16;
