//! `SPV_INTEL_fp_max_error`: the error in ULPs that `"fpbuiltin-max-error"` or `!fpmath` allows an operation.

use irtool_ir::Instruction;
use irtool_spirv::{Decoration, Extension, Id};

use crate::error::{Error, Result};
use crate::hooks::Hooks;
use crate::translator::{Settings, Translator};

const ATTRIBUTE: &str = "fpbuiltin-max-error";

pub(super) struct MaxError;

impl Hooks for MaxError {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_fp_max_error)
    }

    fn decorate_instruction(&self, t: &mut Translator<'_>, inst: Instruction<'_>, result: Id) -> Result<()> {
        let ctx = t.ctx;
        let stated = inst.as_call().and_then(|call| {
            let declared = call.called_function().map(|callee| t.module[callee].attributes());
            let mut lists = [Some(call.info().attributes()), declared].into_iter().flatten();
            lists.find_map(|list| list.function(ctx).string(ctx, ATTRIBUTE))
        });
        let ulps = match stated {
            Some(text) => {
                let ulps = text.as_str(ctx).and_then(|text| text.trim_end_matches('f').parse::<f32>().ok());
                Some(ulps.ok_or_else(|| Error::new(format_args!("`\"{ATTRIBUTE}\"` does not hold a number")))?)
            }
            None => inst.metadata("fpmath").and_then(|node| Some(node.operand(ctx, 0).as_const()?.as_f64(ctx)? as f32)),
        };
        if let Some(ulps) = ulps {
            t.out.decorate(result, (Decoration::FPMaxErrorDecorationINTEL, ulps));
        }
        Ok(())
    }
}
