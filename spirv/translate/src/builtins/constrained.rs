//! `llvm.experimental.constrained.*` and `llvm.fpbuiltin.*`: ordinary operations with more said of their precision.
//!
//! OpenCL has no floating-point exceptions, so only the rounding mode of a constrained operation is kept.

use irtool_ir::views::Call;
use irtool_ir::{BinaryOp, CastOp, Flags, FloatPredicate, Op as IrOp, Type, Value};
use irtool_spirv::ext::opencl::Op as Std;
use irtool_spirv::{Decoration, Extension, FPRoundingMode, Id};

use super::intrinsics::opencl_equivalent;
use super::{Declaration, Lowering, arguments, bad_call, lowering};
use crate::translator::Translator;

pub(super) fn recognise(declaration: &Declaration<'_>) -> Option<Lowering> {
    let prefixes = ["llvm.experimental.constrained.", "llvm.fpbuiltin."];
    let name = prefixes.iter().find_map(|prefix| declaration.name.strip_prefix(prefix))?.split('.').next()?;
    // Only conversions, and with an extension these two, may have a rounding mode.
    let is_decorable = CastOp::from_name(name.as_bytes()).is_some()
        || matches!(name, "fdiv" | "sqrt") && declaration.settings.allows(Extension::SPV_INTEL_rounded_divide_sqrt);
    let op = BinaryOp::from_name(name.as_bytes()).map(|op| (IrOp::Binary(op), 2));
    if let Some((op, count)) = op.or_else(|| Some((IrOp::Cast(CastOp::from_name(name.as_bytes())?), 1))) {
        return lowering(move |t, call| {
            let operands = call.args().get(..count).ok_or_else(|| bad_call(call))?;
            let result = t.compute(op, Flags::empty(), call.ty(), operands, None)?;
            // A conversion from `i1` is exact, and is not a conversion in SPIR-V.
            if t.ir_type_of(operands[0]).scalar(t.ctx) != Type::I1 {
                t.keep_rounding(call, result, is_decorable);
            }
            Ok(Some(result))
        });
    } else if matches!(name, "fcmp" | "fcmps") {
        return lowering(|t, call| {
            let [lhs, rhs, predicate] = arguments(call)?;
            let predicate =
                t.metadata_text(predicate).and_then(FloatPredicate::from_name).ok_or_else(|| bad_call(call))?;
            t.compare_floats(predicate, call.ty(), lhs, rhs).map(Some)
        });
    } else if name == "sincos" && declaration.params.len() == 3 {
        return lowering(|t, call| {
            let [value, sine, cosine] = arguments(call)?;
            let value = t.value(value)?;
            let ty = t.type_of(value);
            let (sine, cosine) = (t.pointer_as(sine, ty)?, t.pointer_as(cosine, ty)?);
            let result = t.out.opencl().sincos(ty, value, cosine);
            t.out.store(sine, result, ());
            t.run_hooks(|hooks, t| hooks.decorate_instruction(t, *call, result)).map(|()| None)
        });
    }
    let op = opencl_equivalent(name).or_else(|| Std::from_name(name))?;
    lowering(move |t, call| {
        let result = t.math_intrinsic(call, op)?;
        t.keep_rounding(call, result, is_decorable);
        Ok(Some(result))
    })
}

impl<'m> Translator<'m> {
    fn metadata_text(&self, value: Value) -> Option<&'m [u8]> {
        Some(value.as_string()?.text(self.ctx))
    }

    /// A mode other than the default is kept even where a validator will object, since dropping it changes the result.
    fn keep_rounding(&mut self, call: Call<'_>, result: Id, is_decorable: bool) {
        let mode = call.args().iter().find_map(|&arg| match self.metadata_text(arg)? {
            b"round.tonearest" => Some(FPRoundingMode::RTE),
            b"round.towardzero" => Some(FPRoundingMode::RTZ),
            b"round.upward" => Some(FPRoundingMode::RTP),
            b"round.downward" => Some(FPRoundingMode::RTN),
            _ => None,
        });
        if let Some(mode) = mode.filter(|&mode| is_decorable || mode != FPRoundingMode::RTE) {
            self.out.decorate(result, (Decoration::FPRoundingMode, mode));
        }
    }
}
