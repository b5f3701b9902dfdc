//! Making one piece of memory of the two ends of a copy, where one is a whole slot that does not escape.
//!
//! The accesses of the slot lose their type tags: the copy was all that ordered them with those of other types.

use irtool_ir::{Align, AttrKind, BuildError, DomTree, Editor, Flags, Function, Inst, Intrinsic, Op, Type, Use, Value};
use irtool_passes::{Footprint, ModRef, ObjectKind, PassContext, PointerUse, UnderlyingObject};
use rustc_hash::{FxHashMap, FxHashSet};

use super::MAX_DISTANCE;
use crate::analysis::speculation::is_dereferenceable;
use crate::memory::access::{Aligned, BlockOp, cast_pointer, final_uses, marked_slot, slot_extent};
use crate::memory::events::{Budget, Events};

/// A slot with more uses is left alone.
const MAX_USES: usize = 200;
/// How many events and blocks after a copy are looked at.
const MAX_STEPS: usize = 1000;

/// A slot that is one end of a copy of all its bytes.
struct Slot {
    inst: Inst,
    align: Align,
    /// The events that may read or write it, but for the copy, in order.
    accesses: Vec<usize>,
    markers: Vec<Inst>,
}

struct Merger<'a, 'm> {
    editor: &'a mut Editor<'m>,
    events: &'a mut Events,
    positions: FxHashMap<Inst, usize>,
    tree: &'a DomTree,
}

/// Tries each copy, and returns how many are gone.
pub(super) fn merge_all(
    editor: &mut Editor<'_>,
    budget: &mut Budget,
    events: &mut Events,
    cx: &mut PassContext,
) -> Result<usize, BuildError> {
    let (tree, positions) = (cx.get::<DomTree>(editor.function()), (0..events.len()).map(|at| (events[at].inst, at)));
    let mut merger = Merger { positions: positions.collect(), editor, events, tree: &tree };
    let mut merged = 0;
    for at in 0..merger.events.len() {
        budget.start(MAX_STEPS);
        merged += usize::from(merger.merge(at, budget)?);
    }
    Ok(merged)
}

impl Merger<'_, '_> {
    fn merge(&mut self, at: usize, budget: &mut Budget) -> Result<bool, BuildError> {
        let function = self.editor.function();
        let Some(copy) = BlockOp::of(function.inst(self.events[at].inst)) else { return Ok(false) };
        let Some((from, size)) = copy.from().zip(copy.size) else { return Ok(false) };
        let [source, target] = [from, copy.to].map(|end| self.slot(end.pointer, size, copy.inst, budget));
        match (source, target) {
            (Some(source), Some(target)) if self.takes_over(&source, &target, at, budget).is_some() => {
                if let Op::Alloca { allocated, .. } = self.editor.op(source.inst) {
                    let align = Some(source.align.max(target.align));
                    self.editor.set_op(source.inst, Op::Alloca { allocated, align });
                }
                self.move_to_entry(source.inst);
                self.strip(&source);
                let kept = Aligned { pointer: source.inst.into(), align: source.align };
                self.replace(&target, kept, 0)?;
            }
            (_, Some(target)) if self.is_constant_copy(&target, from, at) => self.replace(&target, from, 0)?,
            (Some(source), _) => {
                let Some((base, offset, markers)) = self.builds_in_place(&source, copy, at) else { return Ok(false) };
                // Without any, a slot is alive throughout.
                markers.into_iter().for_each(|marker| self.editor.erase(marker));
                base.as_inst().into_iter().for_each(|slot| self.move_to_entry(slot));
                self.replace(&source, Aligned { pointer: base, align: source.align }, offset)?;
            }
            _ => return Ok(false),
        }
        self.editor.erase(copy.inst);
        Ok(true)
    }

