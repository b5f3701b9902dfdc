//! `legalize-signatures`: arguments and results of illegal types travel in their [carriers](super::carriers), and the
//! type behind `byval` or `sret` becomes one that can be in memory. Builtins keep their signatures.
//!
//! OpenCL allows a kernel neither booleans nor arrays, and Intel's CPU runtime crashes on a struct. So there a
//! boolean travels in a byte, and an aggregate in a `byval` struct, as clang passes one.

use irtool_conventions::{is_kernel, is_kernel_convention};
use irtool_ir::{
    AttrKind, AttrList, AttrSet, AttrValue, Attribute, CallSig, CastOp, Context, Editor, GlobalId, Module, Op, Type,
    Use, Value,
};

use super::carriers::{carrier, pack, unpack};
use super::globals::{bitcast, redirect_uses};
use super::{Steps, rewrite_each};
use crate::emit::{Emit, Old};
use crate::error::Result;
use crate::rules::{Rules, pointee_attribute};

pub(super) fn run(module: &mut Module, rules: &Rules, functions: &[GlobalId]) -> Result<()> {
    // Once a kernel is replaced, its calls no longer show what they need.
    for &id in functions {
        if !module[id].is_declaration() {
            rewrite_each(&mut module.edit(id), rules, Steps::SIGNATURES, rewrite_call)?;
        }
    }
    let mut successors = Vec::new();
    for &id in functions {
        let (ctx, old) = (module.context(), &module[id]);
        if !rules.of_global(ctx, old).contains(Steps::SIGNATURES) {
            continue;
        }
        let (ty, attributes) = legal_signature(ctx, rules, old.value_type(), old.attributes(), is_kernel(ctx, old));
        let mut new = old.retyped(ty, old.address_space());
        new.set_attributes(attributes);
        let new = module.replace_global(id, new);
        successors.push((id, new));
        if !module[new].is_declaration() {
            adapt_body(&mut module.edit(new), rules)?;
        }
    }
    redirect_uses(module, &successors);
    Ok(())
}

fn legal_signature(ctx: &Context, rules: &Rules, ty: Type, attributes: AttrList, is_kernel: bool) -> (Type, AttrList) {
    let mut types = ty.children(ctx).to_vec();
    let mut sets = [&[attributes.result(ctx)], attributes.params(ctx)].concat();
    sets.resize(sets.len().max(types.len()), AttrSet::EMPTY);
    for (index, (ty, set)) in types.iter_mut().zip(&mut sets).enumerate() {
        if is_kernel && index > 0 && !rules.is_kernel_parameter(ctx, *ty) {
            (*ty, *set) = kernel_parameter(ctx, rules, *ty);
        } else if !rules.is_legal(ctx, *ty) {
            (*ty, *set) = (carrier(ctx, rules, *ty), AttrSet::EMPTY);
        } else if let Some((kind, pointee)) =
            pointee_attribute(ctx, *set).filter(|&(_, ty)| !rules.is_storable(ctx, ty))
        {
            let storage = rules.variable_type(ctx, pointee);
            let align = set.int(ctx, AttrKind::Align).or(pointee.abi_align(ctx).map(|align| align.bytes()));
            *set = set.with(ctx, Attribute::Known(kind, AttrValue::Type(storage)));
            *set = set.with(ctx, Attribute::Known(AttrKind::Align, AttrValue::Int(align.unwrap_or(1))));
            *ty = ctx.pointer_to(storage, ty.address_space(ctx).unwrap_or(0));
        }
    }
    (ctx.type_with_children(ty, &types), ctx.attr_list(attributes.function(ctx), sets[0], &sets[1..]))
}

/// The parameter in which a kernel takes a value of type `ty`.
fn kernel_parameter(ctx: &Context, rules: &Rules, ty: Type) -> (Type, AttrSet) {
    let ty = carrier(ctx, rules, ty);
    if !ty.is_aggregate(ctx) {
        return (if ty.scalar(ctx) == Type::I1 { ty.with_scalar(ctx, Type::I8) } else { ty }, AttrSet::EMPTY);
    }
    let storage = rules.variable_type(ctx, ty);
    let storage = if storage.as_struct(ctx).is_some() { storage } else { ctx.struct_type(&[storage], false) };
    let attributes = [
        Attribute::Known(AttrKind::ByVal, AttrValue::Type(storage)),
        Attribute::Known(AttrKind::Align, AttrValue::Int(ty.abi_align(ctx).map_or(1, |align| align.bytes()))),
    ];
    (ctx.pointer_to(storage, ctx.data_layout().alloca_space()), ctx.attr_set(attributes))
}

