//! Finds frontiers in a dominator tree without storing them.
//!
//! The frontier of a block is the targets of those edges out of its subtree that lead no deeper than the block.
//! With the edges sorted by their source's place in the pre-order, a subtree's edges are a range, and a tree of
//! minima finds the shallow targets in it. An edge is hidden from the blocks whose range has an earlier one to the
//! same target, so a join with many predecessors is found once.

use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;
use std::sync::Arc;

use irtool_ir::{Block, DomTree, IdMap};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Debug)]
pub(super) struct FrontierIndex {
    tree: Arc<DomTree>,
    /// The target of each edge that is not in the tree.
    targets: Vec<Block>,
    /// For each place in the pre-order, where its edges start.
    starts: Vec<u32>,
    /// A heap-shaped tree: each leaf is the least depth of a block that is to find that edge, and each other node
    /// the least below it.
    depths: Vec<u32>,
}

impl FrontierIndex {
    pub(super) fn new<'c>(tree: Arc<DomTree>, edges_from: impl Fn(Block) -> &'c [Block]) -> Self {
        let (mut targets, mut keys, mut starts) = (Vec::new(), Vec::new(), vec![0]);
        let (mut ancestors, mut last_sources) = (Vec::new(), IdMap::<Block, Option<usize>>::new());
        for (position, &from) in tree.pre_order().iter().enumerate() {
            ancestors.truncate(tree.depth(from));
            ancestors.push(position);
            for &to in edges_from(from).iter().filter(|&&to| tree.contains(to) && tree.parent(to) != Some(from)) {
                let last = last_sources[to].replace(position);
                let shared = ancestors.partition_point(|&ancestor| Some(ancestor) <= last);
                targets.push(to);
                keys.push(tree.depth(to).max(shared) as u32);
            }
            starts.push(targets.len() as u32);
        }
        let leaves = targets.len().next_power_of_two();
        let mut depths = vec![u32::MAX; 2 * leaves];
        depths[leaves..][..keys.len()].copy_from_slice(&keys);
        (1..leaves).rev().for_each(|node| depths[node] = depths[2 * node].min(depths[2 * node + 1]));
        Self { tree, targets, starts, depths }
    }

    fn edges_under(&self, block: Block) -> Range<usize> {
        let first = self.tree.position(block).unwrap_or(0);
        self.starts[first] as usize..self.starts[first + self.tree.subtree(block).len()] as usize
    }

    /// Reports the targets in a range of edges that a block at the depth `limit` is to find.
    fn search(&self, edges: Range<usize>, limit: usize, mut report: impl FnMut(Block)) {
        let mut stack: SmallVec<[_; 32]> = smallvec![(1, 0, self.depths.len() / 2)];
        while let Some((node, start, len)) = stack.pop() {
            if self.depths[node] as usize > limit || edges.start.max(start) >= edges.end.min(start + len) {
                continue;
            }
            match len {
                1 => report(self.targets[start]),
                _ => stack.extend([(2 * node + 1, start + len / 2, len / 2), (2 * node, start, len / 2)]),
            }
        }
    }

    /// In the tree's pre-order.
    pub(super) fn frontier(&self, block: Block) -> Vec<Block> {
        let mut found = Vec::new();
        self.search(self.edges_under(block), self.tree.depth(block), |target| found.push(target));
        found.sort_unstable_by_key(|&target| self.tree.position(target));
        found
    }

    /// In the tree's pre-order.
    pub(super) fn iterated(&self, blocks: impl IntoIterator<Item = Block>) -> Vec<Block> {
        // Deep blocks go first, and find all in their ranges that a shallower block would: no range is searched twice.
        let mut queue: BinaryHeap<_> = blocks.into_iter().map(|block| (self.tree.depth(block), block)).collect();
        let mut searched = BTreeMap::new();
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some((depth, block)) = queue.pop() {
            let edges = self.edges_under(block);
            if edges.is_empty() {
                continue;
            }
            let mut gap_start = edges.start;
            for (start, end) in searched.extract_if(edges.clone(), |_, _| true).chain([(edges.end, edges.end)]) {
                self.search(gap_start..start, depth, |target| {
                    if seen.insert(target) {
                        found.push(target);
                        queue.push((self.tree.depth(target), target));
                    }
                });
                gap_start = end;
            }
            searched.insert(edges.start, edges.end);
        }
        found.sort_unstable_by_key(|&target| self.tree.position(target));
        found
    }
}
