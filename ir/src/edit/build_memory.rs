//! Building the instructions that address and access memory.

use smallvec::SmallVec;

use super::builder::Built;
use crate::{Access, AtomicOrdering, BuildError, Builder, Inst, Op, RmwOp, Type, Value};

/// Memory.
impl Builder<'_> {
    /// `alloca ty`, in the data layout's stack space.
    pub fn alloca(&mut self, ty: Type) -> Built {
        let ctx = self.context();
        let pointer = ctx.pointer_to(ty, ctx.data_layout().alloca_space());
        self.value(Op::Alloca { allocated: ty, align: ty.abi_align(ctx) }, pointer, &[])
    }

    fn natural_access(&self, ty: Type) -> Access {
        Access::default().with_align(ty.abi_align(self.context()))
    }

    /// `load ty, pointer`, with the type's own alignment.
    pub fn load(&mut self, ty: Type, pointer: impl Into<Value>) -> Built {
        self.load_with(ty, pointer, self.natural_access(ty))
    }

    /// `load ty, pointer`, with any alignment and atomicity.
    pub fn load_with(&mut self, ty: Type, pointer: impl Into<Value>, access: Access) -> Built {
        self.value(Op::Load(access), ty, &[pointer.into()])
    }

    /// `store value, pointer`, with the type's own alignment.
    pub fn store(&mut self, value: impl Into<Value>, pointer: impl Into<Value>) -> Result<Inst, BuildError> {
        let value = value.into();
        self.store_with(value, pointer, self.natural_access(self.type_of(value)))
    }

    /// `store value, pointer`, with any alignment and atomicity.
    pub fn store_with(
        &mut self,
        value: impl Into<Value>,
        pointer: impl Into<Value>,
        access: Access,
    ) -> Result<Inst, BuildError> {
        self.build(Op::Store(access), Type::VOID, &[value.into(), pointer.into()])
    }

    /// `getelementptr source, base, indices`
    pub fn gep(&mut self, source: Type, base: impl Into<Value>, indices: &[Value]) -> Built {
        let operands: SmallVec<[Value; 4]> = std::iter::once(base.into()).chain(indices.iter().copied()).collect();
        self.value(Op::Gep { source }, Type::VOID, &operands)
    }

    /// The address of a field of the struct `source` at `base`.
    pub fn struct_gep(&mut self, source: Type, base: impl Into<Value>, field: u32) -> Built {
        let indices = [0, field].map(|index| self.context().const_int(Type::I32, index.into()).into());
        self.gep(source, base, &indices)
    }

    /// `pointer` as one that can address a `pointee`: a `bitcast` if pointers are typed, and itself if not.
    pub fn as_pointer_to(&mut self, pointer: impl Into<Value>, pointee: Type) -> Built {
        let (ctx, pointer) = (self.context(), pointer.into());
        let ty = self.type_of(pointer);
        let space = ty.scalar(ctx).address_space(ctx).unwrap_or(0);
        self.bitcast(pointer, ty.with_scalar(ctx, ctx.pointer_to(pointee, space)))
    }

    /// `atomicrmw op pointer, value`
    pub fn atomic_rmw(
        &mut self,
        op: RmwOp,
        pointer: impl Into<Value>,
        value: impl Into<Value>,
        access: Access,
    ) -> Built {
        self.value(Op::AtomicRmw(op, access), Type::VOID, &[pointer.into(), value.into()])
    }

    /// `cmpxchg pointer, expected, new`, with `access` on success and the ordering `failure` otherwise.
    pub fn cmpxchg(
        &mut self,
        pointer: impl Into<Value>,
        expected: impl Into<Value>,
        new: impl Into<Value>,
        access: Access,
        failure: AtomicOrdering,
    ) -> Built {
        self.value(Op::CmpXchg(access, failure), Type::VOID, &[pointer.into(), expected.into(), new.into()])
    }

    /// `fence`, with the ordering and the scope of `access`.
    pub fn fence(&mut self, access: Access) -> Result<Inst, BuildError> {
        self.build(Op::Fence(access), Type::VOID, &[])
    }
}
