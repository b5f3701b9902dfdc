//! The metadata of functions, parameters and variables that becomes a decoration for FPGAs.

use irtool_ir::GlobalId;
use irtool_spirv::{Capability as C, Decoration, FunctionParameterAttribute, Id};

use crate::emit::{EmitHooks, Emitter};
use crate::error::Result;
use crate::extensions::support::word_at;
use crate::function::{FunctionHooks, FunctionWriter};
use crate::plan::{Activation, Settings};

const CAPABILITIES: [C; 7] = [
    C::FPGAClusterAttributesINTEL,
    C::LoopFuseINTEL,
    C::FPGADSPControlINTEL,
    C::FPGAInvocationPipeliningAttributesINTEL,
    C::IOPipesINTEL,
    C::FPGABufferLocationINTEL,
    C::RuntimeAlignedAttributeINTEL,
];

pub(crate) struct Attributes;

impl Activation for Attributes {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        CAPABILITIES.iter().any(|&capability| settings.target.supports(capability))
            || settings.module.context().find_symbol("io_pipe_id").is_some()
    }
}

impl EmitHooks for Attributes {
    fn decorate_global(&self, t: &mut Emitter<'_>, global: GlobalId, id: Id) -> Result<()> {
        let (ctx, global) = (t.ctx, &t.module[global]);
        let word = |kind, index| word_at(ctx, global.metadata(ctx, kind)?, index);
        let flag = |kind| word(kind, 0).filter(|&flag| flag != 0).map(|_| vec![]);
        let one = |kind| word(kind, 0).map(|number| vec![number]);
        let two = |first: Option<u32>, second: Option<u32>| Some(vec![first?, second.unwrap_or(0)]);
        let unpipelined = word("disable_loop_pipelining", 0).map(|flag| vec![u32::from(flag == 0)]);
        let decorations = [
            (Decoration::StallEnableINTEL, flag("stall_enable")),
            (Decoration::StallFreeINTEL, flag("stall_free")),
            (Decoration::FuseLoopsInFunctionINTEL, two(word("loop_fuse", 0), word("loop_fuse", 1))),
            (Decoration::MathOpDSPModeINTEL, two(word("prefer_dsp", 0), word("propagate_dsp_preference", 0))),
            (Decoration::InitiationIntervalINTEL, one("initiation_interval").filter(|cycles| cycles[0] != 0)),
            (Decoration::MaxConcurrencyINTEL, one("max_concurrency")),
            (Decoration::PipelineEnableINTEL, one("pipeline_kernel").or(unpipelined)),
        ];
        let stated = global.metadata(ctx, "spirv.Decorations");
        for (decoration, parameters) in decorations {
            if let Some(parameters) = parameters.filter(|_| !t.states(stated, decoration)) {
                t.hint(id, decoration, parameters);
            }
        }
        // This one is no hint: it says where the pipe's data comes from.
        if let Some(port) = word("io_pipe_id", 0).filter(|_| !t.states(stated, Decoration::IOPipeStorageINTEL)) {
            t.out.decorate(id, (Decoration::IOPipeStorageINTEL, port));
        }
        Ok(())
    }
}

impl FunctionHooks for Attributes {
    fn decorate_parameter(&self, t: &mut FunctionWriter<'_>, function: GlobalId, index: usize, id: Id) -> Result<()> {
        let (ctx, function) = (t.ctx, &t.module[function]);
        if t.class_of(t.type_of(id)).is_none() {
            return Ok(());
        }
        let word = |kind| word_at(ctx, function.metadata(ctx, kind)?, index);
        // A negative location is none.
        if let Some(location) = word("kernel_arg_buffer_location").filter(|&location| location as i32 >= 0) {
            t.hint(id, Decoration::BufferLocationINTEL, location);
        }
        let aligned = FunctionParameterAttribute::RuntimeAlignedINTEL;
        if word("kernel_arg_runtime_aligned") == Some(1) && t.settings.provides(aligned.entry()) {
            t.out.decorate(id, (Decoration::FuncParamAttr, aligned));
        }
        Ok(())
    }
}
