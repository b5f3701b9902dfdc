//! `SPV_INTEL_fp_max_error`: the error in ULPs that `"fpbuiltin-max-error"` or `!fpmath` allows an operation.

use irtool_ir::views::Call;
use irtool_ir::{Instruction, Type};
use irtool_spirv::{Decoration, Extension, Id};

use crate::error::{Error, Result};
use crate::function::{FunctionHooks, FunctionWriter};
use crate::plan::{Activation, Settings};

const ATTRIBUTE: &str = "fpbuiltin-max-error";

/// The error that OpenCL allows these functions of `llvm.fpbuiltin` anyway. It rounds the others correctly.
const OPENCL_ERRORS: [(f32, &[&str]); 7] = [
    (2.0, &["log1p", "rsqrt"]),
    (2.5, &["fdiv"]),
    (3.0, &["exp", "exp2", "exp10", "expm1", "log", "log2", "log10", "sqrt"]),
    (4.0, &["acos", "acosh", "asin", "asinh", "cos", "cosh", "hypot", "sin", "sincos", "sinh"]),
    (5.0, &["atan", "atanh", "tan", "tanh"]),
    (6.0, &["atan2"]),
    (16.0, &["erf", "erfc", "pow"]),
];

pub(super) struct MaxError;

impl Activation for MaxError {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_fp_max_error) || settings.module.context().find_symbol(ATTRIBUTE).is_some()
    }
}

impl FunctionHooks for MaxError {
    fn decorate_instruction(&self, t: &mut FunctionWriter<'_>, inst: Instruction<'_>, result: Id) -> Result<()> {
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
        let Some(ulps) = ulps else { return Ok(()) };
        if t.settings.allows(Extension::SPV_INTEL_fp_max_error) {
            t.out.decorate(result, (Decoration::FPMaxErrorDecorationINTEL, ulps));
        } else if stated.is_some() && inst.as_call().and_then(opencl_error).is_some_and(|allowed| ulps < allowed) {
            let construct = format_args!("an error of at most {ulps} ULP");
            return Err(Error::needs_extension(construct, Extension::SPV_INTEL_fp_max_error));
        }
        Ok(())
    }
}

/// The error that a call may have without the extension, unless it is correctly rounded.
fn opencl_error(call: Call<'_>) -> Option<f32> {
    let name = std::str::from_utf8(call.callee_name()?).ok()?.strip_prefix("llvm.fpbuiltin.")?.split('.').next()?;
    let is_exact = matches!(name, "fdiv" | "sqrt") && call.ty().scalar(call.context()) == Type::DOUBLE;
    OPENCL_ERRORS.iter().find(|row| row.1.contains(&name) && !is_exact).map(|row| row.0)
}
