//! One `ret` in place of several, so that the ways to it can become a `select`.

use irtool_ir::{Block, Editor, Op, Type, Value};
use irtool_passes::{PassContext, PassError};

use crate::control::edges::{previous, set_terminator};

pub(super) fn merge(editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
    let function = editor.function();
    let returned = |block| {
        let end = function.terminator(block).filter(|&end| function.op(end) == Op::Ret)?;
        // A tail call must stay next to its `ret`, or next to a cast that is.
        let may_be_tied =
            previous(function, end).is_some_and(|last| matches!(function.op(last), Op::Call(_) | Op::Cast(_)));
        (!may_be_tied).then(|| (block, function.operands(end).first().copied()))
    };
    let returns: Vec<(Block, Option<Value>)> = function.blocks().filter_map(returned).collect();
    let ty = function.return_type();
    if returns.len() < 2 || ty == Type::TOKEN {
        return Ok(false);
    }
    let exit = editor.append_block("");
    returns.iter().for_each(|&(block, _)| set_terminator(editor, block, Op::Br, &[exit.into()]));
    let entries: Vec<(Value, Block)> = returns.iter().filter_map(|&(block, value)| Some((value?, block))).collect();
    let mut builder = editor.at_end(exit);
    match entries.first() {
        None => builder.ret_void()?,
        Some(&(first, _)) if entries.iter().all(|entry| entry.0 == first) => builder.ret(first)?,
        Some(_) => builder.phi(ty, &entries).and_then(|phi| builder.ret(phi))?,
    };
    cx.count("returns merged", returns.len());
    Ok(true)
}
