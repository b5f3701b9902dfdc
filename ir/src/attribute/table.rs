//! The attributes that LLVM 7 to 23 know by name: how each is written, where it may stand, and since when.

use crate::{AttrForm, LlvmVersion};

bitflags::bitflags! {
    /// What an attribute can describe.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct AttrSites: u8 {
        const FUNCTION = 1;
        const PARAM = 1 << 1;
        const RESULT = 1 << 2;
    }
}

/// The type that a parameter or a result needs to carry an attribute. The plurals take vectors too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AttrSubject {
    Any,
    /// Anything but `void`.
    Value,
    Int,
    Ints,
    Floats,
    Pointer,
    Pointers,
}

macro_rules! attributes {
    ($($variant:ident = $text:literal ($code:literal), $form:ident, $($site:ident)|+, $subject:ident, $since:literal;)*) => {
        keywords! {
            /// An attribute that LLVM knows by name. The order is the one in which they are printed.
            #[non_exhaustive]
            pub enum AttrKind {
                $($variant = $text,)*
            }
        }

        /// The numbers that stand for attributes in bitcode.
        impl AttrKind {
            /// Its number in bitcode.
            pub fn code(self) -> u64 {
                [$($code),*][self as usize]
            }

            /// The attribute with this number in bitcode.
            pub fn from_code(code: u64) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        const ROWS: &[(AttrForm, AttrSites, AttrSubject, u8)] =
            &[$((AttrForm::$form, AttrSites::empty()$(.union(AttrSites::$site))+, AttrSubject::$subject, $since),)*];
    };
}

impl AttrKind {
    /// The shape of its value.
    #[inline]
    pub fn form(self) -> AttrForm {
        ROWS[self as usize].0
    }

    /// The release that brought it, or the oldest that is known.
    pub fn since(self) -> LlvmVersion {
        LlvmVersion::at(ROWS[self as usize].3)
    }

    pub(crate) fn sites(self) -> AttrSites {
        ROWS[self as usize].1
    }

    pub(crate) fn subject(self) -> AttrSubject {
        ROWS[self as usize].2
    }
}

// The number after the name is its code in bitcode.
attributes! {
    AllocAlign = "allocalign" (80), Flag, PARAM, Int, 15;
    AllocatedPointer = "allocptr" (81), Flag, PARAM, Pointer, 15;
    AlwaysInline = "alwaysinline" (2), Flag, FUNCTION, Any, 7;
    ArgMemOnly = "argmemonly" (45), Flag, FUNCTION, Any, 7;
    Builtin = "builtin" (35), Flag, FUNCTION, Any, 7;
    Cold = "cold" (36), Flag, FUNCTION, Any, 7;
    Convergent = "convergent" (43), Flag, FUNCTION, Any, 7;
    CoroOnlyDestroyWhenComplete = "coro_only_destroy_when_complete" (90), Flag, FUNCTION, Any, 18;
    CoroElideSafe = "coro_elide_safe" (98), Flag, FUNCTION, Any, 20;
    DeadOnReturn = "dead_on_return" (103), OptionalBytes, PARAM, Pointer, 21;
    DeadOnUnwind = "dead_on_unwind" (91), Flag, PARAM, Pointer, 18;
    DisableSanitizerInstrumentation = "disable_sanitizer_instrumentation" (78), Flag, FUNCTION, Any, 14;
    Flatten = "flatten" (108), Flag, FUNCTION, Any, 23;
    FnRetThunkExtern = "fn_ret_thunk_extern" (84), Flag, FUNCTION, Any, 15;
    Hot = "hot" (72), Flag, FUNCTION, Any, 12;
    HybridPatchable = "hybrid_patchable" (95), Flag, FUNCTION, Any, 19;
    ImmArg = "immarg" (60), Flag, PARAM, Any, 9;
    InReg = "inreg" (5), Flag, PARAM | RESULT, Any, 7;
    InaccessibleMemOnly = "inaccessiblememonly" (49), Flag, FUNCTION, Any, 7;
    InaccessibleMemOrArgMemOnly = "inaccessiblemem_or_argmemonly" (50), Flag, FUNCTION, Any, 7;
    InlineHint = "inlinehint" (4), Flag, FUNCTION, Any, 7;
    JumpTable = "jumptable" (40), Flag, FUNCTION, Any, 7;
    MinSize = "minsize" (6), Flag, FUNCTION, Any, 7;
    MustProgress = "mustprogress" (70), Flag, FUNCTION, Any, 12;
    Naked = "naked" (7), Flag, FUNCTION, Any, 7;
    Nest = "nest" (8), Flag, PARAM, Pointer, 7;
    NoAlias = "noalias" (9), Flag, PARAM | RESULT, Pointer, 7;
    NoBuiltin = "nobuiltin" (10), Flag, FUNCTION, Any, 7;
    NoCallback = "nocallback" (71), Flag, FUNCTION, Any, 12;
    NoCapture = "nocapture" (11), Flag, PARAM, Pointer, 7;
    NoCfCheck = "nocf_check" (56), Flag, FUNCTION, Any, 7;
    NoCreateUndefOrPoison = "nocreateundeforpoison" (105), Flag, FUNCTION, Any, 22;
    NoDivergenceSource = "nodivergencesource" (100), Flag, FUNCTION, Any, 20;
    NoDuplicate = "noduplicate" (12), Flag, FUNCTION, Any, 7;
    NoExt = "noext" (99), Flag, PARAM | RESULT, Any, 20;
    NoFree = "nofree" (62), Flag, FUNCTION | PARAM, Any, 9;
    NoIpa = "noipa" (109), Flag, FUNCTION, Any, 23;
    NoImplicitFloat = "noimplicitfloat" (13), Flag, FUNCTION, Any, 7;
    NoInline = "noinline" (14), Flag, FUNCTION, Any, 7;
    NoMerge = "nomerge" (66), Flag, FUNCTION, Any, 11;
    NoOutline = "nooutline" (107), Flag, FUNCTION, Any, 23;
    NoProfile = "noprofile" (73), Flag, FUNCTION, Any, 12;
    NoRecurse = "norecurse" (48), Flag, FUNCTION, Any, 7;
    NoRedZone = "noredzone" (16), Flag, FUNCTION, Any, 7;
    NoReturn = "noreturn" (17), Flag, FUNCTION, Any, 7;
    NoSanitizeBounds = "nosanitize_bounds" (79), Flag, FUNCTION, Any, 15;
    NoSanitizeCoverage = "nosanitize_coverage" (76), Flag, FUNCTION, Any, 13;
    NoSync = "nosync" (63), Flag, FUNCTION, Any, 9;
    NoUndef = "noundef" (68), Flag, PARAM | RESULT, Value, 11;
    NoUnwind = "nounwind" (18), Flag, FUNCTION, Any, 7;
    NonLazyBind = "nonlazybind" (15), Flag, FUNCTION, Any, 7;
    NonNull = "nonnull" (39), Flag, PARAM | RESULT, Pointer, 7;
    NullPointerIsValid = "null_pointer_is_valid" (67), Flag, FUNCTION, Any, 11;
    OptForFuzzing = "optforfuzzing" (57), Flag, FUNCTION, Any, 7;
    OptimizeForDebugging = "optdebug" (88), Flag, FUNCTION, Any, 18;
    OptimizeForSize = "optsize" (19), Flag, FUNCTION, Any, 7;
    OptimizeNone = "optnone" (37), Flag, FUNCTION, Any, 7;
    PresplitCoroutine = "presplitcoroutine" (83), Flag, FUNCTION, Any, 15;
    ReadNone = "readnone" (20), Flag, FUNCTION | PARAM, Pointer, 7;
    ReadOnly = "readonly" (21), Flag, FUNCTION | PARAM, Pointer, 7;
    Returned = "returned" (22), Flag, PARAM, Any, 7;
    ReturnsTwice = "returns_twice" (23), Flag, FUNCTION, Any, 7;
    SExt = "signext" (24), Flag, PARAM | RESULT, Int, 7;
    SafeStack = "safestack" (44), Flag, FUNCTION, Any, 7;
    SanitizeAddress = "sanitize_address" (30), Flag, FUNCTION, Any, 7;
    SanitizeAllocToken = "sanitize_alloc_token" (104), Flag, FUNCTION, Any, 22;
    SanitizeHwAddress = "sanitize_hwaddress" (55), Flag, FUNCTION, Any, 7;
    SanitizeMemTag = "sanitize_memtag" (64), Flag, FUNCTION, Any, 9;
    SanitizeMemory = "sanitize_memory" (32), Flag, FUNCTION, Any, 7;
    SanitizeNumericalStability = "sanitize_numerical_stability" (93), Flag, FUNCTION, Any, 19;
    SanitizeRealtime = "sanitize_realtime" (96), Flag, FUNCTION, Any, 20;
    SanitizeRealtimeBlocking = "sanitize_realtime_blocking" (97), Flag, FUNCTION, Any, 20;
    SanitizeThread = "sanitize_thread" (31), Flag, FUNCTION, Any, 7;
    SanitizeType = "sanitize_type" (101), Flag, FUNCTION, Any, 20;
    ShadowCallStack = "shadowcallstack" (58), Flag, FUNCTION, Any, 7;
    SkipProfile = "skipprofile" (85), Flag, FUNCTION, Any, 16;
    Speculatable = "speculatable" (53), Flag, FUNCTION, Any, 7;
    SpeculativeLoadHardening = "speculative_load_hardening" (59), Flag, FUNCTION, Any, 8;
    StackProtect = "ssp" (26), Flag, FUNCTION, Any, 7;
    StackProtectReq = "sspreq" (27), Flag, FUNCTION, Any, 7;
    StackProtectStrong = "sspstrong" (28), Flag, FUNCTION, Any, 7;
    StrictFp = "strictfp" (54), Flag, FUNCTION, Any, 7;
    SwiftAsync = "swiftasync" (75), Flag, PARAM, Any, 13;
    SwiftError = "swifterror" (47), Flag, PARAM, Pointer, 7;
    SwiftSelf = "swiftself" (46), Flag, PARAM, Any, 7;
    WillReturn = "willreturn" (61), Flag, FUNCTION, Any, 9;
    Writable = "writable" (89), Flag, PARAM, Pointer, 18;
    WriteOnly = "writeonly" (52), Flag, FUNCTION | PARAM, Any, 7;
    ZExt = "zeroext" (34), Flag, PARAM | RESULT, Int, 7;
    ByRef = "byref" (69), Type, PARAM, Pointer, 12;
    ByVal = "byval" (3), OptionalType, PARAM, Pointer, 7;
    ElementType = "elementtype" (77), Type, PARAM, Pointer, 13;
    InAlloca = "inalloca" (38), OptionalType, PARAM, Pointer, 7;
    Preallocated = "preallocated" (65), Type, FUNCTION | PARAM, Pointer, 11;
    StructRet = "sret" (29), OptionalType, PARAM, Pointer, 7;
    Align = "align" (1), Alignment, PARAM | RESULT, Pointers, 7;
    AllocKind = "allockind" (82), AllocKind, FUNCTION, Any, 15;
    AllocSize = "allocsize" (51), AllocSize, FUNCTION, Any, 7;
    Captures = "captures" (102), Captures, PARAM, Pointer, 21;
    DenormalFpEnv = "denormal_fpenv" (106), Denormals, FUNCTION, Any, 23;
    Dereferenceable = "dereferenceable" (41), Bytes, PARAM | RESULT, Pointer, 7;
    DereferenceableOrNull = "dereferenceable_or_null" (42), Bytes, PARAM | RESULT, Pointer, 7;
    Memory = "memory" (86), Memory, FUNCTION, Any, 16;
    NoFpClass = "nofpclass" (87), FloatClasses, PARAM | RESULT, Floats, 17;
    StackAlignment = "alignstack" (25), StackAlignment, FUNCTION | PARAM | RESULT, Any, 7;
    UwTable = "uwtable" (33), UnwindTable, FUNCTION, Any, 7;
    VScaleRange = "vscale_range" (74), VScaleRange, FUNCTION, Any, 13;
    Range = "range" (92), Range, PARAM | RESULT, Ints, 19;
    Initializes = "initializes" (94), RangeList, PARAM, Pointer, 19;
}
