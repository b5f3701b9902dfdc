//! Putting a copy of a callee's body in the place of a call.

use irtool_ir::{
    Align, AttrKind, Block, BuildError, CallSig, Editor, Flags, Function, GlobalId, Inst, Intrinsic, Module, Op, Value,
};

use super::attributes;
use super::legality::{ByValue, InlineError, by_value, obstacle};
use super::summary::InlineSummary;
use super::unwind::Handler;

/// Replaces a direct call by the body of its callee, as if the call were `alwaysinline`, and returns the calls that
/// this adds to the caller. Size, `noinline` and `optnone` play no part.
///
/// Allocas go to the caller's entry block, `byval` arguments are copied, and locations get an `inlinedAt`.
/// At an `invoke`, what the callee throws comes to the same landing pad.
pub fn inline_call(module: &mut Module, caller: GlobalId, call: Inst) -> Result<Vec<Inst>, InlineError> {
    let inst = module.function(caller).map(|caller| caller.inst(call)).filter(|inst| inst.block().is_some());
    let place = || inst.map_or_else(|| module[caller].place(module.context()), |inst| inst.place());
    let refuse = |what| InlineError::Refused { what, place: place() };
    let view = inst.and_then(|inst| inst.as_call()).ok_or_else(|| refuse("what is not a call"))?;
    let callee = view.called_function().and_then(|id| module.function(id)).filter(|callee| callee.entry().is_some());
    let callee = callee.ok_or_else(|| refuse("a call that names no defined function"))?;
    obstacle(view, callee, InlineSummary::of(callee)?, true).map_or(Ok(()), |what| Err(refuse(what)))?;
    if callee.id() == caller {
        return Err(refuse("a function into itself"));
    }
    let callee = callee.id();
    let added = module.edit_together(&[caller], |module, mut editors| {
        module.function(callee).map_or(Ok(Vec::new()), |callee| splice(&mut editors[0], call, callee))
    });
    Ok(added??)
}

/// Gives the caller what the callee's code needs of a function's header.
fn merge_headers(editor: &mut Editor<'_>, callee: Function<'_>) {
    let (ctx, outer, inner) = (editor.context(), editor.function().global(), callee.global());
    let (list, personality) = (outer.attributes(), outer.personality().or(inner.personality()));
    let merged = attributes::merge(ctx, list.function(ctx), inner.attributes().function(ctx));
    if merged != list.function(ctx) || personality != outer.personality() {
        editor.global_mut().set_personality(personality).set_attributes(list.with_function(ctx, merged));
    }
}

/// Inlines a call that nothing stands in the way of.
pub(super) fn splice(editor: &mut Editor<'_>, mut call: Inst, callee: Function<'_>) -> Result<Vec<Inst>, BuildError> {
    let (Some(block), Some(view)) = (editor.block_of(call), editor.inst(call).as_call()) else { return Ok(Vec::new()) };
    let (ctx, body) = (editor.context(), callee.body());
    let has_debug_info = callee.global().metadata(ctx, "dbg").is_some();
    let is_strict = |function: Function<'_>| function.global().has_attribute(ctx, AttrKind::StrictFp);
    let becomes_strict = is_strict(editor.function()) && !is_strict(callee);
    let args: Vec<_> =
        view.args().iter().enumerate().map(|(index, &arg)| (arg, by_value(view, callee, index))).collect();
    let args =
        args.into_iter().map(|(arg, copied)| copied.map_or(Ok(arg), |copied| copy_argument(editor, call, arg, copied)));
    let args: Vec<Value> = args.collect::<Result<_, _>>()?;
    merge_headers(editor, callee);
    let handler = Handler::of(editor.function(), call);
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
            Op::Alloca { .. } => {
                keep_alive(editor, inst);
                hoist(editor, inst);
            }
            op if op.call_sig().is_some() && editor.block_of(inst).is_some() => {
                // `tail` promised that the call leaves the callee's allocas alone, not the caller's.
                let flags = editor.flags(inst) - Flags::TAIL;
                editor.set_flags(inst, flags);
                if becomes_strict {
                    mark_strict(editor, inst);
                }
                calls.push(inst);
            }
            _ => {}
        }
    }
    calls.retain(|&call| editor.block_of(call).is_some());
    calls.reverse();
    connect(editor, call, block, &blocks)?;
    handler.map_or(Ok(()), |handler| handler.cover(editor, &insts))?;
    Ok(calls)
}

/// Every call in a `strictfp` function must be `strictfp`.
fn mark_strict(editor: &mut Editor<'_>, call: Inst) {
    let (ctx, op) = (editor.context(), editor.op(call));
    let Some(mut info) = op.call_sig().map(|sig| sig.info(ctx).clone()) else { return };
    let list = info.attributes();
    info.set_attributes(list.with_function(ctx, list.function(ctx).with(ctx, AttrKind::StrictFp)));
    let sig = CallSig::new(ctx, info);
    editor.set_op(call, if let Op::Invoke(_) = op { Op::Invoke(sig) } else { Op::Call(sig) });
}

/// An alloca whose life is ended but never started would be dead when a loop came to the inlined code again.
fn keep_alive(editor: &mut Editor<'_>, alloca: Inst) {
    let is_alias = |&user: &Inst| matches!(editor.op(user), Op::Cast(_) | Op::Gep { .. });
    let pointers = editor.users(alloca).filter(is_alias).chain([alloca]);
    let users = pointers.flat_map(|pointer| editor.users(pointer));
    let markers: Vec<Inst> = users.filter(|&user| editor.inst(user).is_lifetime_marker()).collect();
    if markers.iter().all(|&marker| editor.inst(marker).called_intrinsic() == Some(Intrinsic::LifetimeEnd)) {
        markers.into_iter().for_each(|marker| editor.erase(marker));
    }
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
    let (Some(ty), pointer) = (ty, editor.type_of(source)) else { return Ok(source) };
    // With none stated, the callee may count on the alignment of the target's stack slots.
    let align = align.or(Align::new(ctx.data_layout().pointer_width(0).div_ceil(8).into()));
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
