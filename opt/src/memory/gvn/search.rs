//! Walking up from a load to the accesses that tell what it gives.
//!
//! Going from a block to a predecessor, each phi in the address is replaced by its value on that edge, and any other
//! input that the block computes ends the walk. So the inputs always mean their latest values, even around a loop,
//! as the alias analysis assumes. Passing a copy into the bytes, the walk goes on with the copy's source.

use std::ops::Range;

use irtool_ir::{Block, Function, IdMap, Inst, Intrinsic, Op, Type, Value};
use irtool_passes::{Address, Footprint};

use crate::memory::access::{Aligned, BlockOp, Plain, Source, marked_slot, slot_extent};
use crate::memory::bits::{can_extract, is_bits};
use crate::memory::events::{Budget, Events};

/// How many events and blocks are passed for one load.
const MAX_STEPS: usize = 400;

/// What memory holds.
#[derive(Clone, Copy)]
pub(super) enum Content {
    /// The bytes of a stored value, from an offset.
    Stored(Value, u64),
    /// What an earlier load gave.
    Loaded(Value),
    /// This in every byte.
    Filled(Value),
    /// The bytes of a constant variable, from an offset.
    Copied(Aligned, u64),
    Undefined,
}

/// How a walk ends that has met nothing unknown.
pub(super) enum Outcome {
    Found(Content),
    /// It has reached the start of this block, which has several predecessors, with the bytes at this position.
    Join(Block, usize),
}

pub(super) struct Search {
    /// What each erased instruction was replaced by.
    pub(super) replaced: IdMap<Inst, Option<Value>>,
    /// What memory holds at the ends of blocks.
    pub(super) found: Vec<(Block, Content)>,
    /// The blocks whose ends have been reached, and with which of `sought`.
    visited: IdMap<Block, Option<u32>>,
    trail: Vec<Block>,
    /// The bytes that are sought, as they are addressed in one place or another.
    sought: Vec<Footprint>,
    ty: Type,
    budget: Budget,
}

impl Search {
    pub(super) fn new(events: &Events) -> Self {
        let (replaced, found, visited, trail, sought) = Default::default();
        Self { replaced, found, visited, trail, sought, ty: Type::VOID, budget: Budget::new(events) }
    }

    /// Looks for what the event at `at` would load as `ty`, up to where paths meet.
    pub(super) fn start(
        &mut self,
        function: Function<'_>,
        events: &Events,
        at: usize,
        bytes: Footprint,
        ty: Type,
    ) -> Option<Outcome> {
        self.forget_since((0, 0));
        self.sought.clear();
        self.sought.push(bytes);
        self.ty = ty;
        self.budget.start(MAX_STEPS);
        let (mut block, mut end, mut sought) = (events[at].block, at, 0);
        loop {
            if let Some(content) = self.scan(function, events, block, events.of(block).start..end, &mut sought)? {
                return Some(Outcome::Found(content));
            }
            let &[from] = events.cfg.predecessors(block) else { return Some(Outcome::Join(block, sought)) };
            sought = self.translate(function, events, sought, block, from);
            (block, end) = (from, events.of(from).end);
        }
    }

    /// Looks on every path through the edge from `from` to `join`. If it fails, it leaves nothing in `found`.
    pub(super) fn follow(
        &mut self,
        function: Function<'_>,
        events: &Events,
        from: Block,
        join: Block,
        sought: usize,
    ) -> bool {
        let mark = (self.found.len(), self.trail.len());
        let is_known = self.follow_all(function, events, vec![(from, join, sought)]).is_some();
        if !is_known {
            self.forget_since(mark);
        }
        is_known
    }

    /// Whether a walk that succeeded has reached the end of a block.
    pub(super) fn has_visited(&self, block: Block) -> bool {
        self.visited[block].is_some()
    }

    fn forget_since(&mut self, (found, trail): (usize, usize)) {
        self.found.truncate(found);
        self.trail.drain(trail..).for_each(|block| self.visited[block] = None);
    }

