//! Words to the optimizer: `SPV_KHR_expect_assume`, `SPV_EXT_arithmetic_fence` and `SPV_EXT_optnone`.

use irtool_ir::views::Call;
use irtool_ir::{AttrKind, GlobalId, Intrinsic};
use irtool_spirv::{Capability, FunctionControl, Id, Op};

use crate::builtins::args_of;
use crate::error::Result;
use crate::function::{BuiltinHooks, Candidate, FunctionHooks, FunctionWriter};
use crate::plan::{Activation, Settings};

pub(super) struct ExpectAssume;

impl Activation for ExpectAssume {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.target.supports(Capability::ExpectAssumeKHR)
    }
}

impl BuiltinHooks for ExpectAssume {
    fn recognize(&self, candidate: &Candidate<'_>) -> Option<Op> {
        match candidate.intrinsic()? {
            Intrinsic::Assume => Some(Op::AssumeTrueKHR),
            Intrinsic::Expect | Intrinsic::ExpectWithProbability => Some(Op::ExpectKHR),
            _ => None,
        }
    }

    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>> {
        t.instruction_for(call, op, args_of(call).take(if op == Op::ExpectKHR { 2 } else { 1 }))
    }
}

pub(super) struct ArithmeticFence;

impl Activation for ArithmeticFence {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.target.supports(Capability::ArithmeticFenceEXT)
    }
}

impl BuiltinHooks for ArithmeticFence {
    fn recognize(&self, candidate: &Candidate<'_>) -> Option<Op> {
        candidate.declaration.name().starts_with("llvm.arithmetic.fence").then_some(Op::ArithmeticFenceEXT)
    }

    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>> {
        t.instruction_for(call, op, args_of(call))
    }
}

pub(super) struct OptNone;

impl Activation for OptNone {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.target.supports(Capability::OptNoneEXT)
    }
}

impl FunctionHooks for OptNone {
    fn function_control(&self, t: &FunctionWriter<'_>, function: GlobalId, control: &mut FunctionControl) {
        if t.module[function].has_attribute(t.ctx, AttrKind::OptimizeNone) {
            *control |= FunctionControl::OptNoneEXT;
        }
    }
}
