//! Carrying out a plan: each access to the slot becomes accesses to its pieces.

use std::ops::Range;

use irtool_ir::{Align, BuildError, Builder, Editor, Inst, Intrinsic, Op, Type, Value};
use irtool_passes::{ObjectKind, UnderlyingObject};
use smallvec::SmallVec;

use super::debug;
use super::plan::Plan;
use crate::memory::access::{Aligned, BlockOp, Plain, Source, cast_pointer, size_of, slot_extent};
use crate::memory::bits;

/// Adds a slot before `model`, in the same address space.
fn new_slot(editor: &mut Editor<'_>, model: Inst, allocated: Type, align: Align) -> Result<Aligned, BuildError> {
    let ctx = editor.context();
    let ty = ctx.pointer_to(allocated, editor.inst_type(model).address_space(ctx).unwrap_or(0));
    let slot = editor.before(model).build(Op::Alloca { allocated, align: Some(align) }, ty, &[])?;
    Ok(Aligned { pointer: slot.into(), align })
}

/// Notes the slot that a pointer leads into, if there is one.
pub(super) fn touch(editor: &Editor<'_>, pointer: Value, touched: &mut Vec<Inst>) {
    if let ObjectKind::Alloca(slot) = UnderlyingObject::of(editor.function(), pointer).kind {
        touched.push(slot);
    }
}

/// Makes two copies of one whose ends are both in `slot`, so that all is read before anything is written.
pub(super) fn copy_through_new_slot(
    editor: &mut Editor<'_>,
    copy: Inst,
    slot: Inst,
    touched: &mut Vec<Inst>,
) -> Result<(), BuildError> {
    let Some(op @ BlockOp { size: Some(size), .. }) = BlockOp::of(editor.inst(copy)) else { return Ok(()) };
    let between = new_slot(editor, slot, editor.context().array_type(Type::I8, size), op.to.align)?;
    op.repeat(&mut editor.before(copy), between, op.source, size)?;
    op.repeat(&mut editor.before(copy), op.to, Source::Memory(between), size)?;
    editor.erase(copy);
    touched.extend(between.pointer.as_inst());
    Ok(())
}

/// Replaces a slot by its pieces.
pub(super) fn apply(
    editor: &mut Editor<'_>,
    slot: Inst,
    plan: &Plan,
    touched: &mut Vec<Inst>,
) -> Result<(), BuildError> {
    let ctx = editor.context();
    let align = slot_extent(editor.function(), slot).map_or(Align::ONE, |(_, align)| align);
    let mut slots = Vec::with_capacity(plan.pieces.len());
    for piece in &plan.pieces {
        let ty = piece.ty.unwrap_or_else(|| ctx.array_type(Type::I8, piece.bytes.end - piece.bytes.start));
        let new = new_slot(editor, slot, ty, align.at_offset(piece.bytes.start))?;
        if let Some(name) = editor.name(slot) {
            let suffix = if plan.pieces.len() == 1 { String::new() } else { format!(".{}", piece.bytes.start) };
            let name = [name, suffix.as_bytes()].concat();
            editor.set_name(new.pointer, name);
        }
        touched.extend(new.pointer.as_inst().filter(|_| piece.ty.is_none()));
        slots.push(new);
    }
    debug::declare_pieces(editor, slot, plan, &slots);
    let pieces = Pieces { plan, slots };
    for &(usage, offset) in &plan.accesses {
        let user = usage.user();
        if let Some(access) = Plain::of(editor.inst(user)) {
            let first = plan.overlapping(offset..offset + access.size).start;
            if plan.pieces.get(first).is_some_and(|piece| piece.ty == Some(access.ty)) {
                editor.set_operand(user, usage.index(), pieces.slots[first].pointer);
                continue;
            }
            match access.stored {
                Some(value) => pieces.write(&mut editor.before(user), offset, value)?,
                None => {
                    let value = pieces.read(&mut editor.before(user), offset, access.ty)?;
                    editor.replace_all_uses(user, value);
                }
            }
        } else if let Some(op) = BlockOp::of(editor.inst(user)) {
            let is_written = usage.index() == 1;
            if let Some(other) = if is_written { op.from() } else { Some(op.to) } {
                touch(editor, other.pointer, touched);
            }
            pieces.split_block_op(&mut editor.before(user), op, offset, is_written)?;
        }
        editor.erase(user);
    }
    for &marker in &plan.markers {
        if plan.has_whole_markers {
            pieces.mark(&mut editor.before(marker), marker)?;
        }
        editor.erase(marker);
    }
    // Only casts and offsets are left.
    let mut addresses = vec![slot];
    while let Some(address) = addresses.pop() {
        addresses.extend(editor.users(address));
        editor.erase(address);
    }
    Ok(())
}

struct Pieces<'p> {
    plan: &'p Plan,
    slots: Vec<Aligned>,
}

/// The index, the offset and the type of each member of an aggregate.
fn members<'c>(builder: &Builder<'c>, ty: Type) -> impl Iterator<Item = (u32, u64, Type)> + use<'c> {
    let ctx = builder.context();
    let member = move |index| Some((index as u32, ty.member_offset(ctx, index)?, ty.member(ctx, index)?));
    (0..ty.member_count(ctx).unwrap_or(0)).filter_map(member)
}

