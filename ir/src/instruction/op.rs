//! What an instruction does, apart from its operands.

use crate::{
    Align, AtomicOrdering, BinaryOp, CallSig, CastOp, Context, DebugRecordKind, Flags, FloatPredicate, IntPredicate,
    RmwOp, Symbol, Type,
};

/// An operation, with whatever it holds that is not a value. Each variant lists its operands in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Op {
    /// `[value?]`
    Ret,
    /// `[destination]`
    Br,
    /// `[condition, if_true, if_false]`
    CondBr,
    /// `[value, default, (case, destination)...]`
    Switch,
    /// `[address, destination...]`
    IndirectBr,
    /// `[callee, argument..., bundle operand..., normal, unwind]`
    Invoke(CallSig),
    /// `[callee, argument..., bundle operand..., default, indirect...]`
    CallBr(CallSig),
    /// `[exception]`
    Resume,
    /// `[parent pad, handler..., unwind?]`
    CatchSwitch {
        /// Whether it unwinds to the caller, and so has no last operand to unwind to.
        to_caller: bool,
    },
    /// `[pad, destination]`
    CatchRet,
    /// `[pad, unwind?]`
    CleanupRet,
    /// `[]`
    Unreachable,
    /// `[value]`
    FNeg,
    /// `[lhs, rhs]`
    Binary(BinaryOp),
    /// `[value]`
    Cast(CastOp),
    /// `[lhs, rhs]`
    ICmp(IntPredicate),
    /// `[lhs, rhs]`
    FCmp(FloatPredicate),
    /// `[condition, if_true, if_false]`
    Select,
    /// `[value]`
    Freeze,
    /// `[(value, predecessor)...]`
    Phi,
    /// `[callee, argument..., bundle operand...]`
    Call(CallSig),
    /// `[count?]`. The address space is that of the result.
    Alloca {
        /// The type of each element.
        allocated: Type,
        /// The alignment, if it was written.
        align: Option<Align>,
    },
    /// `[pointer]`
    Load(Access),
    /// `[value, pointer]`
    Store(Access),
    /// `[]`
    Fence(Access),
    /// `[pointer, expected, new]`, with the access on success and the ordering on failure.
    CmpXchg(Access, AtomicOrdering),
    /// `[pointer, value]`
    AtomicRmw(RmwOp, Access),
    /// `getelementptr`: `[base, index...]`
    Gep {
        /// The type that the first index steps over.
        source: Type,
    },
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, element, index]`
    InsertElement,
    /// `[lhs, rhs, mask]`
    ShuffleVector,
    /// `[aggregate]`
    ExtractValue(Indices),
    /// `[aggregate, member]`
    InsertValue(Indices),
    /// `[list]`
    VaArg,
    /// `[clause...]`. A clause of array type is a filter; any other is a catch.
    LandingPad,
    /// `[catchswitch, argument...]`
    CatchPad,
    /// `[parent pad, argument...]`
    CleanupPad,
    /// A debug record, which stands in its block like an instruction: `[value, variable, expression]`, then
    /// `[id, address, address expression]` for an assignment; `[label]` for a label. Its `DILocation` is the
    /// instruction's location.
    DebugRecord(DebugRecordKind),
    /// `[value...]` seen as metadata. It is in no block: see [`ValueKind::Wrapped`](crate::ValueKind::Wrapped).
    Wrap {
        /// Whether it is written `!DIArgList(...)`, and not as one bare value.
        list: bool,
    },
}

impl Op {
    /// The word that starts it in LLVM text.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ret => "ret",
            Self::Br | Self::CondBr => "br",
            Self::Switch => "switch",
            Self::IndirectBr => "indirectbr",
            Self::Invoke(_) => "invoke",
            Self::CallBr(_) => "callbr",
            Self::Resume => "resume",
            Self::CatchSwitch { .. } => "catchswitch",
            Self::CatchRet => "catchret",
            Self::CleanupRet => "cleanupret",
            Self::Unreachable => "unreachable",
            Self::FNeg => "fneg",
            Self::Binary(op) => op.name(),
            Self::Cast(op) => op.name(),
            Self::ICmp(_) => "icmp",
            Self::FCmp(_) => "fcmp",
            Self::Select => "select",
            Self::Freeze => "freeze",
            Self::Phi => "phi",
            Self::Call(_) => "call",
            Self::Alloca { .. } => "alloca",
            Self::Load(_) => "load",
            Self::Store(_) => "store",
            Self::Fence(_) => "fence",
            Self::CmpXchg(..) => "cmpxchg",
            Self::AtomicRmw(..) => "atomicrmw",
            Self::Gep { .. } => "getelementptr",
            Self::ExtractElement => "extractelement",
            Self::InsertElement => "insertelement",
            Self::ShuffleVector => "shufflevector",
            Self::ExtractValue(_) => "extractvalue",
            Self::InsertValue(_) => "insertvalue",
            Self::VaArg => "va_arg",
            Self::LandingPad => "landingpad",
            Self::CatchPad => "catchpad",
            Self::CleanupPad => "cleanuppad",
            Self::DebugRecord(kind) => kind.name(),
            Self::Wrap { .. } => "metadata",
        }
    }

    /// The flags that it can carry. Fast-math flags also need floats to work on.
    #[inline]
    pub fn allowed_flags(self) -> Flags {
        use BinaryOp::*;
        match self {
            Self::Binary(Add | Sub | Mul | Shl) | Self::Cast(CastOp::Trunc) => Flags::NUW | Flags::NSW,
            Self::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Self::Binary(Or) => Flags::DISJOINT,
            Self::Binary(op) if op.is_float() => Flags::FAST,
            Self::Cast(CastOp::ZExt) => Flags::NNEG,
            Self::Cast(CastOp::UiToFp) => Flags::NNEG | Flags::FAST,
            Self::Cast(CastOp::FpTrunc | CastOp::FpExt | CastOp::SiToFp) => Flags::FAST,
            Self::FNeg | Self::FCmp(_) | Self::Select | Self::Phi => Flags::FAST,
            Self::ICmp(_) => Flags::SAMESIGN,
            Self::Call(_) => Flags::FAST | Flags::TAIL_KINDS,
            Self::Gep { .. } => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
            Self::Alloca { .. } => Flags::INALLOCA | Flags::SWIFTERROR,
            Self::Load(_) | Self::Store(_) => Flags::VOLATILE,
            Self::AtomicRmw(..) => Flags::VOLATILE | Flags::ELEMENTWISE,
            Self::CmpXchg(..) => Flags::VOLATILE | Flags::WEAK,
            Self::LandingPad => Flags::CLEANUP,
            _ => Flags::empty(),
        }
    }

    /// Whether it ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        use Op::*;
        matches!(self, Ret | Br | CondBr | Switch | IndirectBr | Invoke(_) | CallBr(_) | Unreachable)
            || matches!(self, Resume | CatchSwitch { .. } | CatchRet | CleanupRet)
    }

    /// Whether it begins a block that exceptions unwind to.
    #[inline]
    pub fn is_exception_pad(self) -> bool {
        matches!(self, Self::LandingPad | Self::CatchSwitch { .. } | Self::CatchPad | Self::CleanupPad)
    }

    /// Whether it is a debug record, which never affects what a program does.
    #[inline]
    pub fn is_debug_record(self) -> bool {
        matches!(self, Self::DebugRecord(_))
    }

    /// The signature of a `call`, an `invoke` or a `callbr`.
    #[inline]
    pub fn call_sig(self) -> Option<CallSig> {
        match self {
            Self::Call(sig) | Self::Invoke(sig) | Self::CallBr(sig) => Some(sig),
            _ => None,
        }
    }

    /// How a load, a store, a fence or an atomic operation accesses memory.
    #[inline]
    pub fn access(self) -> Option<Access> {
        use Op::*;
        match self {
            Load(access) | Store(access) | Fence(access) | CmpXchg(access, _) | AtomicRmw(_, access) => Some(access),
            _ => None,
        }
    }

    /// The position of the address among the operands of a load, a store or an atomic operation.
    #[inline]
    pub fn address_operand(self) -> Option<usize> {
        match self {
            Self::Load(_) | Self::CmpXchg(..) | Self::AtomicRmw(..) => Some(0),
            Self::Store(_) => Some(1),
            _ => None,
        }
    }
}

/// The alignment and the atomicity of a memory access. The default is a plain one with the type's own alignment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    align: Option<Align>,
    ordering: Option<AtomicOrdering>,
    /// A symbol's index, as bytes so that an `Op` needs no padding. The empty symbol is the whole system.
    scope: [u8; 4],
}

impl Access {
    /// The alignment, if it was written.
    #[inline]
    pub fn align(self) -> Option<Align> {
        self.align
    }

    /// The ordering, if it is atomic.
    #[inline]
    pub fn ordering(self) -> Option<AtomicOrdering> {
        self.ordering
    }

    /// The name in `syncscope("...")`; `None` for the whole system.
    #[inline]
    pub fn scope(self) -> Option<Symbol> {
        Some(Symbol::at(u32::from_le_bytes(self.scope) as usize)).filter(|&scope| scope != Symbol::EMPTY)
    }

    /// The same access with another alignment.
    #[inline]
    #[must_use]
    pub fn with_align(self, align: impl Into<Option<Align>>) -> Self {
        Self { align: align.into(), ..self }
    }

    /// The same access with another ordering.
    #[inline]
    #[must_use]
    pub fn with_ordering(self, ordering: impl Into<Option<AtomicOrdering>>) -> Self {
        Self { ordering: ordering.into(), ..self }
    }

    /// The same access in another synchronisation scope.
    #[inline]
    #[must_use]
    pub fn with_scope(self, scope: impl Into<Option<Symbol>>) -> Self {
        Self { scope: (scope.into().unwrap_or(Symbol::EMPTY).index() as u32).to_le_bytes(), ..self }
    }
}

define_id! {
    /// The interned path of an `extractvalue` or an `insertvalue`.
    Indices
}

impl Indices {
    /// The path of these indices.
    pub fn new(ctx: &Context, indices: &[u32]) -> Self {
        Self::at(ctx.index_lists.intern_slice(indices))
    }

    /// The indices, outermost first.
    #[inline]
    pub fn as_slice(self, ctx: &Context) -> &[u32] {
        &ctx.index_lists.values[self.index()]
    }
}
