//! The loops of a function, irreducible ones too, and how they nest.

use std::sync::Arc;

use irtool_ir::{Block, Cfg, Function, IdMap};

use super::loop_search::find_loops;
use crate::{Analyses, FunctionAnalysis};

#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    /// The header of the innermost loop that holds the block, which may be the block.
    innermost: Option<Block>,
    /// For a header, that of the loop around its own.
    parent: Option<Block>,
    /// The block's place in [`LoopForest::blocks`], and for a header how many from there are in its loop.
    start: u32,
    len: u32,
    depth: u32,
    is_reducible: bool,
}

/// Every loop among the reachable blocks.
///
/// An outermost loop is a strongly connected component, and its header the block at which a depth-first search
/// enters it. The loops inside it are those that remain without the header. Where control flow is reducible, these
/// are the natural loops.
#[derive(Clone, Debug)]
pub struct LoopForest {
    cfg: Arc<Cfg>,
    extents: IdMap<Block, Extent>,
    /// The reachable blocks, with those of each loop together and its header first.
    blocks: Vec<Block>,
}

impl FunctionAnalysis for LoopForest {
    const CONTROL_FLOW_ONLY: bool = true;

    fn compute(function: Function<'_>, analyses: &mut Analyses) -> Self {
        let cfg = analyses.get::<Cfg>(function);
        let vertices = find_loops(&cfg);
        let mut lens = vec![1; vertices.len()];
        for (number, vertex) in vertices.iter().enumerate().rev() {
            if let Some(header) = vertex.enclosing {
                lens[header] += lens[number];
            }
        }
        let (mut extents, mut blocks) = (IdMap::<Block, Extent>::new(), cfg.reverse_post_order().to_vec());
        let (mut outermost_cursor, mut cursors) = (0, Vec::new());
        for (vertex, len) in vertices.iter().zip(lens) {
            let cursor = vertex.enclosing.map_or(&mut outermost_cursor, |header| &mut cursors[header]);
            let start = std::mem::replace(cursor, *cursor + len);
            cursors.push(start + 1);
            let parent = vertex.enclosing.map(|header| vertices[header].block);
            let depth = parent.map_or(0, |parent| extents[parent].depth) + u32::from(vertex.is_header());
            let innermost = vertex.is_header().then_some(vertex.block).or(parent);
            extents[vertex.block] = Extent { innermost, parent, start, len, depth, is_reducible: vertex.is_reducible };
            blocks[start as usize] = vertex.block;
        }
        Self { cfg, extents, blocks }
    }
}

impl LoopForest {
    /// Every loop, each before those inside it.
    pub fn loops(&self) -> impl DoubleEndedIterator<Item = Loop<'_>> {
        self.blocks.iter().filter_map(|&block| self.innermost(block).filter(|found| found.header == block))
    }

    /// The innermost loop that holds a block.
    pub fn innermost(&self, block: Block) -> Option<Loop<'_>> {
        self.extents[block].innermost.map(|header| Loop { forest: self, header })
    }

    /// How many loops hold a block.
    pub fn depth(&self, block: Block) -> usize {
        self.extents[block].depth as usize
    }

    /// Whether every loop can be entered only at its header.
    pub fn is_reducible(&self) -> bool {
        self.loops().all(Loop::is_reducible)
    }
}

/// One loop of a [`LoopForest`]. Its header identifies it.
#[derive(Clone, Copy)]
pub struct Loop<'f> {
    forest: &'f LoopForest,
    header: Block,
}

impl<'f> Loop<'f> {
    fn extent(self) -> Extent {
        self.forest.extents[self.header]
    }

    /// The block on every cycle of the loop that is not within an inner loop.
    pub fn header(self) -> Block {
        self.header
    }

    /// The loop directly around it.
    pub fn parent(self) -> Option<Self> {
        self.extent().parent.map(|header| Self { header, ..self })
    }

    /// Whether it can be entered only at its header, which then dominates its blocks.
    pub fn is_reducible(self) -> bool {
        self.extent().is_reducible
    }

    /// Its blocks, those of inner loops too, with the header first.
    pub fn blocks(self) -> &'f [Block] {
        &self.forest.blocks[self.extent().start as usize..][..self.extent().len as usize]
    }

    /// Whether it holds a block, in constant time.
    pub fn contains(self, block: Block) -> bool {
        let other = self.forest.extents[block];
        other.innermost.is_some() && other.start.wrapping_sub(self.extent().start) < self.extent().len
    }

    /// The sources of its edges back to the header.
    pub fn latches(self) -> impl Iterator<Item = Block> + use<'f> {
        self.forest.cfg.predecessors(self.header).iter().copied().filter(move |&block| self.contains(block))
    }

    /// The edges into it from reachable blocks.
    pub fn entry_edges(self) -> impl Iterator<Item = (Block, Block)> + use<'f> {
        let cfg = &self.forest.cfg;
        let edges = self.blocks().iter().flat_map(|&to| cfg.predecessors(to).iter().map(move |&from| (from, to)));
        edges.filter(move |&(from, _)| cfg.is_reachable(from) && !self.contains(from))
    }

    /// The edges out of it.
    pub fn exit_edges(self) -> impl Iterator<Item = (Block, Block)> + use<'f> {
        let cfg = &self.forest.cfg;
        let edges = self.blocks().iter().flat_map(|&from| cfg.successors(from).iter().map(move |&to| (from, to)));
        edges.filter(move |&(_, to)| !self.contains(to))
    }
}

impl std::fmt::Debug for Loop<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Loop").field(&self.blocks()).finish()
    }
}
