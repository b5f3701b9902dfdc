//! What inlining needs to know of a callee's body, found once for all its calls.

use irtool_ir::views::Call;
use irtool_ir::{
    AttrKind, BuildError, ConstKind, Context, Editor, Flags, Function, Inst, InstKind, Instruction, Op, Type,
};

use super::splice::splice;
use super::{InlineError, legality};

/// The starts of the names of intrinsics that are about the frame, or the entry, of the function that calls them.
#[rustfmt::skip]
const TIED_TO_FRAME: &[&str] = &[
    "llvm.localescape", "llvm.localaddress", "llvm.returnaddress", "llvm.addressofreturnaddress", "llvm.frameaddress",
    "llvm.sponentry", "llvm.icall.branch.funnel", "llvm.experimental.deoptimize", "llvm.experimental.convergence.",
    "llvm.coro.", "llvm.eh.sjlj.", "llvm.eh.dwarf.cfa", "llvm.eh.return", "llvm.gcroot", "llvm.stackprotector",
];

bitflags::bitflags! {
    /// What a body asks of the function that it stands in.
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Needs: u8 {
        /// It computes with floats, and so depends on the float mode.
        const FLOATS = 1;
        /// It has assembly, or an intrinsic that may be a processor's own.
        const FEATURES = 1 << 1;
        /// It passes or gets a vector, in registers that only some processors of its architecture have.
        const VECTOR_ABI = 1 << 2;
        /// It passes or gets something in the float registers, which a function can turn off.
        const FLOAT_ABI = 1 << 3;
        /// An exception may come out of it.
        const UNWINDING = 1 << 4;
        /// It has exception pads.
        const PADS = 1 << 5;
    }
}

/// A function that can be inlined somewhere, for an inliner that looks at many of its calls. It holds until the
/// function changes.
#[derive(Clone, Copy, Debug)]
pub struct InlineSummary {
    /// What it resumes.
    pub(super) exception_type: Option<Type>,
    pub(super) size: usize,
    pub(super) needs: Needs,
}

/// Debug information does not count, so that it never changes the code.
pub(super) fn size_of(function: Function<'_>) -> usize {
    function.instructions().filter(|inst| !inst.is_debug_info()).count()
}

/// Whether an instruction is an `alloca` that is made once, with a size known beforehand.
fn is_static_alloca(inst: Instruction<'_>) -> bool {
    inst.block() == inst.function().entry()
        && inst.operands().iter().all(|count| count.as_const().is_some())
        && !inst.flags().contains(Flags::INALLOCA)
}

fn is_named(call: Call<'_>, starts: &[&str]) -> bool {
    call.callee_name().is_some_and(|name| starts.iter().any(|start| name.starts_with(start.as_bytes())))
}

