//! `indvars`: uses what induction variables are known to be, inside their loop and after it.

use irtool_ir::{Cfg, DomTree, Editor, Flags, Function, Inst, IntPredicate, Op, Use, Value};
use irtool_passes::{ParallelPass, PassContext, PassError};
use smallvec::SmallVec;

use super::comparisons::decide_comparisons;
use super::deletion::has_no_effect;
use super::form::{Simple, loops_with_preheaders};
use super::induction::{ExitTest, Induction, Sum};
use super::widen::widen;
use crate::control::cleanup::{erase_if_dead, fold};
use crate::control::edges::in_order;

/// Merges equal induction variables, decides the comparisons that their range decides, computes the values that they
/// have after their loop, and widens those that are extended in every iteration.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct IndVars {}

/// The most variables of one loop that are looked at.
const MAX_VARIABLES: usize = 16;

fn variables(function: Function<'_>, it: Simple<'_>) -> SmallVec<[Induction; 4]> {
    function.phis(it.header).filter_map(|phi| Induction::of(function, it, phi)).take(MAX_VARIABLES).collect()
}

impl ParallelPass for IndVars {
    fn name(&self) -> &str {
        "indvars"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let (forest, mut changed) = loops_with_preheaders(editor, cx)?;
        let Some(forest) = forest else { return Ok(changed) };
        let cfg = cx.get::<Cfg>(editor.function());
        let (tree, mut added) = (cx.get::<DomTree>(editor.function()), Vec::new());
        for found in forest.loops().rev() {
            let Some(it) = Simple::of(editor.function(), &forest, found) else { continue };
            let tests = |editor: &Editor<'_>| ExitTest::all(editor.function(), &forest, &tree, it);
            let merged = merge_equal(editor, it);
            let computed = match tests(editor)[..] {
                [test] if found.exit_edges().nth(1).is_none() => compute_last_values(editor, it, test, &mut added)?,
                _ => 0,
            };
            let most = tests(editor).iter().filter_map(|test| test.stays(editor.function())).min();
            let decided = decide_comparisons(editor, &cfg, &tree, it, most);
            let mut widened = 0;
            for variable in variables(editor.function(), it) {
                widened += usize::from(widen(editor, it, variable, &mut added)?);
            }
            let counts = [
                ("variables merged", merged),
                ("last values computed", computed),
                ("comparisons decided", decided),
                ("variables widened", widened),
            ];
            for (counter, count) in counts.into_iter().filter(|it| it.1 != 0) {
                cx.count(counter, count);
                changed = true;
            }
        }
        fold(editor, &added);
        Ok(changed)
    }
}

/// Replaces a variable by an earlier one with the same start and step.
fn merge_equal(editor: &mut Editor<'_>, it: Simple<'_>) -> usize {
    let (mut kept, mut merged) = (SmallVec::<[Induction; 4]>::new(), 0);
    for variable in variables(editor.function(), it) {
        let is_direct = |it: &Induction| editor.operands(it.next).contains(&it.phi.into());
        match kept.iter().find(|old| old.start == variable.start && old.step == variable.step) {
            Some(old) if is_direct(old) => {
                // It must not be poison where the other was not.
                let is_alike = is_direct(&variable) && editor.op(old.next) == editor.op(variable.next);
                let flags =
                    if is_alike { editor.flags(old.next) & editor.flags(variable.next) } else { Flags::empty() };
                if editor.op(old.next) == Op::Binary(irtool_ir::BinaryOp::Or) {
                    continue;
                }
                editor.set_flags(old.next, flags);
                editor.replace(variable.phi, old.phi);
                erase_if_dead(editor, variable.next.into());
                merged += 1;
            }
            _ => kept.push(variable),
        }
    }
    merged
}

/// Computes before a loop what its variables are when `test`, its only exit, leaves it. That is done if it takes
/// only constants, or leaves the loop with nothing to do.
fn compute_last_values(
    editor: &mut Editor<'_>,
    it: Simple<'_>,
    test: ExitTest,
    added: &mut Vec<Inst>,
) -> Result<usize, PassError> {
    let (function, ctx) = (editor.function(), editor.context());
    let (stays, is_idle) = (test.stays(function), has_no_effect(function, it));
    let counter = function.inst_type(test.variable.phi);
    if stays.is_none() && !(is_idle && test.is_unit() && counter.is_int(ctx)) {
        return Ok(0);
    }
    let (mut results, mut are_all) = (Vec::<(Induction, Sum, SmallVec<[Use; 8]>)>::new(), true);
    for inst in it.extent.blocks().iter().flat_map(|&block| function.block_insts(block)) {
        let is_outside = |usage: &Use| function.block_of(usage.user()).is_some_and(|block| !it.extent.contains(block));
        let uses = in_order(function.uses(inst).filter(is_outside));
        if !uses.is_empty() {
            match Induction::under(function, it, inst.into()).filter(|_| function.inst_type(inst).is_int(ctx)) {
                Some((variable, sum)) => results.push((variable, sum, uses)),
                None => are_all = false,
            }
        }
    }
    if !(is_idle && are_all) {
        results.retain(|(variable, ..)| stays.is_some() && variable.start.as_const().is_some());
    }
    let Some(end) = editor.terminator(it.preheader).filter(|_| !results.is_empty()) else { return Ok(0) };
    let before = editor.prev_inst(end);
    let mut b = editor.before(end);
    let count: Value = match stays {
        Some(stays) => ctx.const_int(irtool_ir::Type::I64, stays.into()).into(),
        None => {
            let first = b.add(test.variable.start, ctx.const_int(counter, test.tested.offset.into()))?;
            let distance = if test.variable.step > 0 { b.sub(test.bound, first)? } else { b.sub(first, test.bound)? };
            match test.predicate {
                IntPredicate::Ne => distance,
                predicate => b
                    .icmp(predicate, first, test.bound)
                    .and_then(|it| b.select(it, distance, ctx.const_zero(counter)))?,
            }
        }
    };
    for (variable, sum, uses) in &results {
        let ty = b.inst_type(variable.phi);
        let count = b.zext_or_trunc(count, ty)?;
        let moved = b.mul(count, ctx.const_int(ty, variable.step))?;
        let moved = b.add(moved, ctx.const_int(ty, sum.offset.into()))?;
        let last = b.add(variable.start, moved)?;
        uses.iter().for_each(|usage| b.set_operand(usage.user(), usage.index(), last));
    }
    let first = before.map_or(editor.first_inst(it.preheader), |before| editor.next_inst(before));
    added.extend(std::iter::successors(first, |&inst| editor.next_inst(inst)));
    Ok(results.len())
}
