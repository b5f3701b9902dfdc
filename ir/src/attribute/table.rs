//! The attributes that LLVM 7 to 23 know by name: how each is written, and where it may stand.

use super::AttrForm;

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
    ($($variant:ident = $text:literal, $form:ident, $($site:ident)|+, $subject:ident;)*) => {
        keywords! {
            /// An attribute that LLVM knows by name. The order is the one in which they are printed.
            #[non_exhaustive]
            pub enum AttrKind {
                $($variant = $text,)*
            }
        }

        const ROWS: &[(AttrForm, AttrSites, AttrSubject)] =
            &[$((AttrForm::$form, AttrSites::empty()$(.union(AttrSites::$site))+, AttrSubject::$subject),)*];
    };
}

impl AttrKind {
    /// The shape of its value.
    #[inline]
    pub fn form(self) -> AttrForm {
        ROWS[self as usize].0
    }

    pub(crate) fn sites(self) -> AttrSites {
        ROWS[self as usize].1
    }

    pub(crate) fn subject(self) -> AttrSubject {
        ROWS[self as usize].2
    }
}

attributes! {
    AllocAlign = "allocalign", Flag, PARAM, Int;
    AllocatedPointer = "allocptr", Flag, PARAM, Pointer;
    AlwaysInline = "alwaysinline", Flag, FUNCTION, Any;
    ArgMemOnly = "argmemonly", Flag, FUNCTION, Any;
    Builtin = "builtin", Flag, FUNCTION, Any;
    Cold = "cold", Flag, FUNCTION, Any;
    Convergent = "convergent", Flag, FUNCTION, Any;
    CoroOnlyDestroyWhenComplete = "coro_only_destroy_when_complete", Flag, FUNCTION, Any;
    CoroElideSafe = "coro_elide_safe", Flag, FUNCTION, Any;
    DeadOnReturn = "dead_on_return", OptionalBytes, PARAM, Pointer;
    DeadOnUnwind = "dead_on_unwind", Flag, PARAM, Pointer;
    DisableSanitizerInstrumentation = "disable_sanitizer_instrumentation", Flag, FUNCTION, Any;
    Flatten = "flatten", Flag, FUNCTION, Any;
    FnRetThunkExtern = "fn_ret_thunk_extern", Flag, FUNCTION, Any;
    Hot = "hot", Flag, FUNCTION, Any;
    HybridPatchable = "hybrid_patchable", Flag, FUNCTION, Any;
    ImmArg = "immarg", Flag, PARAM, Any;
    InReg = "inreg", Flag, PARAM | RESULT, Any;
    InaccessibleMemOnly = "inaccessiblememonly", Flag, FUNCTION, Any;
    InaccessibleMemOrArgMemOnly = "inaccessiblemem_or_argmemonly", Flag, FUNCTION, Any;
    InlineHint = "inlinehint", Flag, FUNCTION, Any;
    JumpTable = "jumptable", Flag, FUNCTION, Any;
    MinSize = "minsize", Flag, FUNCTION, Any;
    MustProgress = "mustprogress", Flag, FUNCTION, Any;
    Naked = "naked", Flag, FUNCTION, Any;
    Nest = "nest", Flag, PARAM, Pointer;
    NoAlias = "noalias", Flag, PARAM | RESULT, Pointer;
    NoBuiltin = "nobuiltin", Flag, FUNCTION, Any;
    NoCallback = "nocallback", Flag, FUNCTION, Any;
    NoCapture = "nocapture", Flag, PARAM, Pointer;
    NoCfCheck = "nocf_check", Flag, FUNCTION, Any;
    NoCreateUndefOrPoison = "nocreateundeforpoison", Flag, FUNCTION, Any;
    NoDivergenceSource = "nodivergencesource", Flag, FUNCTION, Any;
    NoDuplicate = "noduplicate", Flag, FUNCTION, Any;
    NoExt = "noext", Flag, PARAM | RESULT, Any;
    NoFree = "nofree", Flag, FUNCTION | PARAM, Any;
    NoIpa = "noipa", Flag, FUNCTION, Any;
    NoImplicitFloat = "noimplicitfloat", Flag, FUNCTION, Any;
    NoInline = "noinline", Flag, FUNCTION, Any;
    NoMerge = "nomerge", Flag, FUNCTION, Any;
    NoOutline = "nooutline", Flag, FUNCTION, Any;
    NoProfile = "noprofile", Flag, FUNCTION, Any;
    NoRecurse = "norecurse", Flag, FUNCTION, Any;
    NoRedZone = "noredzone", Flag, FUNCTION, Any;
    NoReturn = "noreturn", Flag, FUNCTION, Any;
    NoSanitizeBounds = "nosanitize_bounds", Flag, FUNCTION, Any;
    NoSanitizeCoverage = "nosanitize_coverage", Flag, FUNCTION, Any;
    NoSync = "nosync", Flag, FUNCTION, Any;
    NoUndef = "noundef", Flag, PARAM | RESULT, Value;
    NoUnwind = "nounwind", Flag, FUNCTION, Any;
    NonLazyBind = "nonlazybind", Flag, FUNCTION, Any;
    NonNull = "nonnull", Flag, PARAM | RESULT, Pointer;
    NullPointerIsValid = "null_pointer_is_valid", Flag, FUNCTION, Any;
    OptForFuzzing = "optforfuzzing", Flag, FUNCTION, Any;
    OptimizeForDebugging = "optdebug", Flag, FUNCTION, Any;
    OptimizeForSize = "optsize", Flag, FUNCTION, Any;
    OptimizeNone = "optnone", Flag, FUNCTION, Any;
    PresplitCoroutine = "presplitcoroutine", Flag, FUNCTION, Any;
    ReadNone = "readnone", Flag, FUNCTION | PARAM, Pointer;
    ReadOnly = "readonly", Flag, FUNCTION | PARAM, Pointer;
    Returned = "returned", Flag, PARAM, Any;
    ReturnsTwice = "returns_twice", Flag, FUNCTION, Any;
    SExt = "signext", Flag, PARAM | RESULT, Int;
    SafeStack = "safestack", Flag, FUNCTION, Any;
    SanitizeAddress = "sanitize_address", Flag, FUNCTION, Any;
    SanitizeAllocToken = "sanitize_alloc_token", Flag, FUNCTION, Any;
    SanitizeHwAddress = "sanitize_hwaddress", Flag, FUNCTION, Any;
    SanitizeMemTag = "sanitize_memtag", Flag, FUNCTION, Any;
    SanitizeMemory = "sanitize_memory", Flag, FUNCTION, Any;
    SanitizeNumericalStability = "sanitize_numerical_stability", Flag, FUNCTION, Any;
    SanitizeRealtime = "sanitize_realtime", Flag, FUNCTION, Any;
    SanitizeRealtimeBlocking = "sanitize_realtime_blocking", Flag, FUNCTION, Any;
    SanitizeThread = "sanitize_thread", Flag, FUNCTION, Any;
    SanitizeType = "sanitize_type", Flag, FUNCTION, Any;
    ShadowCallStack = "shadowcallstack", Flag, FUNCTION, Any;
    SkipProfile = "skipprofile", Flag, FUNCTION, Any;
    Speculatable = "speculatable", Flag, FUNCTION, Any;
    SpeculativeLoadHardening = "speculative_load_hardening", Flag, FUNCTION, Any;
    StackProtect = "ssp", Flag, FUNCTION, Any;
    StackProtectReq = "sspreq", Flag, FUNCTION, Any;
    StackProtectStrong = "sspstrong", Flag, FUNCTION, Any;
    StrictFp = "strictfp", Flag, FUNCTION, Any;
    SwiftAsync = "swiftasync", Flag, PARAM, Any;
    SwiftError = "swifterror", Flag, PARAM, Pointer;
    SwiftSelf = "swiftself", Flag, PARAM, Any;
    WillReturn = "willreturn", Flag, FUNCTION, Any;
    Writable = "writable", Flag, PARAM, Pointer;
    WriteOnly = "writeonly", Flag, FUNCTION | PARAM, Any;
    ZExt = "zeroext", Flag, PARAM | RESULT, Int;
    ByRef = "byref", Type, PARAM, Pointer;
    ByVal = "byval", OptionalType, PARAM, Pointer;
    ElementType = "elementtype", Type, PARAM, Pointer;
    InAlloca = "inalloca", OptionalType, PARAM, Pointer;
    Preallocated = "preallocated", Type, FUNCTION | PARAM, Pointer;
    StructRet = "sret", OptionalType, PARAM, Pointer;
    Align = "align", Alignment, PARAM | RESULT, Pointers;
    AllocKind = "allockind", AllocKind, FUNCTION, Any;
    AllocSize = "allocsize", AllocSize, FUNCTION, Any;
    Captures = "captures", Captures, PARAM, Pointer;
    DenormalFpEnv = "denormal_fpenv", Denormals, FUNCTION, Any;
    Dereferenceable = "dereferenceable", Bytes, PARAM | RESULT, Pointer;
    DereferenceableOrNull = "dereferenceable_or_null", Bytes, PARAM | RESULT, Pointer;
    Memory = "memory", Memory, FUNCTION, Any;
    NoFpClass = "nofpclass", FloatClasses, PARAM | RESULT, Floats;
    StackAlignment = "alignstack", StackAlignment, FUNCTION | PARAM | RESULT, Any;
    UwTable = "uwtable", UnwindTable, FUNCTION, Any;
    VScaleRange = "vscale_range", VScaleRange, FUNCTION, Any;
    Range = "range", Range, PARAM | RESULT, Ints;
    Initializes = "initializes", RangeList, PARAM, Pointer;
}
