//! OpenCL C's barriers and fences.

use irtool_spirv::{MemorySemantics as Semantics, Op, Scope};

use super::memory_model::Word;
use super::{Arg, Declaration, Lowering, arguments, lowering};
use crate::opencl::is_before_opencl_2;

/// Each function, its instruction, the work-items that it is for, and how it orders memory.
const FUNCTIONS: [(&str, Op, Scope, Semantics); 9] = [
    ("barrier", Op::ControlBarrier, Scope::Workgroup, Semantics::SequentiallyConsistent),
    ("work_group_barrier", Op::ControlBarrier, Scope::Workgroup, Semantics::SequentiallyConsistent),
    ("sub_group_barrier", Op::ControlBarrier, Scope::Subgroup, Semantics::SequentiallyConsistent),
    ("intel_work_group_barrier_arrive", Op::ControlBarrierArriveINTEL, Scope::Workgroup, Semantics::Release),
    ("intel_work_group_barrier_wait", Op::ControlBarrierWaitINTEL, Scope::Workgroup, Semantics::Acquire),
    ("mem_fence", Op::MemoryBarrier, Scope::Workgroup, Semantics::AcquireRelease),
    ("read_mem_fence", Op::MemoryBarrier, Scope::Workgroup, Semantics::Acquire),
    ("write_mem_fence", Op::MemoryBarrier, Scope::Workgroup, Semantics::Release),
    ("atomic_work_item_fence", Op::MemoryBarrier, Scope::Workgroup, Semantics::SequentiallyConsistent),
];

pub(super) fn recognise(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration.opencl_name().filter(|_| declaration.is_int(0))?;
    let &(_, op, group, order) = FUNCTIONS.iter().find(|row| row.0 == name)?;
    // OpenCL 1.2 has no other order for a fence.
    let is_old = op == Op::MemoryBarrier && is_before_opencl_2(declaration.settings.module);
    let order = if is_old { Semantics::SequentiallyConsistent } else { order };
    lowering(move |t, call| {
        let ([flags], rest) = (arguments(call)?, &call.args()[1..]);
        let (stated_order, scope) =
            if op == Op::MemoryBarrier { (rest.first(), rest.get(1)) } else { (None, rest.first()) };
        let semantics = match (t.fenced_memory(flags)?, t.memory_order(stated_order, order)?) {
            // A barrier that fences no memory has nothing to order.
            (Word::Known(0), _) if op != Op::MemoryBarrier => Word::Known(0),
            (memory, order) => t.union(memory, order)?,
        };
        let execution = (op != Op::MemoryBarrier).then_some(Arg::Word(group.0));
        let memory = t.memory_scope(scope, group)?;
        t.instruction_for(call, op, execution.into_iter().chain([memory.into(), semantics.into()]))
    })
}
