//! Writing a function: its header, and then its body one instruction at a time.

mod calls;
mod signature;

use irtool_ir::{CastOp, Flags, Function, Instruction, Op as IrOp};
use irtool_spirv::Id;

use crate::debug::Tracker;
use crate::emit::{attached, first_answer};
use crate::error::Result;
use crate::function::FunctionWriter;
use crate::plan::Recovered;

impl<'m> FunctionWriter<'m> {
    /// Adds the blocks of a function whose parameters have been added.
    fn body(&mut self, function: Function<'m>, args: Vec<Id>, result_type: Id) -> Result<()> {
        self.begin_body(function, args, result_type);
        for block in function.blocks() {
            let label = self.label(block)?;
            self.out.begin_block(label);
            if Some(block) == function.entry() {
                self.state.debug = self.shared.debug_info.map(|info| Tracker::begin(&mut self.emit, info, function));
                self.cast_arguments(function)?;
            }
            function.name(block).into_iter().for_each(|name| self.name(label, name));
            for inst in function.block_insts(block).map(|inst| function.inst(inst)) {
                self.instruction(inst).and_then(|()| self.checkpoint()).map_err(|error| error.at(inst.place()))?;
            }
        }
        self.end_body();
        Ok(())
    }

    /// Gives each pointer argument the pointee that its uses want, where the signature could not.
    fn cast_arguments(&mut self, function: Function<'_>) -> Result<()> {
        for (index, arg) in function.args().enumerate() {
            if let Some((_, pointee)) = self.recovered(arg).and_then(Recovered::split) {
                let pointee = self.recovered_type(pointee)?;
                self.locals.args[index] = self.emit.repoint(self.locals.args[index], pointee);
            }
        }
        Ok(())
    }

    #[inline]
    fn instruction(&mut self, inst: Instruction<'m>) -> Result<()> {
        let record = inst.as_debug_use();
        if let Some(debug) = &mut self.state.debug {
            debug.reach(&mut self.emit, inst, record);
        }
        self.emit.origins.enter_inst(self.emit.out.bound(), inst.id());
        if record.is_some() {
            return Ok(());
        } else if inst.op().is_terminator() {
            return self.terminator(inst);
        }
        let first_new = self.out.bound();
        let result = match first_answer(self.shared.hooks, |hooks| hooks.instruction(self, inst))? {
            Some(result) => result,
            None => self.core_instruction(inst)?,
        };
        let Some(mut result) = result else { return Ok(()) };
        if !self.state.promised.is_empty()
            && let Some(promised) = self.state.promised.remove(&inst.id())
        {
            let ty = self.type_of(result);
            result = self.out.with_id(promised).copy_object(ty, result);
        }
        self.locals.values[inst.id().index()] = Some(result);
        // A result that was there before, or is a constant, is shared with other values.
        if result.get() >= first_new
            && let Some(name) = inst.function().name(inst.id())
            && self.out.definition(result).is_none()
        {
            self.name(result, name);
        }
        if let Some(list) = attached(inst, self.settings.decorations_kind) {
            let target = self.state.operation.filter(|&(of, _)| of == inst.id()).map_or(result, |(_, id)| id);
            self.decorate_result(target, target.get() >= first_new, list)?;
        }
        self.shared.hooks.iter().try_for_each(|hooks| hooks.decorate_instruction(self, inst, result))
    }

    /// What the core makes of an instruction that is not a terminator.
    #[inline]
    pub(crate) fn core_instruction(&mut self, inst: Instruction<'_>) -> Result<Option<Id>> {
        let result = match (inst.op(), inst.operands()) {
            (IrOp::Call(_), _) => return inst.as_call().map_or(Ok(None), |call| self.call(call)),
            (IrOp::Store(access), &[value, pointer]) => return self.store(inst, access, value, pointer).map(|()| None),
            (IrOp::Fence(access), _) => return self.fence(access).map(|()| None),
            (IrOp::Load(access), &[pointer]) => self.load(inst, access, pointer)?,
            (IrOp::Alloca { allocated, align }, count) => {
                self.alloca(inst, allocated, align, count.first().copied())?
            }
            (IrOp::AtomicRmw(op, access), &[pointer, value]) => self.atomic_rmw(op, access, pointer, value)?,
            (IrOp::CmpXchg(access, failure), &[pointer, expected, new]) => {
                self.compare_exchange(inst, access, failure, [pointer, expected, new])?
            }
            (IrOp::Phi, _) => self.phi(inst)?,
            // The load at the end of such a chain reads the variable itself.
            (IrOp::Gep { .. } | IrOp::Cast(_), _) if self.is_builtin_address(inst.result()) => return Ok(None),
            (IrOp::Cast(CastOp::BitCast | CastOp::AddrSpaceCast), &[pointer]) if inst.ty().is_pointer(self.ctx) => {
                return self.pointer_cast_instruction(inst, pointer);
            }
            (op, operands) => {
                let flags = inst.flags();
                let result = self.emit.compute(op, flags, inst.ty(), operands, self.recovered(inst.result()))?;
                if flags.intersects(Flags::FAST) {
                    self.decorate_fast_math(inst, result);
                }
                result
            }
        };
        Ok(Some(result))
    }
}
