//! Where variables are: debug records from LLVM 19 on, and calls of `llvm.dbg.*` before.

use irtool_ir::dwarf::{DW_OP_LLVM_arg, DW_OP_LLVM_fragment, DW_OP_deref};
use irtool_ir::{
    AttrKind, AttrList, CallInfo, CallSig, Context, DebugRecordKind, Editor, Flags, Inst, Instruction, Intrinsic,
    MdData, MdKind, MdNode, Metadata, Module, Op, Type, Value,
};

use super::is_readable;
use crate::dialect::{Dialect, Result, edit};

pub(super) fn convert(module: &mut Module, to: Dialect) -> Result<()> {
    if !edit::rewrite_each(module, |inst| is_foreign(inst, to), |editor, inst| rewrite(editor, inst, to))? {
        return Ok(());
    }
    let is_gone = |id: Intrinsic| match id {
        Intrinsic::DbgAssign if to.lacks(16) => true,
        Intrinsic::DbgAddr => to.has(17),
        _ => to.has(19) && id.name().starts_with("llvm.dbg."),
    };
    let gone = module.globals().iter().filter(|(_, global)| global.intrinsic().is_some_and(is_gone));
    Vec::from_iter(gone.map(|(id, _)| id)).into_iter().for_each(|id| module.remove_global(id));
    Ok(())
}

fn is_list(inst: Instruction<'_>, operand: Value) -> bool {
    operand.as_wrapped().is_some_and(|wrap| inst.function().op(wrap) == Op::Wrap { list: true })
}

#[inline]
fn is_foreign(inst: Instruction<'_>, to: Dialect) -> bool {
    let Some(usage) = inst.as_debug_use() else { return false };
    let is_unreadable = |&operand: &Value| match operand.as_node() {
        Some(node) => !is_readable(inst.context(), node, to),
        None => to.lacks(13) && is_list(inst, operand),
    };
    inst.op().is_debug_record() != to.has(19)
        || usage.kind() == DebugRecordKind::DeclareValue && to.lacks(22)
        || usage.kind() == DebugRecordKind::Assign && to.lacks(16)
        || to.has(17) && inst.called_intrinsic() == Some(Intrinsic::DbgAddr)
        || inst.operands().iter().any(is_unreadable)
}

fn expression(ctx: &Context, elements: &[Metadata]) -> Value {
    ctx.add_node(MdData::new(MdKind::Expression, elements)).into()
}

/// The elements of an expression, split before those that say which fragment of the variable it is for.
fn split_fragment(ctx: &Context, node: MdNode) -> (&[Metadata], &[Metadata]) {
    let has_fragment =
        node.operations(ctx).last().is_some_and(|last| last.code() == DW_OP_LLVM_fragment && last.is_whole());
    node.operands(ctx).split_at(node.operands(ctx).len() - if has_fragment { 3 } else { 0 })
}

fn rewrite(editor: &mut Editor<'_>, inst: Inst, to: Dialect) -> Result<()> {
    let (ctx, old) = (editor.context(), editor.inst(inst));
    let Some(usage) = old.as_debug_use() else { return Ok(()) };
    let (mut kind, called, values) = (usage.kind(), old.called_intrinsic(), usage.values().to_vec());
    let mut operands = if called.is_some() { edit::arguments(old) } else { old.operands() }.to_vec();
    let is_wrapped_list = is_list(old, operands[0]);

    // Nothing can stand between a `musttail` call and its `ret`, and a record cannot do without a location.
    let mut earlier = std::iter::successors(editor.prev_inst(inst), |&inst| editor.prev_inst(inst)).take(2);
    let follows_tail_call = to.lacks(19) && earlier.any(|inst| editor.flags(inst).contains(Flags::MUSTTAIL));
    let has_offset = kind == DebugRecordKind::Value && operands.len() == 4;
    if follows_tail_call
        || old.location().is_none()
        || has_offset && !operands.remove(1).as_const().is_some_and(|it| it.is_zero(ctx))
    {
        editor.erase(inst);
        return Ok(());
    }
    let is_readable_operand = |operand: &Value| operand.as_node().is_none_or(|node| is_readable(ctx, node, to));
    match kind {
        DebugRecordKind::DeclareValue if to.lacks(22) => kind = DebugRecordKind::Value,
        DebugRecordKind::Assign if to.lacks(16) || !operands.iter().all(is_readable_operand) => {
            kind = DebugRecordKind::Value;
            operands.truncate(3);
        }
        _ => {}
    }
    if let Some(node) = operands.get(2).and_then(|operand| operand.as_node()) {
        let (steps, fragment) = split_fragment(ctx, node);
        if called == Some(Intrinsic::DbgAddr) && to.has(17) {
            kind = DebugRecordKind::Value;
            operands[2] = expression(ctx, &[steps, &[Metadata::int(ctx, DW_OP_deref.into())], fragment].concat());
        }
        let mut operations = node.operations(ctx);
        let starts_from_value = operations.next().is_some_and(|first| first.code() == DW_OP_LLVM_arg);
        if !is_readable(ctx, node, to) || is_wrapped_list && to.lacks(13) {
            if starts_from_value && values.len() == 1 && operations.all(|operation| operation.is_in(to.version)) {
                (operands[0], operands[2]) = (editor.wrap(&values, false), expression(ctx, &node.operands(ctx)[2..]));
            } else {
                // The variable must not seem to keep the value that it had before.
                let unknown = ctx.undef(values.first().map_or(Type::I1, |&value| editor.type_of(value)));
                (operands[0], operands[2]) = (editor.wrap(&[unknown.into()], false), expression(ctx, fragment));
            }
        }
    }
    if to.has(19) {
        editor.set_op(inst, Op::DebugRecord(kind));
        editor.set_flags(inst, Flags::empty());
        editor.set_attachments(inst, &[]);
    } else {
        let id = match kind {
            DebugRecordKind::Declare if called == Some(Intrinsic::DbgAddr) => Intrinsic::DbgAddr,
            DebugRecordKind::Declare => Intrinsic::DbgDeclare,
            DebugRecordKind::Assign => Intrinsic::DbgAssign,
            DebugRecordKind::Label => Intrinsic::DbgLabel,
            _ => Intrinsic::DbgValue,
        };
        let ty = ctx.function_type(Type::VOID, &vec![Type::METADATA; operands.len()], false);
        let (callee, is_new) = editor.globals_mut().declare_function(ctx, id.name(), ty);
        if is_new {
            let promises =
                ctx.attr_set([AttrKind::NoUnwind, AttrKind::ReadNone, AttrKind::Speculatable].map(Into::into));
            editor.globals_mut()[callee].set_attributes(AttrList::EMPTY.with_function(ctx, promises));
        }
        operands.insert(0, editor.globals()[callee].address().into());
        editor.set_op(inst, Op::Call(CallSig::new(ctx, CallInfo::new(ty, Default::default(), AttrList::EMPTY))));
    }
    editor.set_operands(inst, &operands);
    Ok(())
}
