//! `loop-deletion`: removes the loops that end, have no effect, and compute nothing that is used.

use irtool_ir::{AttrKind, Block, Cfg, DomTree, Editor, Function, IdMap, Instruction, Intrinsic, Op};
use irtool_passes::{Loop, LoopForest, ParallelPass, PassContext, PassError, remove_unreachable_blocks};

use super::form::{Simple, loops_with_preheaders};
use super::induction::ExitTest;
use crate::analysis::speculation::is_convergent;
use crate::control::edges::{block_of_use, set_terminator, values_from};

/// Removes dead loops. One that may run for ever stays, unless `mustprogress` or its metadata says that it ends.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoopDeletion {}

fn is_idle(inst: Instruction<'_>) -> bool {
    matches!(inst.op(), Op::Br | Op::CondBr | Op::Switch)
        || inst.is_debug_info()
        || matches!(inst.called_intrinsic(), Some(Intrinsic::Assume | Intrinsic::ExperimentalNoaliasScopeDecl))
            && !inst.op().is_terminator()
        || inst.is_removable_if_unused() && !is_convergent(inst)
}

/// Whether a loop does nothing but compute values.
pub(super) fn has_no_effect(function: Function<'_>, it: Simple<'_>) -> bool {
    let mut insts = it.extent.blocks().iter().flat_map(|&block| function.body().block_insts(block));
    insts.all(|inst| is_idle(function.inst(inst)))
}

/// Whether a loop with no effect is sure to end, if those inside it do.
fn ends(function: Function<'_>, forest: &LoopForest, tree: &DomTree, found: Loop<'_>) -> bool {
    [AttrKind::MustProgress, AttrKind::WillReturn]
        .iter()
        .any(|&it| function.global().has_attribute(function.context(), it))
        || Simple::of(function, forest, found).is_some_and(|it| {
            it.has_hint(function, "llvm.loop.mustprogress")
                || ExitTest::all(function, forest, tree, it).iter().any(|test| test.is_finite(function))
        })
}

/// One of the edges out of a dead loop. All lead to one block, and bring it the same values from before the loop.
fn exit_of_dead(function: Function<'_>, forest: &LoopForest, tree: &DomTree, it: Simple<'_>) -> Option<(Block, Block)> {
    let (from, exit) = has_no_effect(function, it).then(|| it.extent.exit_edges().next())??;
    let (blocks, values) = (it.extent.blocks(), values_from(&function, from, exit));
    let is_inside = |usage| block_of_use(&function, usage).is_some_and(|block| it.extent.contains(block));
    let mut inner = blocks.iter().filter_map(|&block| forest.innermost(block).filter(|found| found.header() == block));
    (values.iter().all(|&(_, value)| it.is_invariant(function, value))
        && it
            .extent
            .exit_edges()
            .all(|edge| edge.1 == exit && (edge.0 == from || values_from(&function, edge.0, exit) == values))
        && blocks.iter().flat_map(|&block| function.block_insts(block)).all(|inst| function.uses(inst).all(is_inside))
        && inner.all(|found| ends(function, forest, tree, found)))
    .then_some((from, exit))
}

impl ParallelPass for LoopDeletion {
    fn name(&self) -> &str {
        "loop-deletion"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let (forest, changed) = loops_with_preheaders(editor, cx)?;
        let Some(forest) = forest else { return Ok(changed) };
        let (function, tree) = (editor.function(), cx.get::<DomTree>(editor.function()));
        let (mut dead, mut is_gone) = (Vec::new(), IdMap::<Block, bool>::new());
        for found in forest.loops() {
            is_gone[found.header()] = found.parent().is_some_and(|parent| is_gone[parent.header()]);
            let Some(it) = Simple::of(function, &forest, found).filter(|it| !is_gone[it.header]) else { continue };
            if let Some(edge) = exit_of_dead(function, &forest, &tree, it) {
                is_gone[it.header] = true;
                dead.push((it.preheader, edge));
            }
        }
        for &(preheader, (from, exit)) in &dead {
            for (phi, value) in values_from(editor, from, exit) {
                editor.add_incoming(phi, value, preheader)?;
            }
            set_terminator(editor, preheader, Op::Br, &[exit.into()]);
        }
        if !dead.is_empty() {
            let cfg = Cfg::new(editor);
            remove_unreachable_blocks(editor, &cfg);
        }
        cx.count("loops deleted", dead.len());
        Ok(changed || !dead.is_empty())
    }
}
