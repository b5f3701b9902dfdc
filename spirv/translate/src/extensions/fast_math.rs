//! `SPV_KHR_float_controls2` and `SPV_INTEL_fp_fast_math_mode`: the flags `contract` and `reassoc`.

use irtool_ir::{Flags, Instruction};
use irtool_spirv::{Capability, ExecutionMode, Extension, FPFastMathMode as Mode, Id, Op, Section, Version};

use crate::emit::{EmitHooks, Emitter};
use crate::error::Result;
use crate::function::{FunctionHooks, FunctionWriter};
use crate::module::{ModuleHooks, ModuleWriter};
use crate::plan::{Activation, Settings};

/// The bits that both extensions add.
fn added_bits(flags: Flags) -> Mode {
    let bit = |flag, bit| if flags.contains(flag) { bit } else { Mode::None };
    bit(Flags::CONTRACT, Mode::AllowContract) | bit(Flags::REASSOC, Mode::AllowReassoc)
}

pub(super) struct IntelFastMath;

impl Activation for IntelFastMath {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_fp_fast_math_mode) && !FloatControls2.is_active(settings)
    }
}

impl EmitHooks for IntelFastMath {
    fn fast_math_mode(&self, _: &Emitter<'_>, inst: Instruction<'_>, mode: &mut Mode) {
        if *mode != Mode::Fast {
            *mode |= added_bits(inst.flags());
        }
    }
}

/// It deprecates the bit `Fast` and the execution modes `ContractionOff` and `SignedZeroInfNanPreserve`.
pub(super) struct FloatControls2;

impl Activation for FloatControls2 {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_KHR_float_controls2) && settings.allows_version(Version::V1_2)
    }
}

impl EmitHooks for FloatControls2 {
    fn fast_math_mode(&self, _: &Emitter<'_>, inst: Instruction<'_>, mode: &mut Mode) {
        if *mode == Mode::Fast {
            *mode = Mode::NotNaN | Mode::NotInf | Mode::NSZ | Mode::AllowRecip;
        }
        *mode |= added_bits(inst.flags());
        // `AllowTransform` may only come with both of the others, so `reassoc` alone cannot have it.
        if inst.flags().contains(Flags::CONTRACT | Flags::REASSOC) {
            *mode |= Mode::AllowTransform;
        }
    }
}

impl FunctionHooks for FloatControls2 {
    /// With this capability a call of a function may have fast-math flags too.
    fn decorate_instruction(&self, t: &mut FunctionWriter<'_>, inst: Instruction<'_>, result: Id) -> Result<()> {
        if inst.as_call().is_some_and(|call| call.flags().intersects(Flags::FAST) && t.called_function(call).is_some())
            && t.settings.allows_version(Version::V1_6)
        {
            t.out.capability(Capability::FloatControls2);
            t.decorate_fast_math(inst, result);
        }
        Ok(())
    }
}

impl ModuleHooks for FloatControls2 {
    /// Both deprecated modes become a default that allows nothing, for each type that they cover.
    fn replace_execution_mode(&self, t: &mut ModuleWriter<'_>, entry: Id, mode: ExecutionMode, words: &[u32]) -> bool {
        let widths = match mode {
            ExecutionMode::ContractionOff => &[16, 32, 64],
            ExecutionMode::SignedZeroInfNanPreserve => words,
            _ => return false,
        };
        for &width in widths {
            let ty = t.out.find(Op::TypeFloat, None, width).and_then(|ty| ty.result());
            if let Some(ty) = ty.filter(|&ty| !has_default(t, entry, ty)) {
                let nothing = t.word(Mode::None);
                t.out.emit_void(Op::ExecutionModeId, (entry, ExecutionMode::FPFastMathDefault, ty, nothing));
            }
        }
        true
    }
}

/// Whether `!spirv.ExecutionMode` has given the type a default.
fn has_default(t: &ModuleWriter<'_>, entry: Id, ty: Id) -> bool {
    let head = [entry.get(), ExecutionMode::FPFastMathDefault.0, ty.get()];
    t.stated_modes.contains(&(entry, ExecutionMode::FPFastMathDefault))
        && t.out.section(Section::ExecutionModes).any(|mode| mode.inputs().starts_with(&head))
}
