//! A load through a phi or a `select` of addresses becomes a phi or a `select` of loads, as `std::min` needs.

use irtool_ir::{Block, BuildError, Editor, Inst, Instruction, Op, Value};
use smallvec::SmallVec;

use super::rewrite::touch;
use crate::analysis::speculation::{always_continues, is_dereferenceable};
use crate::memory::access::{Aligned, Plain};

/// The most loads through one choice, and the most entries of a phi.
const MAX_LOADS: usize = 8;
const MAX_ENTRIES: usize = 16;
/// How far after a phi its loads are looked for.
const MAX_DISTANCE: usize = 64;

/// Whether only loads use a phi or a `select`, and each can be made from every address.
pub(super) fn is_possible(choice: Instruction<'_>) -> bool {
    let function = choice.function();
    let load = |user: Inst| Plain::of(function.inst(user)).filter(|access| access.stored.is_none());
    let loads: Option<SmallVec<[Plain; 2]>> = function.users(choice.id()).take(MAX_LOADS + 1).map(load).collect();
    let Some(loads) = loads.filter(|loads| loads.len() <= MAX_LOADS) else { return false };
    let is_safe = |pointer| loads.iter().all(|load| is_dereferenceable(function, pointer, load.size, load.align));
    if choice.op() == Op::Select {
        return choice.operands()[1..].iter().all(|&pointer| is_safe(pointer));
    }
    let following = std::iter::successors(Some(choice.id()), |&inst| function.next_inst(inst));
    let following = following.map(|inst| function.inst(inst)).filter(|inst| !inst.is_debug_info()).take(MAX_DISTANCE);
    let undisturbed = following.take_while(|&inst| !inst.may_write_memory() && always_continues(inst));
    let is_load_of_it =
        |inst: &Instruction<'_>| matches!(inst.op(), Op::Load(_)) && inst.operands() == [choice.result()];
    choice.operands().len() <= 2 * MAX_ENTRIES
        && undisturbed.filter(is_load_of_it).count() == loads.len()
        && function.incoming(choice.id()).all(|(pointer, from)| {
            match function.terminator(from).map(|it| function.op(it)) {
                Some(Op::Br) => true,
                Some(Op::CondBr | Op::Switch) => is_safe(pointer),
                _ => false,
            }
        })
}

/// Does it, for a choice for which it [is possible](is_possible).
pub(super) fn split_loads(editor: &mut Editor<'_>, choice: Inst, touched: &mut Vec<Inst>) -> Result<(), BuildError> {
    let operands = SmallVec::<[Value; 4]>::from(editor.operands(choice));
    for load in editor.users(choice).collect::<SmallVec<[Inst; 2]>>() {
        let Some(Plain { ty, align, .. }) = Plain::of(editor.inst(load)) else { continue };
        let value = if editor.op(choice) == Op::Select {
            let mut builder = editor.before(load);
            let if_true = Aligned { pointer: operands[1], align }.load(&mut builder, ty)?;
            let if_false = Aligned { pointer: operands[2], align }.load(&mut builder, ty)?;
            builder.select(operands[0], if_true, if_false)?
        } else {
            let mut entries: Vec<(Value, Block)> = editor.incoming(choice).collect();
            for index in 0..entries.len() {
                let (pointer, from) = entries[index];
                let earlier = entries[..index].iter().find(|entry| entry.1 == from).map(|entry| entry.0);
                entries[index].0 = match (earlier, editor.terminator(from)) {
                    (None, Some(end)) => Aligned { pointer, align }.load(&mut editor.before(end), ty)?,
                    _ => earlier.unwrap_or(pointer),
                };
            }
            editor.before(choice).phi(ty, &entries)?.into()
        };
        editor.replace(load, value);
    }
    editor.erase(choice);
    operands.iter().filter(|operand| operand.as_inst().is_some()).for_each(|&operand| touch(editor, operand, touched));
    Ok(())
}
