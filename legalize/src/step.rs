//! The steps of legalization, in the order in which they run.

macro_rules! steps {
    ($($step:ident $flag:ident $name:literal $description:literal;)*) => {
        /// One rewrite. Steps run in the order of [`Step::all`], and each makes work mostly for those after it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Step {
            $(#[doc = concat!("`", $name, "`: ", $description, ".")] $step,)*
        }

        /// Each step, its name in a pipeline, and what it does.
        const STEPS: &[(Step, &str, &str)] = &[$((Step::$step, $name, $description),)*];

        bitflags::bitflags! {
            /// A set of steps.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub(crate) struct Steps: u64 {
                $(const $flag = 1 << Step::$step as u32;)*
                /// No step: something would have to be taken apart that is past the limits for that.
                const TOO_LARGE = 1 << STEPS.len();
            }
        }
    };
}

steps! {
    LowerBytes BYTES "lower-bytes" "Turn byte types into integers";
    ResolveAliases ALIASES "resolve-aliases" "Replace aliases by what they stand for";
    ExpandRounding ROUNDING "expand-rounding" "Round float operations as the IR asks, in software if need be";
    MergeConstructors CONSTRUCTORS "merge-constructors" "Call constructors and destructors in order of priority";
    ExposeVariables EXPOSE "expose-variables" "Keep consumers from assuming an external initializer";
    LowerTraps TRAPS "lower-traps" "Return from every function after a trap";
    LowerPrivateConstants PRIVATE "lower-private-constants" "Move or copy the constants of address space 0";
    InitializeLocalMemory LOCAL "initialize-local-memory" "Store the initializers of local memory where a kernel starts";
    LegalizeGlobals GLOBALS "legalize-globals" "Give global variables types that SPIR-V can keep in memory";
    SplitLongArrays LONG "split-long-arrays" "Split initializers that are too long for one instruction";
    LegalizeSignatures SIGNATURES "legalize-signatures" "Pass and return illegal types in legal ones";
    OrderBlocks BLOCKS "order-blocks" "Drop unreachable blocks, and put the rest after their dominators";
    LowerConstants CONSTANTS "lower-constants" "Turn illegal constant expressions into instructions";
    LowerFreeze FREEZE "lower-freeze" "Remove freeze, with the poison that it would stop";
    TraceFenceQueries FENCE_QUERIES "trace-fence-queries" "Answer get_fence from where its pointer came from";
    ExpandAtomics ATOMICS "expand-atomics" "Build missing atomic operations from cmpxchg";
    ExpandIntrinsics INTRINSICS "expand-intrinsics" "Write out the intrinsics that SPIR-V lacks";
    SplitAggregates AGGREGATES "split-aggregates" "Select, load and store aggregates by members";
    FlattenAggregates FLATTEN "flatten-aggregates" "Keep aggregates of illegal types in their members";
    SplitPhis PHIS "split-phis" "Merge small arrays member by member";
    ExpandBitcasts BITCASTS "expand-bitcasts" "Repack masks and odd vectors with shifts";
    ScalarizeVectors SCALARIZE "scalarize-vectors" "Take illegal vectors lane by lane";
    LegalizeMemory MEMORY "legalize-memory" "Allocate and index illegal types by their bytes";
    LegalizeBooleans BOOLEANS "legalize-booleans" "Turn i1 arithmetic into logic, and store i1 as i8";
    LegalizeSelectors SELECTORS "legalize-selectors" "Give indices, addresses and switches legal widths";
    ExpandWideArithmetic WIDE "expand-wide-arithmetic" "Divide wide integers, and convert them to and from floats";
    PromoteIntegers PROMOTE "promote-integers" "Widen odd integers to a legal width or whole limbs";
    SplitIntegers SPLIT "split-integers" "Split wide integers into 64-bit limbs";
    HoistAllocas ALLOCAS "hoist-allocas" "Move allocas of a fixed size to the entry block";
}

impl Step {
    /// Every step, in the order in which they run.
    pub fn all() -> impl Iterator<Item = Self> {
        STEPS.iter().map(|row| row.0)
    }

    /// The name of its pass, such as `promote-integers`.
    pub fn name(self) -> &'static str {
        STEPS[self as usize].1
    }

    /// What it does, in a line.
    pub fn description(self) -> &'static str {
        STEPS[self as usize].2
    }

    pub(crate) fn flag(self) -> Steps {
        Steps::from_bits_retain(1 << self as u32)
    }
}

impl Steps {
    /// The steps that rely on the order of bytes.
    pub(crate) const LITTLE_ENDIAN: Self =
        Self::GLOBALS.union(Self::ATOMICS).union(Self::BITCASTS).union(Self::PROMOTE).union(Self::SPLIT);

    /// These steps if `condition` holds, and none if not.
    #[inline]
    pub(crate) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }
}
