//! Replacing a load by what the [search](super::search) finds, and erasing a store of what is already there.
//!
//! If memory is known on all edges into a load's block but one, the load moves to that edge. No path gains a load.

use irtool_ir::{Block, BuildError, Inst, Op, Type, Value};
use irtool_passes::{MemoryLocation, SsaUpdater};

use super::Numbering;
use super::search::{Content, Outcome};
use crate::analysis::speculation::drop_line;
use crate::memory::access::{Plain, move_to_end};
use crate::memory::bits;
use crate::values::simplify;

/// How many levels of the computation of an address are copied to an edge.
const MAX_COPIED_DEPTH: usize = 4;

/// The metadata that makes a load give poison where another gives a value, unless it also has `!noundef`.
const POISONING_METADATA: [&str; 4] = ["range", "nonnull", "align", "nofpclass"];

impl Numbering<'_, '_> {
    pub(super) fn visit_store(&mut self, at: usize) {
        let (function, store) = (self.editor.function(), self.events[at].inst);
        let Some(Plain { pointer, ty, size, stored: Some(value), .. }) = Plain::of(function.inst(store)) else {
            return;
        };
        if function.operator(value).map_or(value.as_const().is_none(), |it| !matches!(it.op(), Op::Load(_))) {
            return;
        }
        // With no type, since a store of another type in between would be a change too.
        let bytes = self.events.aliases.footprint(function, MemoryLocation { pointer, size: Some(size) });
        let is_zero = |value: Value| value.as_const().is_some_and(|it| it.is_zero(function.context()));
        let is_there = match self.search.start(function, &self.events, at, bytes, ty) {
            Some(Outcome::Found(Content::Loaded(old) | Content::Stored(old, 0))) => old == value,
            Some(Outcome::Found(Content::Filled(byte))) => {
                is_zero(byte) && is_zero(value) && ty.address_space(function.context()).is_none_or(|space| space == 0)
            }
            _ => false,
        };
        if is_there {
            self.editor.erase(store);
            self.count("stores of what is there erased", 1);
        }
    }

    /// `is_certain` says whether the load is sure to run once its block has begun.
    pub(super) fn visit_load(&mut self, at: usize, is_certain: bool) -> Result<(), BuildError> {
        let (function, load, block) = (self.editor.function(), self.events[at].inst, self.events[at].block);
        let bytes = Plain::of(function.inst(load)).and_then(|_| self.events.target(function, at));
        let ty = function.inst_type(load);
        let (join, sought) = match bytes.and_then(|it| self.search.start(function, &self.events, at, it.clone(), ty)) {
            Some(Outcome::Found(content)) => {
                let value = self.materialize(content, ty, load)?;
                self.replace(load, value, "loads erased");
                return Ok(());
            }
            Some(Outcome::Join(join, sought)) if self.crosses_joins => (join, sought),
            _ => return Ok(()),
        };
        let (cfg, mut missing) = (self.events.cfg.clone(), None);
        for &from in cfg.predecessors(join) {
            if !self.search.follow(function, &self.events, from, join, sought) {
                // A copy in the block may have led the search to other bytes than the load's.
                if missing.replace(from).is_some() || !is_certain || join != block || sought != 0 {
                    return Ok(());
                }
            }
        }
        let found = std::mem::take(&mut self.search.found);
        if found.is_empty() || missing.is_some_and(|from| !self.can_move(load, from, join)) {
            return Ok(());
        }
        let mut definitions = Vec::with_capacity(found.len() + 1);
        for (block, content) in found {
            let Some(end) = self.editor.terminator(block) else { continue };
            definitions.push((block, self.materialize(content, ty, end)?));
        }
        if let Some(from) = missing {
            let mut copies = Vec::new();
            definitions.push((from, self.copy_to_edge(load.into(), from, join, &mut copies)));
            if cfg.successors(from).len() > 1 {
                self.on_edges.push((from, join, copies));
            }
        }
        let value = self.merge(definitions, ty, join, load);
        self.replace(load, value, if missing.is_some() { "loads moved to an edge" } else { "loads erased" });
        Ok(())
    }

