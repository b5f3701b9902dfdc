//! Where an operation is not what LLVM says it is, because the front end has asked for another rounding.

use irtool_ir::{AttrKind, Function, Instruction, Module, Value};

use crate::{Analyses, ModuleAnalysis};

/// SPIR-V's execution modes `RoundingModeRTZ`, `RoundingModeRTPINTEL` and `RoundingModeRTNINTEL`.
const DIRECTED_MODES: [u64; 3] = [4463, 5620, 5621];

/// Whether a kernel sets a rounding mode, which then holds in all that it calls.
pub(crate) struct DirectedRounding(bool);

impl ModuleAnalysis for DirectedRounding {
    fn compute(module: &Module, _: &mut Analyses) -> Self {
        let ctx = module.context();
        let modes = module.named_metadata("spirv.ExecutionMode").iter();
        let mut modes = modes.filter_map(|node| node.operand(ctx, 1).as_u64(ctx));
        Self(modes.any(|mode| DIRECTED_MODES.contains(&mode)) || module.functions().any(sets_float_control))
    }
}

/// Whether a GenX function has a rounding mode, in bits 4 and 5 of its control word.
fn sets_float_control(function: Function<'_>) -> bool {
    let ctx = function.context();
    let control = function.global().attributes().function(ctx).string(ctx, "VCFloatControl");
    control.and_then(|word| word.as_str(ctx)?.parse::<u32>().ok()).is_some_and(|word| word & 0x30 != 0)
}

/// What can be told from one function, where the pass is run on it alone.
fn may_be_directed(function: Function<'_>) -> bool {
    ["spirv.ExecutionMode", "VCFloatControl"].iter().any(|name| function.context().find_symbol(name).is_some())
}

/// Whether the float operations of a function are known to round to the nearest, and to be watched by nobody.
pub(crate) fn has_default_environment(function: Function<'_>, analyses: &Analyses) -> bool {
    !analyses.prepared::<DirectedRounding>().map_or_else(|| may_be_directed(function), |directed| directed.0)
        && !function.global().has_attribute(function.context(), AttrKind::StrictFp)
}

pub(crate) fn involves_floats(inst: Instruction<'_>) -> bool {
    let is_float = |&value: &Value| inst.function().type_of(value).scalar(inst.context()).is_float();
    is_float(&inst.result()) || inst.operands().iter().any(is_float)
}

/// Whether an instruction has SPIR-V decorations, which can make it saturate or round another way.
pub(crate) fn is_decorated(inst: Instruction<'_>) -> bool {
    inst.metadata("spirv.Decorations").is_some()
}

/// Whether an instruction means what LLVM's reference says: no decoration, rounding mode or `strictfp` bears on it.
pub fn has_standard_meaning(inst: Instruction<'_>) -> bool {
    let function = inst.function();
    let is_watched = || function.global().has_attribute(function.context(), AttrKind::StrictFp);
    !(is_decorated(inst) || involves_floats(inst) && (is_watched() || may_be_directed(function)))
}
