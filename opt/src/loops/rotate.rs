//! `loop-rotate`: turns `while (c) body` into `if (c) do body while (c)`, by copying the header for the way in.

use irtool_ir::{AttrKind, Block, Editor, Function};
use irtool_passes::{ParallelPass, PassContext, PassError, SimplifyCfg};

use super::form::{Simple, loops_with_preheaders, set_hints};
use crate::analysis::speculation::is_convergent;
use crate::control::copy::{Allowance, Copier, can_copy, is_free};
use crate::control::edges::{conditional_branch, gather_edges, sole_predecessor, take_metadata, work_of};

/// Moves the test of a loop from its start to its end, after which its body is sure to run once it is entered.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoopRotate {}

/// The most instructions of a header that is copied.
const MAX_HEADER: usize = 16;

/// The block that becomes the header, if the loop is to be rotated.
fn new_header(function: Function<'_>, it: Simple<'_>) -> Option<Block> {
    let (_, if_true, if_false) = conditional_branch(&function, it.header)?;
    let is_exiting = |block| function.successors(block).any(|to| !it.extent.contains(to));
    // An exit that only throws or fails is not the loop's test.
    let is_normal = |to| function.terminator(to).is_some_and(|end| function.op(end) != irtool_ir::Op::Unreachable);
    let is_test = |block| {
        conditional_branch(&function, block).is_some()
            && function.successors(block).any(|to| !it.extent.contains(to) && (is_normal(to) || block == it.header))
    };
    let is_empty = work_of(function, it.latch).next().is_none() && !is_exiting(it.latch);
    let last = sole_predecessor(&function, it.latch).filter(|_| is_empty).unwrap_or(it.latch);
    let is_better = !is_exiting(last) || [if_true, if_false].into_iter().all(is_normal);
    let limit = if function.global().has_attribute(function.context(), AttrKind::MinSize) { 2 } else { MAX_HEADER };
    let insts = it.extent.blocks().iter().flat_map(|&block| function.body().block_insts(block));
    (is_exiting(it.header)
        && !is_test(last)
        && is_better
        && function.block_insts(it.header).filter(|&inst| !is_free(function, inst)).nth(limit).is_none()
        && can_copy(function, it.header)
        && !insts.map(|inst| function.inst(inst)).any(is_convergent))
    .then_some(if it.extent.contains(if_true) { if_true } else { if_false })
}

impl ParallelPass for LoopRotate {
    fn name(&self) -> &str {
        "loop-rotate"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let (forest, changed) = loops_with_preheaders(editor, cx)?;
        let Some(forest) = forest else { return Ok(changed) };
        let function = editor.function();
        let loops = forest.loops().filter_map(|found| Simple::of(function, &forest, found));
        let mut plans: Vec<(Simple<'_>, Block)> =
            loops.filter_map(|it| Some((it, new_header(function, it)?))).collect();
        let mut allowance = Allowance::new(function);
        plans.retain(|(it, _)| allowance.admits(function, cx, &[it.header]));
        if plans.is_empty() {
            return Ok(changed);
        }
        let mut copier = Copier::default();
        for &(it, body) in &plans {
            // The new header must not be that of an inner loop too.
            if sole_predecessor(editor, body).is_none() {
                gather_edges(editor, &[it.header], body, Some(body))?;
            }
            copier.copy(editor, &[it.header], &[it.preheader]);
            let end = editor.terminator(it.latch).filter(|_| it.owns_latch);
            let hints = end.and_then(|end| take_metadata(editor, end, "llvm.loop"));
            set_hints(editor, it.header, hints);
        }
        cx.count("loops rotated", plans.len());
        copier.finish(editor, cx);
        SimplifyCfg::default().run(editor, cx)?;
        Ok(true)
    }
}
