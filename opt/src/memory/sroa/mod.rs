//! `sroa`: scalar replacement of aggregates.
//!
//! A stack slot whose every access is known, and at a constant offset, is [cut](plan) into pieces that are only read
//! and written whole. Each piece becomes a slot of its own, and then an SSA value. Bytes that are only ever copied have
//! no type, so they stay in memory until the slot at the other end of a copy is split and gives them one. That keeps
//! pointers from passing through integers, and the poison of one field from spreading to the next.

mod debug;
mod plan;
mod rewrite;
mod speculate;

use std::collections::VecDeque;

use irtool_ir::{BuildError, Editor, Function, IdMap, Inst, Op, Use};
use irtool_passes::{ParallelPass, PassContext, PassError, is_promotable, offset_uses, promote_allocas};

use self::plan::Plan;
use super::access::{BlockOp, Plain};
use super::code_size;

/// How many levels of slots that hold the addresses of slots are followed.
const MAX_ROUNDS: usize = 12;
/// How many uses of slots are looked at, and accesses made, for each instruction that the function has.
const WORK_PER_INSTRUCTION: usize = 32;

/// Splits the entry block's allocas into the parts that are accessed, and turns those into SSA values.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sroa;

impl ParallelPass for Sroa {
    fn name(&self) -> &str {
        "sroa"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let ctx = editor.context();
        let is_scalar = |op| matches!(op, Op::Alloca { allocated, .. } if !allocated.is_aggregate(ctx));
        let (mut budget, mut changed) = (None, false);
        for round in 0..=MAX_ROUNDS {
            let mut scalars = slots(editor);
            if scalars.is_empty() {
                break;
            }
            scalars.retain(|&slot| is_scalar(editor.op(slot)));
            let promoted = promote_allocas(editor, &scalars, cx);
            cx.count("allocas promoted", promoted);
            changed |= promoted != 0;
            if promoted == scalars.len() && slots(editor).is_empty() {
                break;
            }
            let budget = budget.get_or_insert_with(|| 4096 + WORK_PER_INSTRUCTION * code_size(editor.function()));
            if round == MAX_ROUNDS || !split_all(editor, budget, cx)? {
                // An aggregate that is too large to split may still be kept whole.
                let promoted = promote_allocas(editor, &slots(editor), cx);
                cx.count("allocas promoted", promoted);
                return Ok(changed || promoted != 0);
            }
            changed = true;
        }
        Ok(changed)
    }
}

fn slots(editor: &Editor<'_>) -> Vec<Inst> {
    let in_entry = editor.entry().into_iter().flat_map(|entry| editor.block_insts(entry));
    in_entry.filter(|&inst| matches!(editor.op(inst), Op::Alloca { .. })).collect()
}

/// Splits each slot that can be, and again those whose copies have gained a type by that. Says whether any changed.
fn split_all(editor: &mut Editor<'_>, budget: &mut usize, cx: &mut PassContext) -> Result<bool, BuildError> {
    let mut queue = VecDeque::from(slots(editor));
    let mut is_queued = IdMap::<Inst, bool>::new();
    queue.iter().for_each(|&slot| is_queued[slot] = true);
    let mut changed = false;
    while let Some(slot) = queue.pop_front().filter(|_| *budget != 0) {
        let mut touched = Vec::new();
        // A slot that is out of the question stays marked, so that its uses are not walked for each of its neighbours.
        let Some(uses) = known_uses(editor.function(), slot) else { continue };
        is_queued[slot] = false;
        *budget = budget.saturating_sub(uses.len());
        changed |= split(editor, slot, &uses, budget, &mut touched, cx)?;
        touched.retain(|&slot| editor.block_of(slot) == editor.entry());
        queue.extend(touched.into_iter().filter(|&slot| !std::mem::replace(&mut is_queued[slot], true)));
    }
    Ok(changed)
}

/// The uses of a slot with their offsets, if it needs splitting and they are all of kinds that allow it.
fn known_uses(function: Function<'_>, slot: Inst) -> Option<Vec<(Use, i64)>> {
    let Op::Alloca { allocated, .. } = function.op(slot) else { return None };
    if !allocated.is_aggregate(function.context()) && is_promotable(function, slot) {
        return None;
    }
    offset_uses(function, slot, |usage| {
        let user = function.inst(usage.user());
        match user.op() {
            Op::Call(_) => user.is_lifetime_marker() || BlockOp::of(user).is_some_and(|op| op.size.is_some()),
            Op::Phi | Op::Select => speculate::is_possible(user),
            op => op.address_operand() == Some(usage.index()) && Plain::of(user).is_some(),
        }
    })
}

/// Takes one step with a slot, and adds to `touched` the slots that are worth another look.
fn split(
    editor: &mut Editor<'_>,
    slot: Inst,
    uses: &[(Use, i64)],
    budget: &mut usize,
    touched: &mut Vec<Inst>,
    cx: &mut PassContext,
) -> Result<bool, BuildError> {
    let mut users: Vec<Inst> = uses.iter().map(|(usage, _)| usage.user()).collect();
    users.sort_unstable();
    let is_choice = |&user: &Inst| matches!(editor.op(user), Op::Phi | Op::Select);
    let mut choices: Vec<Inst> = users.iter().copied().filter(is_choice).collect();
    choices.dedup();
    if !choices.is_empty() {
        cx.count("loads through phis and selects split", choices.len());
        choices.into_iter().try_for_each(|choice| speculate::split_loads(editor, choice, touched))?;
        touched.push(slot);
        return Ok(true);
    }
    let Some(plan) = Plan::new(editor.function(), slot, uses, budget) else { return Ok(false) };
    let inner_copies: Vec<Inst> = users.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
    if inner_copies.is_empty() {
        cx.count("allocas split", 1);
        rewrite::apply(editor, slot, &plan, touched)?;
    } else {
        touched.push(slot);
        inner_copies.into_iter().try_for_each(|copy| rewrite::copy_through_new_slot(editor, copy, slot, touched))?;
    }
    Ok(true)
}
