//! The graph and its dominator trees as analyses, and what follows from them: frontiers and control dependence.

use std::ops::Deref;
use std::sync::Arc;

use irtool_ir::{Block, Cfg, DomTree, Function};

use super::frontier_index::FrontierIndex;
use crate::{Analyses, FunctionAnalysis};

impl FunctionAnalysis for Cfg {
    const CONTROL_FLOW_ONLY: bool = true;

    fn compute(function: Function<'_>, _: &mut Analyses) -> Self {
        Self::new(&function)
    }
}

impl FunctionAnalysis for DomTree {
    const CONTROL_FLOW_ONLY: bool = true;

    fn compute(function: Function<'_>, analyses: &mut Analyses) -> Self {
        Self::new(&analyses.get(function))
    }
}

/// The [post-dominator tree](DomTree::post_dominators), to which it dereferences.
#[derive(Clone, Debug)]
pub struct PostDomTree(Arc<DomTree>);

impl FunctionAnalysis for PostDomTree {
    const CONTROL_FLOW_ONLY: bool = true;

    fn compute(function: Function<'_>, analyses: &mut Analyses) -> Self {
        Self(Arc::new(DomTree::post_dominators(&analyses.get(function))))
    }
}

impl Deref for PostDomTree {
    type Target = DomTree;

    fn deref(&self) -> &DomTree {
        &self.0
    }
}

/// Dominance frontiers: where the blocks that a block dominates meet others.
///
/// It takes linear memory, though the frontiers together may be quadratic. A query costs a logarithm for each block
/// that it finds.
#[derive(Clone, Debug)]
pub struct Frontiers(FrontierIndex);

impl Frontiers {
    /// The blocks that `block` doesn't strictly dominate, but a predecessor of which it dominates.
    pub fn of(&self, block: Block) -> Vec<Block> {
        self.0.frontier(block)
    }

    /// The iterated frontier: where definitions in these blocks may need a phi.
    pub fn iterated(&self, blocks: impl IntoIterator<Item = Block>) -> Vec<Block> {
        self.0.iterated(blocks)
    }
}

impl FunctionAnalysis for Frontiers {
    const CONTROL_FLOW_ONLY: bool = true;

    fn compute(function: Function<'_>, analyses: &mut Analyses) -> Self {
        let cfg = analyses.get::<Cfg>(function);
        Self(FrontierIndex::new(analyses.get(function), |block| cfg.successors(block)))
    }
}

/// Which branches decide whether a block runs: the frontiers of the [`PostDomTree`].
#[derive(Clone, Debug)]
pub struct ControlDependence {
    index: FrontierIndex,
    cfg: Arc<Cfg>,
    tree: Arc<DomTree>,
}

impl ControlDependence {
    /// The blocks whose terminator has one way that must lead to `block`, and one that needn't.
    pub fn controllers(&self, block: Block) -> Vec<Block> {
        self.index.frontier(block)
    }

    /// The controllers of these blocks, their controllers, and so on: the iterated post-dominance frontier.
    pub fn transitive_controllers(&self, blocks: impl IntoIterator<Item = Block>) -> Vec<Block> {
        self.index.iterated(blocks)
    }

    /// The blocks that `controller` is a controller of.
    pub fn dependents(&self, controller: Block) -> Vec<Block> {
        let mut found = indexmap::IndexSet::<Block, rustc_hash::FxBuildHasher>::default();
        let join = self.tree.parent(controller);
        for &successor in self.cfg.successors(controller).iter().filter(|_| self.cfg.is_reachable(controller)) {
            let mut next = Some(successor);
            while let Some(block) = next.filter(|&block| next != join && found.insert(block)) {
                next = self.tree.parent(block);
            }
        }
        found.into_iter().collect()
    }
}

impl FunctionAnalysis for ControlDependence {
    const CONTROL_FLOW_ONLY: bool = true;

    fn compute(function: Function<'_>, analyses: &mut Analyses) -> Self {
        let (cfg, tree) = (analyses.get::<Cfg>(function), analyses.get::<PostDomTree>(function).0.clone());
        Self { index: FrontierIndex::new(tree.clone(), |block| cfg.predecessors(block)), cfg, tree }
    }
}
