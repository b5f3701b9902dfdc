//! Instructions that both ways out of a branch start with, or that all ways into a block end with.

use irtool_ir::{AttrKind, Block, Editor, Flags, Function, Inst, Instruction, Op, Value};
use irtool_passes::{PassError, may_trap};
use smallvec::SmallVec;

use crate::analysis::speculation::{can_duplicate, drop_line, intersect, is_same_operation};
use crate::control::edges::{conditional_branch, has_phis, previous, sole_predecessor, sole_successor};

/// The most ways that code is sunk from.
const MAX_WAYS: usize = 8;

fn can_merge(first: Instruction<'_>, second: Instruction<'_>) -> bool {
    let op = first.op();
    is_same_operation(first, second)
        && !(op == Op::Phi || op.is_terminator() || op.is_exception_pad() || first.flags().contains(Flags::MUSTTAIL))
        && can_duplicate(first)
        && first.as_call().is_none_or(|call| {
            let is_tied = |name: &irtool_ir::BStr| name.starts_with(b"llvm.") && call.intrinsic().is_none();
            !call.has_attribute(AttrKind::NoMerge)
                && call.called_function().is_some()
                && !call.callee_name().is_some_and(is_tied)
        })
}

/// Lets `kept` stand for `other`, which goes.
fn merge(editor: &mut Editor<'_>, kept: Inst, other: Inst) {
    intersect(editor, kept, other);
    if editor.location(kept) != editor.location(other) {
        drop_line(editor, kept);
    }
    editor.replace_all_uses(other, kept);
    editor.erase(other);
}

/// The first instruction from one on that is not debug information.
fn skip_debug(function: Function<'_>, from: Option<Inst>) -> Option<Inst> {
    std::iter::successors(from, |&inst| function.next_inst(inst)).find(|&inst| !function.inst(inst).is_debug_info())
}

pub(super) fn hoist(editor: &mut Editor<'_>, block: Block) -> Result<bool, PassError> {
    let Some(((_, left, right), end)) = conditional_branch(editor, block).zip(editor.terminator(block)) else {
        return Ok(false);
    };
    if [left, right].iter().any(|&arm| arm == block || has_phis(editor, arm) || sole_predecessor(editor, arm).is_none())
    {
        return Ok(false);
    }
    let (mut cursors, mut changed) = ([left, right].map(|arm| editor.first_inst(arm)), false);
    while let [Some(kept), Some(other)] = cursors.map(|cursor| skip_debug(editor.function(), cursor)) {
        if editor.operands(kept) != editor.operands(other) || !can_merge(editor.inst(kept), editor.inst(other)) {
            break;
        }
        (cursors, changed) = ([kept, other].map(|inst| editor.next_inst(inst)), true);
        editor.move_before(kept, end);
        merge(editor, kept, other);
    }
    Ok(changed)
}

/// Instructions at the ends of all the ways into a block that can become one.
struct Tail {
    insts: SmallVec<[Inst; 2]>,
    /// The phi of their results.
    result: Option<Inst>,
    /// The one operand in which they differ.
    differing: Option<usize>,
}

impl Tail {
    fn of(function: Function<'_>, block: Block, ways: &[Block]) -> Option<Self> {
        let last = |&way: &Block| previous(function, function.terminator(way)?);
        let insts: SmallVec<[Inst; 2]> = ways.iter().map(last).collect::<Option<_>>()?;
        let first = function.inst(insts[0]);
        let result = function.users(first.id()).next();
        let fits = |&inst: &Inst| {
            let mut users = function.users(inst);
            can_merge(first, function.inst(inst)) && users.next() == result && users.next().is_none()
        };
        if !insts.iter().all(fits)
            || result.is_some_and(|it| function.op(it) != Op::Phi || function.block_of(it) != Some(block))
        {
            return None;
        }
        let column = |index: usize| insts.iter().map(move |&inst| function.body().operands(inst)[index]);
        let mut differing =
            (0..first.operands().len()).filter(|&index| column(index).any(|it| it != first.operands()[index]));
        let (differing, None) = (differing.next(), differing.next()) else { return None };
        // A phi would hide an address or a constant from what relies on it.
        let can_vary = |index: usize| match first.op() {
            Op::Store(_) => index == 0 && !column(0).any(|value| may_trap(function.context(), value)),
            Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::FNeg => {
                column(index).all(|it| it.as_const().is_none())
            }
            _ => false,
        };
        let is_uniform =
            |index| column(index).all(|it| function.type_of(it) == function.type_of(first.operands()[index]));
        // In a loop, a value of the block itself would be that of the next iteration there.
        let is_local = |value: &Value| value.as_inst().is_some_and(|it| function.block_of(it) == Some(block));
        (differing.is_none_or(|index| can_vary(index) && is_uniform(index)) && !first.operands().iter().any(is_local))
            .then_some(())?;
        Some(Self { insts, result, differing })
    }
}

pub(super) fn sink(editor: &mut Editor<'_>, block: Block) -> Result<bool, PassError> {
    let mut ways: SmallVec<[Block; 4]> = editor.predecessors(block).take(MAX_WAYS + 1).collect();
    if !(2..=MAX_WAYS).contains(&ways.len())
        || ways.iter().any(|&way| way == block || sole_successor(editor, way).is_none())
    {
        return Ok(false);
    }
    ways.sort_unstable();
    let mut start = editor.block_insts(block).find(|&inst| editor.op(inst) != Op::Phi);
    let mut changed = false;
    while let Some(Tail { insts, result, differing }) = Tail::of(editor.function(), block, &ways) {
        let kept = insts[0];
        if let Some(index) = differing {
            let entries: Vec<Value> =
                insts.iter().zip(&ways).flat_map(|(&it, &way)| [editor.operands(it)[index], way.into()]).collect();
            let (ty, first) = (editor.type_of(entries[0]), editor.first_inst(block));
            let phi = editor.create_inst(Op::Phi, ty, &entries);
            editor.place_inst(phi, block, first);
            editor.set_operand(kept, index, phi);
        }
        editor.place_inst(kept, block, start);
        insts[1..].iter().for_each(|&other| merge(editor, kept, other));
        // What the ways said about it came before where it now is.
        for usage in
            editor.all_uses(kept).filter(|it| matches!(editor.op(it.user()), Op::Wrap { .. })).collect::<Vec<_>>()
        {
            let lost = editor.context().poison(editor.inst_type(kept));
            editor.set_operand(usage.user(), usage.index(), lost);
        }
        result.into_iter().for_each(|phi| editor.replace(phi, kept));
        (start, changed) = (Some(kept), true);
    }
    Ok(changed)
}
