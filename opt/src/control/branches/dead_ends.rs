//! Code that cannot run, because undefined behaviour would come before it or after it.

use irtool_ir::{AttrKind, Block, Const, Editor, Flags, Function, Inst, Instruction, Intrinsic, Op, Value};
use irtool_passes::{PassContext, PassError};

use crate::analysis::speculation::{always_continues, is_convergent};
use crate::control::cleanup::erase_if_dead;
use crate::control::edges::{conditional_branch, previous, set_terminator, sole_successor};

fn never_continues(inst: Instruction<'_>) -> bool {
    let Some(call) = inst.as_call().filter(|_| matches!(inst.op(), Op::Call(_))) else { return false };
    call.has_attribute(AttrKind::NoReturn) && !inst.flags().contains(Flags::MUSTTAIL)
        || call.intrinsic() == Some(Intrinsic::Assume) && call.args() == [Const::FALSE.into()]
}

/// Ends each block after its first call that does not come back.
pub(super) fn cut_after_last_calls(editor: &mut Editor<'_>, cx: &mut PassContext) -> bool {
    let function = editor.function();
    let last_call = |block| {
        let call = function.block_insts(block).find(|&inst| never_continues(function.inst(inst)))?;
        let end = function.terminator(block)?;
        (function.op(end) != Op::Unreachable || previous(function, end) != Some(call)).then_some((block, call))
    };
    let cuts: Vec<(Block, Inst)> = function.blocks().filter_map(last_call).collect();
    for &(block, call) in &cuts {
        set_terminator(editor, block, Op::Unreachable, &[]);
        while let Some(next) = editor.next_inst(call).filter(|&next| editor.op(next) != Op::Unreachable) {
            editor.erase(next);
        }
    }
    cx.count("dead ends shortened", cuts.len());
    !cuts.is_empty()
}

/// Erases what is sure to go on to an `unreachable`.
pub(super) fn shorten(editor: &mut Editor<'_>, block: Block) -> Result<bool, PassError> {
    let Some(end) = editor.terminator(block).filter(|&end| editor.op(end) == Op::Unreachable) else { return Ok(false) };
    let mut changed = false;
    while let Some(last) = editor.prev_inst(end).map(|last| editor.inst(last)) {
        let is_tied = last.op().is_exception_pad() || last.ty() == irtool_ir::Type::TOKEN || is_convergent(last);
        if is_tied || !always_continues(last) {
            break;
        }
        let last = last.id();
        editor.erase(last);
        changed = true;
    }
    Ok(changed)
}

/// Whether a block holds only `unreachable`.
pub(super) fn is_dead_end(function: Function<'_>, block: Block) -> bool {
    function.first_inst(block).is_some_and(|first| function.op(first) == Op::Unreachable)
}

/// Makes a branch go the other way if one is a dead end, and any way if its condition is undefined.
pub(super) fn avoid(editor: &mut Editor<'_>, block: Block) -> Result<bool, PassError> {
    let function = editor.function();
    let is_undefined = |value: Value| value.as_const().is_some_and(|it| it.is_undefined(function.context()));
    if sole_successor(editor, block).is_some_and(|to| is_dead_end(function, to)) {
        set_terminator(editor, block, Op::Unreachable, &[]);
        shorten(editor, block)?;
        return Ok(true);
    }
    let (condition, to) = match conditional_branch(editor, block) {
        Some((condition, dead, to) | (condition, to, dead)) if is_dead_end(function, dead) => (condition, to),
        Some((condition, _, to)) if is_undefined(condition) => (condition, to),
        _ => return Ok(false),
    };
    editor.fold_terminator(block, to)?;
    erase_if_dead(editor, condition);
    Ok(true)
}
