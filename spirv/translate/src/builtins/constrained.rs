//! The float intrinsics that say more of their precision: `llvm.fpbuiltin.*`, and the constrained intrinsics that
//! legalization leaves because `FPRoundingMode` can state their mode.

use irtool_conventions::builtin::Declaration;
use irtool_ir::views::Call;
use irtool_ir::{BinaryOp, CastOp, Flags, Op as IrOp};
use irtool_spirv::ext::opencl::Op as Std;
use irtool_spirv::{Decoration, FPRoundingMode, Id};

use super::intrinsics::opencl_equivalent;
use super::{arguments, bad_call};
use crate::error::{Error, Result};
use crate::function::{ConstrainedForm as Form, FunctionWriter};

pub(super) fn recognize(declaration: &Declaration<'_>) -> Option<Form> {
    let prefixes = ["llvm.experimental.constrained.", "llvm.fpbuiltin."];
    let name = prefixes.iter().find_map(|prefix| declaration.name().strip_prefix(prefix))?.split('.').next()?;
    (BinaryOp::from_name(name.as_bytes()).map(|op| Form::Instruction(IrOp::Binary(op), 2)))
        .or_else(|| CastOp::from_name(name.as_bytes()).map(|op| Form::Instruction(IrOp::Cast(op), 1)))
        .or_else(|| (name == "sincos" && declaration.params().len() == 3).then_some(Form::SinCos))
        .or_else(|| opencl_equivalent(name).or_else(|| Std::from_name(name)).map(Form::Math))
}

pub(super) fn lower(t: &mut FunctionWriter<'_>, call: Call<'_>, form: Form) -> Result<Option<Id>> {
    let result = match form {
        Form::Instruction(op, count) => {
            let operands = call.args().get(..count).ok_or_else(|| bad_call(call))?;
            t.compute(op, Flags::empty(), call.ty(), operands, None)?
        }
        Form::Math(op) => t.math_intrinsic(call, op)?,
        Form::SinCos => {
            let [value, sine, cosine] = arguments(call)?;
            let value = t.value(value)?;
            let ty = t.type_of(value);
            let (sine, cosine) = (t.pointer_as(sine, ty)?, t.pointer_as(cosine, ty)?);
            let result = t.out.opencl().sincos(ty, value, cosine);
            t.out.store(sine, result, ());
            return t
                .shared
                .hooks
                .iter()
                .try_for_each(|hooks| hooks.decorate_instruction(t, *call, result))
                .map(|()| None);
        }
    };
    t.state_rounding(call, result).map(|()| Some(result))
}

impl FunctionWriter<'_> {
    fn state_rounding(&mut self, call: Call<'_>, result: Id) -> Result<()> {
        let stated = call.args().iter().find_map(|arg| arg.as_string()?.text(self.ctx).strip_prefix(b"round."));
        let mode = match stated {
            None => return Ok(()),
            Some(b"tonearest") => FPRoundingMode::RTE,
            Some(b"towardzero") => FPRoundingMode::RTZ,
            Some(b"upward") => FPRoundingMode::RTP,
            Some(b"downward") => FPRoundingMode::RTN,
            Some(_) => return Err(Error::unsupported("this rounding mode")),
        };
        self.out.decorate(result, (Decoration::FPRoundingMode, mode));
        Ok(())
    }
}
