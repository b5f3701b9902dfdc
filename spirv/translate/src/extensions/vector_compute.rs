//! `SPV_INTEL_vector_compute`, with `SPV_INTEL_float_controls2` and `SPV_INTEL_fast_composite`: the `VC...` attributes
//! that C for Metal and ESIMD compilers write.

use irtool_ir::{AttrSet, GlobalId, Type};
use irtool_spirv::{
    AccessQualifier, Decoration, ExecutionMode as Mode, Extension, FPDenormMode, FPOperationMode, FPRoundingMode, Id,
    Op,
};

use crate::emit::{EmitHooks, Emitter};
use crate::error::{Error, Result};
use crate::function::{FunctionHooks, FunctionWriter};
use crate::module::{ModuleHooks, ModuleWriter};
use crate::plan::{Activation, Settings};

/// The attributes of functions, variables and parameters that are a decoration, and whether that has a number.
const DECORATIONS: [(&str, Decoration, bool); 9] = [
    ("VCFunction", Decoration::VectorComputeFunctionINTEL, false),
    ("VCStackCall", Decoration::StackCallINTEL, false),
    ("VCCallable", Decoration::VectorComputeCallableFunctionINTEL, false),
    ("VCSIMTCall", Decoration::SIMTCallINTEL, true),
    ("VCGlobalVariable", Decoration::VectorComputeVariableINTEL, false),
    ("VCByteOffset", Decoration::GlobalVariableOffsetINTEL, true),
    ("VCVolatile", Decoration::Volatile, false),
    ("VCArgumentIOKind", Decoration::FuncParamIOKindINTEL, true),
    ("VCMediaBlockIO", Decoration::MediaBlockIOINTEL, false),
];

const MODES: [(&str, Mode); 2] =
    [("VCSLMSize", Mode::SharedLocalMemorySizeINTEL), ("VCNamedBarrierCount", Mode::NamedBarrierCountINTEL)];

/// What bits 4 and 5 of `VCFloatControl` choose.
const ROUNDINGS: [(FPRoundingMode, Mode); 4] = [
    (FPRoundingMode::RTE, Mode::RoundingModeRTE),
    (FPRoundingMode::RTP, Mode::RoundingModeRTPINTEL),
    (FPRoundingMode::RTN, Mode::RoundingModeRTNINTEL),
    (FPRoundingMode::RTZ, Mode::RoundingModeRTZ),
];
/// What bit 0 chooses.
const OPERATIONS: [(FPOperationMode, Mode); 2] = [
    (FPOperationMode::IEEE, Mode::FloatingPointModeIEEEINTEL),
    (FPOperationMode::ALT, Mode::FloatingPointModeALTINTEL),
];
/// What the bit of each width chooses.
const DENORMALS: [(FPDenormMode, Mode); 2] =
    [(FPDenormMode::FlushToZero, Mode::DenormFlushToZero), (FPDenormMode::Preserve, Mode::DenormPreserve)];
const DENORMAL_BITS: [(u32, u32); 3] = [(16, 10), (32, 7), (64, 6)];

pub(super) struct VectorCompute;

impl Activation for VectorCompute {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_vector_compute)
    }
}

impl EmitHooks for VectorCompute {
    /// A buffer as IR with typed pointers has it.
    fn ty(&self, t: &mut Emitter<'_>, ty: Type) -> Result<Option<Id>> {
        let name = ty.pointee(t.ctx).and_then(|pointee| pointee.as_struct(t.ctx)?.name()?.as_str(t.ctx));
        let access = match name {
            Some("intel.buffer_ro_t") => AccessQualifier::ReadOnly,
            Some("intel.buffer_wo_t") => AccessQualifier::WriteOnly,
            Some("intel.buffer_rw_t") => AccessQualifier::ReadWrite,
            _ => return Ok(None),
        };
        Ok(Some(t.out.emit(Op::TypeBufferSurfaceINTEL, None, access)))
    }

    fn decorate_global(&self, t: &mut Emitter<'_>, global: GlobalId, id: Id) -> Result<()> {
        let attributes = t.module[global].attributes();
        decorate(t, id, attributes.function(t.ctx))?;
        decorate(t, id, attributes.result(t.ctx))?;
        let control = number(t, attributes.function(t.ctx), "VCFloatControl")?;
        let Some(control) = control.filter(|_| t.entry_point(global) != Some(id)) else { return Ok(()) };
        if control == 0 && !t.settings.allows(Extension::SPV_INTEL_float_controls2) {
            return Ok(());
        }
        for (width, [rounding, operation, denormals]) in float_choices(control) {
            t.out.decorate(id, (Decoration::FunctionRoundingModeINTEL, width, ROUNDINGS[rounding].0));
            t.out.decorate(id, (Decoration::FunctionFloatingPointModeINTEL, width, OPERATIONS[operation].0));
            t.out.decorate(id, (Decoration::FunctionDenormModeINTEL, width, DENORMALS[denormals].0));
        }
        Ok(())
    }
}

