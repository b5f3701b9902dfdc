//! `lower-constants`: an illegal constant expression becomes instructions, which the other steps can take.

use irtool_ir::{Const, Editor, Value};
use rustc_hash::FxHashMap;

use super::{Steps, needing};
use crate::legalize::emit::Emit;
use crate::legalize::error::Result;
use crate::legalize::rules::{Rules, post_order};

pub(super) fn run(editor: &mut Editor<'_>, rules: &Rules) -> Result<()> {
    // At the start of the function, one copy serves every use, those in phis too.
    let Some(start) = editor.insts().next() else { return Ok(()) };
    let users = needing(editor, rules, Steps::CONSTANTS);
    Emit::before(editor, rules, start, |e| {
        let mut lowered = FxHashMap::default();
        for user in users {
            for (index, operand) in e.with(|editor| editor.operands(user).to_vec()).into_iter().enumerate() {
                if let Some(value) = operand.as_const().and_then(|constant| lower(e, &mut lowered, constant)) {
                    e.with(|editor| editor.set_operand(user, index, value));
                }
            }
        }
    })
}

/// The instruction for a constant, unless it can stay.
fn lower(e: &Emit<'_>, lowered: &mut FxHashMap<Const, Value>, root: Const) -> Option<Value> {
    let ctx = e.ctx;
    let stays = |constant| !e.rules.of_constant(ctx, constant).contains(Steps::CONSTANTS);
    post_order(
        ctx,
        root,
        lowered,
        |lowered, constant| stays(constant) || lowered.contains_key(&constant),
        |lowered, constant| {
            let value_of = |operand: &Const| lowered.get(operand).copied().unwrap_or((*operand).into());
            let (ty, operands) = (constant.ty(ctx), constant.operands(ctx).iter().map(value_of).collect::<Vec<_>>());
            let value = match (constant.as_expr(ctx), constant.kind(ctx)) {
                (Some(expr), _) => e.build(|builder| builder.with_flags(expr.flags()).build(expr.op(), ty, &operands)),
                (_, irtool_ir::ConstKind::Splat(_)) => e.broadcast(operands[0], ty),
                (_, irtool_ir::ConstKind::Aggregate(_)) => e.compose(ty, &operands),
                _ => constant.into(),
            };
            lowered.insert(constant, value);
        },
    );
    lowered.get(&root).copied()
}
