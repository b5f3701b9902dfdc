//! `legalize-signatures`: arguments and results of illegal types travel in their [carriers](super::carriers), and the
//! type behind `byval` or `sret` becomes one that can be in memory. Builtins keep their signatures.

use irtool_ir::{
    AttrKind, AttrList, AttrSet, AttrValue, Attribute, CallSig, Context, Editor, GlobalId, Module, Op, Type, Use, Value,
};

use super::carriers::{carrier, pack, unpack};
use super::globals::redirect_uses;
use super::{Steps, rewrite_each};
use crate::legalize::emit::{Emit, Old};
use crate::legalize::error::Result;
use crate::legalize::rules::{Rules, pointee_attribute};

pub(super) fn run(module: &mut Module, rules: &Rules, functions: &[GlobalId]) -> Result<()> {
    let (mut successors, mut bodies) = (Vec::new(), Vec::new());
    for &id in functions {
        let (ctx, old) = (module.context(), &module[id]);
        if !rules.of_global(ctx, old).contains(Steps::SIGNATURES) {
            bodies.push(id);
            continue;
        }
        let (ty, attributes) = legal_signature(ctx, rules, old.value_type(), old.attributes());
        let mut new = old.retyped(ty, old.address_space());
        new.set_attributes(attributes);
        let new = module.replace_global(id, new);
        successors.push((id, new));
        if !module[new].is_declaration() {
            adapt_body(&mut module.edit(new), rules)?;
            bodies.push(new);
        }
    }
    redirect_uses(module, &successors);
    bodies.into_iter().try_for_each(|id| rewrite_each(&mut module.edit(id), rules, Steps::SIGNATURES, rewrite_call))
}

fn legal_signature(ctx: &Context, rules: &Rules, ty: Type, attributes: AttrList) -> (Type, AttrList) {
    let mut types = ty.children(ctx).to_vec();
    let mut sets = [&[attributes.result(ctx)], attributes.params(ctx)].concat();
    sets.resize(sets.len().max(types.len()), AttrSet::EMPTY);
    for (ty, set) in types.iter_mut().zip(&mut sets) {
        if !rules.is_legal(ctx, *ty) {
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

fn send(e: &Emit<'_>, value: Value, ty: Type) -> Value {
    if ty.is_pointer(e.ctx) { e.bitcast(value, ty) } else { pack(e, value) }
}

fn receive(e: &Emit<'_>, value: Value, ty: Type) -> Value {
    if ty.is_pointer(e.ctx) { e.bitcast(value, ty) } else { unpack(e, value, ty) }
}

fn rewrite_call(e: &Emit<'_>, old: &Old) -> Option<Value> {
    let mut info = old.op.call_sig()?.info(e.ctx).clone();
    let (ty, attributes) = legal_signature(e.ctx, e.rules, info.function_type(), info.attributes());
    info.set_function_type(ty).set_attributes(attributes);
    let mut operands = old.operands.clone();
    operands[0] = e.pointer_to(ty, operands[0]);
    for (operand, &param) in operands[1..].iter_mut().zip(ty.as_function(e.ctx)?.params()) {
        *operand = send(e, *operand, param);
    }
    let op = Op::Call(CallSig::new(e.ctx, info));
    // The flags and the metadata, such as `musttail` and `!range`, spoke of the old types.
    let call = e.build(|builder| builder.build(op, Type::VOID, &operands));
    Some(receive(e, call, old.ty))
}
