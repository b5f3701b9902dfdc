//! Conditional branches that are negated, that guard next to nothing, or that belong together.

use irtool_ir::{BinaryOp, Block, Const, Editor, Function, Inst, Intrinsic, Op};
use irtool_passes::PassError;
use smallvec::SmallVec;

use crate::analysis::speculation::{drop_guarded_facts, is_speculatable};
use crate::control::cleanup::erase_if_dead;
use crate::control::edges::{
    conditional_branch, has_phis, sole_predecessor, sole_successor, take_metadata, values_from, work_of,
};

/// The most instructions, `select`s among them, that take the place of a branch.
const MAX_SPECULATED: usize = 3;

/// Branches on `c` the other way round, in place of on `not c`.
pub(super) fn fold_negation(editor: &mut Editor<'_>, block: Block) -> Result<bool, PassError> {
    let Some(((negation, if_true, if_false), end)) = conditional_branch(editor, block).zip(editor.terminator(block))
    else {
        return Ok(false);
    };
    let condition = match editor.function().definition(negation).map(|it| (it.op(), it.operands())) {
        Some((Op::Binary(BinaryOp::Xor), &[condition, mask])) if mask == Const::TRUE.into() => condition,
        _ => return Ok(false),
    };
    editor.set_operands(end, &[condition, if_false.into(), if_true.into()]);
    if let Some(weights) = take_metadata(editor, end, "prof") {
        let ctx = editor.context();
        let mut operands = weights.operands(ctx).to_vec();
        if let [_, .., first, second] = &mut operands[..] {
            std::mem::swap(first, second);
            editor.set_metadata(end, ctx.symbol("prof"), Some(ctx.md_tuple(&operands)));
        }
    }
    erase_if_dead(editor, negation);
    Ok(true)
}

fn is_cheap(function: Function<'_>, inst: Inst) -> bool {
    use Intrinsic::*;
    let inst = function.inst(inst);
    let is_quick = match inst.op() {
        Op::Binary(op) => !op.is_int_division() && !matches!(op, BinaryOp::FDiv | BinaryOp::FRem),
        Op::Call(_) => matches!(inst.called_intrinsic(), Some(Abs | Fabs | Smax | Smin | Umax | Umin)),
        _ => true,
    };
    is_quick && is_speculatable(inst)
}

/// What a block with one way in does, if that is little and could as well be done before the branch to it.
fn speculatable_work(function: Function<'_>, block: Block) -> Option<SmallVec<[Inst; 4]>> {
    sole_predecessor(&function, block).filter(|_| !has_phis(&function, block))?;
    let work: SmallVec<[Inst; 4]> = work_of(function, block).take(MAX_SPECULATED + 1).collect();
    (work.len() <= MAX_SPECULATED && work.iter().all(|&inst| is_cheap(function, inst))).then_some(work)
}

/// Empties the arms of a short `if`, of which `simplifycfg` then makes `select`s.
pub(super) fn speculate(editor: &mut Editor<'_>, block: Block) -> Result<bool, PassError> {
    let function = editor.function();
    let Some(((_, if_true, if_false), end)) = conditional_branch(editor, block).zip(editor.terminator(block)) else {
        return Ok(false);
    };
    let (join, ways) = match (sole_successor(editor, if_true), sole_successor(editor, if_false)) {
        (Some(join), _) if join == if_false => (join, [if_true, block]),
        (_, Some(join)) if join == if_true => (join, [block, if_false]),
        (Some(join), Some(other)) if join == other => (join, [if_true, if_false]),
        _ => return Ok(false),
    };
    let mut work = SmallVec::<[Inst; 4]>::new();
    for arm in ways.into_iter().filter(|&way| way != block) {
        let has_hints = function.terminator(arm).is_some_and(|end| function.inst(end).metadata("llvm.loop").is_some());
        let Some(more) = speculatable_work(function, arm).filter(|_| !has_hints) else { return Ok(false) };
        work.extend(more);
    }
    let [first, second] = ways.map(|way| values_from(editor, way, join));
    let selects = first.iter().zip(&second).filter(|(a, b)| a != b).count();
    if work.is_empty() || work.len() + selects > MAX_SPECULATED {
        return Ok(false);
    }
    for inst in work {
        editor.move_before(inst, end);
        drop_guarded_facts(editor, inst);
    }
    Ok(true)
}

/// Makes one branch of two that share a destination, where the second condition is at hand or tests the same value.
pub(super) fn merge(editor: &mut Editor<'_>, block: Block) -> Result<bool, PassError> {
    let function = editor.function();
    let Some((first, if_true, if_false)) = conditional_branch(editor, block) else { return Ok(false) };
    let tested = |condition| {
        let test = function.definition(condition).filter(|it| matches!(it.op(), Op::ICmp(_)))?;
        test.operands()[1].as_const().map(|_| test.operands()[0])
    };
    for (next, shared) in [(if_true, if_false), (if_false, if_true)] {
        let Some(((second, a, b), end)) = conditional_branch(editor, next).zip(editor.terminator(next)) else {
            continue;
        };
        if next == block || next == shared || (a == shared) == (b == shared) {
            continue;
        }
        let Some(work) = speculatable_work(function, next) else { continue };
        let pays = match work[..] {
            [] => true,
            [test] => second == test.into() && tested(second).is_some() && tested(second) == tested(first),
            _ => false,
        };
        if !pays || values_from(editor, block, shared) != values_from(editor, next, shared) {
            continue;
        }
        // A `select`, unlike `and` and `or`, does not pass on the poison of a condition that was not asked.
        let decided = if a == shared { Const::TRUE } else { Const::FALSE }.into();
        let (when_true, when_false) = if next == if_true { (second, decided) } else { (decided, second) };
        let merged = editor.before(end).select(first, when_true, when_false)?;
        editor.set_operand(end, 0, merged);
        take_metadata(editor, end, "prof");
        editor.fold_terminator(block, next)?;
        return Ok(true);
    }
    Ok(false)
}