/// Converts the arguments where a function starts, and the result where it returns.
fn adapt_body(editor: &mut Editor<'_>, rules: &Rules) -> Result<()> {
    let types = editor.function().global().value_type().children(editor.context());
    let (Some(start), [result, params @ ..]) = (editor.insts().next(), types) else { return Ok(()) };
    for (value, &ty) in editor.args().zip(params) {
        let (old_type, Some(arg)) = (editor.type_of(value), value.as_arg()) else { continue };
        if old_type != ty {
            let uses: Vec<Use> = editor.all_uses(value).collect();
            editor.set_arg_type(arg, ty);
            let received = Emit::before(editor, rules, start, |e| receive(e, value, old_type))?;
            uses.into_iter().for_each(|usage| editor.set_operand(usage.user(), usage.index(), received));
        }
    }
    for ret in editor.insts().filter(|&inst| editor.op(inst) == Op::Ret).collect::<Vec<_>>() {
        if let &[value] = editor.operands(ret) {
            let sent = Emit::before(editor, rules, ret, |e| send(e, value, *result))?;
            editor.set_operand(ret, 0, sent);
        }
    }
    Ok(())
}

/// A value as a parameter or a result of type `ty`.
fn send(e: &Emit<'_>, value: Value, ty: Type) -> Value {
    match (e.ty(value).is_pointer(e.ctx), ty.is_pointer(e.ctx)) {
        (true, _) => e.bitcast(value, ty),
        (false, false) => pack(e, value, ty),
        (false, true) => {
            let carrier = carrier(e.ctx, e.rules, e.ty(value));
            let (carried, slot) = (pack(e, value, carrier), e.variable(carrier, None));
            e.build(|builder| builder.store(carried, slot));
            e.bitcast(slot, ty)
        }
    }
}

/// The value of type `ty` that was sent.
fn receive(e: &Emit<'_>, value: Value, ty: Type) -> Value {
    match (ty.is_pointer(e.ctx), e.ty(value).is_pointer(e.ctx)) {
        (true, _) => e.bitcast(value, ty),
        (false, false) => unpack(e, value, ty),
        (false, true) => {
            let carrier = carrier(e.ctx, e.rules, ty);
            let pointer = e.pointer_to(carrier, value);
            unpack(e, e.build(|builder| builder.load(carrier, pointer)), ty)
        }
    }
}

fn rewrite_call(e: &Emit<'_>, old: &Old) -> Option<Value> {
    let mut info = old.op.call_sig()?.info(e.ctx).clone();
    let callee = old.operands[0].as_const().and_then(|callee| callee.as_global(e.ctx));
    let to_kernel = callee.map_or(is_kernel_convention(info.calling_conv()), |id| {
        e.with(|editor| is_kernel(e.ctx, &editor.globals()[id]))
    });
    let (ty, attributes) = legal_signature(e.ctx, e.rules, info.function_type(), info.attributes(), to_kernel);
    info.set_function_type(ty).set_attributes(attributes);
    let mut operands = old.operands.clone();
    operands[0] = match (operands[0].as_const(), e.ty(operands[0]).address_space(e.ctx)) {
        (Some(callee), Some(space)) => bitcast(e.ctx, callee, e.ctx.pointer_to(ty, space)).into(),
        _ => e.pointer_to(ty, operands[0]),
    };
    let stated = old.op.call_sig()?.info(e.ctx).attributes();
    for (index, (operand, &param)) in operands[1..].iter_mut().zip(ty.as_function(e.ctx)?.params()).enumerate() {
        // An argument of no bytes is now copied as one, which the caller need not have.
        if stated.param(e.ctx, index).ty(e.ctx, AttrKind::ByVal).is_some_and(|ty| ty.alloc_size(e.ctx) == Some(0)) {
            let byte = e.variable(Type::I8, None);
            *operand = e.cast(CastOp::AddrSpaceCast, byte, e.ctx.pointer_to(Type::I8, param.address_space(e.ctx)?));
        }
        *operand = send(e, *operand, param);
    }
    let op = Op::Call(CallSig::new(e.ctx, info));
    // The flags and the metadata, such as `musttail` and `!range`, spoke of the old types.
    let call = e.build(|builder| builder.build(op, Type::VOID, &operands));
    Some(receive(e, call, old.ty))
}
