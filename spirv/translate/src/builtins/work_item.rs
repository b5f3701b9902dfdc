//! OpenCL C's work-item functions and `__spirv_BuiltIn` calls, which read built-in variables.

use irtool_ir::Type;
use irtool_ir::views::Call;
use irtool_spirv::{BuiltIn, Id};

use super::{Declaration, Lowering, constant_of, lowering};
use crate::error::Result;
use crate::function::FunctionWriter;

const FUNCTIONS: [(&str, BuiltIn); 22] = [
    ("get_work_dim", BuiltIn::WorkDim),
    ("get_global_size", BuiltIn::GlobalSize),
    ("get_global_id", BuiltIn::GlobalInvocationId),
    ("get_global_offset", BuiltIn::GlobalOffset),
    ("get_local_size", BuiltIn::WorkgroupSize),
    ("get_enqueued_local_size", BuiltIn::EnqueuedWorkgroupSize),
    ("get_local_id", BuiltIn::LocalInvocationId),
    ("get_num_groups", BuiltIn::NumWorkgroups),
    ("get_group_id", BuiltIn::WorkgroupId),
    ("get_global_linear_id", BuiltIn::GlobalLinearId),
    ("get_local_linear_id", BuiltIn::LocalInvocationIndex),
    ("get_sub_group_size", BuiltIn::SubgroupSize),
    ("get_max_sub_group_size", BuiltIn::SubgroupMaxSize),
    ("get_num_sub_groups", BuiltIn::NumSubgroups),
    ("get_enqueued_num_sub_groups", BuiltIn::NumEnqueuedSubgroups),
    ("get_sub_group_id", BuiltIn::SubgroupId),
    ("get_sub_group_local_id", BuiltIn::SubgroupLocalInvocationId),
    ("get_sub_group_eq_mask", BuiltIn::SubgroupEqMask),
    ("get_sub_group_ge_mask", BuiltIn::SubgroupGeMask),
    ("get_sub_group_gt_mask", BuiltIn::SubgroupGtMask),
    ("get_sub_group_le_mask", BuiltIn::SubgroupLeMask),
    ("get_sub_group_lt_mask", BuiltIn::SubgroupLtMask),
];

/// The variables that are 1 in a dimension that does not exist. The others are 0 there.
const COUNTS: [BuiltIn; 4] =
    [BuiltIn::GlobalSize, BuiltIn::WorkgroupSize, BuiltIn::EnqueuedWorkgroupSize, BuiltIn::NumWorkgroups];

/// The built-in that a function reads, and the type that it takes the variable to have.
pub(super) fn variable(declaration: &Declaration<'_>) -> Option<(BuiltIn, Type)> {
    let builtin = match declaration.name.strip_prefix("__spirv_BuiltIn") {
        Some(name) => BuiltIn::from_name(name)?,
        None => FUNCTIONS.iter().find(|row| Some(row.0) == declaration.opencl_name())?.1,
    };
    let (ctx, result) = (declaration.ctx, declaration.result);
    match declaration.params {
        [] if result != Type::VOID => Some((builtin, result)),
        [_] if result.is_int(ctx) && declaration.is_int(0) => Some((builtin, ctx.vector_type(result, 3))),
        _ => None,
    }
}

pub(super) fn recognise(declaration: &Declaration<'_>) -> Option<Lowering> {
    let (builtin, _) = variable(declaration)?;
    if !declaration.params.is_empty() {
        return lowering(move |t, call| t.read_dimension(builtin, call).map(Some));
    }
    lowering(move |t, call| {
        let (ty, value) = (t.ty(call.ty())?, t.read_builtin(builtin)?);
        t.coerce(value, ty).map(Some)
    })
}

impl FunctionWriter<'_> {
    fn read_dimension(&mut self, builtin: BuiltIn, call: Call<'_>) -> Result<Id> {
        let [dimension] = super::arguments(call)?;
        let ty = self.ty(call.ty())?;
        let beyond = u64::from(COUNTS.contains(&builtin));
        let known = constant_of(self.ctx, dimension);
        if known.is_some_and(|dimension| dimension >= 3) {
            return Ok(self.out.constant_bits(ty, beyond));
        }
        let all = self.read_builtin(builtin)?;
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
