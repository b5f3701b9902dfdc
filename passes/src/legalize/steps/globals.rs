//! `legalize-globals`: variables get types that can be in memory, and their initializers index only such types.

use irtool_ir::{CastOp, Const, ConstExpr, Context, Flags, GlobalId, IdMap, Module, Op, Type, Value};

use super::memory::offset_terms;
use crate::legalize::error::Result;
use crate::legalize::rules::{ConstMap, Rules};

pub(super) fn run(module: &mut Module, rules: &Rules, variables: &[GlobalId]) -> Result<()> {
    let mut in_bytes = ConstMap::default();
    let mut successors = Vec::new();
    for &id in variables {
        let (ctx, globals) = module.globals_mut();
        let old = &mut globals[id];
        let address_in_bytes = |constant| byte_gep(ctx, rules, constant).unwrap_or(constant);
        old.set_initializer(old.initializer().map(|value| in_bytes.apply(ctx, value, address_in_bytes)));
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
        successors.push((id, globals.add(ctx, "", new)));
    }
    supersede(module, &successors);
    Ok(())
}

/// Gives each new global the uses, the name and the position of an old one, which is removed.
pub(super) fn supersede(module: &mut Module, pairs: &[(GlobalId, GlobalId)]) {
    if pairs.is_empty() {
        return;
    }
    let mut positions = IdMap::<GlobalId, usize>::new();
    module.globals().ids().enumerate().for_each(|(position, id)| positions[id] = position);
    let mut addresses = IdMap::<GlobalId, Option<Const>>::new();
    for &(old, new) in pairs {
        addresses[old] = Some(module[new].address());
        positions[new] = positions[old];
    }
    module.replace_constants(|ctx, old| Some(bitcast(ctx, addresses[old.as_global(ctx)?]?, old.ty(ctx))));
    for &(old, new) in pairs {
        let name = module[old].name().map(|name| name.text(module.context()).to_vec());
        module.remove_global(old);
        module.rename_global(new, name.unwrap_or_default());
    }
    module.globals_mut().1.sort_by_key(|id, _| positions[id]);
}

fn bitcast(ctx: &Context, pointer: Const, ty: Type) -> Const {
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
    let indices: Vec<Value> = indices.iter().map(|&index| index.into()).collect();
    let offset = offset_terms(ctx, source, &indices)?.into_iter().try_fold(0i64, |offset, (index, bytes)| {
        let times = index.map_or(Some(1), |index| index.as_const()?.as_i64(ctx))?;
        Some(offset.wrapping_add(times.wrapping_mul(bytes as i64)))
    })?;
    let offset = ctx.const_int(ctx.int_type(ctx.data_layout().index_width(space)), offset.into());
    let bytes = ctx.pointer_type(space);
    let flags = expr.flags() & Flags::INBOUNDS;
    let gep = ConstExpr::new(Op::Gep { source: Type::I8 }, flags, &[bitcast(ctx, base, bytes), offset]);
    Some(bitcast(ctx, ctx.const_expr(bytes, gep), constant.ty(ctx)))
}