    fn follow_all(
        &mut self,
        function: Function<'_>,
        events: &Events,
        mut edges: Vec<(Block, Block, usize)>,
    ) -> Option<()> {
        while let Some((block, successor, sought)) = edges.pop() {
            self.budget.step()?;
            if !events.cfg.is_reachable(block) {
                continue;
            }
            let mut sought = self.translate(function, events, sought, successor, block);
            if let Some(earlier) = self.visited[block] {
                self.sought[earlier as usize].is_same(&self.sought[sought]).then_some(())?;
                continue;
            }
            self.visited[block] = Some(sought as u32);
            self.trail.push(block);
            match (self.scan(function, events, block, events.of(block), &mut sought)?, events.cfg.predecessors(block)) {
                (Some(content), _) => self.found.push((block, content)),
                (None, predecessors) if predecessors.is_empty() || predecessors.len() > MAX_STEPS => return None,
                (None, predecessors) => edges.extend(predecessors.iter().map(|&from| (from, block, sought))),
            }
        }
        Some(())
    }

    /// The bytes as they are addressed at the end of `from`, a predecessor of `block`.
    fn translate(
        &mut self,
        function: Function<'_>,
        events: &Events,
        sought: usize,
        block: Block,
        from: Block,
    ) -> usize {
        let bytes = &self.sought[sought];
        let own = |value: Value| value.as_inst().filter(|&inst| function.block_of(inst) == Some(block));
        if bytes.address().inputs().all(|input| own(input).is_none()) {
            return sought;
        }
        let on_edge = |value| own(value).and_then(|phi| function.incoming(phi).find(|entry| entry.1 == from));
        let address = bytes.address().with_inputs(function, |value| on_edge(value).map_or(value, |entry| entry.0));
        self.sought.push(events.aliases.moved(function, bytes, address));
        self.sought.len() - 1
    }

    /// Goes up through some events to the start of their block. It is `Some(None)` if the walk can go on from there.
    fn scan(
        &mut self,
        function: Function<'_>,
        events: &Events,
        block: Block,
        range: Range<usize>,
        sought: &mut usize,
    ) -> Option<Option<Content>> {
        let ctx = function.context();
        self.budget.step()?;
        for at in range.rev() {
            self.budget.step()?;
            let (bytes, inst) = (&self.sought[*sought], function.inst(events[at].inst));
            if !events[at].writes {
                let is_alike = matches!(inst.op(), Op::Load(_)) && inst.ty() == self.ty;
                if is_alike && events.target(function, at).is_some_and(|read| read.address() == bytes.address()) {
                    return Some(Some(Content::Loaded(self.latest(inst.result()))));
                }
                continue;
            }
            if !events.may_write(function, at, bytes) {
                continue;
            }
            if inst.called_intrinsic() == Some(Intrinsic::LifetimeStart) {
                return (bytes.address().base() == marked_slot(inst)?.into()).then_some(Some(Content::Undefined));
            }
            let offset = events.target(function, at)?.offset_of(bytes)?;
            if let Some(Plain { ty, stored: Some(value), .. }) = Plain::of(inst) {
                let fits = || is_bits(ctx, ty) && is_bits(ctx, self.ty);
                let is_usable = ty == self.ty || fits() && can_extract(ctx, ty, offset, bytes.size()?);
                return is_usable.then_some(Some(Content::Stored(value, offset)));
            }
            match BlockOp::of(inst)?.source {
                Source::Byte(byte) => return is_bits(ctx, self.ty).then_some(Some(Content::Filled(byte))),
                Source::Memory(from) => {
                    let source = events.source(function, at)?;
                    if source.is_constant() && from.pointer.as_const().is_some() {
                        return Some(Some(Content::Copied(from, offset)));
                    }
                    // The operands may have been replaced since the footprint was made.
                    let address = Address::of(function, from.pointer).plus(offset.cast_signed());
                    self.sought.push(events.aliases.footprint_at(function, address, bytes.size()));
                    *sought = self.sought.len() - 1;
                }
            }
        }
        let address = self.sought[*sought].address();
        let computed = |value: Value| value.as_inst().filter(|&inst| function.block_of(inst) == Some(block));
        if computed(address.base()).is_some_and(|base| slot_extent(function, base).is_some()) {
            return Some(Some(Content::Undefined));
        }
        let is_short_phi = |inst| function.op(inst) == Op::Phi && function.operands(inst).len() <= 64;
        address.inputs().filter_map(computed).all(is_short_phi).then_some(None)
    }

    /// What stands for a value now.
    pub(super) fn latest(&self, mut value: Value) -> Value {
        while let Some(next) = value.as_inst().and_then(|inst| self.replaced[inst]) {
            value = next;
        }
        value
    }
}
