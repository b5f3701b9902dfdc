//! Which calls can be inlined without changing what the program means.

use irtool_ir::views::Call;
use irtool_ir::{
    AttrKind, AttrSet, Attribute, BuildError, Context, Flags, Function, GlobalId, Inst, InstKind, Instruction, Module,
    Op, Place, Type,
};

/// Why a call was not inlined.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InlineError {
    /// Inlining it would be wrong, or is not supported. Nothing was changed.
    #[error("cannot inline {what}{place}")]
    #[non_exhaustive]
    Refused {
        /// The kind of call or function that stands in the way.
        what: &'static str,
        /// The call, or what it is in the callee.
        place: Place,
    },
    /// The module was not valid.
    #[error(transparent)]
    Build(#[from] BuildError),
}

/// The starts of the names of function attributes under which the same instructions mean, or become, other things.
#[rustfmt::skip]
const MUST_AGREE: &[&str] = &[
    "target-cpu", "target-features", "strictfp", "denormal", "null_pointer_is_valid", "null-pointer-is-valid",
    "no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math", "unsafe-fp-math", "approx-func-fp-math",
    "no-builtin", "noimplicitfloat", "sanitize_", "ssp", "safestack", "shadowcallstack", "speculative_load_hardening",
    "probe-stack", "aarch64_", "sign-return-address",
];

/// The starts of the names of intrinsics that are about the frame, or the entry, of the function that calls them.
#[rustfmt::skip]
const TIED_TO_FRAME: &[&str] = &[
    "llvm.localescape", "llvm.localaddress", "llvm.returnaddress", "llvm.addressofreturnaddress", "llvm.frameaddress",
    "llvm.sponentry", "llvm.icall.branch.funnel", "llvm.experimental.deoptimize", "llvm.experimental.convergence.",
    "llvm.coro.", "llvm.eh.sjlj.", "llvm.eh.dwarf.cfa", "llvm.eh.return", "llvm.gcroot", "llvm.stackprotector",
];

fn starts_with_any(name: &[u8], prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| name.starts_with(prefix.as_bytes()))
}

fn binding_attributes(ctx: &Context, set: AttrSet) -> impl Iterator<Item = &Attribute> {
    set.attributes(ctx).iter().filter(move |attribute| match attribute {
        Attribute::Known(kind, _) => starts_with_any(kind.name().as_bytes(), MUST_AGREE),
        Attribute::String(key, value) => starts_with_any(key.text(ctx), MUST_AGREE) && value.text(ctx) != "false",
    })
}

/// Whether an instruction is an `alloca` that is made once, with a size known beforehand.
pub(super) fn is_static_alloca(inst: Instruction<'_>) -> bool {
    matches!(inst.op(), Op::Alloca { .. })
        && inst.block() == inst.function().entry()
        && inst.operands().iter().all(|count| count.as_const().is_some())
        && !inst.flags().contains(Flags::INALLOCA)
}

