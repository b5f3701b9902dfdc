//! What a target allows.

use std::fmt;

use crate::step::{Step, Steps};

/// Something that core SPIR-V lacks and an extension adds. Legalization leaves it alone when the target has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// Integers of every width.
    AnyIntegerWidth,
    /// `i4`.
    Int4,
    /// Vectors of every length.
    AnyVectorLength,
    /// Vectors of pointers, with `llvm.masked.gather` and `llvm.masked.scatter`.
    PointerVectors,
    /// `llvm.bitreverse`.
    BitReverse,
    /// `atomicrmw fadd` and `atomicrmw fsub` on `float` and `double`.
    AtomicFloatAdd,
    /// `atomicrmw fadd` and `atomicrmw fsub` on `half`.
    AtomicHalfAdd,
    /// Atomic operations on 16-bit values.
    Atomics16,
    /// `atomicrmw fmin` and `atomicrmw fmax`.
    AtomicFloatMinMax,
    /// `alloca` with a count that is known only at run time, with `llvm.stacksave` and `llvm.stackrestore`.
    VariableLengthArrays,
    /// `freeze`.
    Freeze,
    /// `atomicrmw fadd`, `fsub`, `fmin` and `fmax` on two or four `half`s.
    AtomicHalfVectors,
    /// Division and square root that are correctly rounded, in a mode that a constrained intrinsic states.
    RoundedDivision,
    /// `llvm.trap` and `llvm.ubsantrap`.
    Abort,
    /// Constants with any number of members.
    LongComposites,
}

/// Each feature, its name in a pipeline, and the SPIR-V extension that brings it.
const FEATURES: [(Feature, &str, &str); 15] = [
    (Feature::AnyIntegerWidth, "any-integer-width", "SPV_INTEL_arbitrary_precision_integers"),
    (Feature::Int4, "int4", "SPV_INTEL_int4"),
    (Feature::AnyVectorLength, "any-vector-length", "SPV_INTEL_vector_compute"),
    (Feature::PointerVectors, "pointer-vectors", "SPV_INTEL_masked_gather_scatter"),
    (Feature::BitReverse, "bit-reverse", "SPV_KHR_bit_instructions"),
    (Feature::AtomicFloatAdd, "atomic-float-add", "SPV_EXT_shader_atomic_float_add"),
    (Feature::AtomicHalfAdd, "atomic-half-add", "SPV_EXT_shader_atomic_float16_add"),
    (Feature::Atomics16, "atomics16", "SPV_INTEL_16bit_atomics"),
    (Feature::AtomicFloatMinMax, "atomic-float-min-max", "SPV_EXT_shader_atomic_float_min_max"),
    (Feature::VariableLengthArrays, "variable-length-arrays", "SPV_INTEL_variable_length_array"),
    (Feature::Freeze, "freeze", "SPV_KHR_poison_freeze"),
    (Feature::AtomicHalfVectors, "atomic-half-vectors", "SPV_NV_shader_atomic_fp16_vector"),
    (Feature::RoundedDivision, "rounded-division", "SPV_INTEL_rounded_divide_sqrt"),
    (Feature::Abort, "abort", "SPV_KHR_abort"),
    (Feature::LongComposites, "long-composites", "SPV_INTEL_long_composites"),
];

impl Feature {
    /// Every feature.
    pub fn all() -> impl Iterator<Item = Self> {
        FEATURES.iter().map(|&(feature, ..)| feature)
    }

    /// Its name as a parameter of a pass: `legalize<bit-reverse>`.
    pub fn name(self) -> &'static str {
        FEATURES[self as usize].1
    }

    /// The feature with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|feature| feature.name() == name)
    }

    /// The SPIR-V extension that brings it.
    pub fn extension(self) -> &'static str {
        FEATURES[self as usize].2
    }
}

/// What a target allows. The default is core SPIR-V for OpenCL: integers of 8, 16, 32 and 64 bits, booleans
/// outside memory, and vectors of 2, 3, 4, 8 and 16 numbers or booleans.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Target {
    features: [bool; FEATURES.len()],
    /// The steps that it does not ask for.
    skipped: Steps,
}

impl Target {
    /// The same target with one more feature.
    #[must_use]
    pub fn with(mut self, feature: Feature) -> Self {
        self.features[feature as usize] = true;
        self
    }

    /// The same target with only these steps. Whatever the others are for is then legal as it is.
    #[must_use]
    pub fn with_steps(self, steps: impl IntoIterator<Item = Step>) -> Self {
        Self {
            skipped: Step::all().map(Step::flag).collect::<Steps>() - steps.into_iter().map(Step::flag).collect(),
            ..self
        }
    }

    /// Those of the steps that something needs which the target asks for.
    pub(crate) fn wanted(&self, needed: Steps) -> Steps {
        let wanted = needed - self.skipped;
        // What is too large for a step matters only to a target that may take that step.
        wanted.when(wanted != Steps::TOO_LARGE || self.skipped.is_empty())
    }

    /// Whether it has a feature.
    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.features[feature as usize]
    }

    /// Whether a value can be an integer of this width.
    pub fn allows_width(&self, bits: u32) -> bool {
        matches!(bits, 1 | 8 | 16 | 32 | 64)
            || self.has(Feature::AnyIntegerWidth)
            || bits == 4 && self.has(Feature::Int4)
    }

    /// Whether a vector can have this many lanes.
    pub fn allows_lanes(&self, lanes: u32) -> bool {
        matches!(lanes, 2 | 3 | 4 | 8 | 16) || self.has(Feature::AnyVectorLength)
    }
}

impl FromIterator<Feature> for Target {
    fn from_iter<I: IntoIterator<Item = Feature>>(features: I) -> Self {
        features.into_iter().fold(Self::default(), Self::with)
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(Feature::all().filter(|&feature| self.has(feature))).finish()
    }
}
