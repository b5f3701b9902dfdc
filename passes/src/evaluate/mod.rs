//! What an operation gives on constants. The folder, legalization and the checker all ask here.

mod floats;
pub(crate) mod rounding;
mod scalars;
mod shapes;

use irtool_ir::{Const, Context, Intrinsic, Type};

pub use rounding::has_standard_meaning;
pub use scalars::IntResult;
pub use shapes::fold_constants;

/// The widest integer that is worth folding. Each result is kept, and could take far more memory than its text.
pub const MAX_FOLDED_WIDTH: u32 = 1 << 16;

/// The result, of type `ty`, of an integer intrinsic on constants, if it is one that is known.
pub fn fold_intrinsic(ctx: &Context, intrinsic: Intrinsic, ty: Type, args: &[Const]) -> Option<Const> {
    shapes::lanewise(ctx, ty, args, |ty, lanes| scalars::intrinsic(ctx, intrinsic, ty, lanes))
}