fn obstacle(inst: Instruction<'_>) -> Option<&'static str> {
    let is_tied = |call: Call<'_>| call.callee_name().is_some_and(|name| starts_with_any(name, TIED_TO_FRAME));
    Some(match inst.kind() {
        InstKind::Alloca(_) if !is_static_alloca(inst) => "a function with a dynamic `alloca`",
        _ if matches!(inst.op(), Op::IndirectBr | Op::CallBr(_)) => "a function that branches to an address",
        InstKind::Call(_) if inst.flags().contains(Flags::MUSTTAIL) => "a function with a `musttail` call",
        InstKind::Call(call) if call.has_attribute(AttrKind::ReturnsTwice) => "a function with a `returns_twice` call",
        InstKind::Call(call) if call.has_attribute(AttrKind::NoDuplicate) => "a function with a `noduplicate` call",
        InstKind::Call(call) if is_tied(call) => "a function with an intrinsic that is tied to its frame",
        _ => return None,
    })
}

/// Checks what does not depend on the call. It costs the size of the callee.
pub(super) fn check_callee(callee: Function<'_>) -> Result<(), InlineError> {
    let (ctx, global) = (callee.context(), callee.global());
    let has = |kind| global.has_attribute(ctx, kind);
    let obstacles = [
        (callee.globals().is_interposable(ctx, callee.id()), "a function that linking may replace"),
        (global.value_type().as_function(ctx).is_none_or(|ty| ty.is_variadic()), "a variadic function"),
        (has(AttrKind::Naked) || global.prologue().is_some(), "a function with its own prologue"),
        (has(AttrKind::PresplitCoroutine), "a coroutine"),
        (callee.blocks().any(|block| callee.is_address_taken(block)), "a function with a `blockaddress`"),
    ];
    let of_function = obstacles.iter().find(|(applies, _)| *applies).map(|&(_, what)| (what, callee.place()));
    let found = of_function.or_else(|| callee.instructions().find_map(|inst| Some((obstacle(inst)?, inst.place()))));
    found.map_or(Ok(()), |(what, place)| Err(InlineError::Refused { what, place }))
}

/// The type that an argument passes a copy of, if it is `byval`, and the attributes that say so.
pub(super) fn by_value(call: Call<'_>, callee: Function<'_>, index: usize) -> Option<(Option<Type>, AttrSet)> {
    let ctx = call.context();
    let sets = [callee.global().attributes(), call.info().attributes()].map(|list| list.param(ctx, index));
    let set = sets.into_iter().find(|set| set.has(ctx, AttrKind::ByVal))?;
    Some((set.ty(ctx, AttrKind::ByVal).or_else(|| callee.arg_types()[index].pointee(ctx)), set))
}

fn can_pass(call: Call<'_>, callee: Function<'_>, index: usize) -> bool {
    let ctx = call.context();
    let sets = [callee.global().attributes(), call.info().attributes()].map(|list| list.param(ctx, index));
    let is_special = |kind| sets.iter().any(|set| set.has(ctx, kind));
    let can_copy = |ty: Type| {
        let is_on_stack = callee.arg_types()[index] == ctx.pointer_to(ty, ctx.data_layout().alloca_space());
        is_on_stack && !ty.is_scalable(ctx) && ty.alloc_size(ctx).is_some()
    };
    ![AttrKind::InAlloca, AttrKind::Preallocated, AttrKind::SwiftError].into_iter().any(is_special)
        && by_value(call, callee, index).is_none_or(|(ty, _)| ty.is_some_and(can_copy))
}

/// Checks what depends on the call, and returns its callee.
pub(super) fn check_call(module: &Module, caller: GlobalId, call: Inst) -> Result<GlobalId, InlineError> {
    let ctx = module.context();
    let inst = module.function(caller).map(|caller| caller.inst(call)).filter(|inst| inst.block().is_some());
    let refuse =
        |what| InlineError::Refused { what, place: inst.map_or_else(|| module[caller].place(ctx), Instruction::place) };
    let Some(InstKind::Call(call)) = inst.map(Instruction::kind) else { return Err(refuse("what is not a call")) };
    let callee = call.called_function().and_then(|id| module.function(id)).filter(|callee| callee.entry().is_some());
    let callee = callee.ok_or_else(|| refuse("a call that names no defined function"))?;
    let (outer, inner) = (&module[caller], callee.global());
    if call.info().function_type() != inner.value_type() || call.info().calling_conv() != inner.calling_conv() {
        return Err(refuse("a call with another type or convention than its callee"));
    }
    let attributes = [outer, inner].map(|global| global.attributes().function(ctx));
    let may_unwind =
        || callee.instructions().any(|i| i.op().is_exception_pad() || (call.may_unwind() && i.may_unwind()));
    let obstacles = [
        (callee.id() == caller, "a function into itself"),
        (
            matches!(call.op(), Op::CallBr(_)) || call.flags().contains(Flags::MUSTTAIL),
            "a `callbr` or a `musttail` call",
        ),
        (!call.info().bundles().is_empty(), "a call with operand bundles"),
        (matches!(call.op(), Op::Invoke(_)) && may_unwind(), "an `invoke` of a function that may unwind or catch"),
        (
            !(0..callee.arg_types().len()).all(|index| can_pass(call, callee, index)),
            "a call with an argument passed in place",
        ),
        (
            outer.personality().zip(inner.personality()).is_some_and(|(a, b)| a != b),
            "a function with another personality",
        ),
        (outer.gc() != inner.gc(), "a function with another garbage collector"),
        (
            !binding_attributes(ctx, attributes[0]).eq(binding_attributes(ctx, attributes[1])),
            "a function for another target, float mode or instrumentation",
        ),
    ];
    obstacles.iter().find(|(applies, _)| *applies).map_or(Ok(callee.id()), |&(_, what)| Err(refuse(what)))
}
