//! `SPV_INTEL_fpga_reg`: the annotation that asks for a value to pass through a register.

use irtool_ir::{Instruction, Intrinsic};
use irtool_spirv::{Capability, Id, Op};

use crate::error::Result;
use crate::function::{FunctionHooks, FunctionWriter};
use crate::plan::{Activation, Settings};

pub(crate) struct Registers;

impl Activation for Registers {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.target.supports(Capability::FPGARegINTEL)
    }
}

impl FunctionHooks for Registers {
    fn instruction(&self, t: &mut FunctionWriter<'_>, inst: Instruction<'_>) -> Result<Option<Option<Id>>> {
        if let Some(call) = inst.as_call()
            && matches!(call.intrinsic(), Some(Intrinsic::Annotation | Intrinsic::PtrAnnotation))
            && let &[value, text, ..] = call.args()
            && t.string_at(text).is_some_and(|text| text == "__builtin_intel_fpga_reg")
        {
            let value = t.value(value)?;
            return Ok(Some(Some(t.emit.out.emit(Op::FPGARegINTEL, t.type_of(value), value))));
        }
        Ok(None)
    }
}
