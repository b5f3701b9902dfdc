//! What a call does with each of its pointer arguments, by its attributes and by the conventions.

use irtool_conventions::builtin::{Access, Builtin};
use irtool_ir::views::Call;
use irtool_ir::{AttrKind, CallingConv, Instruction, Intrinsic};

bitflags::bitflags! {
    /// What may be done to some memory.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ModRef: u8 {
        /// It may be read.
        const REF = 1;
        /// It may be written.
        const MOD = 2;
    }
}

impl ModRef {
    fn new(reads: bool, writes: bool) -> Self {
        Self::from_bits_truncate(u8::from(reads) | u8::from(writes) << 1)
    }

    /// What an instruction may do to any memory.
    pub(super) fn of(inst: Instruction<'_>) -> Self {
        Self::new(inst.may_read_memory(), inst.may_write_memory())
    }
}

impl From<Access> for ModRef {
    fn from(access: Access) -> Self {
        Self::new(access.reads(), access.writes())
    }
}

/// The effects of one call.
#[derive(Clone, Copy)]
pub(super) struct CallEffects<'m> {
    call: Call<'m>,
    builtin: Option<Builtin>,
}

impl<'m> CallEffects<'m> {
    pub(super) fn new(call: Call<'m>) -> Self {
        // The parameters of a builtin are counted without an `sret` pointer.
        let is_plain = call.info().bundles().is_empty() && !has(call, 0, AttrKind::StructRet);
        let callee = call.called_function().filter(|_| is_plain).map(|callee| &call.function().globals()[callee]);
        Self { call, builtin: callee.and_then(|callee| Builtin::of(call.context(), callee)) }
    }

    fn builtin_access(self, index: usize) -> Option<ModRef> {
        Some(self.builtin?.parameters(self.call.args().len()).nth(index)?.access().into())
    }

    /// What it does to memory that it is not given a pointer to.
    pub(super) fn on_other_memory(self) -> ModRef {
        match self.builtin {
            _ if self.call.accesses_only_arguments() => ModRef::empty(),
            Some(builtin) => ModRef::of(*self.call) & builtin.other_memory().into(),
            None => ModRef::of(*self.call),
        }
    }

    /// What it does through an argument.
    pub(super) fn on_argument(self, index: usize) -> ModRef {
        use Intrinsic::*;
        let has = |kind| has(self.call, index, kind);
        if has(AttrKind::ByVal) {
            return ModRef::REF;
        }
        let known = match (self.call.intrinsic(), index) {
            (Some(Memcpy | MemcpyInline | Memmove | Memset | MemsetInline), 0) => Some(ModRef::MOD),
            (Some(Memcpy | MemcpyInline | Memmove), 1) => Some(ModRef::REF),
            _ => self.builtin_access(index).map(|access| access | self.on_other_memory()),
        };
        let is_used = !has(AttrKind::ReadNone);
        let stated = ModRef::new(is_used && !has(AttrKind::WriteOnly), is_used && !has(AttrKind::ReadOnly));
        ModRef::of(*self.call) & stated & known.unwrap_or(ModRef::all())
    }

    /// Whether it may be, or may call, a barrier or the like.
    pub(super) fn may_join_threads(self) -> bool {
        self.builtin.is_some()
            || self.call.has_attribute(AttrKind::Convergent)
            || self.call.info().calling_conv() == CallingConv::SPIR_FUNC
    }

    /// How many bytes it touches through each argument, if that is constant.
    pub(super) fn size(self) -> Option<u64> {
        is_block_operation(self.call).then(|| self.call.args().get(2)?.as_const()?.as_u64(self.call.context()))?
    }

    /// Whether an argument may be kept, compared, or given back.
    pub(super) fn captures(self, index: usize) -> bool {
        let (call, ctx) = (self.call, self.call.context());
        let is_only_accessed = self.builtin_access(index).is_some_and(|access| !access.is_empty())
            && self.on_other_memory().is_empty()
            && !call.ty().scalar(ctx).is_pointer(ctx);
        let is_promised = call.argument_attributes(index).any(|set| {
            set.has(ctx, AttrKind::NoCapture)
                || set.has(ctx, AttrKind::ByVal)
                || set.int(ctx, AttrKind::Captures) == Some(0)
        });
        !(is_promised || is_only_accessed || is_block_operation(call) || call.is_lifetime_marker())
    }
}

fn has(call: Call<'_>, index: usize, kind: AttrKind) -> bool {
    call.argument_attributes(index).any(|set| set.has(call.context(), kind))
}

fn is_block_operation(call: Call<'_>) -> bool {
    use Intrinsic::*;
    matches!(call.intrinsic(), Some(Memcpy | MemcpyInline | Memmove | Memset | MemsetInline))
}
