//! The memory orders that SPIR-V allows each atomic instruction, and the memory that they order.

use irtool_spirv::{MemorySemantics as Semantics, Op};

const RELAXED: Semantics = Semantics(0);

/// An order, applied to local and global memory alike: a release publishes every earlier write, wherever it went.
pub(crate) fn on_all_memory(order: Semantics) -> Semantics {
    if order == RELAXED { order } else { order | Semantics::WorkgroupMemory | Semantics::CrossWorkgroupMemory }
}

/// The semantics of an exchange that succeeds, which SPIR-V wants at least as strong as those of one that fails.
pub(crate) fn covering(success: Semantics, failure: Semantics) -> Semantics {
    allowed_for(Op::AtomicCompareExchange, success | failure)
}

/// Semantics with one order, and without the half that `op` cannot have: a load has nothing to release.
pub(crate) fn allowed_for(op: Op, semantics: Semantics) -> Semantics {
    let has = |order| semantics.contains(order) || semantics.contains(Semantics::AcquireRelease);
    let acquires = has(Semantics::Acquire) && !matches!(op, Op::AtomicStore | Op::AtomicFlagClear);
    let order = match (acquires, has(Semantics::Release) && op != Op::AtomicLoad) {
        _ if semantics.contains(Semantics::SequentiallyConsistent) => Semantics::SequentiallyConsistent,
        (true, true) => Semantics::AcquireRelease,
        (true, false) => Semantics::Acquire,
        (false, true) => Semantics::Release,
        (false, false) => RELAXED,
    };
    let orders =
        Semantics::Acquire | Semantics::Release | Semantics::AcquireRelease | Semantics::SequentiallyConsistent;
    Semantics(semantics.0 & !orders.0) | order
}