impl FunctionHooks for VectorCompute {
    fn decorate_parameter(&self, t: &mut FunctionWriter<'_>, function: GlobalId, index: usize, id: Id) -> Result<()> {
        let attributes = t.module[function].attributes().param(t.ctx, index);
        decorate(t, id, attributes)
    }
}

impl ModuleHooks for VectorCompute {
    fn execution_modes(&self, t: &mut ModuleWriter<'_>, kernel: GlobalId, entry: Id) -> Result<()> {
        let attributes = t.module[kernel].attributes().function(t.ctx);
        for (name, mode) in MODES {
            number(t, attributes, name)?.into_iter().for_each(|number| t.execution_mode(entry, mode, number));
        }
        if attributes.string(t.ctx, "VCFCEntry").is_some() {
            t.mode_hint(entry, Mode::FastCompositeKernelINTEL, ());
        }
        for (width, choices) in number(t, attributes, "VCFloatControl")?.into_iter().flat_map(float_choices) {
            let modes = [ROUNDINGS[choices[0]].1, OPERATIONS[choices[1]].1, DENORMALS[choices[2]].1];
            for (mode, choice) in modes.into_iter().zip(choices) {
                // The first choice is what a kernel gets anyway. The others change its results, and cannot be left out.
                if choice == 0 { t.mode_hint(entry, mode, width) } else { t.execution_mode(entry, mode, width) }
            }
        }
        Ok(())
    }

    /// The runtime places these variables, so they are kept even if nothing here uses them.
    fn finish(&self, t: &mut ModuleWriter<'_>) -> Result<()> {
        for (id, global) in t.module.globals().iter().filter(|(_, global)| !global.is_function()) {
            if global.attributes().function(t.ctx).string(t.ctx, "VCGlobalVariable").is_some() {
                t.global_address(id).map_err(|error| error.at(global.place(t.ctx)))?;
            }
        }
        Ok(())
    }
}

/// Without the extension the attributes are those of another target, but results still depend on this one.
pub(super) struct ForeignFloatControl;

impl Activation for ForeignFloatControl {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        !VectorCompute.is_active(settings) && settings.module.context().find_symbol("VCFloatControl").is_some()
    }
}

impl EmitHooks for ForeignFloatControl {
    fn decorate_global(&self, t: &mut Emitter<'_>, global: GlobalId, _: Id) -> Result<()> {
        match number(t, t.module[global].attributes().function(t.ctx), "VCFloatControl")? {
            None | Some(0) => Ok(()),
            Some(_) => Err(Error::needs_extension("`\"VCFloatControl\"`", Extension::SPV_INTEL_vector_compute)),
        }
    }
}

/// For each width, the indices into [`ROUNDINGS`], [`OPERATIONS`] and [`DENORMALS`].
fn float_choices(control: u32) -> [(u32, [usize; 3]); 3] {
    DENORMAL_BITS.map(|(width, bit)| (width, [control >> 4 & 3, control & 1, control >> bit & 1].map(|it| it as usize)))
}

fn decorate(t: &mut Emitter<'_>, target: Id, attributes: AttrSet) -> Result<()> {
    for (name, decoration, has_number) in DECORATIONS {
        if attributes.string(t.ctx, name).is_some() {
            let number = if has_number { number(t, attributes, name)? } else { None };
            t.out.decorate(target, (decoration, number));
        }
    }
    // Its number is how many pointers lie between the vector and its element.
    if let Some(levels) = number(t, attributes, "VCSingleElementVector")? {
        t.out.decorate(target, (Decoration::SingleElementVectorINTEL, Some(levels).filter(|&levels| levels > 0)));
    }
    Ok(())
}

/// The value of an attribute. One that has none is zero.
fn number(t: &Emitter<'_>, attributes: AttrSet, name: &str) -> Result<Option<u32>> {
    let Some(value) = attributes.string(t.ctx, name) else { return Ok(None) };
    let number = value.as_str(t.ctx).and_then(|text| if text.is_empty() { Some(0) } else { text.parse().ok() });
    number.map(Some).ok_or_else(|| Error::new(format_args!("`\"{name}\"` does not hold a number")))
}
