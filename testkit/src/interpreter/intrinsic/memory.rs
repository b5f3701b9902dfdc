//! The intrinsics that access memory.

use irtool_ir::{AttrKind, AttrList, Intrinsic};

use crate::interpreter::memory::aligned_address;
use crate::interpreter::operation::Operation;
use crate::interpreter::value::lane_width;
use crate::interpreter::{Byte, Fault, Interpreter, Result, Val};

/// The address space and the address that a pointer argument gives, checked against its `align` attribute.
fn pointer_arg(call: Operation<'_>, attributes: AttrList, index: usize) -> Result<(u32, u64)> {
    Ok((call.operand(index)?.space(call.ctx), aligned_address(call.val(index), align_of(call, attributes, index))?))
}

fn align_of(call: Operation<'_>, attributes: AttrList, index: usize) -> u64 {
    attributes.param(call.ctx, index).int(call.ctx, AttrKind::Align).unwrap_or(1)
}

impl Interpreter<'_> {
    pub(super) fn memory_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        call: Operation<'_>,
        attributes: AttrList,
    ) -> Result<Val> {
        use Intrinsic::*;
        match intrinsic {
            LifetimeStart | LifetimeEnd => self.forget_contents(call)?,
            Memcpy | MemcpyInline | Memmove | Memset | MemsetInline => self.transfer(intrinsic, call, attributes)?,
            _ => return self.masked_access(intrinsic, call, attributes),
        }
        Ok(Val::Void)
    }

    /// The pointer is last, with or without a size before it.
    fn forget_contents(&mut self, call: Operation<'_>) -> Result<()> {
        let address = call.operands.last().and_then(|pointer| pointer.val.to_u64());
        let Some(object) = address.and_then(|address| self.memory.object_at_mut(address)) else { return Ok(()) };
        let size = if object.is_on_stack { object.bytes.len() } else { 0 };
        object.bytes[..size].fill(Byte::UNDEFINED);
        self.charge_bytes(size as u64)
    }

    fn transfer(&mut self, intrinsic: Intrinsic, call: Operation<'_>, attributes: AttrList) -> Result<()> {
        let size = call.val(2).require_u64("a length")?;
        if size == 0 {
            return Ok(());
        }
        let (space, to) = pointer_arg(call, attributes, 0)?;
        if matches!(intrinsic, Intrinsic::Memset | Intrinsic::MemsetInline) {
            self.memory.bytes_mut(space, to, size)?.fill(Byte::of(call.val(1)));
        } else {
            let (from_space, from) = pointer_arg(call, attributes, 1)?;
            let bytes = self.memory.bytes(from_space, from, size)?.to_vec();
            if intrinsic != Intrinsic::Memmove && from != to && from.abs_diff(to) < size {
                return Err(Fault::UndefinedBehaviour("the source and the destination of a `memcpy` overlap"));
            }
            self.memory.bytes_mut(space, to, size)?.copy_from_slice(&bytes);
        }
        self.charge_bytes(size)
    }

    /// The operands are `[value?, pointer, alignment?, mask, passthrough?]`. LLVM 22 moved the alignment to an
    /// attribute.
    fn masked_access(&mut self, intrinsic: Intrinsic, call: Operation<'_>, attributes: AttrList) -> Result<Val> {
        use Intrinsic::*;
        let ctx = call.ctx;
        let is_store = matches!(intrinsic, MaskedStore | MaskedScatter | MaskedCompressstore);
        let pointer_index = usize::from(is_store);
        let (align, mask) = match call.operands.len() {
            4 => (call.val(pointer_index + 1).require_u64("an alignment")?, call.val(pointer_index + 2)),
            _ => (align_of(call, attributes, pointer_index), call.val(pointer_index + 1)),
        };
        let pointer = call.operand(pointer_index)?;
        let data = call.operand(if is_store { 0 } else { call.operands.len() - 1 })?;
        let (space, element, width) = (pointer.space(ctx), data.ty.scalar(ctx), lane_width(ctx, data.ty));
        let is_scattered = matches!(intrinsic, MaskedGather | MaskedScatter);
        if !is_scattered && !width.is_multiple_of(8) {
            return Err(Fault::Unsupported(format!("`{intrinsic}` of lanes that are not whole bytes")));
        }

        let mut lanes = data.val.members().to_vec();
        let mut active = 0;
        for (lane, value) in lanes.iter_mut().enumerate() {
            if mask.lane(lane).require("a mask")?.is_zero() {
                continue;
            }
            let position = match intrinsic {
                MaskedLoad | MaskedStore => lane as u64,
                MaskedExpandload | MaskedCompressstore => active,
                _ => 0,
            };
            let address = aligned_address(pointer.val.lane(lane), align)?.wrapping_add(position * u64::from(width / 8));
            match is_store {
                true => self.memory.store(space, address, element, value)?,
                false => *value = self.memory.load(space, address, element)?,
            }
            active += 1;
        }
        Ok(if is_store { Val::Void } else { Val::Members(lanes.into()) })
    }
}
