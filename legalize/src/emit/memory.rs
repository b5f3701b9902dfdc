//! Loads and stores of any type at any byte offset, with typed and opaque pointers alike.

use irtool_ir::{Access, Align, Flags, Op, Type, Value};

use super::{Emit, Old};

/// Where an access goes, and how.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub(crate) pointer: Value,
    pub(crate) align: Align,
    /// `volatile`, or none.
    pub(crate) flags: Flags,
}

impl Emit<'_> {
    /// The address of a load or a store that is not atomic.
    pub(crate) fn plain_address(&self, old: &Old) -> Option<Address> {
        old.op.access().filter(|access| access.ordering().is_none()).and_then(|_| self.address(old))
    }

    /// The address of a load, a store or an atomic operation.
    pub(crate) fn address(&self, old: &Old) -> Option<Address> {
        let accessed = match old.op {
            Op::Store(_) => self.ty(old.operands[0]),
            Op::CmpXchg(..) => self.ty(old.operands[1]),
            _ => old.ty,
        };
        let align = old.op.access()?.align().or_else(|| accessed.abi_align(self.ctx))?;
        Some(Address { pointer: old.operands[old.op.address_operand()?], align, flags: old.flags & Flags::VOLATILE })
    }

    /// The width of the offsets from a pointer.
    pub(crate) fn index_width(&self, pointer: Value) -> u32 {
        let space = self.ty(pointer).scalar(self.ctx).address_space(self.ctx);
        self.ctx.data_layout().index_width(space.unwrap_or(0))
    }

    /// A pointer through which a `pointee` can be accessed.
    pub(crate) fn pointer_to(&self, pointee: Type, pointer: Value) -> Value {
        let ty = self.ty(pointer);
        let space = ty.scalar(self.ctx).address_space(self.ctx).unwrap_or(0);
        self.bitcast(pointer, ty.with_scalar(self.ctx, self.ctx.pointer_to(pointee, space)))
    }

    /// The address `index` elements after `pointer`.
    pub(crate) fn advance(&self, pointer: Value, element: Type, index: Value) -> Value {
        self.advance_with(Flags::empty(), pointer, element, index)
    }

    /// The same with flags, such as `inbounds`.
    pub(crate) fn advance_with(&self, flags: Flags, pointer: Value, element: Type, index: Value) -> Value {
        let pointer = self.pointer_to(element, pointer);
        match self.known_u64(index) {
            Some(0) if !self.ty(index).is_vector(self.ctx) => pointer,
            _ => self.build(|builder| builder.with_flags(flags).gep(element, pointer, &[index])),
        }
    }

    /// The address `bytes` further on.
    pub(crate) fn offset(&self, address: Address, bytes: u64) -> Address {
        if bytes == 0 {
            return address;
        }
        let offset = self.int(self.ctx.int_type(self.index_width(address.pointer)), bytes);
        let pointer = self.advance(address.pointer, Type::I8, offset);
        Address { pointer, align: address.align.at_offset(bytes), ..address }
    }

    /// A new `alloca` at the start of the function, with the type's own alignment unless one is given.
    pub(crate) fn variable(&self, ty: Type, align: Option<Align>) -> Value {
        let op = Op::Alloca { allocated: ty, align: align.or(ty.abi_align(self.ctx)) };
        let pointer = self.ctx.pointer_to(ty, self.ctx.data_layout().alloca_space());
        self.build(|builder| {
            let first = builder.insts().next();
            let variable = builder.build(op, pointer, &[])?;
            first.into_iter().for_each(|first| builder.move_before(variable, first));
            Ok(variable)
        })
    }

    pub(crate) fn load(&self, ty: Type, from: Address) -> Value {
        let (pointer, access) = (self.pointer_to(ty, from.pointer), Access::default().with_align(from.align));
        self.build(|builder| builder.with_flags(from.flags).load_with(ty, pointer, access))
    }

    pub(crate) fn store(&self, value: Value, to: Address) -> Value {
        let (pointer, access) = (self.pointer_to(self.ty(value), to.pointer), Access::default().with_align(to.align));
        self.build(|builder| builder.with_flags(to.flags).store_with(value, pointer, access))
    }
}
