//! Single instructions: `SPV_KHR_fma`, and Intel's sigmoid, complex products, and conversions of bfloat16, TF32 and
//! bindless handles.
//!
//! Validators check few of these, so their signatures are checked here.

use irtool_ir::{Context, Intrinsic, Type};
use irtool_spirv::{Extension, Op};

use super::support::friendly_op;
use crate::builtins::BuiltinHooks;
use crate::builtins::{Declaration, Lowering, args_of, bad_call, lowering};
use crate::plan::{Activation, Settings};

pub(super) struct SingleInstructions;

impl Activation for SingleInstructions {
    fn is_active(&self, _: &Settings<'_>) -> bool {
        true
    }
}

impl BuiltinHooks for SingleInstructions {
    fn builtin(&self, declaration: &Declaration<'_>) -> Option<Lowering> {
        if is_fma(declaration) && declaration.settings.allows(Extension::SPV_KHR_fma) {
            return lowering(|t, call| {
                let result = t.instruction_for(call, Op::FmaKHR, args_of(call))?;
                Ok(result.inspect(|&result| t.decorate_fast_math(*call, result)))
            });
        }
        let (op, lanes) = opencl_conversion(declaration).or_else(|| Some((friendly_op(declaration)?, None)))?;
        let fits =
            fits(declaration, op)? && lanes.is_none_or(|n| declaration.result.lanes(declaration.ctx).unwrap_or(1) == n);
        lowering(move |t, call| if fits { t.instruction_for(call, op, args_of(call)) } else { Err(bad_call(call)) })
    }
}

fn is_fma(declaration: &Declaration<'_>) -> bool {
    let is_named = declaration.global.intrinsic() == Some(Intrinsic::Fma)
        || declaration.opencl_name() == Some("fma")
        || declaration.name == "__spirv_ocl_fma";
    is_named && declaration.is_float(0) && declaration.params == [declaration.result; 3]
}

/// A function of `cl_intel_bfloat16_conversions`, and the number of lanes in its name.
fn opencl_conversion(declaration: &Declaration<'_>) -> Option<(Op, Option<u32>)> {
    let name =
        declaration.opencl_name().filter(|_| declaration.settings.allows(Extension::SPV_INTEL_bfloat16_conversion))?;
    let (op, lanes) = match name.strip_prefix("intel_convert_bfloat16") {
        Some(rest) => (Op::ConvertFToBF16INTEL, rest.split_once("_as_ushort")?.1),
        None => (Op::ConvertBF16ToFINTEL, name.strip_prefix("intel_convert_as_bfloat16")?.split_once("_float")?.1),
    };
    Some((op, Some(if lanes.is_empty() { 1 } else { lanes.parse().ok()? })))
}

/// Whether the declaration has a signature of `op`, if that is one of these instructions.
fn fits(declaration: &Declaration<'_>, op: Op) -> Option<bool> {
    let &Declaration { ctx, params, result, .. } = declaration;
    let converts = |from, to| match *params {
        [value] => {
            (component(ctx, value), component(ctx, result)) == (from, to) && value.lanes(ctx) == result.lanes(ctx)
        }
        _ => false,
    };
    let is_float = result.scalar(ctx).is_float();
    Some(match op {
        Op::ConvertFToBF16INTEL => converts(Type::FLOAT, Type::I16),
        Op::ConvertBF16ToFINTEL => converts(Type::I16, Type::FLOAT),
        Op::RoundFToTF32INTEL => converts(Type::FLOAT, Type::FLOAT),
        Op::ConvertHandleToImageINTEL | Op::ConvertHandleToSamplerINTEL | Op::ConvertHandleToSampledImageINTEL => {
            params == [ctx.int_type(declaration.settings.triple.pointer_width)]
        }
        Op::FSigmoidINTEL => is_float && params == [result],
        Op::ComplexFMulINTEL | Op::ComplexFDivINTEL => is_float && result.is_vector(ctx) && params == [result; 2],
        _ => return None,
    })
}

/// The component of a vector or a cooperative matrix; any other type itself.
fn component(ctx: &Context, ty: Type) -> Type {
    ty.as_target(ctx).and_then(|matrix| matrix.types().first().copied()).unwrap_or(ty.scalar(ctx))
}
