//! OpenCL C's work-item functions and `__spirv_BuiltIn` calls, which read built-in variables.

use irtool_conventions::builtin::{Declaration, WorkItem};
use irtool_ir::Type;
use irtool_ir::views::Call;
use irtool_spirv::Id;

use super::constant_of;
use crate::error::Result;
use crate::function::FunctionWriter;

/// The type that a function takes its variable to have.
pub(super) fn variable_type(declaration: &Declaration<'_>) -> Type {
    let result = declaration.result();
    if declaration.params().is_empty() { result } else { declaration.context().vector_type(result, 3) }
}

pub(super) fn lower(t: &mut FunctionWriter<'_>, call: Call<'_>, function: WorkItem) -> Result<Id> {
    if !call.args().is_empty() {
        return t.read_dimension(function, call);
    }
    let (ty, value) = (t.ty(call.ty())?, t.read_builtin(function.variable)?);
    t.coerce(value, ty)
}

impl FunctionWriter<'_> {
    fn read_dimension(&mut self, function: WorkItem, call: Call<'_>) -> Result<Id> {
        let [dimension] = super::arguments(call)?;
        let ty = self.ty(call.ty())?;
        let beyond = function.beyond_dimensions();
        let known = constant_of(self.ctx, dimension);
        if known.is_some_and(|dimension| dimension >= 3) {
            return Ok(self.out.constant_bits(ty, beyond));
        }
        let all = self.read_builtin(function.variable)?;
        let lane = self.vector_parts(self.type_of(all)).ok_or_else(|| super::bad_call(call))?.0;
        if let Some(dimension) = known {
            let value = self.out.composite_extract(lane, all, &[dimension as u32]);
            return self.coerce(value, ty);
        }
        let dimension = self.value(dimension)?;
        let (bool, three) = (self.out.type_bool(), self.emit.out.constant_bits(self.type_of(dimension), 3));
        let exists = self.out.u_less_than(bool, dimension, three);
        let value = self.out.vector_extract_dynamic(lane, all, dimension);
        let (value, beyond) = (self.coerce(value, ty)?, self.out.constant_bits(ty, beyond));
        Ok(self.out.select(ty, exists, value, beyond))
    }
}
