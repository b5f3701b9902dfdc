//! What an instruction may do besides giving its result.

use crate::{AsmFlags, AttrForm, AttrKind, AttrSet, ConstKind, Flags, Global, Instruction, Intrinsic, Op};

/// The bits of a `memory(...)` attribute that allow reading, and writing, in some location.
const READS: u64 = 0x5555_5555_5555_5555;
const WRITES: u64 = READS << 1;

/// Whether an intrinsic only computes a value. LLVM knows that whatever the declaration says.
#[rustfmt::skip]
fn is_pure(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic,
        Abs | Bitreverse | Bswap | Ctlz | Ctpop | Cttz | Fshl | Fshr | Scmp | Smax | Smin | Ucmp | Umax | Umin
        | SaddSat | SshlSat | SsubSat | UaddSat | UshlSat | UsubSat | FptosiSat | FptouiSat
        | SaddWithOverflow | SmulWithOverflow | SsubWithOverflow | UaddWithOverflow | UmulWithOverflow
        | UsubWithOverflow | Acos | Asin | Atan | Atan2 | Cos | Cosh | Sin | Sincos | Sinh | Tan | Tanh
        | Canonicalize | Ceil | Copysign | Exp | Exp10 | Exp2 | Fabs | Floor | Fma | Fmuladd | Frexp | IsFpclass
        | Ldexp | Llrint | Llround | Log | Log10 | Log2 | Lrint | Lround | Maximum | Maximumnum | Maxnum | Minimum
        | Minimumnum | Minnum | Modf | Nearbyint | Pow | Powi | Rint | Round | Roundeven | Sqrt | Trunc
        | VectorExtract | VectorInsert | VectorReverse | VectorReduceAdd | VectorReduceAnd | VectorReduceFadd
        | VectorReduceFmax | VectorReduceFmaximum | VectorReduceFmin | VectorReduceFminimum | VectorReduceFmul
        | VectorReduceMul | VectorReduceOr | VectorReduceSmax | VectorReduceSmin | VectorReduceUmax
        | VectorReduceUmin | VectorReduceXor | Expect | ExpectWithProbability | Ptrmask | Stepvector | Vscale)
}

/// Effects. Each answer errs on the side of "it may".
impl<'m> Instruction<'m> {
    fn direct_callee(self) -> Option<&'m Global> {
        let callee = self.op().call_sig().and(self.operands().first())?.as_const()?.as_global(self.context())?;
        Some(&self.function().globals()[callee]).filter(|callee| callee.is_function())
    }

    /// The intrinsic that it calls, if it is a call of one.
    #[inline]
    pub fn called_intrinsic(self) -> Option<Intrinsic> {
        self.direct_callee()?.intrinsic()
    }

    /// Whether the function attributes of a call, or of the function that it names, promise something.
    fn call_promises(self, holds: impl Fn(AttrSet) -> bool) -> bool {
        let ctx = self.context();
        let own = self.op().call_sig().map(|sig| sig.info(ctx).attributes());
        let lists = own.into_iter().chain(self.direct_callee().map(Global::attributes));
        self.called_intrinsic().is_some_and(is_pure) || lists.map(|list| list.function(ctx)).any(holds)
    }

    fn call_may_access(self, bits: u64, never: AttrKind) -> bool {
        let ctx = self.context();
        let has_bundles = self.op().call_sig().is_some_and(|sig| !sig.info(ctx).bundles().is_empty());
        let callee = self.operands().first().and_then(|callee| callee.as_const()).map(|callee| callee.kind(ctx));
        let is_volatile =
            matches!(callee, Some(ConstKind::InlineAsm(asm)) if asm.flags().contains(AsmFlags::SIDEEFFECT));
        let rules_out = |set: AttrSet| {
            set.has(ctx, AttrKind::ReadNone)
                || set.has(ctx, never)
                || set.int(ctx, AttrKind::Memory).is_some_and(|allowed| allowed & bits == 0)
        };
        has_bundles || is_volatile || !self.call_promises(rules_out)
    }

    /// Whether it is volatile or atomic, or something else that counts as both reading and writing.
    fn is_ordered(self) -> bool {
        self.flags().contains(Flags::VOLATILE)
            || self.op().access().is_some_and(|access| access.ordering().is_some())
            || matches!(self.op(), Op::VaArg | Op::CatchPad | Op::CatchRet)
    }

    /// Whether it may read memory. Volatile and atomic stores count.
    pub fn may_read_memory(self) -> bool {
        match self.op() {
            op if op.call_sig().is_some() => self.call_may_access(READS, AttrKind::WriteOnly),
            op => matches!(op, Op::Load(_)) || self.is_ordered(),
        }
    }

    /// Whether it may write memory. Volatile and atomic loads count.
    pub fn may_write_memory(self) -> bool {
        match self.op() {
            op if op.call_sig().is_some() => self.call_may_access(WRITES, AttrKind::ReadOnly),
            op => matches!(op, Op::Store(_)) || self.is_ordered(),
        }
    }

    /// Whether it is a call that touches nothing a pointer can reach, but through its own pointer arguments.
    pub fn accesses_only_arguments(self) -> bool {
        use {AttrKind::*, Intrinsic::*};
        let ctx = self.context();
        let locations =
            AttrForm::MEMORY_LOCATIONS.iter().filter(|(name, _)| ["argmem", "inaccessiblemem"].contains(name));
        let confined = locations.fold(0, |bits, (_, shift)| bits | 3 << shift);
        let confines = |set: AttrSet| {
            [ArgMemOnly, InaccessibleMemOnly, InaccessibleMemOrArgMemOnly].into_iter().any(|kind| set.has(ctx, kind))
                || set.int(ctx, Memory).is_some_and(|allowed| allowed & !confined == 0)
        };
        self.op().call_sig().is_some_and(|sig| sig.info(ctx).bundles().is_empty())
            && (self.is_lifetime_marker()
                || matches!(self.called_intrinsic(), Some(Memcpy | MemcpyInline | Memmove | Memset | MemsetInline))
                || self.call_promises(confines))
    }

    /// Whether an exception may come out of it.
    pub fn may_unwind(self) -> bool {
        match self.op() {
            op if op.call_sig().is_some() => !self.call_promises(|set| set.has(self.context(), AttrKind::NoUnwind)),
            op => matches!(op, Op::Resume | Op::CleanupRet | Op::CatchSwitch { .. }),
        }
    }

    /// Whether it may write memory, unwind, or never finish.
    pub fn has_side_effects(self) -> bool {
        let may_hang = || !self.call_promises(|set| set.has(self.context(), AttrKind::WillReturn));
        self.may_write_memory() || self.may_unwind() || (self.op().call_sig().is_some() && may_hang())
    }

    /// Whether it is a debug record, or a call of an `llvm.dbg` intrinsic.
    pub fn is_debug_info(self) -> bool {
        self.as_debug_use().is_some()
    }

    /// Whether it calls `llvm.lifetime.start` or `llvm.lifetime.end`.
    pub fn is_lifetime_marker(self) -> bool {
        matches!(self.called_intrinsic(), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
    }

    /// Whether it can be erased if nothing uses its result.
    pub fn is_removable_if_unused(self) -> bool {
        !(self.op().is_terminator() || self.op().is_exception_pad() || self.is_debug_info() || self.has_side_effects())
    }
}
