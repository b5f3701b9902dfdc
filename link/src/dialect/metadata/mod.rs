//! Metadata and debug information. What a release cannot say of these is left out, and never made wrong.

mod attachments;
mod named;
mod nodes;
mod records;

use irtool_ir::{Context, MdNode, Module};

use super::{Dialect, Result};

pub(super) fn convert(module: &mut Module, to: Dialect) -> Result<()> {
    records::convert(module, to)?;
    attachments::convert(module, to)?;
    nodes::convert(module, to);
    named::convert(module, to);
    Ok(())
}

/// Whether the release has every operation of a `DIExpression`. Any other node has none.
fn is_readable(ctx: &Context, expression: MdNode, to: Dialect) -> bool {
    expression.operations(ctx).all(|operation| operation.is_in(to.version))
}
