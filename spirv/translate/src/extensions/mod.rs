//! The extensions that need more than the grammar's tables. Each is a module that implements [`Hooks`].

mod abort;
mod aliasing;
mod arbitrary_precision;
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

use crate::hooks::Hooks;

/// Every extension module, in the order in which they are asked.
pub(crate) const ALL: &[&dyn Hooks] = &[
    &abort::Abort,
    &aliasing::Aliasing,
    &arbitrary_precision::ArbitraryPrecision,
    &cache_controls::CacheControls,
    &fast_math::FloatControls2,
    &fast_math::IntelFastMath,
    &fpga::Annotations,
    &fpga::Attributes,
    &fpga::LoopControls,
    &fpga::Registers,
    &fpga::UnstructuredLoops,
    &function_pointers::FunctionPointers,
    &gather_scatter::GatherScatter,
    &hints::ArithmeticFence,
    &hints::ExpectAssume,
    &hints::OptNone,
    &inline_assembly::InlineAssembly,
    &intel_subgroups::MotionEstimation,
    &intel_subgroups::Transfers,
    &kernel_attributes::KernelAttributes,
    &long_composites::LongComposites,
    &long_vectors::LongVectors,
    &matrices::Matrices,
    &max_error::MaxError,
    &poison::PoisonFreeze,
    &single_instructions::SingleInstructions,
    &small_floats::SmallFloats,
    &task_sequences::TaskSequences,
    &types::Int64Images,
    &types::Tokens,
    &variable_length_arrays::VariableLengthArrays,
    &vector_compute::ForeignFloatControl,
    &vector_compute::VectorCompute,
    &untyped_pointers::UntypedPointers,
    &weak_linkage::WeakLinkage,
    &crate::debug::AuxData,
];

/// What extensions remember while one function is translated.
#[derive(Default)]
pub(crate) struct State {
    aliasing: aliasing::Declared,
    annotated: fpga::Annotated,
    index_groups: Option<fpga::IndexGroups>,
}
