//! `lower-constants`: an illegal constant expression becomes instructions, which the other steps can take.

use irtool_ir::{Const, ConstMemo, Editor, Value};

use super::{Steps, needing};
use crate::emit::Emit;
use crate::error::Result;
use crate::rules::Rules;

pub(super) fn run(editor: &mut Editor<'_>, rules: &Rules) -> Result<()> {
    // At the start of the function, one copy serves every use, those in phis too.
    let Some(start) = editor.insts().next() else { return Ok(()) };
    let users = needing(editor, rules, Steps::CONSTANTS);
    Emit::before(editor, rules, start, |e| {
        let mut lowered = ConstMemo::new();
        for user in users {
            for (index, operand) in e.with(|editor| editor.operands(user).to_vec()).into_iter().enumerate() {
                if let Some(constant) = operand.as_const() {
                    let value = lower(e, &mut lowered, constant);
                    e.with(|editor| editor.set_operand(user, index, value));
                }
            }
        }
    })
}

/// The instruction for a constant, or the constant if it can stay.
fn lower(e: &Emit<'_>, lowered: &mut ConstMemo<Value>, root: Const) -> Value {
    let stays = |constant: Const| !e.rules.of_constant(e.ctx, constant).contains(Steps::CONSTANTS);
    lowered.compute_pruned(
        e.ctx,
        root,
        |constant| stays(constant).then_some(constant.into()),
        |constant, operands| e.build(|builder| builder.expand_constant(constant, operands)),
    )
}