impl Pieces<'_> {
    /// The bytes, the type and the slot of each piece that an access of a leaf overlaps.
    fn under(&self, offset: u64, size: u64) -> impl Iterator<Item = (Range<u64>, Type, Aligned)> {
        let pieces = self.plan.overlapping(offset..offset + size).map(|at| (&self.plan.pieces[at], self.slots[at]));
        pieces.filter_map(|(piece, slot)| Some((piece.bytes.clone(), piece.ty?, slot)))
    }

    /// The plan has bounded the depth of the type.
    fn read(&self, builder: &mut Builder<'_>, offset: u64, ty: Type) -> Result<Value, BuildError> {
        let ctx = builder.context();
        if ty.is_aggregate(ctx) {
            return members(builder, ty).try_fold(ctx.undef(ty).into(), |whole: Value, (index, start, member)| {
                let member = self.read(builder, offset + start, member)?;
                builder.insert_value(whole, member, &[index])
            });
        }
        let (size, mut parts) = (size_of(ctx, ty).unwrap_or(0), SmallVec::<[_; 4]>::new());
        for (bytes, piece_type, slot) in self.under(offset, size) {
            let value = slot.load(builder, piece_type)?;
            if bytes.end - bytes.start >= size {
                return bits::extract(builder, value, offset - bytes.start, ty);
            }
            parts.push((bytes.start - offset, value));
        }
        bits::join(builder, &parts, ty)
    }

    fn write(&self, builder: &mut Builder<'_>, offset: u64, value: Value) -> Result<(), BuildError> {
        let (ctx, ty) = (builder.context(), builder.type_of(value));
        if ty.is_aggregate(ctx) {
            return members(builder, ty).try_for_each(|(index, start, member)| {
                let path = irtool_ir::Indices::new(ctx, &[index]);
                let member = bits::fold(builder, Op::ExtractValue(path), member, &[value])?;
                self.write(builder, offset + start, member)
            });
        }
        let size = size_of(ctx, ty).unwrap_or(0);
        for (bytes, piece_type, slot) in self.under(offset, size) {
            let new = if bytes.end - bytes.start > size {
                let old = slot.load(builder, piece_type)?;
                bits::insert(builder, old, offset - bytes.start, value)?
            } else {
                bits::extract(builder, value, bytes.start - offset, piece_type)?
            };
            slot.store(builder, new)?;
        }
        Ok(())
    }

    /// Does piece by piece what a block operation does at `offset`, where it writes or else reads the slot.
    fn split_block_op(
        &self,
        builder: &mut Builder<'_>,
        op: BlockOp,
        offset: u64,
        is_written: bool,
    ) -> Result<(), BuildError> {
        let (ctx, end) = (builder.context(), offset + op.size.unwrap_or(0));
        for at in self.plan.overlapping(offset..end) {
            let piece = &self.plan.pieces[at];
            let start = piece.bytes.start.max(offset);
            let size = piece.bytes.end.min(end) - start;
            let Some(ty) = piece.ty else {
                let own = self.slots[at].at(builder, start - piece.bytes.start, Type::I8)?;
                let (to, source) = match op.source {
                    _ if !is_written => (op.to.at(builder, start - offset, Type::I8)?, Source::Memory(own)),
                    Source::Memory(from) => (own, Source::Memory(from.at(builder, start - offset, Type::I8)?)),
                    byte @ Source::Byte(_) => (own, byte),
                };
                op.repeat(builder, to, source, size)?;
                continue;
            };
            // Some lanes of a vector go one by one, since not every target has vectors of that length.
            let ty = if size == piece.bytes.end - piece.bytes.start { ty } else { ty.scalar(ctx) };
            for start in (start..start + size).step_by(size_of(ctx, ty).unwrap_or(size) as usize) {
                let value = match op.source {
                    _ if !is_written => self.read(builder, start, ty)?,
                    Source::Memory(from) => from.at(builder, start - offset, ty)?.load(builder, ty)?,
                    Source::Byte(byte) => bits::splat(builder, byte, ty)?,
                };
                if is_written {
                    self.write(builder, start, value)?;
                } else {
                    op.to.at(builder, start - offset, ty)?.store(builder, value)?;
                }
            }
        }
        Ok(())
    }

    /// Gives the pieces in memory a lifetime marker like the slot's. At its start the values become undefined, so that
    /// no phi carries them around a loop.
    fn mark(&self, builder: &mut Builder<'_>, marker: Inst) -> Result<(), BuildError> {
        let ctx = builder.context();
        let resets = builder.inst(marker).called_intrinsic() == Some(Intrinsic::LifetimeStart)
            && builder.block_of(marker) != builder.entry()
            && (2..=32).contains(&self.slots.len());
        for (piece, slot) in self.plan.pieces.iter().zip(&self.slots) {
            match piece.ty {
                Some(ty) if resets => drop(slot.store(builder, ctx.undef(ty).into())?),
                Some(_) => {}
                None => {
                    let mut operands = SmallVec::<[Value; 3]>::from(builder.operands(marker));
                    if let [_, length, _] = &mut operands[..] {
                        *length = ctx.const_int(Type::I64, (piece.bytes.end - piece.bytes.start).into()).into();
                    }
                    if let Some(pointer) = operands.last_mut() {
                        *pointer = cast_pointer(builder, slot.pointer, builder.type_of(*pointer))?;
                    }
                    builder.build(builder.op(marker), Type::VOID, &operands)?;
                }
            }
        }
        Ok(())
    }
}
