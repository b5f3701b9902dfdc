//! Conversions.

use irtool_ir::{CastOp, Type, Value};
use irtool_spirv::{Id, Op};

use super::Emitter;
use crate::error::{Error, Result};
use crate::plan::Recovered;

/// The opcode of a conversion between numbers.
fn cast_opcode(op: CastOp) -> Option<Op> {
    Some(match op {
        CastOp::Trunc | CastOp::ZExt => Op::UConvert,
        CastOp::SExt => Op::SConvert,
        CastOp::FpTrunc | CastOp::FpExt => Op::FConvert,
        CastOp::FpToUi => Op::ConvertFToU,
        CastOp::FpToSi => Op::ConvertFToS,
        CastOp::UiToFp => Op::ConvertUToF,
        CastOp::SiToFp => Op::ConvertSToF,
        _ => return None,
    })
}

impl Emitter<'_> {
    pub(super) fn cast(&mut self, op: CastOp, ty: Type, value: Value, recovered: Option<Recovered>) -> Result<Id> {
        let from = self.ir_type_of(value);
        if let Some(opcode) = cast_opcode(op) {
            return match (from.scalar(self.ctx), ty.scalar(self.ctx)) {
                (Type::I1, _) => self.cast_from_bool(op, ty, value),
                (_, Type::I1) => self.cast_to_bool(op, ty, value),
                _ => self.unary(opcode, ty, value),
            };
        }
        match (op, ty.address_space(self.ctx)) {
            (CastOp::PtrToInt | CastOp::PtrToAddr, _) => {
                let ty = self.ty(ty)?;
                self.pointer_to_int(value, ty)
            }
            (CastOp::IntToPtr, _) => {
                let (ty, value) = (self.refined_type(ty, recovered)?, self.value(value)?);
                if self.is_handle(ty) {
                    self.coerce(value, ty)
                } else {
                    Ok(self.operation(Op::ConvertUToPtr, ty, value))
                }
            }
            (CastOp::BitCast | CastOp::AddrSpaceCast, Some(_)) => self.cast_pointer(value, ty),
            (CastOp::AddrSpaceCast, None) => self.cast_pointers(value, ty),
            (CastOp::BitCast, None) if self.ty(from)? == self.ty(ty)? => self.value(value),
            (CastOp::BitCast, None) => self.unary(Op::Bitcast, ty, value),
            _ => Err(Error::unsupported(format_args!("`{op}`"))),
        }
    }

    pub(super) fn pointer_to_int(&mut self, pointer: Value, ty: Id) -> Result<Id> {
        let pointer = self.value(pointer)?;
        match self.is_handle(self.type_of(pointer)) {
            true => self.coerce(pointer, ty),
            false => Ok(self.operation(Op::ConvertPtrToU, ty, pointer)),
        }
    }

    fn cast_from_bool(&mut self, op: CastOp, ty: Type, value: Value) -> Result<Id> {
        let truth = if matches!(op, CastOp::SExt | CastOp::SiToFp) { -1 } else { 1 };
        let truth = match ty.scalar(self.ctx).is_float() {
            true => self.ctx.const_float(ty, truth.into()),
            false => self.ctx.const_int(ty, truth.into()),
        };
        let (value, yes) = (self.value(value)?, self.constant(truth)?);
        let (ty, no) = (self.ty(ty)?, self.constant(self.ctx.const_zero(ty))?);
        Ok(self.operation(Op::Select, ty, (value, yes, no)))
    }

    fn cast_to_bool(&mut self, op: CastOp, ty: Type, value: Value) -> Result<Id> {
        let integer = match op {
            CastOp::Trunc => self.value(value)?,
            _ => self.unary(Op::ConvertFToS, ty.with_scalar(self.ctx, Type::I32), value)?,
        };
        let ty = self.type_of(integer);
        let one = self.splat_constant(ty, 1);
        let low_bit = self.operation(Op::BitwiseAnd, ty, (integer, one));
        Ok(self.is_not_zero(low_bit))
    }
}
