//! The order of blocks and instructions, as linked lists kept apart from their data.

use std::iter::successors;

use crate::{Block, Body, Inst, Op, SourcePos};

/// Instructions name their block through a segment. A split hands the old segment to the longer half, and so
/// relabels only the shorter.
type Segment = u32;
const DETACHED: Segment = Segment::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct InstLinks {
    prev: Option<Inst>,
    next: Option<Inst>,
    segment: Segment,
}

#[derive(Clone, Copy, Debug, Default)]
struct BlockLinks {
    prev: Option<Block>,
    next: Option<Block>,
    first: Option<Inst>,
    last: Option<Inst>,
    segment: Segment,
    pos: Option<SourcePos>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub(super) insts: Vec<InstLinks>,
    blocks: Vec<BlockLinks>,
    segments: Vec<Block>,
    first: Option<Block>,
    last: Option<Block>,
}

impl Layout {
    pub(super) fn clear(&mut self) {
        self.insts.clear();
        self.blocks.clear();
        self.segments.clear();
        (self.first, self.last) = (None, None);
    }

    pub(super) fn add_detached(&mut self) {
        self.insts.push(InstLinks { prev: None, next: None, segment: DETACHED });
    }

    #[inline(always)]
    pub(super) fn add_last(&mut self, block: Block) {
        let (inst, links) = (Inst::at(self.insts.len()), &mut self.blocks[block.index()]);
        let prev = links.last.replace(inst);
        match prev {
            Some(prev) => self.insts[prev.index()].next = Some(inst),
            None => links.first = Some(inst),
        }
        self.insts.push(InstLinks { prev, next: None, segment: links.segment });
    }

    /// Makes two instructions of a block neighbours; `None` is the block's start or end.
    #[inline]
    fn join_insts(&mut self, block: Block, prev: Option<Inst>, next: Option<Inst>) {
        match prev {
            Some(prev) => self.insts[prev.index()].next = next,
            None => self.blocks[block.index()].first = next,
        }
        match next {
            Some(next) => self.insts[next.index()].prev = prev,
            None => self.blocks[block.index()].last = prev,
        }
    }

    fn join_blocks(&mut self, prev: Option<Block>, next: Option<Block>) {
        match prev {
            Some(prev) => self.blocks[prev.index()].next = next,
            None => self.first = next,
        }
        match next {
            Some(next) => self.blocks[next.index()].prev = prev,
            None => self.last = prev,
        }
    }
}

/// The order of blocks and instructions.
impl Body {
    /// The first block.
    #[inline]
    pub fn entry(&self) -> Option<Block> {
        self.layout.first
    }

