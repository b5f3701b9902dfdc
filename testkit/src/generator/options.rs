//! What generated programs may contain.

use irtool_ir::DataLayout;

const SPIR64_LAYOUT: &str = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";

macro_rules! features {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $default:literal;)*) => {
        /// Something that generated programs may contain, or a form that they take.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Feature {
            $($(#[$doc])* #[doc = concat!("\n\nOn by default: ", $default, ".")] $variant,)*
        }

        impl Feature {
            /// Every feature.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name on the command line.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// The feature with this [`name`](Self::name).
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|feature| feature.name() == name)
            }

            fn is_default(self) -> bool {
                [$($default),*][self as usize]
            }
        }
    };
}

features! {
    /// Integers of any width up to 128 bits.
    OddIntegers = "odd-integers", true;
    /// Integers of over 128 bits.
    HugeIntegers = "huge-integers", true;
    /// Vectors of 1 to 17 lanes.
    Vectors = "vectors", true;
    /// `half`, `float` and `double`, in operations that have one right result.
    Floats = "floats", true;
    /// Calls of intrinsics.
    Intrinsics = "intrinsics", true;
    /// Atomic operations and fences.
    Atomics = "atomics", true;
    /// Calls through pointers.
    IndirectCalls = "indirect-calls", true;
    /// Functions that call themselves.
    Recursion = "recursion", true;
    /// `for` loops, chains of comparisons and branches that decide one another, as front ends write them.
    ControlIdioms = "control-idioms", false;
    /// Generic pointers, made by `addrspacecast` instructions and accessed by loads, stores, gathers and scatters.
    /// This much is what Intel's GenX pass resolves.
    GenericPointers = "generic-pointers", false;
    /// With generic pointers: also null, constant expressions and initializers, atomics, and all memory intrinsics.
    GenericPointersEverywhere = "generic-pointers-everywhere", false;
    /// With generic pointers: OpenCL's `to_global`, `to_local` and `to_private`.
    AddressSpaceQueries = "address-space-queries", false;
    /// With intrinsics: stack slots that are copied and accessed in parts, as unoptimized code does with structs.
    StackSlots = "stack-slots", false;
    /// An OpenCL kernel, `test(global int *out, global int *in)`, in place of `main`. It leaves out what OpenCL
    /// lacks or computes inexactly: indirect calls, recursion, `half`, `frem`, and division and roots of `float`.
    Kernel = "kernel", false;
    /// Pointers that name their pointee, as they did before LLVM 15.
    TypedPointers = "typed-pointers", false;
}

/// What generated programs may contain.
///
/// ```
/// # use irtool_testkit::{Feature, GenerateOptions};
/// let options = GenerateOptions::default().with(Feature::Kernel).without(Feature::Floats).with_statements(20);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct GenerateOptions {
    features: u32,
    pub(super) statements: usize,
    pub(super) layout: DataLayout,
}

impl Default for GenerateOptions {
    fn default() -> Self {
        let none = Self { features: 0, statements: 40, layout: SPIR64_LAYOUT.parse().expect("the layout is valid") };
        Feature::ALL.iter().copied().filter(|feature| feature.is_default()).fold(none, Self::with)
    }
}

impl GenerateOptions {
    /// Turns a feature on.
    pub fn with(self, feature: Feature) -> Self {
        Self { features: self.features | 1 << feature as u32, ..self }
    }

    /// Turns a feature off.
    pub fn without(self, feature: Feature) -> Self {
        Self { features: self.features & !(1 << feature as u32), ..self }
    }

    /// Whether a feature is on.
    pub fn has(&self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 != 0
    }

    /// Sets the most statements that a program has; 40 by default. Each is some tens of instructions.
    pub fn with_statements(self, statements: usize) -> Self {
        Self { statements, ..self }
    }

    /// Sets the data layout, which is that of `spir64` by default. The stack is in address space 0 whatever it says.
    pub fn with_data_layout(self, layout: DataLayout) -> Self {
        Self { layout, ..self }
    }
}
