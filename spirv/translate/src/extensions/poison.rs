//! `SPV_KHR_poison_freeze`: `poison` and `freeze`. Without it the former is `OpUndef` and the latter is legalized.

use irtool_ir::{Const, ConstKind, Instruction, Op as IrOp};
use irtool_spirv::{ExecutionMode, Extension, Id, Op};

use crate::error::Result;
use crate::hooks::Hooks;
use crate::translator::{Settings, Translator};

pub(super) struct PoisonFreeze;

impl Hooks for PoisonFreeze {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_KHR_poison_freeze)
    }

    fn constant(&self, t: &mut Translator<'_>, constant: Const) -> Result<Option<Id>> {
        let ConstKind::Poison = constant.kind(t.ctx) else { return Ok(None) };
        let ty = t.ty(constant.ty(t.ctx))?;
        Ok(Some(t.out.emit(Op::PoisonKHR, ty, ())))
    }

    fn instruction(&self, t: &mut Translator<'_>, inst: Instruction<'_>) -> Result<Option<Option<Id>>> {
        let (IrOp::Freeze, &[value]) = (inst.op(), inst.operands()) else { return Ok(None) };
        let value = t.value(value)?;
        Ok(Some(Some(t.out.emit(Op::FreezeKHR, t.type_of(value), value))))
    }

    /// Once the capability is declared, every entry point must have this mode.
    fn finish(&self, t: &mut Translator<'_>) -> Result<()> {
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
