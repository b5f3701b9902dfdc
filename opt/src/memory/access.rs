//! The accesses that these passes may change: loads, stores and block operations that are neither volatile nor atomic.

use irtool_ir::{
    Align, AttrKind, AttrSet, AttrValue, Attribute, Block, BuildError, Builder, CallSig, CastOp, Const, Context,
    Editor, Flags, Function, Inst, Instruction, Intrinsic, Op, Operator, PointerStep, Type, Use, Value,
};

/// The bytes that an access of a type takes, if that is fixed.
pub(super) fn size_of(ctx: &Context, ty: Type) -> Option<u64> {
    ty.store_size(ctx).filter(|_| !ty.is_scalable(ctx))
}

/// The size and the alignment of an ordinary `alloca` of a fixed size.
pub(super) fn slot_extent(function: Function<'_>, slot: Inst) -> Option<(u64, Align)> {
    let (ctx, Op::Alloca { allocated, align }) = (function.context(), function.op(slot)) else { return None };
    let count = function.operands(slot).first().map_or(Some(1), |count| count.as_const()?.as_u64(ctx))?;
    let size = allocated.alloc_size(ctx).filter(|_| !allocated.is_scalable(ctx) && function.flags(slot).is_empty())?;
    size.checked_mul(count).zip(align.or_else(|| allocated.abi_align(ctx)))
}

/// A plain load or store.
#[derive(Clone, Copy)]
pub(super) struct Plain {
    pub(super) pointer: Value,
    pub(super) ty: Type,
    pub(super) size: u64,
    pub(super) align: Align,
    /// What a store writes.
    pub(super) stored: Option<Value>,
}

impl Plain {
    pub(super) fn of(inst: Instruction<'_>) -> Option<Self> {
        let (access, pointer, ty, stored) = match (inst.op(), inst.operands()) {
            (Op::Load(access), &[pointer]) => (access, pointer, inst.ty(), None),
            (Op::Store(access), &[value, pointer]) => (access, pointer, inst.function().type_of(value), Some(value)),
            _ => return None,
        };
        if access.ordering().is_some() || inst.flags().contains(Flags::VOLATILE) {
            return None;
        }
        let align = access.align().or_else(|| ty.abi_align(inst.context()))?;
        Some(Self { pointer, ty, size: size_of(inst.context(), ty)?, align, stored })
    }
}

/// A pointer, and the alignment that it is known to have.
#[derive(Clone, Copy)]
pub(super) struct Aligned {
    pub(super) pointer: Value,
    pub(super) align: Align,
}

impl Aligned {
    /// The address some bytes further into the same object, as a pointer to `ty`.
    pub(super) fn at(self, builder: &mut Builder<'_>, offset: u64, ty: Type) -> Result<Self, BuildError> {
        let (ctx, mut pointer) = (builder.context(), self.pointer);
        if offset != 0 {
            let space = builder.type_of(pointer).address_space(ctx).unwrap_or(0);
            let index = ctx.const_int(ctx.int_type(ctx.data_layout().index_width(space)), offset.into());
            let bytes = builder.as_pointer_to(pointer, Type::I8)?;
            pointer = builder.with_flags(Flags::INBOUNDS).gep(Type::I8, bytes, &[index.into()])?;
        }
        Ok(Self { pointer: builder.as_pointer_to(pointer, ty)?, align: self.align.at_offset(offset) })
    }

    pub(super) fn load(self, builder: &mut Builder<'_>, ty: Type) -> Result<Value, BuildError> {
        builder.load_with(ty, self.pointer, irtool_ir::Access::default().with_align(self.align))
    }

    pub(super) fn store(self, builder: &mut Builder<'_>, value: Value) -> Result<Inst, BuildError> {
        builder.store_with(value, self.pointer, irtool_ir::Access::default().with_align(self.align))
    }
}

/// Where the bytes of a block operation come from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    /// They are all this one.
    Byte(Value),
    Memory(Aligned),
}

/// A `memcpy`, a `memmove` or a `memset` that is not volatile.
#[derive(Clone, Copy)]
pub(super) struct BlockOp {
    pub(super) inst: Inst,
    pub(super) to: Aligned,
    pub(super) source: Source,
    pub(super) length: Value,
    /// The length, if it is constant.
    pub(super) size: Option<u64>,
}