    /// The slot at a pointer, if it has `size` bytes and all its accesses are known.
    fn slot(&self, pointer: Value, size: u64, copy: Inst, budget: &mut Budget) -> Option<Slot> {
        let function = self.editor.function();
        let object = UnderlyingObject::in_same_space(function, pointer);
        let (ObjectKind::Alloca(inst), Some(0)) = (object.kind, object.offset) else { return None };
        let (bytes, align) = slot_extent(function, inst)?;
        (bytes == size && function.block_of(inst) == function.entry()).then_some(())?;
        let mut count = 0..MAX_USES;
        let is_access = |usage: Use| {
            let user = function.inst(usage.user());
            let kind = PointerUse::of(user, usage.index());
            count.next().and(budget.step()).is_some()
                && matches!(kind, PointerUse::Accessed | PointerUse::Argument(..))
                && !kind.captures()
                && !user.flags().contains(Flags::VOLATILE)
                && (!user.is_lifetime_marker() || marked_slot(user).is_some())
        };
        let users = final_uses(function, inst, is_access)?.into_iter().map(Use::user).filter(|&user| user != copy);
        let (markers, others): (Vec<_>, Vec<_>) = users.partition(|&user| function.inst(user).is_lifetime_marker());
        let mut accesses: Vec<usize> =
            others.iter().map(|it| self.positions.get(it).copied()).collect::<Option<_>>()?;
        accesses.sort_unstable();
        Some(Slot { inst, align, accesses, markers })
    }

