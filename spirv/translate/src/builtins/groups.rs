//! OpenCL C's work-group and sub-group functions.

use irtool_conventions::builtin::Group;
use irtool_ir::views::Call;
use irtool_spirv::{Id, Op, Scope, Version};

use super::{Arg, args_of, arguments};
use crate::error::Result;
use crate::function::FunctionWriter;

pub(super) fn lower(t: &mut FunctionWriter<'_>, call: Call<'_>, function: Group) -> Result<Option<Id>> {
    let Group { op, scope, operation } = function;
    if op == Op::GroupBroadcast && call.args().len() > 2 {
        return broadcast_by_coordinates(t, call, scope);
    }
    // Before 1.5 the lane to broadcast from must be a constant. A shuffle from it is the same.
    let is_dynamic = || call.args().last().is_some_and(|lane| lane.as_const().is_none());
    let needs_shuffle = op == Op::GroupNonUniformBroadcast && !t.settings.allows_version(Version::V1_5) && is_dynamic();
    let op = if needs_shuffle { Op::GroupNonUniformShuffle } else { op };
    let head = [Some(scope.0), operation.map(u32::from)].into_iter().flatten().map(Arg::Word);
    t.instruction_for(call, op, head.chain(args_of(call)))
}

/// `work_group_broadcast` with two or three local ids, which SPIR-V takes as a vector.
fn broadcast_by_coordinates(t: &mut FunctionWriter<'_>, call: Call<'_>, scope: Scope) -> Result<Option<Id>> {
    let ([value, first], ids) = (arguments(call)?, &call.args()[1..]);
    let lane = t.emit.ty(t.ir_type_of(first))?;
    let ty = t.out.type_vector(lane, ids.len() as u32);
    let lanes = ids.iter().map(|&id| t.value_as(id, lane)).collect::<Result<Vec<_>>>()?;
    let coordinates = t.assemble(ty, lanes);
    t.instruction_for(call, Op::GroupBroadcast, [Arg::Word(scope.0), Arg::Value(value), Arg::Id(coordinates)])
}
