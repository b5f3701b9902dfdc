//! `invoke`s whose handler can never run, or does nothing. Funclets are left alone: they may catch hardware faults.

use irtool_ir::{Block, Editor, Function, Inst, Op, Value};
use irtool_passes::PassError;
use smallvec::SmallVec;

use crate::control::edges::{MAX_EDGES, in_order, set_terminator, sole_successor, value_from, work_of};

/// How far a cleanup is followed to its `resume`.
const MAX_BLOCKS: usize = 12;
const MAX_INSTRUCTIONS: usize = 96;

fn landing_pad(function: Function<'_>, block: Block) -> Option<Inst> {
    work_of(function, block).next().filter(|&first| function.op(first) == Op::LandingPad)
}

fn make_call(editor: &mut Editor<'_>, invoke: Inst) {
    let (Op::Invoke(sig), Some(block)) = (editor.op(invoke), editor.block_of(invoke)) else { return };
    let &[ref operands @ .., normal, _] = editor.operands(invoke) else { return };
    let (operands, ty): (SmallVec<[Value; 8]>, _) = (operands.into(), editor.inst_type(invoke));
    let call = editor.create_inst(Op::Call(sig), ty, &operands);
    editor.place_inst(call, block, Some(invoke));
    editor.copy_metadata(invoke, call);
    crate::control::edges::take_metadata(editor, call, "prof");
    if let Some(name) = editor.name(invoke).map(|name| name.to_vec()) {
        editor.set_name(call, name);
    }
    editor.replace_all_uses(invoke, call);
    set_terminator(editor, block, Op::Br, &[normal]);
}

pub(super) fn call_if_nothing_unwinds(editor: &mut Editor<'_>, block: Block) -> Result<bool, PassError> {
    let invoke = editor.terminator(block).filter(|&end| {
        matches!(editor.op(end), Op::Invoke(_))
            && !editor.inst(end).may_unwind()
            && editor.successors(block).next_back().is_some_and(|pad| landing_pad(editor.function(), pad).is_some())
    });
    Ok(invoke.map(|invoke| make_call(editor, invoke)).is_some())
}

/// What a value holds of the exception.
#[derive(Clone, Copy, PartialEq)]
enum Held {
    /// One of its two members.
    Member(u32),
    /// A pair with these members in their places, one bit each.
    Pair(u8),
}

/// Whether the code from a landing pad on does nothing but throw the same exception again.
fn only_resumes(function: Function<'_>, mut block: Block, pad: Inst) -> Option<bool> {
    let ctx = function.context();
    let mut known: SmallVec<[(Value, Held); 8]> = [(pad.into(), Held::Pair(3))].into_iter().collect();
    let held = |known: &[(Value, Held)], value| known.iter().rfind(|it| it.0 == value).map(|it| it.1);
    let (mut from, mut steps) = (None, 0);
    for _ in 0..MAX_BLOCKS {
        for inst in function.block_insts(block).map(|inst| function.inst(inst)).filter(|it| !it.is_debug_info()) {
            steps += 1;
            let operands = inst.operands();
            let result = match inst.op() {
                _ if steps > MAX_INSTRUCTIONS || operands.len() > 8 * MAX_EDGES => return None,
                Op::Phi => from.and_then(|from| held(&known, value_from(&function, inst.id(), from)?)),
                Op::ExtractValue(path) if held(&known, operands[0]) == Some(Held::Pair(3)) => {
                    match path.as_slice(ctx) {
                        &[index] => Some(Held::Member(index)),
                        _ => None,
                    }
                }
                Op::InsertValue(path) => match (path.as_slice(ctx), held(&known, operands[1])) {
                    (&[index @ (0 | 1)], Some(Held::Member(member))) if member == index => {
                        let before = if let Some(Held::Pair(bits)) = held(&known, operands[0]) { bits } else { 0 };
                        Some(Held::Pair(before | 1 << index))
                    }
                    _ => None,
                },
                Op::Resume => return Some(held(&known, operands[0]) == Some(Held::Pair(3))),
                Op::Unreachable => return Some(true),
                Op::Br | Op::LandingPad => None,
                _ if inst.is_removable_if_unused() || inst.is_lifetime_marker() => None,
                _ => return None,
            };
            known.extend(result.map(|held| (inst.result(), held)));
        }
        (from, block) = (Some(block), sole_successor(&function, block)?);
    }
    None
}

/// Makes calls of the `invoke`s that unwind to a cleanup with nothing to do.
pub(super) fn remove_empty_cleanup(editor: &mut Editor<'_>, block: Block) -> Result<bool, PassError> {
    let function = editor.function();
    let is_empty = landing_pad(function, block).is_some_and(|pad| {
        function.operands(pad).is_empty()
            && function.inst_type(pad).member_count(function.context()) == Some(2)
            && only_resumes(function, block, pad) == Some(true)
    });
    if !is_empty {
        return Ok(false);
    }
    let invokes = in_order(editor.uses(block).filter(|edge| matches!(editor.op(edge.user()), Op::Invoke(_))));
    invokes.iter().for_each(|edge| make_call(editor, edge.user()));
    Ok(!invokes.is_empty())
}
