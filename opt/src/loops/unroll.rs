//! `loop-unroll`: replaces a short loop by a copy of its body for each iteration.
//!
//! Each round takes the innermost loops that qualify, and peels off all iterations but the last. What that makes
//! constant may give the loops around them, or the copies of those inside, a known length in the next round.

use irtool_ir::{AttrKind, Block, Cfg, DomTree, Editor, Function, IdMap, Inst, Op, Value};
use irtool_passes::{LoopForest, ObjectKind, ParallelPass, PassContext, PassError, SimplifyCfg, UnderlyingObject};
use rustc_hash::FxHashSet;

use super::form::{Simple, loops_with_preheaders};
use super::induction::{ExitTest, Induction};
use crate::control::copy::{Allowance, Copier, can_copy, is_free};
use crate::control::edges::{take_metadata, value_from};

/// Unrolls in full the loops whose number of iterations has a small constant bound. It also peels the first iteration
/// off a loop that branches on whether it is in that one.
#[derive(Clone, Debug)]
pub struct LoopUnroll {
    threshold: usize,
}

impl Default for LoopUnroll {
    fn default() -> Self {
        Self { threshold: 250 }
    }
}

impl LoopUnroll {
    /// Sets how many instructions an unrolled loop may have, without those that become constants; 250 by default.
    #[must_use]
    pub fn with_threshold(self, threshold: usize) -> Self {
        Self { threshold }
    }
}

const MAX_ROUNDS: usize = 6;
const MAX_TRIPS: usize = 64;
/// How much more a loop may grow if the source asks for it to be unrolled.
const ASKED_FACTOR: usize = 16;
/// A function may gain this many instructions, and twice as many as it had.
const BUDGET: usize = 8192;

struct Plan<'f> {
    it: Simple<'f>,
    /// How many iterations are peeled off.
    copies: usize,
    /// The test that stays in each of those and leaves in the next; `None` if the loop remains.
    test: Option<ExitTest>,
    size: usize,
}

/// How many instructions a loop has, and how many of them would be left in each copy.
fn measure(function: Function<'_>, cfg: &Cfg, it: Simple<'_>, limit: usize) -> Option<(usize, usize)> {
    let ctx = function.context();
    let insts =
        |&block: &Block| function.body().block_insts(block).filter(|&inst| !function.inst(inst).is_debug_info());
    let size = it.extent.blocks().iter().flat_map(insts).take(limit.saturating_add(1)).count();
    if size > limit || !it.extent.blocks().iter().all(|&block| can_copy(function, block)) {
        return None;
    }
    let mut blocks = it.extent.blocks().to_vec();
    blocks.sort_unstable_by_key(|&block| cfg.position(block));
    let (mut folded, mut cost) = (FxHashSet::<Inst>::default(), 0);
    for inst in blocks.iter().flat_map(insts) {
        let is_known =
            |value: &Value| value.as_const().is_some() || value.as_inst().is_some_and(|it| folded.contains(&it));
        let operands = function.operands(inst);
        let folds = match function.op(inst) {
            Op::Phi => Induction::of(function, it, inst).is_some_and(|variable| variable.start.as_const().is_some()),
            Op::Load(_) => {
                let kind = UnderlyingObject::of(function, operands[0]).kind;
                is_known(&operands[0])
                    && matches!(kind, ObjectKind::Global(id) if function.globals().constant_value(ctx, id).is_some())
            }
            Op::CondBr | Op::Switch => is_known(&operands[0]),
            _ => function.inst(inst).is_removable_if_unused() && operands.iter().all(is_known),
        };
        // A constant offset from a fixed address becomes part of the access.
        let is_offset = matches!(function.op(inst), Op::Gep { .. }) && operands[1..].iter().all(is_known);
        if folds {
            folded.insert(inst);
        } else if !is_offset && !is_free(function, inst) {
            let is_call = function.op(inst).call_sig().is_some() && function.inst(inst).called_intrinsic().is_none();
            cost += if is_call { 12 } else { 1 };
        }
    }
    Some((size, cost))
}

/// Whether a branch or a `select` asks a flag that is one constant in the first iteration and another from then on.
fn asks_for_first_trip(function: Function<'_>, it: Simple<'_>) -> bool {
    let decides = |user| matches!(function.op(user), Op::CondBr | Op::Switch | Op::Select);
    function.phis(it.header).any(|phi| {
        let number =
            |from| value_from(&function, phi, from)?.as_const().filter(|it| it.as_int(function.context()).is_some());
        let is_asked = |user| {
            decides(user) || matches!(function.op(user), Op::ICmp(_) | Op::Cast(_)) && function.users(user).any(decides)
        };
        number(it.preheader).zip(number(it.latch)).is_some_and(|(first, later)| first != later)
            && function.users(phi).any(is_asked)
    })
}

