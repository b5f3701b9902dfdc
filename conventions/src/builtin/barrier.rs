//! OpenCL C's barriers and fences.

use irtool_spirv::{Op, Scope};

use super::declaration::Declaration;
use super::family::Family;
use super::operation::Operation;
use super::parameter::{ORDER, Parameters, SCOPE, UNSIGNED, list};
use crate::mangling::ParamType;
use crate::memory_model::MemoryOrder::{self, Acquire, AcquireRelease, Release, SequentiallyConsistent};

/// A barrier or a fence. It takes [fence flags](crate::FenceFlags), then a fence may take an order, and either a scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Barrier {
    /// `barrier`, the name that OpenCL 1.2 has for `work_group_barrier`.
    Plain,
    /// `work_group_barrier`
    WorkGroup,
    /// `sub_group_barrier`
    SubGroup,
    /// `intel_work_group_barrier_arrive`
    Arrive,
    /// `intel_work_group_barrier_wait`
    Wait,
    /// `mem_fence`
    Fence,
    /// `read_mem_fence`
    ReadFence,
    /// `write_mem_fence`
    WriteFence,
    /// `atomic_work_item_fence`
    AtomicFence,
}

/// Each function in the order of the variants, its instruction, and how it orders memory.
const FUNCTIONS: [(&str, Barrier, Op, MemoryOrder); 9] = [
    ("barrier", Barrier::Plain, Op::ControlBarrier, SequentiallyConsistent),
    ("work_group_barrier", Barrier::WorkGroup, Op::ControlBarrier, SequentiallyConsistent),
    ("sub_group_barrier", Barrier::SubGroup, Op::ControlBarrier, SequentiallyConsistent),
    ("intel_work_group_barrier_arrive", Barrier::Arrive, Op::ControlBarrierArriveINTEL, Release),
    ("intel_work_group_barrier_wait", Barrier::Wait, Op::ControlBarrierWaitINTEL, Acquire),
    ("mem_fence", Barrier::Fence, Op::MemoryBarrier, AcquireRelease),
    ("read_mem_fence", Barrier::ReadFence, Op::MemoryBarrier, Acquire),
    ("write_mem_fence", Barrier::WriteFence, Op::MemoryBarrier, Release),
    ("atomic_work_item_fence", Barrier::AtomicFence, Op::MemoryBarrier, SequentiallyConsistent),
];

impl Barrier {
    /// Its instruction.
    pub fn op(self) -> Op {
        FUNCTIONS[self as usize].2
    }

    /// Whether it only orders memory, and waits for no one.
    pub fn is_fence(self) -> bool {
        self.op() == Op::MemoryBarrier
    }

    /// The work-items that a barrier is for, and the scope of the memory order unless an argument states one.
    pub fn scope(self) -> Scope {
        if self == Self::SubGroup { Scope::Subgroup } else { Scope::Workgroup }
    }

    /// How it orders memory, unless an argument states that.
    pub fn order(self) -> MemoryOrder {
        FUNCTIONS[self as usize].3
    }
}

impl Family for Barrier {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        let name = declaration.opencl_name().filter(|_| declaration.is_int(0))?;
        FUNCTIONS.iter().find(|row| row.0 == name).map(|row| row.1)
    }

    fn rows() -> Vec<Self> {
        FUNCTIONS.map(|row| row.1).to_vec()
    }

    fn name(&self, _: &[ParamType], _: &ParamType) -> Option<String> {
        Some(FUNCTIONS[*self as usize].0.into())
    }

    fn operation(&self) -> Operation {
        Operation::Core(self.op())
    }

    fn parameters(&self, _: usize) -> Parameters {
        list(if self.is_fence() { &[UNSIGNED, ORDER] } else { &[UNSIGNED] }, SCOPE)
    }

    fn group(&self) -> Option<Scope> {
        (!self.is_fence()).then(|| self.scope())
    }
}
