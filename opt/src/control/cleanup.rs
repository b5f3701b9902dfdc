//! Folding and erasing what an edit has made constant or dead, without looking at the rest of the function.

use std::collections::VecDeque;

use irtool_ir::{Editor, Function, IdMap, Inst, Op, Value};

use super::edges::in_order;
use crate::values::simplify;

/// Erases a value if nothing needs it, and then its operands in turn.
pub(crate) fn erase_if_dead(editor: &mut Editor<'_>, value: Value) {
    let mut work: Vec<Inst> = value.as_inst().into_iter().collect();
    while let Some(inst) = work.pop() {
        if editor.block_of(inst).is_some() && !editor.is_used(inst) && editor.inst(inst).is_removable_if_unused() {
            work.extend(editor.operands(inst).iter().filter_map(|operand| operand.as_inst()));
            editor.erase(inst);
        }
    }
}

fn equivalent(function: Function<'_>, inst: Inst) -> Option<Value> {
    if function.op(inst) != Op::Phi {
        return simplify(function.inst(inst)).filter(|&value| value != inst.into());
    }
    let mut values = function.incoming(inst).map(|(value, _)| value).filter(|&value| value != inst.into());
    values.next().filter(|&first| values.all(|value| value == first))
}

/// Simplifies some instructions, and the users of those that go. Every block must be reachable.
pub(crate) fn fold(editor: &mut Editor<'_>, insts: &[Inst]) {
    let mut is_queued = IdMap::<Inst, bool>::new();
    let mut queue: VecDeque<Inst> =
        insts.iter().copied().filter(|&inst| !std::mem::replace(&mut is_queued[inst], true)).collect();
    while let Some(inst) = queue.pop_front() {
        is_queued[inst] = false;
        if editor.block_of(inst).is_none() || !editor.is_used(inst) || !editor.inst(inst).is_removable_if_unused() {
            continue;
        }
        if let Some(value) = equivalent(editor.function(), inst) {
            let users = in_order(editor.uses(inst)).into_iter().map(|usage| usage.user());
            queue.extend(users.filter(|&user| !std::mem::replace(&mut is_queued[user], true)));
            editor.replace_all_uses(inst, value);
            erase_if_dead(editor, inst.into());
        }
    }
    insts.iter().rev().for_each(|&inst| erase_if_dead(editor, inst.into()));
}