fn obstacle(inst: Instruction<'_>, has_allocas: bool) -> Option<&'static str> {
    Some(match inst.kind() {
        InstKind::Alloca(_) if !is_static_alloca(inst) => "a function with a dynamic `alloca`",
        _ if matches!(inst.op(), Op::IndirectBr | Op::CallBr(_)) => "a function that branches to an address",
        InstKind::Call(_) if inst.flags().contains(Flags::MUSTTAIL) => "a function with a `musttail` call",
        InstKind::Call(call) if call.has_attribute(AttrKind::ReturnsTwice) => "a function with a `returns_twice` call",
        InstKind::Call(call) if call.has_attribute(AttrKind::NoDuplicate) => "a function with a `noduplicate` call",
        // An alloca that has been declared constant would still be so when the next call used it again.
        InstKind::Call(call)
            if is_named(call, TIED_TO_FRAME) || (has_allocas && is_named(call, &["llvm.invariant.start"])) =>
        {
            "a function with an intrinsic that is tied to its frame"
        }
        _ => return None,
    })
}

/// Every 64-bit processor has registers for vectors of up to 128 bits. What an aggregate holds is not looked at.
fn needs_to_pass(ctx: &Context, ty: Type) -> Needs {
    let is_narrow = || ctx.data_layout().pointer_width(0) == 64 && ty.size_in_bits(ctx).is_some_and(|bits| bits <= 128);
    if ty == Type::VOID || ty.is_int(ctx) || ty.is_pointer(ctx) {
        Needs::empty()
    } else if ty.is_float() || (!ty.is_scalable(ctx) && is_narrow()) {
        Needs::FLOAT_ABI
    } else {
        Needs::FLOAT_ABI | Needs::VECTOR_ABI
    }
}

fn needs_of(inst: Instruction<'_>) -> Needs {
    let (ctx, mut needs) = (inst.context(), Needs::empty());
    needs.set(Needs::UNWINDING, inst.may_unwind());
    needs.set(Needs::PADS, inst.op().is_exception_pad());
    let call = inst.as_call();
    let values = call.map_or(inst.operands(), |call| call.args());
    let types = values.iter().map(|&value| inst.function().type_of(value)).chain([inst.ty()]);
    if call.is_some() || matches!(inst.op(), Op::Binary(_) | Op::Cast(_) | Op::FCmp(_) | Op::AtomicRmw(..)) {
        needs.set(Needs::FLOATS, types.clone().any(|ty| ty.scalar(ctx).is_float()));
    }
    if let Some(call) = call {
        let is_asm = call.callee().as_const().is_some_and(|it| matches!(it.kind(ctx), ConstKind::InlineAsm(_)));
        let is_operation = is_asm || is_named(call, &["llvm."]);
        needs.set(Needs::FEATURES, is_operation && call.intrinsic().is_none());
        needs |= types.filter(|_| !is_operation).fold(Needs::empty(), |all, ty| all | needs_to_pass(ctx, ty));
    }
    needs
}

impl InlineSummary {
    /// Checks what does not depend on the call. It costs the size of the callee.
    pub fn of(callee: Function<'_>) -> Result<Self, InlineError> {
        let (ctx, global) = (callee.context(), callee.global());
        let has = |kind| global.has_attribute(ctx, kind);
        let obstacles = [
            (callee.globals().is_interposable(ctx, callee.id()), "a function that linking may replace"),
            (global.value_type().as_function(ctx).is_none_or(|ty| ty.is_variadic()), "a variadic function"),
            (has(AttrKind::Naked) || global.prologue().is_some(), "a function with its own prologue"),
            (has(AttrKind::PresplitCoroutine), "a coroutine"),
            (callee.blocks().any(|block| callee.is_address_taken(block)), "a function with a `blockaddress`"),
        ];
        if let Some(&(_, what)) = obstacles.iter().find(|(applies, _)| *applies) {
            return Err(InlineError::Refused { what, place: callee.place() });
        }
        let mut this = Self { exception_type: None, size: 0, needs: Needs::empty() };
        let mut has_allocas = global.attributes().params(ctx).iter().any(|set| set.has(ctx, AttrKind::ByVal));
        for inst in callee.instructions().filter(|inst| !inst.is_debug_info()) {
            has_allocas |= matches!(inst.op(), Op::Alloca { .. });
            if let Some(what) = obstacle(inst, has_allocas) {
                return Err(InlineError::Refused { what, place: inst.place() });
            }
            if inst.op() == Op::Resume {
                this.exception_type = Some(callee.type_of(inst.operands()[0]));
            }
            this.size += 1;
            this.needs |= needs_of(inst);
        }
        Ok(this)
    }

    /// How many instructions the function has, without debug information.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Inlines a call of `callee`, the function that this describes, and returns the calls that this adds. It does
    /// nothing if something stands in the way, as fewer things do for an `alwaysinline` call.
    pub fn inline(
        &self,
        editor: &mut Editor<'_>,
        call: Inst,
        callee: Function<'_>,
    ) -> Result<Option<Vec<Inst>>, BuildError> {
        let is_free = |view: Call<'_>| {
            let is_forced = view.has_attribute(AttrKind::AlwaysInline);
            view.called_function() == Some(callee.id()) && legality::obstacle(view, callee, *self, is_forced).is_none()
        };
        editor.inst(call).as_call().is_some_and(is_free).then(|| splice(editor, call, callee)).transpose()
    }
}
