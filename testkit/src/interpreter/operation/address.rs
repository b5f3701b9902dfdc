//! `getelementptr`.

use irtool_ir::{ApInt, Flags, GepStep, Type};

use super::Operation;
use crate::interpreter::{Fault, Memory, Result, Val};

impl Operation<'_> {
    /// One lane of the result.
    pub(super) fn offset_address(self, source: Type, lane: usize, memory: &Memory<'_>) -> Result<Val> {
        let (ctx, width) = (self.ctx, self.width());
        let lanes = || self.operands.iter().map(|operand| operand.val.lane(lane));
        if lanes().any(|value| value.as_bits().is_none()) {
            return Ok(if lanes().any(|value| *value == Val::Poison) {
                Val::Poison
            } else {
                Val::undefined_bits(width)
            });
        }
        let index_width = ctx.data_layout().index_width(self.operands[0].space(ctx)).min(64);
        let base = self.arg(0, lane).require_u64("an address")?;
        let no_size = || Fault::Unsupported("`getelementptr` over a type of no fixed size".into());

        // The exact address after each index, which the flags confine to a range.
        let mut address = i128::from(base);
        let allowed = self.allowed_addresses(base, width, memory);
        let mut is_poison = false;
        let indices = || {
            let indices = lanes().skip(1).filter_map(Val::as_bits);
            indices.map(|index| index.sext_or_trunc(index_width).to_i64().unwrap_or(0))
        };
        for (step, index) in source.gep_steps(ctx, indices().map(|index| Some(index as u64))).zip(indices()) {
            let offset = match step.ok_or_else(no_size)? {
                GepStep::Field(offset) => offset.into(),
                GepStep::Stride(stride) => i128::from(index) * i128::from(stride),
            };
            address = address.wrapping_add(offset);
            is_poison |= offset < 0 && self.flags.contains(Flags::NUW);
            is_poison |= allowed.as_ref().is_some_and(|allowed| !allowed.contains(&address));
        }
        // Only the bits of the index width change.
        let low = (1i128 << index_width) - 1;
        Ok(if is_poison { Val::Poison } else { ApInt::new(width, i128::from(base) & !low | address & low).into() })
    }

    /// An address in no object may be one with a tag, so `inbounds` then only promises not to wrap.
    fn allowed_addresses(self, base: u64, width: u32, memory: &Memory<'_>) -> Option<std::ops::RangeInclusive<i128>> {
        if self.flags.contains(Flags::INBOUNDS) {
            match memory.object_at(base) {
                Some(object) => return Some(object.address.into()..=object.end().into()),
                None if base == 0 => return Some(0..=0),
                None => {}
            }
        }
        (!self.flags.is_empty()).then(|| 0..=(1 << width.min(64)) - 1)
    }
}
