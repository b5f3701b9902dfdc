//! `tailcallelim`: turns a function's last calls of itself into a loop.

use irtool_ir::{AttrKind, BinaryOp, Block, Editor, Flags, Function, Inst, Instruction, Op, Type, Value};
use irtool_passes::{ParallelPass, PassContext, PassError};

use super::cleanup::fold;
use super::edges::{has_convergent_calls, previous, set_terminator, sole_successor, values_from, work_of};

/// Turns tail recursion into a loop, also where the result goes through one associative operation on integers.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TailCallElim {}

/// A call of the function itself, whose result is returned, perhaps after being combined with another value.
struct TailCall {
    block: Block,
    call: Inst,
    combined: Option<(Inst, BinaryOp, Value)>,
}

fn identity(op: BinaryOp) -> Option<i128> {
    match op {
        BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor => Some(0),
        BinaryOp::Mul => Some(1),
        BinaryOp::And => Some(-1),
        _ => None,
    }
}

fn calls_itself(inst: Instruction<'_>) -> bool {
    let global = inst.function().global();
    inst.as_call().is_some_and(|call| {
        matches!(inst.op(), Op::Call(_))
            && call.called_function() == Some(inst.function().id())
            && call.info().function_type() == global.value_type()
            && call.info().calling_conv() == global.calling_conv()
            && call.info().bundles().is_empty()
            && !inst.flags().contains(Flags::NOTAIL)
    })
}

fn find(function: Function<'_>, block: Block) -> Option<TailCall> {
    let end = function.terminator(block).filter(|&end| matches!(function.op(end), Op::Ret | Op::Br))?;
    let last = previous(function, end)?;
    let (call, combined) = match (function.op(last), function.operands(last)) {
        (Op::Binary(op), &[lhs, rhs]) if identity(op).is_some() && lhs != rhs => {
            let call = previous(function, last)?;
            let other = [(lhs, rhs), (rhs, lhs)].into_iter().find(|it| it.0 == call.into())?.1;
            (call, Some((last, op, other)))
        }
        _ => (last, None),
    };
    if !calls_itself(function.inst(call)) {
        return None;
    }
    let exit = sole_successor(&function, block).unwrap_or(block);
    let ret = function.terminator(exit).filter(|&ret| function.op(ret) == Op::Ret)?;
    if exit != block && work_of(function, exit).next().is_some() {
        return None;
    }
    let returns_it = function.operands(ret).first().is_none_or(|&result| {
        result == last.into()
            || values_from(&function, block, exit).iter().any(|&it| (it.0.into(), it.1) == (result, last.into()))
    });
    let combined = combined.filter(|_| function.return_type() != Type::VOID);
    returns_it.then_some(TailCall { block, call, combined })
}

/// Whether one frame can serve every call.
fn can_share_frame(function: Function<'_>, calls: &[TailCall]) -> bool {
    use AttrKind::*;
    let (ctx, global) = (function.context(), function.global());
    let is_tied =
        |&set: &irtool_ir::AttrSet| [ByVal, InAlloca, Preallocated, SwiftError].iter().any(|&it| set.has(ctx, it));
    // `tail` promises that the callee does not use the caller's stack slots.
    let slots_are_private = calls.iter().all(|it| function.flags(it.call).intersects(Flags::TAIL | Flags::MUSTTAIL));
    let is_obstacle = |inst: Instruction<'_>| match inst.op() {
        Op::Alloca { .. } => {
            !slots_are_private
                || inst.block() != function.entry()
                || inst.operands().iter().any(|it| it.as_const().is_none())
        }
        _ => inst.as_call().is_some_and(|call| {
            let reads_frame = |name: &irtool_ir::BStr| name.starts_with(b"llvm.") && call.intrinsic().is_none();
            call.has_attribute(ReturnsTwice)
                || call.callee_name().is_some_and(reads_frame)
                || inst.flags().contains(Flags::MUSTTAIL) && !calls.iter().take(8).any(|it| it.call == inst.id())
        }),
    };
    global.value_type().as_function(ctx).is_some_and(|ty| !ty.is_variadic())
        && !function.globals().is_interposable(ctx, function.id())
        && global.attributes().function(ctx).string(ctx, "disable-tail-calls").is_none_or(|it| it.text(ctx) != "true")
        && !global.attributes().params(ctx).iter().any(is_tied)
        && !function.instructions().any(is_obstacle)
        && !has_convergent_calls(function)
}

impl ParallelPass for TailCallElim {
    fn name(&self) -> &str {
        "tailcallelim"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let (function, ctx) = (editor.function(), editor.context());
        let mut calls: Vec<TailCall> = function.blocks().filter_map(|block| find(function, block)).collect();
        let operation = calls.iter().find_map(|it| Some(it.combined?.1));
        calls.retain(|it| it.combined.is_none_or(|(_, op, _)| Some(op) == operation));
        let Some(header) = function.entry().filter(|_| !calls.is_empty() && can_share_frame(function, &calls)) else {
            return Ok(false);
        };
        let result_type = function.return_type();

        let entry = editor.create_block();
        editor.place_block(entry, Some(header));
        let slots: Vec<Inst> =
            editor.block_insts(header).filter(|&it| matches!(editor.op(it), Op::Alloca { .. })).collect();
        slots.into_iter().for_each(|slot| editor.place_inst(slot, entry, None));
        editor.at_end(entry).br(header)?;
        let mut phis = Vec::new();
        for arg in editor.args() {
            let ty = editor.type_of(arg);
            let phi = editor.at_start(header).phi(ty, &[])?;
            editor.replace_all_uses(arg, phi);
            editor.add_incoming(phi, arg, entry)?;
            phis.push(phi);
        }
        let start = operation.and_then(identity).map(|start| (ctx.const_int(result_type, start).into(), entry));
        let total = start.map(|start| editor.at_start(header).phi(result_type, &[start])).transpose()?;

        for &TailCall { block, call, combined } in &calls {
            for (index, &phi) in phis.iter().enumerate() {
                let passed = editor.operands(call)[index + 1];
                editor.add_incoming(phi, passed, block)?;
            }
            if let Some(total) = total {
                let next = combined.map_or(total, |(inst, ..)| {
                    // The operations now come in another order, in which they may overflow.
                    editor.set_flags(inst, Flags::empty());
                    let position = usize::from(editor.operands(inst)[0] != call.into());
                    editor.set_operand(inst, position, total);
                    inst
                });
                editor.add_incoming(total, next, block)?;
            }
            set_terminator(editor, block, Op::Br, &[header.into()]);
            editor.erase(call);
        }
        if let Some((total, op)) = total.zip(operation) {
            for ret in editor.insts().filter(|&inst| editor.op(inst) == Op::Ret).collect::<Vec<_>>() {
                let result = editor.operands(ret)[0];
                let combined = editor.before(ret).binary(op, total, result)?;
                editor.set_operand(ret, 0, combined);
            }
        }
        let cfg = irtool_ir::Cfg::new(editor);
        irtool_passes::remove_unreachable_blocks(editor, &cfg);
        fold(editor, &phis);
        cx.count("calls made loops", calls.len());
        Ok(true)
    }
}
