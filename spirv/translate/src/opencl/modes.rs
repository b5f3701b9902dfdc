//! The execution modes of a kernel.

use irtool_ir::{Context, FloatKind, Type, TypeKind};
use irtool_spirv::{ExecutionMode, ExecutionModel};

pub(crate) const EXECUTION_MODEL: ExecutionModel = ExecutionModel::Kernel;

/// The metadata of a kernel that is an execution mode, and how many numbers the mode has. Missing ones are 1.
pub(crate) const SIZES: [(&str, ExecutionMode, usize); 3] = [
    ("reqd_work_group_size", ExecutionMode::LocalSize, 3),
    ("work_group_size_hint", ExecutionMode::LocalSizeHint, 3),
    ("intel_reqd_sub_group_size", ExecutionMode::SubgroupSize, 1),
];

/// The execution modes of extensions that no result depends on, or that only allow a consumer more.
pub(crate) const HINTS: [ExecutionMode; 12] = [
    ExecutionMode::ArithmeticPoisonKHR,
    ExecutionMode::FastCompositeKernelINTEL,
    ExecutionMode::MaxWorkDimINTEL,
    ExecutionMode::MaxWorkgroupSizeINTEL,
    ExecutionMode::MaximumRegistersINTEL,
    ExecutionMode::MaximumRegistersIdINTEL,
    ExecutionMode::NamedMaximumRegistersINTEL,
    ExecutionMode::NoGlobalOffsetINTEL,
    ExecutionMode::NumSIMDWorkitemsINTEL,
    ExecutionMode::RegisterMapInterfaceINTEL,
    ExecutionMode::SchedulerTargetFmaxMhzINTEL,
    ExecutionMode::StreamingInterfaceINTEL,
];

/// The execution modes that say how floats are computed, and the widths at which OpenCL computes them so anyway.
pub(crate) const FLOAT_MODES: [(ExecutionMode, &[u64]); 9] = [
    (ExecutionMode::DenormFlushToZero, &[]),
    (ExecutionMode::DenormPreserve, &[64]),
    (ExecutionMode::FloatingPointModeALTINTEL, &[]),
    (ExecutionMode::FloatingPointModeIEEEINTEL, &[16, 32, 64]),
    (ExecutionMode::RoundingModeRTE, &[32, 64]),
    (ExecutionMode::RoundingModeRTNINTEL, &[]),
    (ExecutionMode::RoundingModeRTPINTEL, &[]),
    (ExecutionMode::RoundingModeRTZ, &[]),
    (ExecutionMode::SignedZeroInfNanPreserve, &[16, 32, 64]),
];

/// The number of lanes in the high half, and a code for their type in the low half.
pub(crate) fn vector_type_hint(ctx: &Context, ty: Type) -> Option<u32> {
    let code = match *ty.scalar(ctx).kind(ctx) {
        TypeKind::Int(width @ (8 | 16 | 32 | 64)) => width.ilog2() - 3,
        TypeKind::Float(kind @ (FloatKind::Half | FloatKind::Float | FloatKind::Double)) => kind.bits().ilog2(),
        _ => return None,
    };
    Some(ty.lanes(ctx).unwrap_or(0) << 16 | code)
}
