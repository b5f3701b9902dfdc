//! Device-side enqueue: `ndrange_ND`, and the calls that clang makes of `enqueue_kernel` and the kernel queries.

use irtool_spirv::Op;

use super::declaration::Declaration;
use super::family::{Family, name_of, value_of};
use super::operation::Operation;
use super::parameter::{ANY, Access, Parameters, UNSIGNED, list};
use crate::mangling::ParamType;

/// A function of device-side enqueue. A block is passed as two arguments: its function and its literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Enqueue {
    /// `enqueue_kernel`: a queue, flags, a range, any events, the block, and any sizes.
    Kernel {
        /// Whether it takes a count, a list of events to wait for, and a place for its own.
        has_events: bool,
        /// Whether it takes a count and an array of the sizes of local memory.
        has_sizes: bool,
    },
    /// The query with this instruction. The block comes last.
    Query(Op),
    /// `ndrange_1D`, `ndrange_2D` or `ndrange_3D`.
    Range(u8),
}

/// Clang lowers those that start with `__` itself, and does not mangle them.
const FUNCTIONS: [(&str, Enqueue); 11] = [
    ("__enqueue_kernel_basic", Enqueue::Kernel { has_events: false, has_sizes: false }),
    ("__enqueue_kernel_basic_events", Enqueue::Kernel { has_events: true, has_sizes: false }),
    ("__enqueue_kernel_varargs", Enqueue::Kernel { has_events: false, has_sizes: true }),
    ("__enqueue_kernel_events_varargs", Enqueue::Kernel { has_events: true, has_sizes: true }),
    ("__get_kernel_work_group_size_impl", Enqueue::Query(Op::GetKernelWorkGroupSize)),
    (
        "__get_kernel_preferred_work_group_size_multiple_impl",
        Enqueue::Query(Op::GetKernelPreferredWorkGroupSizeMultiple),
    ),
    ("__get_kernel_max_sub_group_size_for_ndrange_impl", Enqueue::Query(Op::GetKernelNDrangeMaxSubGroupSize)),
    ("__get_kernel_sub_group_count_for_ndrange_impl", Enqueue::Query(Op::GetKernelNDrangeSubGroupCount)),
    ("ndrange_1D", Enqueue::Range(1)),
    ("ndrange_2D", Enqueue::Range(2)),
    ("ndrange_3D", Enqueue::Range(3)),
];

impl Family for Enqueue {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        // Older versions of clang name the forms with sizes `vaargs`.
        if let Some(form) = declaration.name().strip_prefix("__enqueue_kernel_") {
            return Some(Self::Kernel { has_events: form.contains("events"), has_sizes: form.ends_with("args") });
        }
        let function = value_of(&FUNCTIONS, declaration.name())?;
        (!matches!(function, Self::Range(_)) || declaration.opencl_name().is_some()).then_some(function)
    }

    fn rows() -> Vec<Self> {
        FUNCTIONS.map(|row| row.1).to_vec()
    }

    fn name(&self, _: &[ParamType], _: &ParamType) -> Option<String> {
        name_of(&FUNCTIONS, *self).map(String::from)
    }

    fn operation(&self) -> Operation {
        Operation::Core(match *self {
            Self::Kernel { .. } => Op::EnqueueKernel,
            Self::Query(op) => op,
            Self::Range(_) => Op::BuildNDRange,
        })
    }

    fn parameters(&self, count: usize) -> Parameters {
        let read = ANY.accessed(Access::Read);
        let (generic, event) = (read.generic_only(), ANY.output().generic_only());
        match self {
            Self::Kernel { has_events: true, .. } => {
                list(&[ANY, ANY, read, ANY, generic, event, generic, generic], read)
            }
            Self::Kernel { .. } => list(&[ANY, ANY, read, generic, generic], read),
            Self::Query(_) if count > 2 => list(&[read], generic),
            Self::Query(_) => list(&[], generic),
            Self::Range(1) => list(&[], UNSIGNED),
            Self::Range(_) => list(&[], UNSIGNED.input()),
        }
    }
}
