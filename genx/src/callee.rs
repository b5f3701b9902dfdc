//! What a function is, by its name and its calling convention.

use irtool_ir::mangling::base_name;
use irtool_ir::{CallingConv, Context, Global, GlobalId, IdMap, Instruction, Intrinsic, Module, Type};

use crate::space::is_generic;

/// The start of the names of the intrinsics behind `to_private`, `to_local` and `to_global`.
pub(crate) const EXPLICIT_CAST: &str = "llvm.vc.internal.cast.to.ptr.explicit";

/// What a called function is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Callee {
    /// It takes and returns tagged pointers.
    #[default]
    Tagged,
    /// It is defined here, has generic pointers in its signature, and can be copied.
    Specializable,
    /// A builtin or an intrinsic with an overload for each space. It accesses memory through the operand at this
    /// position, or through all.
    Accessor(Option<usize>),
    /// An overloaded intrinsic whose result is made of its first operands, so many of them.
    Passing(usize),
    /// A builtin that takes or gives generic pointers as plain data.
    Carrier,
    /// `to_private`, `to_local` and `to_global`.
    Query,
    /// It gives these numbers for private, local and global memory.
    Fence([u32; 3]),
    /// `__spirv_PtrCastToGeneric`
    Cast,
    /// A builtin that exists only for generic pointers.
    Unsupported,
}

/// Whether a function is entered from the host.
pub(crate) fn is_kernel(ctx: &Context, function: &Global) -> bool {
    function.calling_conv() == CallingConv::SPIR_KERNEL
        || function.attributes().function(ctx).string(ctx, "CMGenxMain").is_some()
}

/// OpenCL C's math functions with a second result, and its other builtins that take a pointer.
const ACCESSORS: [&str; 11] = [
    "fract",
    "frexp",
    "lgamma_r",
    "modf",
    "remquo",
    "sincos",
    "prefetch",
    "wait_group_events",
    "ndrange_2D",
    "ndrange_3D",
    "printf",
];

/// What follows `atomic_` or `atom_`, and may be followed by `_explicit`.
#[rustfmt::skip]
const ATOMICS: [&str; 19] = [
    "init", "load", "store", "exchange", "compare_exchange_strong", "compare_exchange_weak", "flag_test_and_set",
    "flag_clear", "add", "sub", "and", "or", "xor", "min", "max", "inc", "dec", "xchg", "cmpxchg",
];

/// The starts of the names of the builtins for pipes and for enqueueing, which SPIR-V defines on generic pointers.
#[rustfmt::skip]
const GENERIC_ONLY: [&str; 11] = [
    "__read_pipe_", "__write_pipe_", "__enqueue_kernel_", "__get_kernel_", "enqueue_marker", "__spirv_ReadPipe",
    "__spirv_WritePipe", "__spirv_ReservedReadPipe", "__spirv_ReservedWritePipe", "__spirv_Enqueue", "__spirv_GetKernel",
];

/// The starts of the names of other builtins that may write memory, but never write a pointer that they were not given.
const HARMLESS: [&str; 10] = [
    "barrier",
    "mem_fence",
    "read_mem_fence",
    "write_mem_fence",
    "atomic_work_item_fence",
    "work_group_",
    "sub_group_",
    "write_image",
    "async_work_group_",
    "__translate_sampler_initializer",
];

/// OpenCL C's builtins that only compute a value from their arguments or from the work-item. One that is missing here
/// costs tests of tags, and changes no result.
const COMPUTING: &str = "get_work_dim get_global_size get_global_id get_local_size get_enqueued_local_size get_local_id \
    get_num_groups get_group_id get_global_offset get_global_linear_id get_local_linear_id get_sub_group_size \
    get_max_sub_group_size get_num_sub_groups get_enqueued_num_sub_groups get_sub_group_id get_sub_group_local_id \
    get_image_width get_image_height get_image_depth get_image_dim get_image_array_size read_imagef read_imagei \
    read_imageui read_imageh acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos \
    cosh cospi erf erfc exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod hypot ilogb ldexp lgamma log log2 log10 \
    log1p logb mad maxmag minmag nan nextafter pow pown powr remainder rint rootn round rsqrt sin sinh sinpi sqrt tan \
    tanh tanpi tgamma trunc divide recip abs abs_diff add_sat hadd rhadd clamp clz ctz mad_hi mad_sat max min mul_hi \
    rotate sub_sat upsample popcount mad24 mul24 degrees mix radians step smoothstep sign cross dot distance length \
    normalize isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isfinite isinf isnan \
    isnormal isordered isunordered signbit any all bitselect select shuffle shuffle2";