    /// Whether the target is only used after the copy, and the source is not used for as long as the target is.
    fn takes_over(&self, source: &Slot, target: &Slot, at: usize, budget: &mut Budget) -> Option<()> {
        let (function, events) = (self.editor.function(), &*self.events);
        let dominates = |a: usize, b: usize| a < b && self.tree.dominates(events[a].block, events[b].block);
        let space = |slot: &Slot| function.inst_type(slot.inst).address_space(function.context());
        let is_late_start = |marker: &Inst| {
            function.inst(*marker).called_intrinsic() == Some(Intrinsic::LifetimeStart)
                && !self.positions.get(marker).is_some_and(|&start| dominates(start, at))
        };
        if source.inst == target.inst
            || space(source) != space(target)
            || !target.accesses.iter().all(|&access| dominates(at, access))
            || target.markers.iter().any(is_late_start)
        {
            return None;
        }
        let (mut open, mut seen) = (vec![(events[at].block, at + 1)], FxHashSet::default());
        'paths: while let Some((block, start)) = open.pop() {
            for next in start..events.of(block).end {
                budget.step().filter(|()| next != at && source.accesses.binary_search(&next).is_err())?;
                if target.markers.contains(&events[next].inst) {
                    continue 'paths;
                }
            }
            for &next in events.cfg.successors(block) {
                budget.step()?;
                open.extend(seen.insert(next).then(|| (next, events.of(next).start)));
            }
        }
        Some(())
    }

    /// Whether a slot is only read, but for this copy of a constant that could be read in its place.
    fn is_constant_copy(&self, slot: &Slot, from: Aligned, at: usize) -> bool {
        let (ctx, function, events) = (self.editor.context(), self.editor.function(), &*self.events);
        let is_only_read = |bytes: &Footprint| {
            slot.accesses.iter().all(|&access| !events.effect_on(function, access, bytes).contains(ModRef::MOD))
        };
        from.pointer.as_const().is_some()
            && from.align >= slot.align
            && function.type_of(from.pointer).address_space(ctx) == function.inst_type(slot.inst).address_space(ctx)
            && events.source(function, at).is_some_and(Footprint::is_constant)
            && events.target(function, at).is_some_and(is_only_read)
    }

    /// Where a slot could lie from the start, if it is filled in the copy's block, and only to be copied there: a base
    /// and an offset. If the base is a slot whose life starts too late for that, its markers come third.
    fn builds_in_place(&self, slot: &Slot, copy: BlockOp, at: usize) -> Option<(Value, u64, Vec<Inst>)> {
        let (ctx, function, events) = (self.editor.context(), self.editor.function(), &*self.events);
        let (&first, &last, block) = (slot.accesses.first()?, slot.accesses.last()?, events[at].block);
        let object = UnderlyingObject::in_same_space(function, copy.to.pointer);
        let (offset, size) = (u64::try_from(object.offset?).ok()?, copy.size?);
        // In a loop, a slot with no markers may carry bytes from one round to the next.
        let is_fresh =
            |marker| self.positions.get(marker).is_some_and(|it| (events.of(block).start..first).contains(it));
        if events[first].block != block
            || last > at
            || at - first > MAX_DISTANCE
            || object.base == slot.inst.into()
            || function.type_of(object.base).address_space(ctx) != function.inst_type(slot.inst).address_space(ctx)
            || Some(block) != function.entry() && !slot.markers.iter().any(is_fresh)
        {
            return None;
        }
        let is_seen_on_unwind = match object.kind {
            ObjectKind::Alloca(target) if function.block_of(target) == function.entry() => {
                is_dereferenceable(function, copy.to.pointer, size, slot.align).then_some(false)?
            }
            _ => is_result_seen_on_unwind(function, object.base, offset, size, slot.align)?,
        };
        let (target, mut starts_late) = (events.target(function, at)?, false);
        for between in first..at {
            let inst = function.inst(events[between].inst);
            if marked_slot(inst).is_some_and(|marked| object.base == marked.into()) {
                starts_late = true;
            } else if marked_slot(inst) == Some(slot.inst)
                || !events.effect_on(function, between, target).is_empty()
                || is_seen_on_unwind && inst.may_unwind()
            {
                return None;
            }
        }
        if !starts_late {
            return Some((object.base, offset, Vec::new()));
        }
        let mut count = 0..MAX_USES;
        let users =
            final_uses(function, object.base.as_inst()?, |_| count.next().is_some())?.into_iter().map(Use::user);
        Some((object.base, offset, users.filter(|&it| function.inst(it).is_lifetime_marker()).collect()))
    }

    fn move_to_entry(&mut self, slot: Inst) {
        let first = self.editor.entry().and_then(|entry| self.editor.first_inst(entry));
        if let Some(first) = first.filter(|&first| first != slot) {
            self.editor.move_before(slot, first);
        }
    }

    /// Erases the markers of a slot, and what its accesses say about aliasing.
    fn strip(&mut self, slot: &Slot) {
        let ctx = self.editor.context();
        slot.markers.iter().for_each(|&marker| self.editor.erase(marker));
        for &at in &slot.accesses {
            let (inst, stale) =
                (self.events[at].inst, ["tbaa", "tbaa.struct", "noalias", "alias.scope", "invariant.group"]);
            let mut kept = self.editor.attachments(inst).to_vec();
            kept.retain(|it| stale.iter().all(|&kind| it.kind().text(ctx) != kind));
            self.editor.set_attachments(inst, &kept);
            self.events.update(at, inst);
        }
    }

    /// Replaces a slot by the memory at an offset from `base`, which dominates it.
    fn replace(&mut self, slot: &Slot, base: Aligned, offset: u64) -> Result<(), BuildError> {
        self.strip(slot);
        let (ty, mut builder) = (self.editor.inst_type(slot.inst), self.editor.before(slot.inst));
        let pointer = if offset == 0 { base.pointer } else { base.at(&mut builder, offset, Type::I8)?.pointer };
        let pointer = cast_pointer(&mut builder, pointer, ty)?;
        self.editor.replace_all_uses(slot.inst, pointer);
        self.editor.erase(slot.inst);
        Ok(())
    }
}

/// For an `sret` parameter that has room for these bytes, whether the caller may read it on unwinding.
fn is_result_seen_on_unwind(function: Function<'_>, base: Value, offset: u64, size: u64, align: Align) -> Option<bool> {
    let ctx = function.context();
    let promises = function.global().attributes().param(ctx, base.as_arg()?.index());
    let room = promises.ty(ctx, AttrKind::StructRet)?.alloc_size(ctx)?;
    let known = Align::new(promises.int(ctx, AttrKind::Align)?)?.at_offset(offset);
    (offset.checked_add(size)? <= room && known >= align && promises.has(ctx, AttrKind::NoAlias))
        .then(|| !promises.has(ctx, AttrKind::DeadOnUnwind))
}
