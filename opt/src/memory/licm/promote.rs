//! Keeping in a register the memory that a loop loads and stores at one address, and that nothing else in it writes.
//!
//! The preheader loads it. The stores move to the exits if nothing else reads it in the loop, and no path gains a
//! store that another thread could see. Otherwise they stay, and only the loads go. A new stack slot stands for the
//! register, so that making phis is left to `promote_allocas`.

use indexmap::IndexMap;
use irtool_ir::{Align, Attachment, Block, BuildError, Op, Type, Value};
use irtool_passes::{Loop, MemoryLocation, ModRef, ObjectKind};
use rustc_hash::FxBuildHasher;

use super::{Motion, is_invariant};
use crate::analysis::speculation::is_dereferenceable;
use crate::memory::access::{Aligned, Plain};

/// Stores are copied to no more exits than this.
const MAX_EXITS: usize = 8;

/// How one location is promoted.
struct Promotion {
    place: Aligned,
    ty: Type,
    /// The type tag that all its accesses have.
    tag: Option<Attachment>,
    sinks_stores: bool,
}

impl Motion<'_, '_> {
    pub(super) fn promote_all(&mut self, current: Loop<'_>, preheader: Block) -> Result<(), BuildError> {
        let mut groups = IndexMap::<Value, Vec<usize>, FxBuildHasher>::default();
        for (at, event) in self.accesses.iter().enumerate().filter(|_| !self.writes.is_empty()) {
            let inst = self.editor.inst(event.inst);
            let access = Plain::of(inst).filter(|_| inst.block() == Some(event.block));
            if let Some(access) = access.filter(|access| is_invariant(inst, current, access.pointer)) {
                groups.entry(access.pointer).or_default().push(at);
            }
        }
        groups.retain(|_, group| group.iter().any(|&at| self.accesses[at].writes));
        if groups.is_empty() {
            return Ok(());
        }
        let exits = self.exits(current);
        for group in groups.values() {
            if let Some(promotion) =
                self.spend(self.accesses.len()).then(|| self.judge(group, exits.as_deref())).flatten()
            {
                self.promote(group, &promotion, preheader, exits.as_deref().unwrap_or_default())?;
            }
        }
        Ok(())
    }

    /// The blocks that the loop leaves to, if each can take a store that only the loop's end runs.
    fn exits(&self, current: Loop<'_>) -> Option<Vec<Block>> {
        let mut exits = Vec::new();
        for (_, exit) in current.exit_edges() {
            if !exits.contains(&exit) {
                let is_funclet =
                    |inst| self.editor.op(inst).is_exception_pad() && self.editor.op(inst) != Op::LandingPad;
                let first = self.editor.block_insts(exit).find(|&inst| self.editor.op(inst) != Op::Phi);
                let is_own = self.cfg.predecessors(exit).iter().all(|&from| current.contains(from));
                (is_own && exits.len() < MAX_EXITS && !first.is_some_and(is_funclet)).then(|| exits.push(exit))?;
            }
        }
        (!exits.is_empty()).then_some(exits)
    }

    fn judge(&self, group: &[usize], exits: Option<&[Block]>) -> Option<Promotion> {
        let (ctx, function, events) = (self.editor.context(), self.editor.function(), &self.accesses);
        let members =
            || group.iter().filter_map(|&at| Some((events[at].inst, Plain::of(function.inst(events[at].inst))?)));
        let (first, Plain { pointer, ty, size, .. }) = members().next()?;
        members().all(|(_, access)| access.ty == ty).then_some(())?;
        let tag = function.attachments(first).iter().copied().find(|it| it.kind().text(ctx) == "tbaa");
        let tag = tag.filter(|tag| members().all(|(inst, _)| function.attachments(inst).contains(tag)));
        let untagged = self.aliases.footprint(function, MemoryLocation { pointer, size: Some(size) });
        let bytes = if tag.is_some() {
            &events[group[0]].effects(function, &self.aliases).accesses().first()?.0
        } else {
            &untagged
        };

        let is_on_stack = matches!(bytes.object(), Some((_, ObjectKind::Alloca(_) | ObjectKind::ByValue)));
        let mut is_watched = false;
        for (_, event) in events.iter().enumerate().filter(|(at, _)| group.binary_search(at).is_err()) {
            let inst = function.inst(event.inst);
            if inst.block() != Some(event.block) {
                continue;
            }
            let effect = event.effect_on(function, &self.aliases, bytes);
            (!effect.contains(ModRef::MOD)).then_some(())?;
            is_watched |= !effect.is_empty() || !is_on_stack && inst.may_unwind();
        }

        let certain = members().filter(|&(inst, _)| self.is_certain[inst]).map(|(_, access)| access.align).max();
        let least = members().map(|(_, access)| access.align).min().unwrap_or(Align::ONE);
        let align = certain.or_else(|| is_dereferenceable(function, pointer, size, least).then_some(least))?;
        let is_always_stored = |exits: &[Block]| {
            members().filter(|(_, access)| access.stored.is_some()).any(|(store, _)| {
                let home = function.block_of(store);
                self.is_certain[store] || exits.iter().all(|&exit| home.is_some_and(|it| self.tree.dominates(it, exit)))
            })
        };
        let is_unshared = is_on_stack && bytes.is_private();
        let sinks_stores = !is_watched && exits.is_some_and(|exits| is_unshared || is_always_stored(exits));
        let has_load = members().any(|(_, access)| access.stored.is_none());
        (sinks_stores || has_load).then_some(Promotion { place: Aligned { pointer, align }, ty, tag, sinks_stores })
    }

    fn promote(
        &mut self,
        group: &[usize],
        how: &Promotion,
        preheader: Block,
        exits: &[Block],
    ) -> Result<(), BuildError> {
        let (Some(entry), Some(end)) = (self.editor.entry(), self.editor.terminator(preheader)) else { return Ok(()) };
        let slot = self.editor.at_start(entry).alloca(how.ty)?;
        self.slots.extend(slot.as_inst());
        slot.as_inst().into_iter().for_each(|slot| self.is_slot[slot] = true);
        let mut builder = self.editor.before(end);
        let initial = how.place.load(builder.set_debug_location(None), how.ty)?;
        builder.store(initial, slot)?;
        initial.as_inst().into_iter().for_each(|load| self.editor.set_attachments(load, how.tag.as_slice()));
        for &at in group {
            let inst = self.accesses[at].inst;
            match (self.editor.op(inst), self.editor.operands(inst)[0]) {
                (Op::Store(_), value) => {
                    self.editor.before(inst).store(value, slot)?;
                    if !how.sinks_stores {
                        continue;
                    }
                }
                _ => {
                    let value = self.editor.before(inst).load(how.ty, slot)?;
                    self.editor.replace_all_uses(inst, value);
                }
            }
            self.editor.erase(inst);
        }
        for &exit in exits.iter().filter(|_| how.sinks_stores) {
            let mut builder = self.editor.at_start(exit);
            let last = builder.set_debug_location(None).load(how.ty, slot)?;
            let store = how.place.store(&mut builder, last)?;
            self.editor.set_attachments(store, how.tag.as_slice());
        }
        Ok(())
    }
}
