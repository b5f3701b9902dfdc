//! OpenCL C's barriers and fences.

use irtool_conventions::MemoryOrder;
use irtool_conventions::builtin::Barrier;
use irtool_ir::views::Call;
use irtool_spirv::Id;

use super::memory_model::Word;
use super::{Arg, arguments};
use crate::error::Result;
use crate::function::FunctionWriter;
use crate::opencl::is_before_opencl_2;

pub(super) fn lower(t: &mut FunctionWriter<'_>, call: Call<'_>, barrier: Barrier) -> Result<Option<Id>> {
    let (is_fence, group) = (barrier.is_fence(), barrier.scope());
    // OpenCL 1.2 has no other order for a fence.
    let is_old = is_fence && is_before_opencl_2(t.module);
    let order = if is_old { MemoryOrder::SequentiallyConsistent } else { barrier.order() };
    let ([flags], rest) = (arguments(call)?, &call.args()[1..]);
    let (stated_order, scope) = if is_fence { (rest.first(), rest.get(1)) } else { (None, rest.first()) };
    let semantics = match (t.fenced_memory(flags)?, t.memory_order(stated_order, order.semantics())?) {
        // A barrier that fences no memory has nothing to order.
        (Word::Known(0), _) if !is_fence => Word::Known(0),
        (memory, order) => t.union(memory, order)?,
    };
    let execution = (!is_fence).then_some(Arg::Word(group.0));
    let memory = t.memory_scope(scope, group)?;
    t.instruction_for(call, barrier.op(), execution.into_iter().chain([memory.into(), semantics.into()]))
}
