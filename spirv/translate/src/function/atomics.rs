//! The IR's atomic instructions, with their orderings and scopes.

use irtool_ir::{Access, AtomicOrdering, Instruction, RmwOp, Value};
use irtool_spirv::{Id, MemorySemantics, Op, Scope};

use super::FunctionWriter;
use crate::error::{Error, Result};
use crate::opencl::memory_order::{covering, on_all_memory};

fn semantics_of(ordering: Option<AtomicOrdering>) -> MemorySemantics {
    match ordering {
        None | Some(AtomicOrdering::Unordered | AtomicOrdering::Monotonic) => MemorySemantics(0),
        Some(AtomicOrdering::Acquire) => MemorySemantics::Acquire,
        Some(AtomicOrdering::Release) => MemorySemantics::Release,
        Some(AtomicOrdering::AcqRel) => MemorySemantics::AcquireRelease,
        Some(AtomicOrdering::SeqCst) => MemorySemantics::SequentiallyConsistent,
    }
}

impl FunctionWriter<'_> {
    /// OpenCL has no scope of one work-item here, and a wider scope orders all that a narrower one does.
    /// One that is not known is taken as the widest.
    fn scope_of(&mut self, access: Access) -> Id {
        self.emit.word(match access.scope().map_or(&[][..], |name| name.text(self.ctx)) {
            b"subgroup" | b"sub_group" => Scope::Subgroup,
            b"singlethread" | b"work_item" | b"workgroup" | b"work_group" => Scope::Workgroup,
            b"device" => Scope::Device,
            _ => Scope::CrossDevice,
        })
    }

    /// The three operands that every atomic instruction starts with.
    fn atomic_operands(&mut self, pointer: Id, access: Access) -> (Id, Id, Id) {
        (pointer, self.scope_of(access), self.word(on_all_memory(semantics_of(access.ordering()))))
    }

    pub(crate) fn fence(&mut self, access: Access) -> Result<()> {
        let operands = (self.scope_of(access), self.word(on_all_memory(semantics_of(access.ordering()))));
        self.out.emit_void(Op::MemoryBarrier, operands);
        Ok(())
    }

    pub(crate) fn atomic_load(&mut self, ty: Id, pointer: Id, access: Access) -> Result<Id> {
        // Nothing writes constant memory, so a load of it has nothing to synchronize with.
        if self.writable(pointer).is_err() {
            return Ok(self.out.load(ty, pointer, ()));
        }
        let operands = self.atomic_operands(pointer, access);
        Ok(self.out.emit(Op::AtomicLoad, ty, operands))
    }

    pub(crate) fn atomic_store(&mut self, pointer: Id, value: Id, access: Access) -> Result<()> {
        let operands = self.atomic_operands(self.writable(pointer)?, access);
        self.out.emit_void(Op::AtomicStore, (operands, value));
        Ok(())
    }

    pub(crate) fn atomic_rmw(&mut self, op: RmwOp, access: Access, pointer: Value, value: Value) -> Result<Id> {
        let opcode = match op {
            RmwOp::Xchg => Op::AtomicExchange,
            RmwOp::Add => Op::AtomicIAdd,
            RmwOp::Sub => Op::AtomicISub,
            RmwOp::And => Op::AtomicAnd,
            RmwOp::Or => Op::AtomicOr,
            RmwOp::Xor => Op::AtomicXor,
            RmwOp::Max => Op::AtomicSMax,
            RmwOp::Min => Op::AtomicSMin,
            RmwOp::UMax => Op::AtomicUMax,
            RmwOp::UMin => Op::AtomicUMin,
            RmwOp::FAdd | RmwOp::FSub => Op::AtomicFAddEXT,
            RmwOp::FMax => Op::AtomicFMaxEXT,
            RmwOp::FMin => Op::AtomicFMinEXT,
            _ => return Err(Error::unsupported(format_args!("`atomicrmw {op}`"))),
        };
        let mut value = self.value(value)?;
        let ty = self.type_of(value);
        if op == RmwOp::FSub {
            value = self.out.f_negate(ty, value);
        }
        let pointer = self.pointer_as(pointer, ty)?;
        let operands = self.atomic_operands(self.writable(pointer)?, access);
        Ok(self.out.emit(opcode, ty, (operands, value)))
    }

    pub(crate) fn compare_exchange(
        &mut self,
        inst: Instruction<'_>,
        access: Access,
        failure: AtomicOrdering,
        [pointer, expected, new]: [Value; 3],
    ) -> Result<Id> {
        let (expected, new) = (self.value(expected)?, self.value(new)?);
        let ty = self.type_of(new);
        let pointer = self.pointer_as(pointer, ty)?;
        let (scope, failure) = (self.scope_of(access), semantics_of(Some(failure)));
        let orders = [covering(semantics_of(access.ordering()), failure), failure];
        let operands = (self.writable(pointer)?, scope, orders.map(|order| self.word(on_all_memory(order))));
        let old = self.out.emit(Op::AtomicCompareExchange, ty, (operands, new, expected));
        let (bool, pair) = (self.out.type_bool(), self.ty(inst.ty())?);
        let is_exchanged = self.out.i_equal(bool, old, expected);
        Ok(self.assemble(pair, [old, is_exchanged]))
    }
}
