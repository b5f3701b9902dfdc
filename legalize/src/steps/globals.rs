//! `legalize-globals`: variables get types that can be in memory, and their initializers index only such types.

use irtool_ir::{CastOp, Const, ConstExpr, ConstKind, ConstMemo, Context, Flags, GlobalId, IdMap, Module, Op, Type};

use crate::error::Result;
use crate::rules::Rules;

pub(super) fn run(module: &mut Module, rules: &Rules, variables: &[GlobalId]) -> Result<()> {
    let mut in_bytes = ConstMemo::new();
    let mut successors = Vec::new();
    for &id in variables {
        let (ctx, globals) = module.context_and_globals_mut();
        let old = &mut globals[id];
        let address_in_bytes = |constant| byte_gep(ctx, rules, constant).unwrap_or(constant);
        old.set_initializer(old.initializer().map(|value| in_bytes.rewrite(ctx, value, address_in_bytes)));
        let ty = old.value_type();
        if rules.is_storable(ctx, ty) {
            continue;
        }
        let mut new = old.retyped(rules.variable_type(ctx, ty), old.address_space());
        new.set_align(old.align().or(ty.abi_align(ctx)));
        if let Some(value) = old.initializer() {
            let Some(value) = rules.storage_constant(ctx, value, new.value_type()) else { continue };
            new.set_initializer(Some(value));
        }
        successors.push((id, module.replace_global(id, new)));
    }
    redirect_uses(module, &successors);
    Ok(())
}

/// Gives each new global the uses of the old one that it has [replaced](Module::replace_global).
pub(super) fn redirect_uses(module: &mut Module, pairs: &[(GlobalId, GlobalId)]) {
    if pairs.is_empty() {
        return;
    }
    let mut successors = IdMap::<GlobalId, Option<(GlobalId, Const)>>::new();
    for &(old, new) in pairs {
        successors[old] = Some((new, module[new].address()));
    }
    module.replace_constants(|ctx, old| match *old.kind(ctx) {
        ConstKind::Global(id) => successors[id].map(|(_, address)| bitcast(ctx, address, old.ty(ctx))),
        // A call that was adapted to the new type has cast the old address to that.
        ConstKind::Expr(ref cast) if cast.op() == Op::Cast(CastOp::BitCast) => {
            successors[cast.operands()[0].as_global(ctx)?].map(|(_, address)| bitcast(ctx, address, old.ty(ctx)))
        }
        ConstKind::BlockAddress { function, label } => {
            let (function, _) = successors[function]?;
            Some(ctx.constant(old.ty(ctx), ConstKind::BlockAddress { function, label }))
        }
        _ => None,
    });
}

pub(super) fn bitcast(ctx: &Context, pointer: Const, ty: Type) -> Const {
    match pointer.ty(ctx) == ty {
        true => pointer,
        false => ctx.const_expr(ty, ConstExpr::new(Op::Cast(CastOp::BitCast), Flags::empty(), &[pointer])),
    }
}

/// A constant `getelementptr` that is illegal as it is, as one that counts bytes.
fn byte_gep(ctx: &Context, rules: &Rules, constant: Const) -> Option<Const> {
    let expr = constant.as_expr(ctx).filter(|_| !rules.of_constant(ctx, constant).is_empty())?;
    let (Op::Gep { source }, &[base, ref indices @ ..]) = (expr.op(), expr.operands()) else { return None };
    let space = constant.ty(ctx).address_space(ctx)?;
    let offset = source.gep_offset(ctx, indices.iter().copied())?;
    let offset = ctx.const_int(ctx.int_type(ctx.data_layout().index_width(space)), offset.into());
    let bytes = ctx.pointer_type(space);
    let flags = expr.flags() & Flags::INBOUNDS;
    let gep = ConstExpr::new(Op::Gep { source: Type::I8 }, flags, &[bitcast(ctx, base, bytes), offset]);
    Some(bitcast(ctx, ctx.const_expr(bytes, gep), constant.ty(ctx)))
}
