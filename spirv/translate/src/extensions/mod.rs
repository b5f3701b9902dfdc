//! The extensions that need more than the grammar's tables. Each is a module that implements the hooks of the
//! writers that it takes part in.

mod abort;
mod aliasing;
mod arbitrary_precision;
mod aux_data;
mod cache_controls;
mod fast_math;
mod fpga;
mod function_pointers;
mod gather_scatter;
mod hints;
mod inline_assembly;
mod intel_subgroups;
mod kernel_attributes;
mod long_composites;
mod long_vectors;
mod matrices;
mod max_error;
mod poison;
mod single_instructions;
mod small_floats;
mod support;
mod task_sequences;
mod types;
mod untyped_pointers;
mod variable_length_arrays;
mod vector_compute;
mod weak_linkage;

use crate::emit::EmitHooks;
use crate::function::{BuiltinHooks, FunctionHooks};
use crate::module::ModuleHooks;
use crate::plan::{Activation, Settings};

// The extension modules that have each kind of hooks, in the order in which they are asked.
const BUILTINS: &[&dyn BuiltinHooks] = &[
    &abort::Abort,
    &arbitrary_precision::ArbitraryPrecision,
    &gather_scatter::GatherScatter,
    &hints::ArithmeticFence,
    &hints::ExpectAssume,
    &intel_subgroups::MotionEstimation,
    &intel_subgroups::Transfers,
    &matrices::Matrices,
    &single_instructions::SingleInstructions,
    &small_floats::SmallFloats,
    &task_sequences::TaskSequences,
    &variable_length_arrays::VariableLengthArrays,
    &untyped_pointers::UntypedPointers,
];

const EMIT: &[&dyn EmitHooks] = &[
    &fast_math::FloatControls2,
    &fast_math::IntelFastMath,
    &fpga::Annotations,
    &fpga::Attributes,
    &function_pointers::FunctionPointers,
    &long_composites::LongComposites,
    &matrices::Matrices,
    &poison::PoisonFreeze,
    &types::Int64Images,
    &types::Tokens,
    &vector_compute::ForeignFloatControl,
    &vector_compute::VectorCompute,
    &untyped_pointers::UntypedPointers,
    &weak_linkage::WeakLinkage,
];

const FUNCTION: &[&dyn FunctionHooks] = &[
    &aliasing::Aliasing,
    &cache_controls::CacheControls,
    &fast_math::FloatControls2,
    &fpga::Attributes,
    &fpga::LoopControls,
    &fpga::Registers,
    &fpga::UnstructuredLoops,
    &function_pointers::FunctionPointers,
    &gather_scatter::GatherScatter,
    &hints::OptNone,
    &inline_assembly::InlineAssembly,
    &long_vectors::LongVectors,
    &max_error::MaxError,
    &poison::PoisonFreeze,
    &variable_length_arrays::VariableLengthArrays,
    &vector_compute::VectorCompute,
];

const MODULE: &[&dyn ModuleHooks] = &[
    &fast_math::FloatControls2,
    &kernel_attributes::KernelAttributes,
    &poison::PoisonFreeze,
    &vector_compute::VectorCompute,
    &aux_data::AuxData,
];

/// The extension modules that take part in one translation.
pub(crate) struct Active {
    pub(crate) builtins: Vec<&'static dyn BuiltinHooks>,
    pub(crate) emit: Vec<&'static dyn EmitHooks>,
    pub(crate) function: Vec<&'static dyn FunctionHooks>,
    pub(crate) module: Vec<&'static dyn ModuleHooks>,
}

impl Active {
    pub(crate) fn under(settings: &Settings<'_>) -> Self {
        fn active<H: Activation + ?Sized>(all: &[&'static H], settings: &Settings<'_>) -> Vec<&'static H> {
            all.iter().copied().filter(|hooks| hooks.is_active(settings)).collect()
        }
        Self {
            builtins: active(BUILTINS, settings),
            emit: active(EMIT, settings),
            function: active(FUNCTION, settings),
            module: active(MODULE, settings),
        }
    }
}
