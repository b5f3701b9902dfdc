//! Inline assembly: which constraint goes with which argument, and the labels of `callbr`.

use irtool_ir::{AttrSet, ConstKind, Context, Editor, Id, InlineAsm, Inst, Instruction, Value};

use super::{Dialect, Result, edit};

/// The assembly that a call runs.
#[inline]
pub(super) fn called<'m>(inst: Instruction<'m>) -> Option<&'m InlineAsm> {
    match inst.op().call_sig().and(inst.operands().first())?.as_const()?.kind(inst.context()) {
        ConstKind::InlineAsm(asm) => Some(asm),
        _ => None,
    }
}

fn constraints<'c>(ctx: &'c Context, asm: &InlineAsm) -> impl Iterator<Item = &'c [u8]> + use<'c> {
    asm.constraints().text(ctx).split(|&byte| byte == b',').filter(|constraint| !constraint.is_empty())
}

fn is_indirect(constraint: &[u8]) -> bool {
    matches!(constraint, [b'*', ..] | [b'=', b'*', ..])
}

fn takes_argument(constraint: &[u8]) -> bool {
    is_indirect(constraint) || !matches!(constraint, [b'=' | b'~' | b'!', ..])
}

/// The positions of the arguments that are the address of an operand in memory.
pub(super) fn indirect_arguments<'c>(ctx: &'c Context, asm: &InlineAsm) -> impl Iterator<Item = usize> + use<'c> {
    let taking = constraints(ctx, asm).filter(|constraint| takes_argument(constraint));
    taking.enumerate().filter(|(_, constraint)| is_indirect(constraint)).map(|(index, _)| index)
}

/// Up to LLVM 14 each label of a `callbr` is a `blockaddress` argument too. Later it is a constraint with `!`.
pub(super) fn convert_labels(editor: &mut Editor<'_>, inst: Inst, to: Dialect) -> Result<()> {
    let (ctx, call, function) = (editor.context(), editor.inst(inst), editor.function().id());
    let Some(asm) = called(call).cloned() else { return Ok(()) };
    let (args, attributes) = (edit::arguments(call).to_vec(), edit::call_attributes(ctx, call.op()));
    let rest = call.operands()[1 + args.len()..].to_vec();
    let mut labels = rest.iter().filter_map(|operand| operand.as_block()).skip(1).peekable();
    let has_label_constraints = constraints(ctx, &asm).any(|constraint| constraint.starts_with(b"!"));
    if labels.peek().is_none() || has_label_constraints == to.has(15) {
        return Ok(());
    }
    let mut old = args.into_iter().enumerate().map(|(index, arg)| (arg, attributes.param(ctx, index)));
    let (mut new, mut texts) = (Vec::<(Value, AttrSet)>::new(), Vec::new());
    for mut constraint in constraints(ctx, &asm) {
        if let Some(block) = labels.next_if(|_| constraint.starts_with(b"!")) {
            let label = ctx.symbol(format!("callbr {}", Id::index(block)));
            editor.set_addressed_block(label, block);
            let ty = ctx.pointer_type(editor.function().global().address_space());
            new.push((ctx.constant(ty, ConstKind::BlockAddress { function, label }).into(), AttrSet::EMPTY));
            constraint = b"X";
        } else if let Some(arg) = takes_argument(constraint).then(|| old.next()).flatten() {
            let named = match arg.0.as_const().map(|constant| constant.kind(ctx)) {
                Some(&ConstKind::BlockAddress { function: own, label }) if own == function => {
                    editor.addressed_block(label)
                }
                _ => None,
            };
            match labels.next_if(|&block| to.has(15) && named == Some(block)) {
                Some(_) => constraint = b"!i",
                None => new.push(arg),
            }
        }
        texts.push(constraint);
    }
    if labels.next().is_some() {
        return Err(
            to.refuse("`callbr` whose labels are in another order than its arguments", editor.inst(inst).place())
        );
    }
    let (args, sets): (Vec<Value>, Vec<AttrSet>) = new.into_iter().unzip();
    let params = Vec::from_iter(args.iter().map(|&arg| editor.type_of(arg)));
    let ty = ctx.function_type(editor.inst_type(inst), &params, false);
    let asm = InlineAsm::new(asm.text(), ctx.symbol(texts.join(&b',')), asm.flags());
    let callee = ctx.constant(ctx.pointer_to(ty, 0), ConstKind::InlineAsm(Box::new(asm)));
    editor.set_operands(inst, &[&[callee.into()], &args[..], &rest].concat());
    let attributes = ctx.attr_list(attributes.function(ctx), attributes.result(ctx), &sets);
    edit::change_signature(editor, inst, |info| _ = info.set_function_type(ty).set_attributes(attributes));
    Ok(())
}
