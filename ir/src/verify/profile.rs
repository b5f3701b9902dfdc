//! `!prof`. A message here follows that name.

use super::Check;
use super::attachment::{integer, text};
use crate::{Context, Instruction, MdNode, Op};

/// Whether it is `!{!"unknown", !"pass"}`, which says who lost the numbers.
fn names_a_pass(ctx: &Context, node: MdNode) -> bool {
    matches!(*node.operands(ctx), [_, pass] if text(ctx, pass).is_some_and(|name| !name.is_empty()))
}

pub(super) fn is_entry_count(ctx: &Context, node: MdNode) -> bool {
    match text(ctx, node.operand(ctx, 0)) {
        Some(b"function_entry_count" | b"synthetic_function_entry_count") => node.operand(ctx, 1).as_const().is_some(),
        name => name == Some(b"unknown") && names_a_pass(ctx, node),
    }
}

pub(super) fn check_weights(inst: Instruction<'_>, node: MdNode) -> Check {
    let (ctx, op) = (inst.context(), inst.op());
    let Some(name) = text(ctx, node.operand(ctx, 0)) else { fail!("must start with its name") };
    ensure!(name == b"unknown" || node.operands(ctx).len() >= 2, "needs at least two operands");
    if name != b"branch_weights" {
        return Ok(());
    }
    // A string before the weights says where they came from.
    let weights = &node.operands(ctx)[1 + usize::from(text(ctx, node.operand(ctx, 1)).is_some())..];
    let fits = match op {
        Op::Invoke(_) => matches!(weights.len(), 1 | 2),
        Op::Call(_) => weights.len() == 1,
        Op::Select => weights.len() == 2,
        Op::Br | Op::CondBr | Op::Switch | Op::IndirectBr | Op::CallBr(_) => {
            weights.len() == inst.operands().iter().filter_map(|operand| operand.as_block()).count()
        }
        _ => fail!("cannot give branch weights to `{}`", op.name()),
    };
    ensure!(fits && weights.iter().all(|&weight| integer(ctx, weight).is_some()), "needs an integer for each outcome");
    Ok(())
}

/// That it is of a kind which LLVM knows, on an instruction which that kind suits.
pub(super) fn check_kind(inst: Instruction<'_>, node: MdNode) -> Check {
    let (ctx, op, count) = (inst.context(), inst.op(), node.operands(inst.context()).len());
    match text(ctx, node.operand(ctx, 0)).unwrap_or_default() {
        b"branch_weights" => {}
        b"unknown" => {
            let chooses =
                op.call_sig().is_some() || matches!(op, Op::Br | Op::CondBr | Op::Switch | Op::IndirectBr | Op::Select);
            ensure!(chooses, "cannot give branch weights to `{}`", op.name());
        }
        b"VP" => {
            // The kinds are call targets, sizes of memory operations, and virtual tables.
            let kind = integer(ctx, node.operand(ctx, 1)).and_then(|kind| kind.to_u64()).filter(|&kind| kind <= 2);
            ensure!(
                kind.is_some() && count >= 5 && count % 2 == 1,
                "needs a kind, a total, and pairs of a value and a count"
            );
            ensure!(kind == Some(2) || op.call_sig().is_some(), "with this kind of values is only for calls");
        }
        _ => fail!("must be \"branch_weights\", \"VP\" or \"unknown\""),
    }
    Ok(())
}

pub(super) fn check_unknown(inst: Instruction<'_>, node: MdNode) -> Check {
    let ctx = inst.context();
    ensure!(
        text(ctx, node.operand(ctx, 0)) != Some(b"unknown") || names_a_pass(ctx, node),
        "needs the name of a pass after \"unknown\""
    );
    Ok(())
}
