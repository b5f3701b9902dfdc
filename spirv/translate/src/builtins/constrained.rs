//! The float intrinsics that say more of their precision: `llvm.fpbuiltin.*`, and the constrained intrinsics that
//! legalization leaves because `FPRoundingMode` can state their mode.

use irtool_ir::views::Call;
use irtool_ir::{BinaryOp, CastOp, Flags, Op as IrOp};
use irtool_spirv::ext::opencl::Op as Std;
use irtool_spirv::{Decoration, FPRoundingMode, Id};

use super::intrinsics::opencl_equivalent;
use super::{Declaration, Lowering, arguments, bad_call, lowering};
use crate::error::{Error, Result};
use crate::function::FunctionWriter;

pub(super) fn recognise(declaration: &Declaration<'_>) -> Option<Lowering> {
    let prefixes = ["llvm.experimental.constrained.", "llvm.fpbuiltin."];
    let name = prefixes.iter().find_map(|prefix| declaration.name.strip_prefix(prefix))?.split('.').next()?;
    let lower = operation(declaration, name)?;
    lowering(move |t, call| {
        let result = lower(t, call)?;
        result.map_or(Ok(()), |result| t.state_rounding(call, result)).map(|()| result)
    })
}

fn operation(declaration: &Declaration<'_>, name: &str) -> Option<Lowering> {
    let op = BinaryOp::from_name(name.as_bytes()).map(|op| (IrOp::Binary(op), 2));
    if let Some((op, count)) = op.or_else(|| Some((IrOp::Cast(CastOp::from_name(name.as_bytes())?), 1))) {
        return lowering(move |t, call| {
            let operands = call.args().get(..count).ok_or_else(|| bad_call(call))?;
            t.compute(op, Flags::empty(), call.ty(), operands, None).map(Some)
        });
    } else if name == "sincos" && declaration.params.len() == 3 {
        return lowering(|t, call| {
            let [value, sine, cosine] = arguments(call)?;
            let value = t.value(value)?;
            let ty = t.type_of(value);
            let (sine, cosine) = (t.pointer_as(sine, ty)?, t.pointer_as(cosine, ty)?);
            let result = t.out.opencl().sincos(ty, value, cosine);
            t.out.store(sine, result, ());
            t.shared.hooks.iter().try_for_each(|hooks| hooks.decorate_instruction(t, *call, result)).map(|()| None)
        });
    }
    let op = opencl_equivalent(name).or_else(|| Std::from_name(name))?;
    lowering(move |t, call| t.math_intrinsic(call, op).map(Some))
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
