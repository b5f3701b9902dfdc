//! A guess at how often each block runs.

use irtool_ir::{Block, Cfg, Function, IdMap, Inst, Op};
use irtool_passes::{Analyses, LoopForest};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Heat {
    /// Only an exception leads to it, or it leads only to `unreachable`.
    Cold,
    #[default]
    Plain,
    InLoop,
}

pub(super) fn of_blocks(function: Function<'_>, analyses: &mut Analyses) -> IdMap<Block, Heat> {
    let mut heat = IdMap::<Block, Heat>::new();
    if function.blocks().nth(1).is_none() {
        return heat;
    }
    let (cfg, loops) = (analyses.get::<Cfg>(function), analyses.get::<LoopForest>(function));
    let mut is_usual = IdMap::<Block, bool>::new();
    for &block in cfg.reverse_post_order() {
        let first = function.block_insts(block).map(|inst| function.op(inst)).find(|&op| op != Op::Phi);
        is_usual[block] = Some(block) == cfg.entry()
            || (!first.is_some_and(Op::is_exception_pad) && cfg.predecessors(block).iter().any(|&from| is_usual[from]));
    }
    for &block in cfg.reverse_post_order().iter().rev() {
        let returns = function.terminator(block).is_some_and(|inst| function.op(inst) == Op::Ret);
        let goes_on = returns || cfg.successors(block).iter().any(|&to| heat[to] != Heat::Cold);
        heat[block] = match loops.innermost(block) {
            _ if !(is_usual[block] && goes_on) => Heat::Cold,
            Some(_) => Heat::InLoop,
            None => Heat::Plain,
        };
    }
    heat
}

/// The heat of a call that has been copied to a place. Its own block is all that is looked at.
pub(super) fn of_copied(function: Function<'_>, call: Inst, place: Heat) -> Heat {
    let ends = function.block_of(call).map(|block| [function.first_inst(block), function.terminator(block)]);
    let is_rare = |inst| matches!(function.op(inst), Op::LandingPad | Op::Resume | Op::Unreachable);
    if place == Heat::Cold || ends.into_iter().flatten().flatten().any(is_rare) { Heat::Cold } else { Heat::Plain }
}
