//! Putting a copy of a callee's body in the place of a call.

use irtool_ir::{
    Align, AttrKind, Block, Body, BuildError, Editor, Flags, GlobalId, Inst, InstKind, Module, Op, Type, Value,
};

use super::legality::{InlineError, by_value, check_call, check_callee};

/// Replaces a direct call by the body of its callee, whatever their size and `noinline` or `optnone` attributes, and
/// returns the calls that this adds to the caller.
///
/// Allocas go to the caller's entry block, `byval` arguments are copied, and locations get an `inlinedAt`.
/// An `invoke` is inlined only if its callee neither unwinds nor catches.
pub fn inline_call(module: &mut Module, caller: GlobalId, call: Inst) -> Result<Vec<Inst>, InlineError> {
    let callee = check_call(module, caller, call)?;
    module.function(callee).map_or(Ok(()), check_callee)?;
    Ok(splice(module, caller, call, callee)?)
}

/// What an argument points to, for the callee to have a copy of.
struct ByValue {
    ty: Type,
    align: Option<Align>,
}

/// Inlines a call that has passed both checks.
pub(super) fn splice(
    module: &mut Module,
    caller: GlobalId,
    call: Inst,
    callee: GlobalId,
) -> Result<Vec<Inst>, BuildError> {
    let ctx = module.context();
    let (Some(outer), Some(inner)) = (module.function(caller), module.function(callee)) else { return Ok(Vec::new()) };
    let InstKind::Call(view) = outer.inst(call).kind() else { return Ok(Vec::new()) };
    let copied = |index| {
        let (ty, attributes) = by_value(view, inner, index)?;
        Some(ByValue { ty: ty?, align: attributes.int(ctx, AttrKind::Align).and_then(Align::new) })
    };
    let args: Vec<_> = view.args().iter().enumerate().map(|(index, &arg)| (arg, copied(index))).collect();
    let has_debug_info = inner.global().metadata(ctx, "dbg").is_some();

    let personality = outer.global().personality().or(inner.global().personality());
    let mut attributes = outer.global().attributes();
    // The callee's loops may be meant to spin for ever.
    if !inner.global().has_attribute(ctx, AttrKind::MustProgress) {
        let kept = attributes.function(ctx).filter(ctx, |attribute| attribute.kind() != Some(AttrKind::MustProgress));
        attributes = attributes.with_function(ctx, kept);
    }
    module[caller].set_personality(personality).set_attributes(attributes);

    let body = module.set_body(callee, None).unwrap_or_default();
    let added = replace_call(&mut module.edit(caller), call, args, &body, has_debug_info);
    module.set_body(callee, Some(body));
    added
}

fn replace_call(
    editor: &mut Editor<'_>,
    mut call: Inst,
    args: Vec<(Value, Option<ByValue>)>,
    body: &Body,
    has_debug_info: bool,
) -> Result<Vec<Inst>, BuildError> {
    let Some(block) = editor.block_of(call) else { return Ok(Vec::new()) };
    let args =
        args.into_iter().map(|(arg, copied)| copied.map_or(Ok(arg), |copied| copy_argument(editor, call, arg, copied)));
    let args: Vec<Value> = args.collect::<Result<_, _>>()?;
    if let Op::Invoke(sig) = editor.op(call) {
        let (invoke, ty, normal) = (call, editor.inst_type(call), editor.successors(block).next());
        call = editor.create_inst(Op::Call(sig), ty, &[]);
        editor.copy_metadata(invoke, call);
        editor.move_before(call, invoke);
        editor.replace_all_uses(invoke, call);
        if let Some(normal) = normal {
            editor.fold_terminator(block, normal)?;
        }
    }

    let after = editor.next_block(block);
    let map = editor.copy_body(body, &args, after)?;
    let blocks: Vec<Block> = body.blocks().filter_map(|block| map.block(block)).collect();
    let insts: Vec<Inst> = body.insts().filter_map(|inst| map.inst(inst)).collect();
    super::metadata::adapt(editor, &insts, call, has_debug_info);
    let mut calls = Vec::new();
    // Backwards, since each alloca goes to the very start.
    for &inst in insts.iter().rev() {
        match editor.op(inst) {
            Op::Alloca { .. } => hoist(editor, inst),
            op if op.call_sig().is_some() && editor.block_of(inst).is_some() => {
                // `tail` promised that the call leaves the callee's allocas alone, not the caller's.
                let flags = editor.flags(inst) - Flags::TAIL;
                editor.set_flags(inst, flags);
                calls.push(inst);
            }
            _ => {}
        }
    }
    calls.reverse();
    connect(editor, call, block, &blocks)?;
    Ok(calls)
}

