//! Conversions.

use irtool_ir::{ApInt, CastOp, Flags};
use rustc_apfloat::Round;

use super::{Operation, float};
use crate::interpreter::memory::{decode, encode};
use crate::interpreter::value::check_limits;
use crate::interpreter::{Byte, Fault, Memory, Result, Val};

impl Operation<'_> {
    pub(super) fn cast(self, op: CastOp, memory: &Memory<'_>) -> Result<Val> {
        use CastOp::*;
        check_limits(self.ctx, self.ty)?;
        let width = self.width();
        match op {
            Trunc | ZExt | SExt | PtrToInt | PtrToAddr | IntToPtr => {
                self.each_lane(|lane| Ok(self.resize(self.arg(0, lane), width, op == SExt)))
            }
            FpTrunc | FpExt => {
                self.strict(|[a, ..]| float::convert(self.format()?, self.format_of(self.ty)?, a).map(Some))
            }
            FpToUi | FpToSi => {
                self.strict(|[a, ..]| float::to_int(self.format()?, a, width, op == FpToSi, Round::TowardZero))
            }
            UiToFp | SiToFp => self.strict(|[a, ..]| {
                let result = float::from_int(self.format_of(self.ty)?, a, op == SiToFp)?;
                Ok(self.keeps_cast_promises(a, a).then_some(result))
            }),
            AddrSpaceCast => {
                let space = self.ty.scalar(self.ctx).address_space(self.ctx).unwrap_or(0);
                self.strict(|[address, ..]| Ok(Some(memory.cast(address, space))))
            }
            BitCast => self.bitcast(),
            _ => Err(Fault::unsupported(op)),
        }
    }

    fn resize(self, value: &Val, width: u32, signed: bool) -> Val {
        let resize = |bits: &ApInt| if signed { bits.sext_or_trunc(width) } else { bits.zext_or_trunc(width) };
        match value {
            Val::Bits(bits) => {
                let result = resize(bits);
                if self.flags.is_empty() || self.keeps_cast_promises(bits, &result) {
                    result.into()
                } else {
                    Val::Poison
                }
            }
            Val::Partial(partial) => Val::partial(resize(partial.bits()), resize(partial.undefined())),
            _ => Val::Poison,
        }
    }

    fn keeps_cast_promises(self, operand: &ApInt, result: &ApInt) -> bool {
        !(self.flags.contains(Flags::NNEG) && operand.is_negative()
            || self.flags.contains(Flags::NUW) && result.zext_or_trunc(operand.width()) != *operand
            || self.flags.contains(Flags::NSW) && result.sext_or_trunc(operand.width()) != *operand)
    }

    /// A `bitcast` means what a store and a load would.
    fn bitcast(self) -> Result<Val> {
        let (ctx, operand) = (self.ctx, self.operand(0)?);
        if operand.ty.lanes(ctx) == self.ty.lanes(ctx) && !operand.ty.scalar(ctx).is_byte(ctx) {
            return Ok(operand.val.clone());
        }
        let size = self.ty.store_size(ctx).filter(|&size| operand.ty.store_size(ctx) == Some(size));
        let mut bytes = vec![Byte::UNDEFINED; size.ok_or_else(|| Fault::invalid("a bitcast changes size"))? as usize];
        encode(ctx, operand.ty, &operand.val, &mut bytes);
        Ok(decode(ctx, self.ty, &bytes))
    }
}
