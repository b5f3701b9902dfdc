//! `SPV_KHR_poison_freeze`: `poison` and `freeze`. Without it the former is `OpUndef` and the latter is legalized.

use irtool_ir::{Const, ConstKind, Instruction, Op as IrOp};
use irtool_spirv::{ExecutionMode, Extension, Id, Op};

use crate::emit::{EmitHooks, Emitter};
use crate::error::Result;
use crate::function::{FunctionHooks, FunctionWriter};
use crate::module::{ModuleHooks, ModuleWriter};
use crate::plan::{Activation, Settings};

pub(super) struct PoisonFreeze;

impl Activation for PoisonFreeze {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_KHR_poison_freeze)
    }
}

impl EmitHooks for PoisonFreeze {
    fn constant(&self, t: &mut Emitter<'_>, constant: Const) -> Result<Option<Id>> {
        let ConstKind::Poison = constant.kind(t.ctx) else { return Ok(None) };
        let ty = t.ty(constant.ty(t.ctx))?;
        Ok(Some(t.out.emit(Op::PoisonKHR, ty, ())))
    }
}

impl FunctionHooks for PoisonFreeze {
    fn instruction(&self, t: &mut FunctionWriter<'_>, inst: Instruction<'_>) -> Result<Option<Option<Id>>> {
        let (IrOp::Freeze, &[value]) = (inst.op(), inst.operands()) else { return Ok(None) };
        let value = t.value(value)?;
        Ok(Some(Some(t.emit.out.emit(Op::FreezeKHR, t.type_of(value), value))))
    }
}

impl ModuleHooks for PoisonFreeze {
    /// Once the capability is declared, every entry point must have this mode.
    fn finish(&self, t: &mut ModuleWriter<'_>) -> Result<()> {
        let is_used = t.stated_modes.iter().any(|&(_, mode)| mode == ExecutionMode::ArithmeticPoisonKHR)
            || t.out.instructions().any(|instruction| matches!(instruction.op(), Op::PoisonKHR | Op::FreezeKHR));
        for function in t.module.globals().ids().filter(|_| is_used) {
            if let Some(entry) = t.entry_point(function) {
                t.execution_mode(entry, ExecutionMode::ArithmeticPoisonKHR, ());
            }
        }
        Ok(())
    }
}