impl BlockOp {
    pub(super) fn of(inst: Instruction<'_>) -> Option<Self> {
        use Intrinsic::*;
        let (ctx, Op::Call(sig), &[_, to, from, length, is_volatile]) = (inst.context(), inst.op(), inst.operands())
        else {
            return None;
        };
        let aligned = |pointer, index| {
            let bytes = sig.info(ctx).attributes().param(ctx, index).int(ctx, AttrKind::Align);
            Aligned { pointer, align: bytes.and_then(Align::new).unwrap_or(Align::ONE) }
        };
        let source = match inst.called_intrinsic().filter(|_| is_volatile == Const::FALSE.into())? {
            Memcpy | MemcpyInline | Memmove => Source::Memory(aligned(from, 1)),
            Memset | MemsetInline => Source::Byte(from),
            _ => return None,
        };
        let size = length.as_const().and_then(|length| length.as_u64(ctx));
        Some(Self { inst: inst.id(), to: aligned(to, 0), source, length, size })
    }

    /// What it copies from, if it is a copy.
    pub(super) fn from(self) -> Option<Aligned> {
        match self.source {
            Source::Memory(from) => Some(from),
            Source::Byte(_) => None,
        }
    }

    /// Calls the same intrinsic on other memory. The pointers must be ones that can be cast to the old ones' types.
    pub(super) fn repeat(
        self,
        builder: &mut Builder<'_>,
        to: Aligned,
        source: Source,
        size: u64,
    ) -> Result<Inst, BuildError> {
        let ctx = builder.context();
        let (Op::Call(sig), &[callee, old_to, old_from, ..]) = (builder.op(self.inst), builder.operands(self.inst))
        else {
            return Err(builder.error("a block operation is gone"));
        };
        let mut argument = |new: Aligned, old: Value| {
            let (ty, align) = (builder.type_of(old), AttrValue::Int(new.align.bytes()));
            let pointer = cast_pointer(builder, new.pointer, ty)?;
            Ok::<_, BuildError>((pointer, ctx.attr_set([Attribute::Known(AttrKind::Align, align)])))
        };
        let to = argument(to, old_to)?;
        let from = match source {
            Source::Byte(byte) => (byte, AttrSet::EMPTY),
            Source::Memory(from) => argument(from, old_from)?,
        };
        let mut info = sig.info(ctx).clone();
        info.set_attributes(ctx.attr_list(info.attributes().function(ctx), AttrSet::EMPTY, &[to.1, from.1]));
        let length = ctx.const_int(builder.type_of(self.length), size.into());
        let operands = [callee, to.0, from.0, length.into(), Const::FALSE.into()];
        builder.build(Op::Call(CallSig::new(ctx, info)), Type::VOID, &operands)
    }
}

/// A pointer as one of another type, which may be in another address space.
pub(super) fn cast_pointer(builder: &mut Builder<'_>, pointer: Value, ty: Type) -> Result<Value, BuildError> {
    let ctx = builder.context();
    let is_same_space = builder.type_of(pointer).address_space(ctx) == ty.address_space(ctx);
    builder.cast(if is_same_space { CastOp::BitCast } else { CastOp::AddrSpaceCast }, pointer, ty)
}

/// The slot that a lifetime marker is about, if it is about all of it.
pub(super) fn marked_slot(marker: Instruction<'_>) -> Option<Inst> {
    let (ctx, function) = (marker.context(), marker.function());
    let (&pointer, rest) = marker.operands().split_last().filter(|_| marker.is_lifetime_marker())?;
    let slot = PointerStep::strip_casts(ctx, Some(function), pointer).as_inst()?;
    let (size, _) = slot_extent(function, slot)?;
    let length = rest.get(1).map_or(Some(size), |length| length.as_const()?.as_u64(ctx))?;
    (length >= size).then_some(slot)
}

/// The uses that the address of an object reaches through casts and any offsets, unless `accept` refuses one.
pub(super) fn final_uses(
    function: Function<'_>,
    object: Inst,
    mut accept: impl FnMut(Use) -> bool,
) -> Option<Vec<Use>> {
    let (mut found, mut addresses) = (Vec::new(), vec![object]);
    while let Some(address) = addresses.pop() {
        for usage in function.uses(address) {
            match function.operator(usage.user().into()).and_then(Operator::as_pointer_step) {
                Some(_) => addresses.push(usage.user()),
                None if accept(usage) => found.push(usage),
                None => return None,
            }
        }
    }
    Some(found)
}

/// Moves an instruction to just before the terminator of a block.
pub(super) fn move_to_end(editor: &mut Editor<'_>, inst: Inst, block: Block) {
    if let Some(end) = editor.terminator(block) {
        editor.move_before(inst, end);
    }
}