impl LoopUnroll {
    fn plan<'f>(
        &self,
        function: Function<'_>,
        cx: &mut PassContext,
        forest: &LoopForest,
        it: Simple<'f>,
    ) -> Option<Plan<'f>> {
        let (cfg, tree) = (cx.get::<Cfg>(function), cx.get::<DomTree>(function));
        let tests = ExitTest::all(function, forest, &tree, it);
        let shortest = tests
            .iter()
            .filter_map(|&test| Some((usize::try_from(test.stays(function)?).ok()?, test)))
            .min_by_key(|it| it.0);
        let has_hint = |name| it.has_hint(function, name);
        let is_small = [AttrKind::OptimizeForSize, AttrKind::MinSize]
            .iter()
            .any(|&kind| function.global().has_attribute(function.context(), kind));
        if let Some((0, test)) = shortest {
            return Some(Plan { it, copies: 0, test: Some(test), size: 0 });
        }
        let (threshold, trips) = match () {
            () if has_hint("llvm.loop.unroll.disable") => return None,
            () if has_hint("llvm.loop.unroll.full") || has_hint("llvm.loop.unroll.enable") => {
                (self.threshold.saturating_mul(ASKED_FACTOR), MAX_TRIPS * ASKED_FACTOR)
            }
            () if is_small => (self.threshold / 32, MAX_TRIPS),
            () => (self.threshold, MAX_TRIPS),
        };
        let is_innermost = it.extent.blocks().iter().all(|&block| forest.depth(block) == forest.depth(it.header));
        if let Some((copies, test)) = shortest.filter(|it| it.0 < trips) {
            let (size, cost) = measure(function, &cfg, it, threshold.saturating_mul(2))?;
            let threshold = if is_innermost { threshold } else { threshold / 2 };
            if cost * (copies + 1) <= threshold {
                return Some(Plan { it, copies, test: Some(test), size });
            }
        }
        let (size, _) = (is_innermost && asks_for_first_trip(function, it))
            .then(|| measure(function, &cfg, it, threshold / 4))??;
        Some(Plan { it, copies: 1, test: None, size })
    }
}

fn unroll(editor: &mut Editor<'_>, copier: &mut Copier, plan: &Plan<'_>) -> Result<(), PassError> {
    let Plan { it, copies, test, .. } = *plan;
    let drop_hints = |editor: &mut Editor<'_>, latch| {
        editor.terminator(latch).filter(|_| it.owns_latch).and_then(|end| take_metadata(editor, end, "llvm.loop"));
    };
    let mut from = it.preheader;
    for _ in 0..copies {
        let images = copier.copy(editor, it.extent.blocks(), &[from]);
        from = images.block(it.latch);
        drop_hints(editor, from);
        if let Some(test) = test {
            let stay = if test.stay == it.header { it.header } else { images.block(test.stay) };
            editor.fold_terminator(images.block(test.block), stay)?;
        }
    }
    if let Some(test) = test {
        drop_hints(editor, it.latch);
        editor.terminator(test.block).into_iter().for_each(|end| copier.revisit_value(editor.operands(end)[0]));
        editor.fold_terminator(test.block, test.exit)?;
        copier.revisit(editor, it.header);
    }
    Ok(())
}

impl ParallelPass for LoopUnroll {
    fn name(&self) -> &str {
        "loop-unroll"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let (mut changed, mut budget) = (false, None);
        for _ in 0..MAX_ROUNDS {
            let (forest, reshaped) = loops_with_preheaders(editor, cx)?;
            changed |= reshaped;
            let Some(forest) = forest else { break };
            let function = editor.function();
            let (mut plans, mut is_busy) = (Vec::new(), IdMap::<Block, bool>::new());
            let mut allowance = Allowance::new(function);
            for found in forest.loops().rev() {
                let simple = Simple::of(function, &forest, found).filter(|it| !is_busy[it.header]);
                if let Some(plan) = simple.and_then(|it| self.plan(function, cx, &forest, it)) {
                    let size = || function.instructions().filter(|it| !it.is_debug_info()).count();
                    let budget = budget.get_or_insert_with(|| BUDGET + 2 * size());
                    let left = budget.checked_sub(plan.copies * plan.size);
                    if let Some(left) = left.filter(|_| allowance.admits(function, cx, found.blocks())) {
                        (*budget, is_busy[found.header()]) = (left, true);
                        plans.push(plan);
                    }
                }
                if let Some(parent) = found.parent() {
                    is_busy[parent.header()] |= is_busy[found.header()];
                }
            }
            if plans.is_empty() {
                break;
            }
            let mut copier = Copier::default();
            for plan in &plans {
                unroll(editor, &mut copier, plan)?;
                cx.count(if plan.test.is_some() { "loops unrolled" } else { "loops peeled" }, 1);
            }
            copier.finish(editor, cx);
            SimplifyCfg::default().run(editor, cx)?;
            cx.invalidate(editor.function().id());
            changed = true;
        }
        Ok(changed)
    }
}
