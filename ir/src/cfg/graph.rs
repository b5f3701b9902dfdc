//! The control-flow graph of a function, as it was when it was computed.

use super::block_lists::BlockLists;
use crate::{Block, Body};

const UNREACHED: u32 = u32::MAX;

/// A snapshot of a function's edges, with the order in which its blocks are reached.
///
/// It needs no use lists, and does not follow later changes: a block made since has no edges and is unreachable.
#[derive(Clone, Debug, Default)]
pub struct Cfg {
    successors: BlockLists,
    predecessors: BlockLists,
    order: Vec<Block>,
    positions: Vec<u32>,
    edges: Vec<(Block, Block)>,
    stack: Vec<(Block, u32)>,
}

impl Cfg {
    /// The graph of a body.
    pub fn new(body: &Body) -> Self {
        let mut cfg = Self::default();
        cfg.recompute(body);
        cfg
    }

    /// Makes it the graph of a body, and reuses its memory.
    pub fn recompute(&mut self, body: &Body) {
        let count = body.block_capacity();
        self.edges.clear();
        for from in body.blocks() {
            self.edges.extend(body.successors(from).map(|to| (from, to)));
        }
        self.successors.fill(count, self.edges.iter().map(|&(from, to)| (from.index(), to)));
        self.predecessors.fill(count, self.edges.iter().map(|&(from, to)| (to.index(), from)));
        self.positions.clear();
        self.positions.resize(count, UNREACHED);
        self.order.clear();
        if let Some(entry) = body.entry() {
            self.search_from(entry);
        }
    }

    fn search_from(&mut self, entry: Block) {
        self.positions[entry.index()] = 0;
        self.stack.push((entry, 0));
        while let Some((block, done)) = self.stack.last_mut() {
            // Going through the successors backwards puts them in their own order in the end.
            match self.successors.get(block.index()).iter().nth_back(*done as usize) {
                Some(&next) => {
                    *done += 1;
                    if std::mem::replace(&mut self.positions[next.index()], 0) == UNREACHED {
                        self.stack.push((next, 0));
                    }
                }
                None => {
                    self.order.push(*block);
                    self.stack.pop();
                }
            }
        }
        self.order.reverse();
        for (position, block) in self.order.iter().enumerate() {
            self.positions[block.index()] = position as u32;
        }
    }

    /// The first block.
    #[inline]
    pub fn entry(&self) -> Option<Block> {
        self.order.first().copied()
    }

    /// The blocks that a block can go on to, once for each edge, in its terminator's order.
    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        self.successors.get(block.index())
    }

    /// The blocks that can go on to a block, unreachable ones too, once for each edge, in the function's order.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.predecessors.get(block.index())
    }

    /// The reachable blocks, each before its successors but along the edges that close cycles.
    #[inline]
    pub fn reverse_post_order(&self) -> &[Block] {
        &self.order
    }

    /// Where a reachable block is in the [reverse post-order](Self::reverse_post_order).
    #[inline]
    pub fn position(&self, block: Block) -> Option<usize> {
        self.positions.get(block.index()).filter(|&&position| position != UNREACHED).map(|&position| position as usize)
    }

    /// Whether some path leads from the entry to a block.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.position(block).is_some()
    }

    /// Whether a body still has just these edges and this entry, so that the snapshot holds of it.
    pub fn describes(&self, body: &Body) -> bool {
        let edges = body.blocks().flat_map(|from| body.successors(from).map(move |to| (from, to)));
        self.entry() == body.entry() && edges.eq(self.edges.iter().copied())
    }

    pub(super) fn block_capacity(&self) -> usize {
        self.positions.len()
    }
}
