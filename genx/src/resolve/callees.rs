//! What each function, and each instruction, does with the generic pointers that it is given.

use irtool_ir::mangling::base_name;
use irtool_ir::{CastOp, Context, Flags, Function, Global, GlobalId, IdMap, Instruction, Intrinsic, Module, Op, Type};
use irtool_passes::CallGraph;

use super::types::Types;
use crate::dynamic::{EXPLICIT_CAST, is_kernel};
use crate::space::{Space, is_generic};

/// What a called function is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Callee {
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

/// What an instruction does with an operand that holds generic pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The result is made of it.
    Flows,
    /// Memory is accessed through it.
    Address,
    /// It goes where it cannot be followed: into memory, an integer or an unknown function.
    Escapes,
    /// It is compared, tested or cast to a named space.
    Inspected,
    /// It is passed to a function that can be specialized.
    Argument,
    Returned,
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
pub(super) fn source_name<'c>(ctx: &'c Context, function: &Global) -> (&'c str, bool) {
    let name = function.name().and_then(|name| name.as_str(ctx)).unwrap_or_default();
    base_name(name.as_bytes()).map_or((name, false), |name| (name, true))
}

fn classify_declaration(ctx: &Context, function: &Global) -> Callee {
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

/// Whether a declared function may hand the module a pointer that it has tagged itself, in memory or as an integer.
pub(super) fn may_leak_tags(call: Instruction<'_>, function: &Global) -> bool {
    let ctx = call.context();
    let (name, _) = source_name(ctx, function);
    let is_builtin = classify_declaration(ctx, function) != Callee::Tagged
        || name == "printf"
        || HARMLESS.iter().any(|prefix| name.starts_with(prefix));
    let can_tag = |&ty: &Type| Space::of(ctx, ty).is_some_and(|space| space.tag().is_some());
    !is_builtin && (call.may_write_memory() || function.value_type().children(ctx).iter().skip(1).any(can_tag))
}

/// The functions of a module, by what they are.
pub(super) struct Callees {
    kinds: IdMap<GlobalId, Callee>,
    is_exposed: IdMap<GlobalId, bool>,
}

impl Callees {
    pub(super) fn new(module: &Module, calls: &CallGraph, types: &mut Types) -> Self {
        let ctx = module.context();
        let mut this = Self { kinds: IdMap::new(), is_exposed: IdMap::new() };
        for (id, global) in module.globals().iter().filter(|(_, global)| global.is_function()) {
            let has_generic = global.value_type().children(ctx).iter().any(|&ty| types.holds_generic(ctx, ty));
            this.kinds[id] = match module.function(id) {
                None => classify_declaration(ctx, global),
                Some(function) if has_generic && can_copy(function) => Callee::Specializable,
                Some(_) => Callee::Tagged,
            };
            let is_indirect =
                |(caller, call)| module.function(caller).is_some_and(|f| direct_callee(f.inst(call)).is_none());
            this.is_exposed[id] = calls.is_address_taken(id) || calls.calls_to(id).any(is_indirect);
        }
        this
    }

    pub(super) fn kind(&self, function: GlobalId) -> Callee {
        self.kinds[function]
    }

    /// Whether a function is used other than by plain calls that agree with its type.
    pub(super) fn is_exposed(&self, function: GlobalId) -> bool {
        self.is_exposed[function]
    }

    /// What a call calls; `None` for any other instruction.
    pub(super) fn of_call(&self, inst: Instruction<'_>) -> Option<Callee> {
        inst.op().call_sig().map(|_| direct_callee(inst).map_or(Callee::Tagged, |id| self.kinds[id]))
    }

    /// What an instruction that has not been rewritten does with one of its operands.
    pub(super) fn role(&self, inst: Instruction<'_>, index: usize) -> Role {
        let arguments = inst.as_call().map_or(0, |call| call.args().len());
        match (inst.op(), self.of_call(inst)) {
            (_, Some(_)) if index == 0 || index > arguments => Role::Escapes,
            (_, Some(Callee::Specializable)) => Role::Argument,
            (_, Some(Callee::Accessor(only))) if only.is_none_or(|only| only == index) => {
                let is_declared = inst
                    .op()
                    .call_sig()
                    .is_some_and(|sig| index < sig.info(inst.context()).function_type().children(inst.context()).len());
                if is_declared { Role::Address } else { Role::Escapes }
            }
            (_, Some(Callee::Passing(count))) if index <= count => Role::Flows,
            (_, Some(Callee::Query | Callee::Fence(_))) => Role::Inspected,
            (Op::Ret, _) => Role::Returned,
            (Op::ICmp(_) | Op::Cast(CastOp::AddrSpaceCast), _) => Role::Inspected,
            (Op::VaArg, _) => Role::Address,
            (op, _) if op.address_operand() == Some(index) => Role::Address,
            (op, _) if is_made_of_operands(op) => Role::Flows,
            _ => Role::Escapes,
        }
    }
}

/// Whether every pointer in the result of an operation is in one of its operands, or at an offset from one.
pub(super) fn is_made_of_operands(op: Op) -> bool {
    use Op::*;
    matches!(op, Phi | Select | Freeze | Gep { .. } | Cast(CastOp::BitCast) | ExtractValue(_) | InsertValue(_))
        || matches!(op, ExtractElement | InsertElement | ShuffleVector)
}

/// The function that a plain `call` names, with its own type, so that both can change together.
pub(super) fn direct_callee(inst: Instruction<'_>) -> Option<GlobalId> {
    let call =
        inst.as_call().filter(|_| matches!(inst.op(), Op::Call(_)) && !inst.flags().contains(Flags::MUSTTAIL))?;
    call.called_function().filter(|&id| inst.function().globals()[id].value_type() == call.info().function_type())
}

fn can_copy(function: Function<'_>) -> bool {
    let (ctx, global) = (function.context(), function.global());
    !(function.globals().is_interposable(ctx, function.id())
        || is_kernel(ctx, global)
        || global.value_type().as_function(ctx).is_some_and(|ty| ty.is_variadic())
        || function.has_addressed_blocks()
        || function.instructions().any(|inst| inst.op().call_sig().is_some() && inst.flags().contains(Flags::MUSTTAIL)))
}
