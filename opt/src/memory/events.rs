//! The instructions of a function that touch memory or may unwind, in order, so that a walk passes over no others.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use irtool_ir::{Block, Cfg, Function, IdMap, Inst, Instruction, Op};
use irtool_passes::{AliasAnalysis, Analyses, Effects, Footprint, ModRef};

pub(super) struct Event {
    pub(super) inst: Inst,
    pub(super) block: Block,
    pub(super) writes: bool,
    effects: OnceCell<Box<Effects>>,
}

impl Event {
    /// The event that an instruction of a block is, if it is one.
    pub(super) fn of(inst: Instruction<'_>, block: Block) -> Option<Self> {
        let (writes, is_event) = match inst.op() {
            Op::Call(_) if inst.is_debug_info() => return None,
            _ => (inst.may_write_memory(), || inst.may_read_memory() || inst.may_unwind()),
        };
        (writes || is_event()).then(|| Self { inst: inst.id(), block, writes, effects: OnceCell::new() })
    }

    /// What it does. It must not be erased, unless this has been asked before.
    pub(super) fn effects(&self, function: Function<'_>, aliases: &AliasAnalysis) -> &Effects {
        self.effects.get_or_init(|| Box::new(aliases.effects(function.inst(self.inst))))
    }

    /// What it may do to some bytes. Once it is erased, it does nothing.
    pub(super) fn effect_on(&self, function: Function<'_>, aliases: &AliasAnalysis, bytes: &Footprint) -> ModRef {
        match function.block_of(self.inst) {
            Some(_) => aliases.effect_on(function, self.effects(function, aliases), bytes),
            None => ModRef::empty(),
        }
    }
}

/// The events of the reachable blocks, in reverse post-order. An erased one keeps its place.
pub(super) struct Events {
    pub(super) cfg: Arc<Cfg>,
    pub(super) aliases: Arc<AliasAnalysis>,
    list: Vec<Event>,
    ranges: IdMap<Block, (u32, u32)>,
}

impl std::ops::Index<usize> for Events {
    type Output = Event;

    fn index(&self, at: usize) -> &Event {
        &self.list[at]
    }
}

impl Events {
    pub(super) fn new(function: Function<'_>, analyses: &mut Analyses) -> Self {
        let (cfg, mut list, mut ranges) = (analyses.get::<Cfg>(function), Vec::new(), IdMap::new());
        for &block in cfg.reverse_post_order() {
            let start = list.len() as u32;
            list.extend(function.block_insts(block).filter_map(|inst| Event::of(function.inst(inst), block)));
            ranges[block] = (start, list.len() as u32);
        }
        Self { cfg, aliases: analyses.get(function), list, ranges }
    }

    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    pub(super) fn get(&self, at: usize) -> Option<&Event> {
        self.list.get(at)
    }

    /// The positions of a block's events.
    pub(super) fn of(&self, block: Block) -> Range<usize> {
        self.ranges[block].0 as usize..self.ranges[block].1 as usize
    }

    /// The positions of the events that are sure to come just before one, the nearest first.
    pub(super) fn above(&self, at: usize) -> impl Iterator<Item = usize> {
        const MAX_BLOCKS: usize = 32;
        let sole = |&block: &Block| if let &[only] = self.cfg.predecessors(block) { Some(only) } else { None };
        let blocks = std::iter::successors(Some(self.list[at].block), sole).take(MAX_BLOCKS);
        blocks.flat_map(move |block| (self.of(block).start..self.of(block).end.min(at)).rev())
    }

    /// An erased event has none, unless it was asked about before.
    fn access(&self, function: Function<'_>, at: usize, index: usize) -> Option<&Footprint> {
        let event = &self.list[at];
        event.effects.get().map(drop).or(function.block_of(event.inst).map(drop))?;
        event.effects(function, &self.aliases).accesses().get(index).map(|(footprint, _)| footprint)
    }

    /// What a load or a store accesses, or what a block operation writes.
    pub(super) fn target(&self, function: Function<'_>, at: usize) -> Option<&Footprint> {
        self.access(function, at, 0)
    }

    /// What a copy reads.
    pub(super) fn source(&self, function: Function<'_>, at: usize) -> Option<&Footprint> {
        self.access(function, at, 1)
    }

    /// What an event may do to some bytes. An erased one does nothing.
    pub(super) fn effect_on(&self, function: Function<'_>, at: usize, bytes: &Footprint) -> ModRef {
        self.list[at].effect_on(function, &self.aliases, bytes)
    }

    pub(super) fn may_write(&self, function: Function<'_>, at: usize, bytes: &Footprint) -> bool {
        self.list[at].writes && self.effect_on(function, at, bytes).contains(ModRef::MOD)
    }

    /// Says that an event is now this instruction, or that its operands have changed.
    pub(super) fn update(&mut self, at: usize, inst: Inst) {
        (self.list[at].inst, self.list[at].effects) = (inst, OnceCell::new());
    }
}

/// A bound on the steps of all the walks in one run of a pass, and on those of each.
pub(super) struct Budget {
    total: usize,
    walk: usize,
}

impl Budget {
    const STEPS_PER_EVENT: usize = 48;
    const LEAST: usize = 8192;

    pub(super) fn new(events: &Events) -> Self {
        Self { total: Self::LEAST + Self::STEPS_PER_EVENT * events.len(), walk: 0 }
    }

    /// Starts a walk of up to so many steps. A few are allowed even once the total is spent.
    pub(super) fn start(&mut self, steps: usize) {
        self.walk = steps.min(self.total.max(16));
    }

    /// Takes a step, if one is left.
    pub(super) fn step(&mut self) -> Option<()> {
        self.total = self.total.saturating_sub(1);
        self.walk = self.walk.checked_sub(1)?;
        Some(())
    }
}
