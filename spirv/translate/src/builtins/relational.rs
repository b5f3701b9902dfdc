//! OpenCL C's relational functions, whose truth is 1 in a scalar and all ones in a vector.

use irtool_conventions::builtin::Relational;
use irtool_ir::views::Call;
use irtool_spirv::{Id, Op};
use smallvec::SmallVec;

use super::arguments;
use crate::error::Result;
use crate::function::FunctionWriter;

pub(super) fn lower(t: &mut FunctionWriter<'_>, call: Call<'_>, test: Relational) -> Result<Id> {
    if test.is_reduction() {
        return reduction(t, call, test.op);
    }
    let ty = t.ty(call.ty())?;
    let operands = call.args().iter().map(|&arg| t.value(arg)).collect::<Result<SmallVec<[Id; 2]>>>()?;
    let bools = t.bools_like(ty);
    let holds = t.out.emit(test.op, bools, &operands[..]);
    let truth = if call.ty().is_vector(t.ctx) { u64::MAX } else { 1 };
    Ok(if ty == bools { holds } else { t.widen_bool(holds, ty, truth) })
}

/// `any` and `all`, which look at the sign of each lane.
fn reduction(t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Id> {
    let [value] = arguments(call)?;
    let (ty, mut holds) = (t.ty(call.ty())?, t.value(value)?);
    let (lanes, bool) = (t.type_of(holds), t.out.type_bool());
    if t.component_of(lanes) != bool {
        let (bools, zero) = (t.bools_like(lanes), t.out.constant_null(lanes));
        holds = t.out.s_less_than(bools, holds, zero);
    }
    if t.vector_parts(lanes).is_some() {
        holds = t.out.emit(op, bool, holds);
    }
    t.coerce(holds, ty)
}
