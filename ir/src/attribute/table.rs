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
    ($($variant:ident = $text:literal, $form:ident, $($site:ident)|+, $subject:ident, $since:literal;)*) => {
        keywords! {
            /// An attribute that LLVM knows by name. The order is the one in which they are printed.
            #[non_exhaustive]
            pub enum AttrKind {
                $($variant = $text,)*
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

attributes! {
    AllocAlign = "allocalign", Flag, PARAM, Int, 15;
    AllocatedPointer = "allocptr", Flag, PARAM, Pointer, 15;
    AlwaysInline = "alwaysinline", Flag, FUNCTION, Any, 7;
    ArgMemOnly = "argmemonly", Flag, FUNCTION, Any, 7;
    Builtin = "builtin", Flag, FUNCTION, Any, 7;
    Cold = "cold", Flag, FUNCTION, Any, 7;
    Convergent = "convergent", Flag, FUNCTION, Any, 7;
    CoroOnlyDestroyWhenComplete = "coro_only_destroy_when_complete", Flag, FUNCTION, Any, 18;
    CoroElideSafe = "coro_elide_safe", Flag, FUNCTION, Any, 20;
    DeadOnReturn = "dead_on_return", OptionalBytes, PARAM, Pointer, 21;
    DeadOnUnwind = "dead_on_unwind", Flag, PARAM, Pointer, 18;
    DisableSanitizerInstrumentation = "disable_sanitizer_instrumentation", Flag, FUNCTION, Any, 14;
    Flatten = "flatten", Flag, FUNCTION, Any, 23;
    FnRetThunkExtern = "fn_ret_thunk_extern", Flag, FUNCTION, Any, 15;
    Hot = "hot", Flag, FUNCTION, Any, 12;
    HybridPatchable = "hybrid_patchable", Flag, FUNCTION, Any, 19;
    ImmArg = "immarg", Flag, PARAM, Any, 9;
    InReg = "inreg", Flag, PARAM | RESULT, Any, 7;
    InaccessibleMemOnly = "inaccessiblememonly", Flag, FUNCTION, Any, 7;
    InaccessibleMemOrArgMemOnly = "inaccessiblemem_or_argmemonly", Flag, FUNCTION, Any, 7;
    InlineHint = "inlinehint", Flag, FUNCTION, Any, 7;
    JumpTable = "jumptable", Flag, FUNCTION, Any, 7;
    MinSize = "minsize", Flag, FUNCTION, Any, 7;
    MustProgress = "mustprogress", Flag, FUNCTION, Any, 12;
    Naked = "naked", Flag, FUNCTION, Any, 7;
    Nest = "nest", Flag, PARAM, Pointer, 7;
    NoAlias = "noalias", Flag, PARAM | RESULT, Pointer, 7;
    NoBuiltin = "nobuiltin", Flag, FUNCTION, Any, 7;
    NoCallback = "nocallback", Flag, FUNCTION, Any, 12;
    NoCapture = "nocapture", Flag, PARAM, Pointer, 7;
    NoCfCheck = "nocf_check", Flag, FUNCTION, Any, 7;
    NoCreateUndefOrPoison = "nocreateundeforpoison", Flag, FUNCTION, Any, 22;
    NoDivergenceSource = "nodivergencesource", Flag, FUNCTION, Any, 20;
    NoDuplicate = "noduplicate", Flag, FUNCTION, Any, 7;
    NoExt = "noext", Flag, PARAM | RESULT, Any, 20;
    NoFree = "nofree", Flag, FUNCTION | PARAM, Any, 9;
    NoIpa = "noipa", Flag, FUNCTION, Any, 23;
    NoImplicitFloat = "noimplicitfloat", Flag, FUNCTION, Any, 7;
    NoInline = "noinline", Flag, FUNCTION, Any, 7;
    NoMerge = "nomerge", Flag, FUNCTION, Any, 11;
    NoOutline = "nooutline", Flag, FUNCTION, Any, 23;
    NoProfile = "noprofile", Flag, FUNCTION, Any, 12;
    NoRecurse = "norecurse", Flag, FUNCTION, Any, 7;
    NoRedZone = "noredzone", Flag, FUNCTION, Any, 7;
    NoReturn = "noreturn", Flag, FUNCTION, Any, 7;
    NoSanitizeBounds = "nosanitize_bounds", Flag, FUNCTION, Any, 15;
    NoSanitizeCoverage = "nosanitize_coverage", Flag, FUNCTION, Any, 13;
    NoSync = "nosync", Flag, FUNCTION, Any, 9;
    NoUndef = "noundef", Flag, PARAM | RESULT, Value, 11;
    NoUnwind = "nounwind", Flag, FUNCTION, Any, 7;
    NonLazyBind = "nonlazybind", Flag, FUNCTION, Any, 7;
    NonNull = "nonnull", Flag, PARAM | RESULT, Pointer, 7;
    NullPointerIsValid = "null_pointer_is_valid", Flag, FUNCTION, Any, 11;
    OptForFuzzing = "optforfuzzing", Flag, FUNCTION, Any, 7;
    OptimizeForDebugging = "optdebug", Flag, FUNCTION, Any, 18;
    OptimizeForSize = "optsize", Flag, FUNCTION, Any, 7;
    OptimizeNone = "optnone", Flag, FUNCTION, Any, 7;
    PresplitCoroutine = "presplitcoroutine", Flag, FUNCTION, Any, 15;
    ReadNone = "readnone", Flag, FUNCTION | PARAM, Pointer, 7;
    ReadOnly = "readonly", Flag, FUNCTION | PARAM, Pointer, 7;
    Returned = "returned", Flag, PARAM, Any, 7;
    ReturnsTwice = "returns_twice", Flag, FUNCTION, Any, 7;
    SExt = "signext", Flag, PARAM | RESULT, Int, 7;
    SafeStack = "safestack", Flag, FUNCTION, Any, 7;
    SanitizeAddress = "sanitize_address", Flag, FUNCTION, Any, 7;
    SanitizeAllocToken = "sanitize_alloc_token", Flag, FUNCTION, Any, 22;
    SanitizeHwAddress = "sanitize_hwaddress", Flag, FUNCTION, Any, 7;
    SanitizeMemTag = "sanitize_memtag", Flag, FUNCTION, Any, 9;
    SanitizeMemory = "sanitize_memory", Flag, FUNCTION, Any, 7;
    SanitizeNumericalStability = "sanitize_numerical_stability", Flag, FUNCTION, Any, 19;
    SanitizeRealtime = "sanitize_realtime", Flag, FUNCTION, Any, 20;
    SanitizeRealtimeBlocking = "sanitize_realtime_blocking", Flag, FUNCTION, Any, 20;
    SanitizeThread = "sanitize_thread", Flag, FUNCTION, Any, 7;
    SanitizeType = "sanitize_type", Flag, FUNCTION, Any, 20;
    ShadowCallStack = "shadowcallstack", Flag, FUNCTION, Any, 7;
    SkipProfile = "skipprofile", Flag, FUNCTION, Any, 16;
    Speculatable = "speculatable", Flag, FUNCTION, Any, 7;
    SpeculativeLoadHardening = "speculative_load_hardening", Flag, FUNCTION, Any, 8;
    StackProtect = "ssp", Flag, FUNCTION, Any, 7;
    StackProtectReq = "sspreq", Flag, FUNCTION, Any, 7;
    StackProtectStrong = "sspstrong", Flag, FUNCTION, Any, 7;
    StrictFp = "strictfp", Flag, FUNCTION, Any, 7;
    SwiftAsync = "swiftasync", Flag, PARAM, Any, 13;
    SwiftError = "swifterror", Flag, PARAM, Pointer, 7;
    SwiftSelf = "swiftself", Flag, PARAM, Any, 7;
    WillReturn = "willreturn", Flag, FUNCTION, Any, 9;
    Writable = "writable", Flag, PARAM, Pointer, 18;
    WriteOnly = "writeonly", Flag, FUNCTION | PARAM, Any, 7;
    ZExt = "zeroext", Flag, PARAM | RESULT, Int, 7;
    ByRef = "byref", Type, PARAM, Pointer, 12;
    ByVal = "byval", OptionalType, PARAM, Pointer, 7;
    ElementType = "elementtype", Type, PARAM, Pointer, 13;
    InAlloca = "inalloca", OptionalType, PARAM, Pointer, 7;
    Preallocated = "preallocated", Type, FUNCTION | PARAM, Pointer, 11;
    StructRet = "sret", OptionalType, PARAM, Pointer, 7;
    Align = "align", Alignment, PARAM | RESULT, Pointers, 7;
    AllocKind = "allockind", AllocKind, FUNCTION, Any, 15;
    AllocSize = "allocsize", AllocSize, FUNCTION, Any, 7;
    Captures = "captures", Captures, PARAM, Pointer, 21;
    DenormalFpEnv = "denormal_fpenv", Denormals, FUNCTION, Any, 23;
    Dereferenceable = "dereferenceable", Bytes, PARAM | RESULT, Pointer, 7;
    DereferenceableOrNull = "dereferenceable_or_null", Bytes, PARAM | RESULT, Pointer, 7;
    Memory = "memory", Memory, FUNCTION, Any, 16;
    NoFpClass = "nofpclass", FloatClasses, PARAM | RESULT, Floats, 17;
    StackAlignment = "alignstack", StackAlignment, FUNCTION | PARAM | RESULT, Any, 7;
    UwTable = "uwtable", UnwindTable, FUNCTION, Any, 7;
    VScaleRange = "vscale_range", VScaleRange, FUNCTION, Any, 13;
    Range = "range", Range, PARAM | RESULT, Ints, 19;
    Initializes = "initializes", RangeList, PARAM, Pointer, 19;
}
