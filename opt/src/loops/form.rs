//! `loop-simplify`: the canonical form of a loop, which has a preheader, one latch, and exits that only it leads to.

use std::sync::Arc;

use irtool_ir::{Block, Cfg, Editor, Function, MdNode, Value};
use irtool_passes::{Loop, LoopForest, ParallelPass, PassContext, PassError, remove_unreachable_blocks};
use smallvec::SmallVec;

use crate::control::edges::{
    MAX_EDGES, can_redirect, gather_edges, has_convergent_calls, sole_successor, take_metadata,
};

/// Gives each reducible loop a preheader, one latch and exits of its own, where its edges can be split.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoopSimplify {}

impl ParallelPass for LoopSimplify {
    fn name(&self) -> &str {
        "loop-simplify"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let (forest, changed) = loops_with_preheaders(editor, cx)?;
        let Some(forest) = forest else { return Ok(changed) };
        Ok(dedicate_exits(editor, cx, &forest)? | changed)
    }
}

/// Work on a loop reads the loops inside it, so it is done only this many levels down.
const MAX_DEPTH: usize = 12;

/// Gives loops their preheaders and one latch each. Returns the loops if there are any, and whether anything changed.
pub(crate) fn loops_with_preheaders(
    editor: &mut Editor<'_>,
    cx: &mut PassContext,
) -> Result<(Option<Arc<LoopForest>>, bool), PassError> {
    let (id, cfg) = (editor.function().id(), cx.get::<Cfg>(editor.function()));
    let goes_back = |&block: &Block| cfg.successors(block).iter().any(|&to| cfg.position(to) <= cfg.position(block));
    if !cfg.reverse_post_order().iter().any(goes_back) {
        return Ok((None, false));
    }
    let forest = cx.get::<LoopForest>(editor.function());
    let mut changed = remove_unreachable_blocks(editor, &cfg);
    let mut is_convergent = None;
    for found in forest.loops().filter(|found| found.is_reducible()) {
        let header = found.header();
        let reachable = cfg.predecessors(header).iter().filter(|&&from| cfg.is_reachable(from));
        let (latches, entries): (SmallVec<[Block; 4]>, SmallVec<[Block; 4]>) =
            reachable.copied().partition(|&it| found.contains(it));
        let can_gather =
            |editor: &Editor<'_>, from: &[Block]| from.iter().all(|&from| can_redirect(editor, from, header));
        if !matches!(entries[..], [only] if sole_successor(editor, only).is_some()) && can_gather(editor, &entries) {
            gather_edges(editor, &entries, header, Some(header))?;
            cx.count("preheaders added", 1);
            changed = true;
        }
        // With one latch, threads that went round by different ways would wait for one another.
        if latches.len() > 1
            && can_gather(editor, &latches)
            && !*is_convergent.get_or_insert_with(|| has_convergent_calls(editor.function()))
        {
            let own = latches.iter().filter(|&&it| forest.innermost(it).is_some_and(|inner| inner.header() == header));
            let ends: SmallVec<[_; 4]> = own.filter_map(|&latch| editor.terminator(latch)).collect();
            let hints: SmallVec<[_; 4]> = ends.iter().map(|&end| take_metadata(editor, end, "llvm.loop")).collect();
            let after = latches.last().and_then(|&last| editor.next_block(last));
            let latch = gather_edges(editor, &latches, header, after)?;
            // The latches may be those of different loops of the source, of which only some must end.
            let is_agreed = hints.len() == latches.len() && hints.iter().all(|&it| it == hints[0]);
            set_hints(editor, latch, hints.first().copied().flatten().filter(|_| is_agreed));
            cx.count("latches merged", 1);
            changed = true;
        }
    }
    if changed {
        cx.invalidate(id);
    }
    Ok((Some(cx.get::<LoopForest>(editor.function())), changed))
}

fn dedicate_exits(editor: &mut Editor<'_>, cx: &mut PassContext, forest: &LoopForest) -> Result<bool, PassError> {
    let (cfg, mut added) = (cx.get::<Cfg>(editor.function()), 0);
    for &exit in cfg.reverse_post_order().iter().filter(|&&it| (2..=MAX_EDGES).contains(&cfg.predecessors(it).len())) {
        let left = |from: Block| forest.innermost(from).filter(|found| !found.contains(exit)).map(Loop::header);
        let mut edges: SmallVec<[_; 4]> = cfg.predecessors(exit).iter().map(|&from| (left(from), from)).collect();
        edges.sort_unstable();
        for group in edges.chunk_by(|a, b| a.0 == b.0).filter(|group| group[0].0.is_some() && group.len() < edges.len())
        {
            let from: SmallVec<[Block; 4]> = group.iter().map(|edge| edge.1).collect();
            if from.iter().all(|&from| can_redirect(editor, from, exit)) {
                gather_edges(editor, &from, exit, Some(exit))?;
                added += 1;
            }
        }
    }
    cx.count("exits added", added);
    Ok(added != 0)
}

pub(super) fn set_hints(editor: &mut Editor<'_>, latch: Block, hints: Option<MdNode>) {
    if let Some(end) = editor.terminator(latch).filter(|_| hints.is_some()) {
        let kind = editor.context().symbol("llvm.loop");
        editor.set_metadata(end, kind, hints);
    }
}

/// A loop with a preheader and one latch.
#[derive(Clone, Copy)]
pub(super) struct Simple<'f> {
    pub(super) extent: Loop<'f>,
    pub(super) header: Block,
    pub(super) preheader: Block,
    pub(super) latch: Block,
    /// Whether the latch is in no inner loop, so that its hints are this loop's.
    pub(super) owns_latch: bool,
}

impl<'f> Simple<'f> {
    pub(super) fn of(function: Function<'_>, forest: &LoopForest, extent: Loop<'f>) -> Option<Self> {
        let header = extent.header();
        let mut from = function.predecessors(header);
        let (Some(a), Some(b), None) = (from.next(), from.next(), from.next()) else { return None };
        let (preheader, latch) = if extent.contains(a) { (b, a) } else { (a, b) };
        let is_simple = extent.is_reducible()
            && !extent.contains(preheader)
            && extent.contains(latch)
            && sole_successor(&function, preheader).is_some()
            && can_redirect(&function, latch, header)
            && !function.is_address_taken(header)
            && forest.depth(header) <= MAX_DEPTH;
        let owns_latch = forest.depth(latch) == forest.depth(header);
        is_simple.then_some(Self { extent, header, preheader, latch, owns_latch })
    }

    /// Whether a value is made outside the loop.
    pub(super) fn is_invariant(self, function: Function<'_>, value: Value) -> bool {
        value.as_inst().and_then(|inst| function.block_of(inst)).is_none_or(|block| !self.extent.contains(block))
    }

    /// Whether the loop's metadata has a property.
    pub(super) fn has_hint(self, function: Function<'_>, name: &str) -> bool {
        let ctx = function.context();
        let hints = function
            .terminator(self.latch)
            .filter(|_| self.owns_latch)
            .and_then(|end| function.inst(end).metadata("llvm.loop"));
        let names = hints.iter().flat_map(|it| it.operands(ctx)).filter_map(|it| it.as_node());
        names
            .filter(|it| it.kind(ctx) == irtool_ir::MdKind::Tuple)
            .filter_map(|it| it.operand(ctx, 0).as_string())
            .any(|found| found.text(ctx) == name)
    }
}