    /// The blocks, in order.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = Block> + Clone + use<'_> {
        successors(self.layout.first, |&block| self.next_block(block))
    }

    /// The block that is written after this one.
    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.layout.blocks[block.index()].next
    }

    /// The block that is written before this one.
    pub fn prev_block(&self, block: Block) -> Option<Block> {
        self.layout.blocks[block.index()].prev
    }

    /// Whether a block is in the function: placed, and not erased.
    #[inline]
    pub fn contains_block(&self, block: Block) -> bool {
        self.layout.first == Some(block) || self.layout.blocks.get(block.index()).is_some_and(|b| b.prev.is_some())
    }

    /// The number of blocks ever made, erased ones too: one more than the highest index.
    #[inline]
    pub fn block_capacity(&self) -> usize {
        self.layout.blocks.len()
    }

    /// Where a block was written.
    pub fn block_pos(&self, block: Block) -> Option<SourcePos> {
        self.layout.blocks[block.index()].pos
    }

    /// Sets [`block_pos`](Self::block_pos).
    pub fn set_block_pos(&mut self, block: Block, pos: Option<SourcePos>) {
        self.layout.blocks[block.index()].pos = pos;
    }

    /// The instructions of a block, in order, debug records among them.
    #[inline]
    pub fn block_insts(&self, block: Block) -> impl Iterator<Item = Inst> + Clone + use<'_> {
        successors(self.first_inst(block), |&inst| self.next_inst(inst))
    }

    /// The instructions of every block, in order, debug records among them.
    #[inline]
    pub fn insts(&self) -> impl Iterator<Item = Inst> + Clone + use<'_> {
        self.blocks().flat_map(|block| self.block_insts(block))
    }

    /// The phis at the start of a block.
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> + Clone + use<'_> {
        self.block_insts(block).take_while(|&inst| self.op(inst) == Op::Phi)
    }

    /// The first instruction of a block.
    #[inline]
    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self.layout.blocks[block.index()].first
    }

    /// The last instruction of a block.
    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.layout.blocks[block.index()].last
    }

    /// The last instruction of a block, if it is a terminator.
    #[inline]
    pub fn terminator(&self, block: Block) -> Option<Inst> {
        self.last_inst(block).filter(|&inst| self.op(inst).is_terminator())
    }

    /// The blocks that a block can go on to, once for each edge.
    #[inline]
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone + use<'_> {
        self.terminator(block).map_or(&[][..], |inst| self.operands(inst)).iter().filter_map(|value| value.as_block())
    }

    /// The instruction after this one in its block.
    #[inline]
    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self.layout.insts[inst.index()].next
    }

    /// The instruction before this one in its block.
    #[inline]
    pub fn prev_inst(&self, inst: Inst) -> Option<Inst> {
        self.layout.insts[inst.index()].prev
    }

    /// The block that an instruction is in; `None` before it is placed and after it is erased.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Option<Block> {
        self.layout.segments.get(self.layout.insts[inst.index()].segment as usize).copied()
    }

    /// Makes an empty block that is not in the function yet.
    #[inline]
    pub fn create_block(&mut self) -> Block {
        let block = Block::at(self.layout.blocks.len());
        self.layout.blocks.push(BlockLinks { segment: block.index() as Segment, ..BlockLinks::default() });
        self.layout.segments.push(block);
        block
    }

    /// Puts a block before another, or last, wherever it was.
    pub fn place_block(&mut self, block: Block, before: Option<Block>) {
        if before == Some(block) {
            return;
        }
        self.detach_block(block);
        let prev = before.map_or(self.layout.last, |before| self.prev_block(before));
        self.layout.join_blocks(prev, Some(block));
        self.layout.join_blocks(Some(block), before);
    }

    /// Takes a block out of the function, and leaves its instructions in it.
    pub fn detach_block(&mut self, block: Block) {
        if self.contains_block(block) {
            let links = &mut self.layout.blocks[block.index()];
            let (prev, next) = (links.prev.take(), links.next.take());
            self.layout.join_blocks(prev, next);
        }
    }

    /// Puts an instruction into `block` before another of that block, or last, wherever it was.
    #[inline]
    pub fn place_inst(&mut self, inst: Inst, block: Block, before: Option<Inst>) {
        if before == Some(inst) {
            return;
        }
        self.detach_inst(inst);
        let prev = before.map_or(self.last_inst(block), |before| self.prev_inst(before));
        self.layout.insts[inst.index()].segment = self.layout.blocks[block.index()].segment;
        self.layout.join_insts(block, prev, Some(inst));
        self.layout.join_insts(block, Some(inst), before);
    }

    /// Takes an instruction out of its block, and leaves its operands and uses.
    #[inline]
    pub fn detach_inst(&mut self, inst: Inst) {
        if let Some(block) = self.block_of(inst) {
            let detached = InstLinks { prev: None, next: None, segment: DETACHED };
            let links = std::mem::replace(&mut self.layout.insts[inst.index()], detached);
            self.layout.join_insts(block, links.prev, links.next);
        }
    }

    /// Moves `first` and all that follows it in its block to the end of another block.
    /// It costs the length of the shorter part if `to` is empty or `first` begins its block.
    pub(crate) fn move_tail(&mut self, first: Inst, to: Block) {
        let Some(from) = self.block_of(first).filter(|&from| from != to) else { return };
        let (kept_last, moved_last, to_last) = (self.prev_inst(first), self.last_inst(from), self.last_inst(to));
        // Either the moved instructions take the segment of `to`, or the blocks trade segments and the rest follow.
        let mut moved = successors(Some(first), |&inst| self.next_inst(inst));
        let backwards = |last| successors(last, |&inst| self.prev_inst(inst));
        let mut others = backwards(kept_last).chain(backwards(to_last));
        let trade = loop {
            match (moved.next(), others.next()) {
                (None, _) => break false,
                (_, None) => break true,
                _ => {}
            }
        };
        let layout = &mut self.layout;
        let (from_segment, to_segment) = (layout.blocks[from.index()].segment, layout.blocks[to.index()].segment);
        let mut relabel = |mut cursor: Option<Inst>, step: fn(&InstLinks) -> Option<Inst>, segment| {
            while let Some(inst) = cursor {
                layout.insts[inst.index()].segment = segment;
                cursor = step(&layout.insts[inst.index()]);
            }
        };
        if trade {
            relabel(kept_last, |links| links.prev, to_segment);
            relabel(to_last, |links| links.prev, from_segment);
            layout.segments.swap(from_segment as usize, to_segment as usize);
            (layout.blocks[from.index()].segment, layout.blocks[to.index()].segment) = (to_segment, from_segment);
        } else {
            relabel(Some(first), |links| links.next, to_segment);
        }
        layout.join_insts(from, kept_last, None);
        layout.join_insts(to, to_last, Some(first));
        layout.join_insts(to, moved_last, None);
    }
}
