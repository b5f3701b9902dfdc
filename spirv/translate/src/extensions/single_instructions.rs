//! Single instructions: `SPV_KHR_fma`, and Intel's sigmoid, complex products, and conversions of bfloat16, TF32 and
//! bindless handles.
//!
//! Validators check few of these, so their signatures are checked here.

use irtool_conventions::builtin::{Builtin, Declaration, Operation, Postfixes};
use irtool_ir::views::Call;
use irtool_ir::{Context, Intrinsic, Type};
use irtool_spirv::ext::opencl::Op as Std;
use irtool_spirv::{Extension, Id, Op};

use crate::builtins::{args_of, bad_call, declaration_of};
use crate::error::Result;
use crate::function::{BuiltinHooks, Candidate, FunctionWriter};
use crate::plan::{Activation, Settings};

pub(super) struct SingleInstructions;

impl Activation for SingleInstructions {
    fn is_active(&self, _: &Settings<'_>) -> bool {
        true
    }
}

impl BuiltinHooks for SingleInstructions {
    fn recognize(&self, candidate: &Candidate<'_>) -> Option<Op> {
        let settings = candidate.settings;
        match candidate.builtin {
            _ if is_fma(candidate) && settings.allows(Extension::SPV_KHR_fma) => Some(Op::FmaKHR),
            Some(Builtin::Bfloat16Conversion(conversion)) => {
                settings.allows(Extension::SPV_INTEL_bfloat16_conversion).then_some(conversion.op)
            }
            _ => candidate.friendly_op().filter(|&op| fits(settings, candidate.declaration, op).is_some()),
        }
    }

    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>> {
        if op == Op::FmaKHR {
            let result = t.instruction_for(call, op, args_of(call))?;
            return Ok(result.inspect(|&result| t.decorate_fast_math(*call, result)));
        }
        let declaration = declaration_of(call)?;
        let has_lanes = match Builtin::recognize(&declaration) {
            Some(Builtin::Bfloat16Conversion(conversion)) => {
                declaration.result().lanes(t.ctx).unwrap_or(1) == conversion.lanes
            }
            _ => true,
        };
        if !has_lanes || fits(t.settings, &declaration, op) != Some(true) {
            return Err(bad_call(call));
        }
        t.instruction_for(call, op, args_of(call))
    }
}

fn is_fma(candidate: &Candidate<'_>) -> bool {
    let declaration = candidate.declaration;
    let is_named = candidate.intrinsic() == Some(Intrinsic::Fma)
        || candidate
            .builtin
            .is_some_and(|builtin| builtin.operation() == Operation::Extended(Std::fma) && !has_postfixes(builtin));
    is_named && declaration.is_float(0) && declaration.params() == [declaration.result(); 3]
}

fn has_postfixes(builtin: Builtin) -> bool {
    matches!(builtin, Builtin::Extended(instruction) if instruction.postfixes != Postfixes::default())
}

/// Whether the declaration has a signature of `op`, if that is one of these instructions.
fn fits(settings: &Settings<'_>, declaration: &Declaration<'_>, op: Op) -> Option<bool> {
    let (ctx, params, result) = (declaration.context(), declaration.params(), declaration.result());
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
            params == [ctx.int_type(settings.triple.pointer_width)]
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