fn hoist(editor: &mut Editor<'_>, alloca: Inst) {
    if let Some(first) = editor.entry().and_then(|entry| editor.first_inst(entry)) {
        editor.move_before(alloca, first);
    }
}

fn copy_argument(
    editor: &mut Editor<'_>,
    call: Inst,
    source: Value,
    ByValue { ty, align }: ByValue,
) -> Result<Value, BuildError> {
    let ctx = editor.context();
    let pointer = editor.type_of(source);
    let mut builder = editor.before(call);
    let slot = builder.build(Op::Alloca { allocated: ty, align: align.max(ty.abi_align(ctx)) }, pointer, &[])?;
    let size_type = ctx.int_type(ctx.data_layout().index_width(ctx.data_layout().alloca_space()));
    let size = ctx.const_int(size_type, ty.store_size(ctx).unwrap_or(0).into());
    builder.memcpy(slot, source, size)?;
    editor.set_location(slot, None);
    hoist(editor, slot);
    Ok(slot.into())
}

/// Leads `block` into the copied `blocks` at `call`, and their returns back to what follows it.
fn connect(editor: &mut Editor<'_>, call: Inst, block: Block, blocks: &[Block]) -> Result<(), BuildError> {
    let (Some(&entry), Some(&last)) = (blocks.first(), blocks.last()) else { return Ok(()) };
    let terminators = blocks.iter().filter_map(|&block| editor.terminator(block));
    let returns: Vec<Inst> = terminators.filter(|&inst| editor.op(inst) == Op::Ret).collect();
    let has_result = editor.is_used(call) || editor.debug_users(call).next().is_some();

    if let ([_], &[ret]) = (blocks, &returns[..]) {
        // Splitting and joining a long block at each of its calls would be quadratic.
        while let Some(inst) = editor.first_inst(entry) {
            editor.move_before(inst, call);
        }
        editor.detach_block(entry);
        give_result(editor, call, ret);
        return Ok(());
    }

    let rest = editor.split_block_open(call, "")?;
    let after = editor.next_block(last);
    editor.place_block(rest, after);
    editor.merge_block(entry, block)?;
    if let &[ret] = &returns[..] {
        let exit = editor.block_of(ret);
        give_result(editor, call, ret);
        return exit.map_or(Ok(()), |exit| editor.merge_block(rest, exit));
    }
    let mut results = Vec::new();
    for ret in returns {
        results.extend(editor.operands(ret).first().copied().zip(editor.block_of(ret)));
        editor.set_op(ret, Op::Br);
        editor.set_operands(ret, &[rest.into()]);
    }
    if has_result && !results.is_empty() {
        let ty = editor.inst_type(call);
        let phi = editor.before(call).phi(ty, &results)?;
        editor.replace(call, phi);
    } else {
        editor.erase(call);
    }
    Ok(())
}

/// Erases a call and the only `ret` of its copied callee, whose value takes the call's place.
fn give_result(editor: &mut Editor<'_>, call: Inst, ret: Inst) {
    if let Some(&value) = editor.operands(ret).first() {
        editor.replace_all_uses(call, value);
    }
    editor.erase(ret);
    editor.erase(call);
}