    /// The value of type `ty` that memory holds, computed before `place`.
    fn materialize(&mut self, content: Content, ty: Type, place: Inst) -> Result<Value, BuildError> {
        let ctx = self.editor.context();
        match content {
            Content::Undefined => Ok(ctx.undef(ty).into()),
            Content::Stored(value, offset) => bits::extract(&mut self.editor.before(place), value, offset, ty),
            Content::Filled(byte) => bits::splat(&mut self.editor.before(place), byte, ty),
            Content::Copied(from, offset) => {
                let mut builder = self.editor.before(place);
                from.at(&mut builder, offset, ty)?.load(&mut builder, ty)
            }
            Content::Loaded(value) => {
                let earlier = self.editor.function().definition(value).filter(|it| matches!(it.op(), Op::Load(_)));
                if let Some(earlier) = earlier.filter(|it| it.metadata("noundef").is_none()).map(|it| it.id()) {
                    let mut kept = self.editor.attachments(earlier).to_vec();
                    kept.retain(|it| POISONING_METADATA.iter().all(|&kind| it.kind().text(ctx) != kind));
                    self.editor.set_attachments(earlier, &kept);
                }
                Ok(value)
            }
        }
    }

    /// The value at the start of `join`, given those at the ends of some blocks. One may be `load` itself.
    fn merge(&mut self, definitions: Vec<(Block, Value)>, ty: Type, join: Block, load: Inst) -> Value {
        if let [(_, only)] = definitions[..] {
            return only;
        }
        let mut updater = SsaUpdater::new(self.editor.function(), self.cx, ty, definitions);
        let value = updater.value_at_start(self.editor, join);
        self.editor.replace_all_uses(load, value);
        for &phi in updater.phis().iter().rev().chain(updater.phis()) {
            let mut entries = self.editor.incoming(phi).map(|entry| entry.0).filter(|&value| value != phi.into());
            let sole = entries.next().filter(|&first| entries.all(|value| value == first));
            drop(entries);
            if let Some(sole) = sole {
                self.search.replaced[phi] = Some(sole);
                self.editor.replace_all_uses(phi, sole);
                self.editor.erase(phi);
            }
        }
        self.search.latest(value)
    }

    /// Whether a load at the start of `join` can be made on the edge from `from` instead.
    fn can_move(&self, load: Inst, from: Block, join: Block) -> bool {
        let is_splittable = || {
            let edges = self.events.cfg.successors(from);
            edges.len() <= 16
                && edges.iter().filter(|&&to| to == join).count() == 1
                && self.events.cfg.position(from) < self.events.cfg.position(join)
        };
        let has_room = match self.editor.terminator(from).map(|end| self.editor.op(end)) {
            Some(Op::Br) => true,
            Some(Op::CondBr | Op::Switch) => is_splittable(),
            _ => false,
        };
        has_room && !self.search.has_visited(from) && self.can_copy(self.editor.operands(load)[0], join, 0)
    }

    fn can_copy(&self, value: Value, join: Block, depth: usize) -> bool {
        use irtool_ir::BinaryOp::*;
        let inst = self.editor.function().definition(value).filter(|inst| inst.block() == Some(join));
        inst.is_none_or(|inst| match inst.op() {
            Op::Phi => true,
            Op::Gep { .. } | Op::Cast(_) | Op::Binary(Add | Sub | Mul | Shl | Or) => {
                depth < MAX_COPIED_DEPTH
                    && inst.operands().len() <= 4
                    && inst.operands().iter().all(|&operand| self.can_copy(operand, join, depth + 1))
            }
            _ => false,
        })
    }

    /// Computes at the end of `from` what a value of `join` would be after that edge.
    fn copy_to_edge(&mut self, value: Value, from: Block, join: Block, copies: &mut Vec<Inst>) -> Value {
        let Some(inst) = value.as_inst().filter(|&inst| self.editor.block_of(inst) == Some(join)) else { return value };
        if self.editor.op(inst) == Op::Phi {
            return self.editor.incoming(inst).find(|entry| entry.1 == from).map_or(value, |entry| entry.0);
        }
        let copy = self.editor.clone_inst(inst);
        for index in 0..self.editor.operands(copy).len() {
            let operand = self.copy_to_edge(self.editor.operands(copy)[index], from, join, copies);
            self.editor.set_operand(copy, index, operand);
        }
        move_to_end(self.editor, copy, from);
        if let Some(simpler) = simplify(self.editor.inst(copy)) {
            self.editor.erase(copy);
            return simpler;
        }
        drop_line(self.editor, copy);
        copies.push(copy);
        copy.into()
    }

    /// Gives the loads that were moved to critical edges blocks of their own.
    pub(super) fn split_edges(&mut self) -> Result<(), BuildError> {
        let mut blocks = rustc_hash::FxHashMap::default();
        for (from, to, copies) in std::mem::take(&mut self.on_edges) {
            let block = match blocks.get(&(from, to)) {
                Some(&block) => block,
                None => self.editor.split_edge(from, to, "")?,
            };
            blocks.insert((from, to), block);
            copies.into_iter().for_each(|copy| move_to_end(self.editor, copy, block));
        }
        Ok(())
    }
}
