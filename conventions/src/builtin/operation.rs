//! What a builtin does, and the effects that follow from that. An instruction that is not listed may do anything.

use irtool_spirv::ext::opencl::Op as Std;
use irtool_spirv::grammar::OperandKind;
use irtool_spirv::{BuiltIn, Op, Scope};

use super::parameter::Access;

/// What a builtin does, in the terms of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operation {
    /// A core instruction.
    Core(Op),
    /// An instruction of `OpenCL.std`.
    Extended(Std),
    /// A read of a built-in variable.
    Variable(BuiltIn),
}

/// The work-items that perform a call together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Convergence {
    /// Those of a work-group.
    WorkGroup,
    /// Those of a sub-group, or the active ones among them.
    SubGroup,
    /// Those of the SPIR-V scope that the first argument gives.
    Stated,
    /// Nothing is known of the instruction, so any may.
    Unknown,
}

impl Convergence {
    pub(super) fn of_scope(scope: Scope) -> Self {
        if scope == Scope::Subgroup { Self::SubGroup } else { Self::WorkGroup }
    }
}

/// The first and the last of runs of opcodes.
type Runs = &'static [(Op, Op)];

/// The instructions whose result depends on their operands alone, be they those of other work-items.
const COMPUTATIONS: Runs = &[
    (Op::Undef, Op::Undef),
    (Op::ConstantTrue, Op::SpecConstantComposite),
    (Op::AccessChain, Op::PtrAccessChain),
    (Op::GenericPtrMemSemantics, Op::InBoundsPtrAccessChain),
    (Op::VectorExtractDynamic, Op::SampledImage),
    (Op::Image, Op::ImageQuerySize),
    (Op::ImageQueryLevels, Op::BitCount),
    (Op::GroupAll, Op::GroupSMax),
    (Op::IsValidReserveId, Op::IsValidReserveId),
    (Op::BuildNDRange, Op::BuildNDRange),
    (Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap),
    (Op::PtrEqual, Op::PtrDiff),
    (Op::FmaKHR, Op::FmaKHR),
    (Op::GroupNonUniformRotateKHR, Op::GroupNonUniformRotateKHR),
    (Op::SDot, Op::SUDotAccSat),
    (Op::SubgroupShuffleINTEL, Op::SubgroupShuffleXorINTEL),
    (Op::ConvertFToBF16INTEL, Op::ConvertBF16ToFINTEL),
    (Op::GroupIMulKHR, Op::GroupLogicalXorKHR),
];

const ATOMICS: Runs = &[
    (Op::AtomicLoad, Op::AtomicXor),
    (Op::AtomicFlagTestAndSet, Op::AtomicFlagClear),
    (Op::AtomicFMinEXT, Op::AtomicFMaxEXT),
    (Op::AtomicFAddEXT, Op::AtomicFAddEXT),
];

/// The other instructions with effects that a work-item performs by itself.
const SOLITARY: Runs = &[
    (Op::Load, Op::CopyMemorySized),
    (Op::MemoryBarrier, Op::MemoryBarrier),
    (Op::ReadPipe, Op::GetMaxPipePackets),
    (Op::EnqueueMarker, Op::GetDefaultQueue),
    (Op::ReadClockKHR, Op::ReadClockKHR),
    (Op::ReadPipeBlockingINTEL, Op::WritePipeBlockingINTEL),
];

fn is_in(runs: Runs, op: Op) -> bool {
    runs.iter().any(|(first, last)| (first.0..=last.0).contains(&op.0))
}

impl Operation {
    /// Whether it is an atomic instruction.
    pub fn is_atomic(self) -> bool {
        matches!(self, Self::Core(op) if is_in(ATOMICS, op))
    }

    pub(super) fn other_memory(self) -> Access {
        match self {
            Self::Extended(Std::printf) => Access::ReadWrite,
            Self::Extended(_) | Self::Variable(_) => Access::None,
            Self::Core(op) if is_in(COMPUTATIONS, op) => Access::None,
            Self::Core(Op::SubgroupBlockReadINTEL | Op::SubgroupBlockWriteINTEL) => Access::None,
            Self::Core(Op::ImageRead | Op::ImageSampleExplicitLod | Op::SubgroupImageBlockReadINTEL) => Access::Read,
            Self::Core(Op::ImageWrite | Op::SubgroupImageBlockWriteINTEL) => Access::Write,
            Self::Core(_) => Access::ReadWrite,
        }
    }

    pub(super) fn convergence(self) -> Option<Convergence> {
        let Self::Core(op) = self else { return None };
        let Some(entry) = op.entry() else { return Some(Convergence::Unknown) };
        let is_execution_scope = |kind, name| kind == OperandKind::IdScope && name == "Execution";
        if entry.inputs().first().is_some_and(|first| is_execution_scope(first.kind(), first.name())) {
            Some(Convergence::Stated)
        } else if entry.name().starts_with("Subgroup") || entry.name().starts_with("GroupNonUniform") {
            Some(Convergence::SubGroup)
        } else {
            let is_known = self.other_memory() != Access::ReadWrite || self.is_atomic() || is_in(SOLITARY, op);
            (!is_known).then_some(Convergence::Unknown)
        }
    }
}