fn is_computing(name: &str) -> bool {
    let conversion = name.strip_prefix("convert_").map(|ty| ty.trim_start_matches('u'));
    let plain = ["native_", "half_", "fast_"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    let types = ["char", "short", "int", "long", "half", "float", "double"];
    conversion.is_some_and(|ty| types.iter().any(|start| ty.starts_with(start)))
        || COMPUTING.split(' ').any(|known| known == plain)
}

fn is_atomic(name: &str) -> bool {
    let operation = name.strip_prefix("atomic_").or_else(|| name.strip_prefix("atom_")).unwrap_or_default();
    ATOMICS.contains(&operation.trim_start_matches("fetch_").trim_end_matches("_explicit"))
}

/// `vload4`, `vstorea_half8_rtz` and their kin.
fn is_vector_access(name: &str) -> bool {
    let Some(rest) = name.strip_prefix("vload").or_else(|| name.strip_prefix("vstore")) else { return false };
    let rest =
        rest.trim_start_matches("a_half").trim_start_matches("_half").trim_start_matches(|c: char| c.is_ascii_digit());
    ["", "_rte", "_rtz", "_rtp", "_rtn"].contains(&rest)
}

/// The name of a function without its mangling, and whether it had any.
pub(crate) fn source_name<'c>(ctx: &'c Context, function: &Global) -> (&'c str, bool) {
    let name = function.name().and_then(|name| name.as_str(ctx)).unwrap_or_default();
    base_name(name.as_bytes()).map_or((name, false), |name| (name, true))
}

pub(crate) fn classify_declaration(ctx: &Context, function: &Global) -> Callee {
    use Intrinsic::*;
    let (name, is_mangled) = source_name(ctx, function);
    let starts_with = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let gives_generic = function.value_type().as_function(ctx).is_some_and(|ty| is_generic(ctx, ty.result()));
    match (function.intrinsic(), name) {
        (Some(MaskedLoad | MaskedGather | MaskedExpandload), _) => Callee::Accessor(Some(1)),
        (Some(MaskedStore | MaskedScatter | MaskedCompressstore), _) => Callee::Accessor(Some(2)),
        (Some(VectorInsert), _) => Callee::Passing(2),
        (Some(FakeUse | IsConstant | Stacksave), _) => Callee::Carrier,
        (Some(_), _) if gives_generic => Callee::Passing(1),
        (Some(_), _) => Callee::Accessor(None),
        (_, "__to_private" | "__to_local" | "__to_global") => Callee::Query,
        (_, "to_private" | "to_local" | "to_global") if is_mangled => Callee::Query,
        _ if starts_with(&[EXPLICIT_CAST, "__spirv_GenericCastToPtr"]) => Callee::Query,
        _ if starts_with(&["__spirv_PtrCastToGeneric"]) => Callee::Cast,
        (_, "get_fence") if is_mangled => Callee::Fence([0, 1, 2]),
        _ if starts_with(&["__spirv_GenericPtrMemSemantics"]) => Callee::Fence([0, 0x100, 0x200]),
        _ if starts_with(&GENERIC_ONLY) => Callee::Unsupported,
        _ if starts_with(&["__spirv_Atomic", "__spirv_Load", "__spirv_Store"]) => Callee::Accessor(Some(1)),
        _ if starts_with(&["__spirv_Ptr", "__spirv_ConvertPtrToU"]) => Callee::Carrier,
        _ if starts_with(&["llvm.genx.rdregion", "llvm.genx.wrregion"]) => Callee::Carrier,
        _ if starts_with(&["__spirv_", "llvm."]) => {
            if gives_generic {
                Callee::Carrier
            } else {
                Callee::Accessor(None)
            }
        }
        _ if !is_mangled => Callee::Tagged,
        _ if ACCESSORS.contains(&name) || is_atomic(name) || is_vector_access(name) => Callee::Accessor(None),
        _ if starts_with(&["intel_sub_group_block_"]) => Callee::Accessor(None),
        _ => Callee::Tagged,
    }
}

/// Whether a declared function is one that the device provides, as far as its name says.
fn is_builtin(ctx: &Context, function: &Global) -> bool {
    let (name, is_mangled) = source_name(ctx, function);
    classify_declaration(ctx, function) != Callee::Tagged
        || name == "printf"
        || HARMLESS.iter().any(|prefix| name.starts_with(prefix))
        || (is_mangled && is_computing(name))
}

/// Tells the calls that run code from outside the module.
pub(crate) struct ForeignCalls {
    is_known: IdMap<GlobalId, bool>,
}

impl ForeignCalls {
    pub(crate) fn new(module: &Module) -> Self {
        let (ctx, mut is_known) = (module.context(), IdMap::new());
        for (id, global) in module.globals().iter().filter(|(_, global)| global.is_function()) {
            is_known[id] = match global.is_declaration() {
                true => is_builtin(ctx, global),
                false => !module.globals().is_interposable(ctx, id),
            };
        }
        Self { is_known }
    }

    /// Whether a direct call may run what is neither a builtin nor a definition of the module.
    pub(crate) fn is_foreign(&self, call: Instruction<'_>) -> bool {
        let callee = call.operands().first().and_then(|callee| callee.as_const());
        let callee = callee.and_then(|callee| call.function().globals().resolve_aliases(call.context(), callee));
        callee.is_none_or(|id| !self.is_known[id])
    }

    /// Whether a direct call may hand the module a pointer that was tagged elsewhere: in memory, or in any result.
    pub(crate) fn may_bring_tags(&self, call: Instruction<'_>) -> bool {
        self.is_foreign(call) && (call.may_write_memory() || call.ty() != Type::VOID)
    }
}
