//! The instructions that allocate and access memory. There is one thread, so every ordering is kept.

use irtool_ir::{Access, Align, BinaryOp, IntPredicate, Intrinsic, Op, RmwOp, Type};

use super::memory::aligned_address;
use super::operation::{Operand, Operation};
use super::{Fault, Interpreter, Result, Val, intrinsic};

/// The least alignment of an object that doesn't state one. LLVM prefers up to this much, and code relies on it.
pub(super) const PREFERRED_ALIGN: u64 = 16;

impl Interpreter<'_> {
    pub(super) fn alloca(&mut self, allocated: Type, align: Option<Align>, inst: Operation<'_>) -> Result<Val> {
        let count = inst.operands.first().map_or(Ok(1), |count| count.val.require_u64("the size of an `alloca`"))?;
        let space = inst.ty.address_space(inst.ctx).unwrap_or(0);
        let address = self.push_object(space, allocated, count, align.map(Align::bytes))?;
        Ok(self.memory.pointer(space, address))
    }

    /// Makes an object that lives until the running function returns.
    pub(super) fn push_object(&mut self, space: u32, ty: Type, count: u64, align: Option<u64>) -> Result<u64> {
        let ctx = self.memory.ctx;
        let size = ty.alloc_size(ctx).ok_or_else(|| Fault::Unsupported("an object of no fixed size".into()))?;
        let size = size.checked_mul(count).ok_or(Fault::OutOfMemory)?;
        let align = align.unwrap_or_else(|| ty.abi_align(ctx).map_or(1, Align::bytes).max(PREFERRED_ALIGN));
        let object = self.memory.add_object(space, size, align)?;
        object.is_on_stack = true;
        let address = object.address;
        self.stack.push(address);
        self.charge_bytes(size)?;
        Ok(address)
    }

    /// Frees the objects on the stack from position `len` on.
    pub(super) fn pop_objects(&mut self, len: usize) {
        for address in self.stack.drain(len.min(self.stack.len())..).rev() {
            self.memory.free(address);
        }
    }

    /// The address space and the address of an access to a value of type `ty`.
    fn target(&self, pointer: &Operand, access: Access, ty: Type) -> Result<(u32, u64)> {
        let ctx = self.memory.ctx;
        let align = access.align().or_else(|| ty.abi_align(ctx)).map_or(1, Align::bytes);
        Ok((pointer.space(ctx), aligned_address(&pointer.val, align)?))
    }

    pub(super) fn load(&mut self, access: Access, inst: Operation<'_>) -> Result<Val> {
        let (space, address) = self.target(inst.operand(0)?, access, inst.ty)?;
        self.memory.load(space, address, inst.ty)
    }

    pub(super) fn store(&mut self, access: Access, inst: Operation<'_>) -> Result<Val> {
        let value = inst.operand(0)?;
        let (space, address) = self.target(inst.operand(1)?, access, value.ty)?;
        self.memory.store(space, address, value.ty, &value.val)?;
        self.charge(value.val.weight() - 1)?;
        Ok(Val::Void)
    }

    /// A weak one never fails spuriously.
    pub(super) fn compare_exchange(&mut self, access: Access, inst: Operation<'_>) -> Result<Val> {
        let expected = inst.operand(1)?;
        let (space, address) = self.target(inst.operand(0)?, access, expected.ty)?;
        let old = self.memory.load(space, address, expected.ty)?;
        let is_equal = old.require("a compared value")? == expected.val.require("a compared value")?;
        if is_equal {
            self.memory.store(space, address, expected.ty, inst.val(2))?;
        }
        Ok([old, is_equal.into()].into_iter().collect())
    }

    pub(super) fn read_modify_write(&mut self, op: RmwOp, access: Access, inst: Operation<'_>) -> Result<Val> {
        let (space, address) = self.target(inst.operand(0)?, access, inst.ty)?;
        let old = self.memory.load(space, address, inst.ty)?;
        let operands = &[Operand { ty: inst.ty, val: old.clone() }, inst.operand(1)?.clone()];
        let new = self.modify(op, Operation { operands, flags: Default::default(), ..inst })?;
        self.memory.store(space, address, inst.ty, &new)?;
        Ok(old)
    }

    /// The new value, from the old one and the operand.
    fn modify(&self, op: RmwOp, step: Operation<'_>) -> Result<Val> {
        use super::value::total;
        use IntPredicate::{Uge, Ugt};
        let by_op = |op| step.evaluate(Op::Binary(op), &self.memory);
        let by_intrinsic = |intrinsic| intrinsic::compute(intrinsic, step, &self.memory);
        let number = |value| irtool_ir::ApInt::new(step.width(), value);
        match op {
            RmwOp::Xchg => Ok(step.val(1).clone()),
            RmwOp::Add => by_op(BinaryOp::Add),
            RmwOp::Sub => by_op(BinaryOp::Sub),
            RmwOp::And => by_op(BinaryOp::And),
            RmwOp::Or => by_op(BinaryOp::Or),
            RmwOp::Xor => by_op(BinaryOp::Xor),
            RmwOp::FAdd => by_op(BinaryOp::FAdd),
            RmwOp::FSub => by_op(BinaryOp::FSub),
            RmwOp::Max => by_intrinsic(Intrinsic::Smax),
            RmwOp::Min => by_intrinsic(Intrinsic::Smin),
            RmwOp::UMax => by_intrinsic(Intrinsic::Umax),
            RmwOp::UMin => by_intrinsic(Intrinsic::Umin),
            RmwOp::USubSat => by_intrinsic(Intrinsic::UsubSat),
            RmwOp::FMax => by_intrinsic(Intrinsic::Maxnum),
            RmwOp::FMin => by_intrinsic(Intrinsic::Minnum),
            RmwOp::FMaximum => by_intrinsic(Intrinsic::Maximum),
            RmwOp::FMinimum => by_intrinsic(Intrinsic::Minimum),
            RmwOp::FMaximumNum => by_intrinsic(Intrinsic::Maximumnum),
            RmwOp::FMinimumNum => by_intrinsic(Intrinsic::Minimumnum),
            _ => step.strict(|[old, value, _]| {
                Ok(Some(match op {
                    RmwOp::Nand => total(BinaryOp::And, old, value).not(),
                    RmwOp::UIncWrap if old.compare(Uge, value) => number(0),
                    RmwOp::UIncWrap => total(BinaryOp::Add, old, &number(1)),
                    RmwOp::UDecWrap if old.is_zero() || old.compare(Ugt, value) => value.clone(),
                    RmwOp::UDecWrap => total(BinaryOp::Sub, old, &number(1)),
                    RmwOp::USubCond if old.compare(Uge, value) => total(BinaryOp::Sub, old, value),
                    RmwOp::USubCond => old.clone(),
                    _ => return Err(Fault::unsupported(format_args!("atomicrmw {op}"))),
                }))
            }),
        }
    }
}
