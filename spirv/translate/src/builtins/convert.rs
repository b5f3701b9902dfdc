//! `convert_T`, with its saturation and rounding.

use irtool_conventions::builtin::{Conversion, Postfixes};
use irtool_ir::views::Call;
use irtool_spirv::{Decoration, Id};

use super::arguments;
use crate::error::Result;
use crate::function::FunctionWriter;

/// Gives a result the decorations that the end of a name asks for.
pub(super) fn decorate(t: &mut FunctionWriter<'_>, result: Id, postfixes: Postfixes) -> Result<()> {
    if postfixes.saturates {
        t.out.decorate(result, Decoration::SaturatedConversion);
    }
    postfixes.rounding.map_or(Ok(()), |mode| t.decorate_rounding(result, mode))
}

pub(super) fn lower(t: &mut FunctionWriter<'_>, call: Call<'_>, conversion: Conversion) -> Result<Id> {
    let [value] = arguments(call)?;
    if t.ir_type_of(value) == call.ty() && !conversion.always_saturates() {
        return t.value(value);
    }
    let result = t.unary(conversion.op, call.ty(), value)?;
    decorate(t, result, conversion.postfixes).map(|()| result)
}
