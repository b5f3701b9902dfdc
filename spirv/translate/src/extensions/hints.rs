//! Words to the optimizer: `SPV_KHR_expect_assume`, `SPV_EXT_arithmetic_fence` and `SPV_EXT_optnone`.

use irtool_ir::{AttrKind, GlobalId, Intrinsic};
use irtool_spirv::{Capability, FunctionControl, Op};

use crate::builtins::BuiltinHooks;
use crate::builtins::{Declaration, Lowering, args_of, lowering};
use crate::function::{FunctionHooks, FunctionWriter};
use crate::plan::{Activation, Settings};

pub(super) struct ExpectAssume;

impl Activation for ExpectAssume {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.target.supports(Capability::ExpectAssumeKHR)
    }
}

impl BuiltinHooks for ExpectAssume {
    fn builtin(&self, declaration: &Declaration<'_>) -> Option<Lowering> {
        let (op, count) = match declaration.global.intrinsic()? {
            Intrinsic::Assume => (Op::AssumeTrueKHR, 1),
            Intrinsic::Expect | Intrinsic::ExpectWithProbability => (Op::ExpectKHR, 2),
            _ => return None,
        };
        lowering(move |t, call| t.instruction_for(call, op, args_of(call).take(count)))
    }
}

pub(super) struct ArithmeticFence;

impl Activation for ArithmeticFence {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.target.supports(Capability::ArithmeticFenceEXT)
    }
}

impl BuiltinHooks for ArithmeticFence {
    fn builtin(&self, declaration: &Declaration<'_>) -> Option<Lowering> {
        declaration.name.strip_prefix("llvm.arithmetic.fence")?;
        lowering(|t, call| t.instruction_for(call, Op::ArithmeticFenceEXT, args_of(call)))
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
