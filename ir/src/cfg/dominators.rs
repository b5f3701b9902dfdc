//! Dominator and post-dominator trees, with dominance in constant time.

use super::lengauer_tarjan::{Direction, Number, Solver};
use crate::{Block, Cfg};

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    parent: Option<Block>,
    /// Where its subtree starts in the pre-order.
    start: u32,
    /// The size of its subtree; zero for a block that is not in the tree.
    size: u32,
    depth: u32,
}

/// The dominator tree of a [`Cfg`], or its post-dominator tree. Only reachable blocks are in either.
///
/// In a post-dominator tree, read "post-dominates" for "dominates" throughout.
#[derive(Clone, Debug, Default)]
pub struct DomTree {
    nodes: Vec<Node>,
    pre_order: Vec<Block>,
    direction: Direction,
    solver: Solver,
    found: Vec<(Block, Number)>,
    cursors: Vec<u32>,
}

impl DomTree {
    /// The dominator tree.
    pub fn new(cfg: &Cfg) -> Self {
        let mut tree = Self::default();
        tree.recompute(cfg);
        tree
    }

    /// Makes it the dominator tree of a graph, and reuses its memory.
    pub fn recompute(&mut self, cfg: &Cfg) {
        self.solver.reset(cfg);
        if let Some(entry) = cfg.entry() {
            self.solver.add_root(cfg, Direction::Forward, entry);
        }
        self.build(cfg, Direction::Forward);
    }

    /// The post-dominator tree, which may have several [roots](Self::roots).
    ///
    /// Paths end at the blocks without successors. A cycle that no edge leaves is taken to end at its last block in
    /// reverse post-order, so every reachable block is in the tree.
    pub fn post_dominators(cfg: &Cfg) -> Self {
        let mut tree = Self::default();
        let order = cfg.reverse_post_order();
        let mut ends: Vec<Block> = order.iter().copied().filter(|&block| cfg.successors(block).is_empty()).collect();
        tree.solver.reset(cfg);
        for &exit in &ends {
            tree.solver.add_root(cfg, Direction::Backward, exit);
        }
        let exit_count = ends.len();
        ends.extend(order.iter().rev().filter(|&&block| tree.solver.add_root(cfg, Direction::Backward, block)));
        if ends.len() > exit_count + 1 {
            // A block found early may only lead to a cycle found later. Taken backwards, such blocks drop out.
            ends[exit_count..].reverse();
            tree.solver.reset(cfg);
            for &end in &ends {
                tree.solver.add_root(cfg, Direction::Backward, end);
            }
        }
        tree.build(cfg, Direction::Backward);
        tree
    }

    /// Lays the tree out in pre-order. Depth-first order has each block after its dominator, so no walk is needed.
    fn build(&mut self, cfg: &Cfg, direction: Direction) {
        let Self { nodes, pre_order, found, cursors, .. } = self;
        self.direction = direction;
        found.clear();
        found.extend(self.solver.solve(cfg, direction));
        nodes.clear();
        nodes.resize(cfg.block_capacity(), Node::default());
        for &(block, idom) in found.iter().rev() {
            let node = &mut nodes[block.index()];
            node.parent = idom.checked_sub(1).map(|index| found[index as usize].0);
            node.size += 1;
            if let Node { parent: Some(parent), size, .. } = *node {
                nodes[parent.index()].size += size;
            }
        }
        pre_order.resize(found.len(), Block::at(0));
        cursors.clear();
        cursors.push(0);
        for &(block, idom) in found.iter() {
            let Node { parent, size, .. } = nodes[block.index()];
            let (start, depth) = (cursors[idom as usize], parent.map_or(0, |parent| nodes[parent.index()].depth + 1));
            nodes[block.index()] = Node { parent, start, size, depth };
            pre_order[start as usize] = block;
            cursors[idom as usize] += size;
            cursors.push(start + 1);
        }
    }

    #[inline]
    fn node(&self, block: Block) -> Node {
        self.nodes.get(block.index()).copied().unwrap_or_default()
    }

    /// Whether a block is in the tree, which is whether it is reachable.
    #[inline]
    pub fn contains(&self, block: Block) -> bool {
        self.node(block).size != 0
    }

    /// The immediate dominator of a block; `None` for a root or an unreachable block.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.node(block).parent
    }

    /// How many blocks strictly dominate a reachable block.
    #[inline]
    pub fn depth(&self, block: Block) -> usize {
        self.node(block).depth as usize
    }

    /// Whether every path to `block` goes through `dominator`. A block dominates itself and, as in LLVM, every
    /// unreachable block.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let (above, below) = (self.node(dominator), self.node(block));
        below.size == 0 || below.start.wrapping_sub(above.start) < above.size
    }

    /// Whether `dominator` dominates `block` and is another block.
    #[inline]
    pub fn strictly_dominates(&self, dominator: Block, block: Block) -> bool {
        dominator != block && self.dominates(dominator, block)
    }

    /// Whether every path to `block` takes one edge, from `from` to `to`, as it must to use the result of an
    /// `invoke`. It costs the number of edges into `to`.
    pub fn edge_dominates(&self, cfg: &Cfg, from: Block, to: Block, block: Block) -> bool {
        let mut entering = self.direction.leading_to(cfg, to).iter().filter(|&&other| !self.dominates(to, other));
        !self.contains(block)
            || (self.dominates(to, block) && entering.next() == Some(&from) && entering.next().is_none())
    }

    /// The nearest block that dominates two others; `None` if either is unreachable, or they are under different
    /// [roots](Self::roots). It costs the distance from `first` to the result.
    pub fn common_dominator(&self, first: Block, second: Block) -> Option<Block> {
        let start = Some(first).filter(|_| self.contains(second));
        std::iter::successors(start, |&block| self.parent(block)).find(|&block| self.dominates(block, second))
    }

    /// The blocks of the tree, each directly before those that it dominates.
    #[inline]
    pub fn pre_order(&self) -> &[Block] {
        &self.pre_order
    }

    /// Where a reachable block is in the [pre-order](Self::pre_order).
    #[inline]
    pub fn position(&self, block: Block) -> Option<usize> {
        self.contains(block).then(|| self.node(block).start as usize)
    }

    /// The reachable blocks that a block dominates, itself first, in pre-order.
    #[inline]
    pub fn subtree(&self, block: Block) -> &[Block] {
        let Node { start, size, .. } = self.node(block);
        &self.pre_order[start as usize..][..size as usize]
    }

    /// The blocks whose immediate dominator this is.
    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> + Clone {
        self.tops(self.subtree(block).get(1..).unwrap_or_default())
    }

    /// The blocks that no other dominates: the entry, or in a post-dominator tree the ends and the blocks whose
    /// paths part for different ends.
    pub fn roots(&self) -> impl Iterator<Item = Block> + Clone {
        self.tops(&self.pre_order)
    }

    fn tops(&self, mut subtrees: &[Block]) -> impl Iterator<Item = Block> + Clone {
        std::iter::from_fn(move || {
            let top = *subtrees.first()?;
            subtrees = &subtrees[self.node(top).size as usize..];
            Some(top)
        })
    }
}
