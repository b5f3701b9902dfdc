//! The steps that change one variable at a time, and keep its address.

use irtool_ir::{Const, ConstMemo, Context, GlobalId, Linkage, Module, TypeKind};

use super::globals::redirect_uses;
use super::initializers::alignment;
use crate::error::Result;
use crate::rules::{MAX_CONSTITUENTS, Rules};

/// `expose-variables`: SPIR-V cannot say `externally_initialized`. But a consumer assumes nothing about a variable
/// that is neither constant nor hidden from the host.
pub(super) fn expose(module: &mut Module, _: &Rules, variables: &[GlobalId]) -> Result<()> {
    for &id in variables {
        if module[id].name().is_none() {
            module.rename_global(id, "externally_initialized");
        }
        if module[id].linkage().is_local() {
            module[id].set_linkage(Linkage::External);
        }
        module[id].set_constant(false);
    }
    Ok(())
}

/// `split-long-arrays`: an array with more members than one instruction can list becomes a struct of shorter ones,
/// which has the same size and alignment.
pub(super) fn split_long_arrays(module: &mut Module, _: &Rules, ids: &[GlobalId]) -> Result<()> {
    let (mut split, mut successors) = (ConstMemo::new(), Vec::new());
    for &id in ids {
        let (ctx, old) = (module.context(), &module[id]);
        let Some(value) = old.initializer() else { continue };
        let value = split.compute(ctx, value, |constant, members| in_pieces(ctx, constant, members));
        let mut new = old.retyped(value.ty(ctx), old.address_space());
        new.set_initializer(Some(value)).set_align(Some(alignment(ctx, old)));
        successors.push((id, module.replace_global(id, new)));
    }
    redirect_uses(module, &successors);
    Ok(())
}

/// A constant with no long array, given its operands as such.
fn in_pieces(ctx: &Context, constant: Const, operands: &[Const]) -> Const {
    let ty = constant.ty(ctx);
    let record = |members: &[Const], packed| {
        ctx.const_aggregate(ctx.struct_type(&Vec::from_iter(members.iter().map(|it| it.ty(ctx))), packed), members)
    };
    match *ty.kind(ctx) {
        _ if constant.as_expr(ctx).is_some() => constant,
        _ if operands != constant.operands(ctx) => record(operands, ty.as_struct(ctx).is_some_and(|it| it.is_packed())),
        TypeKind::Array { element, len } if Rules::is_long(ctx, constant) => {
            let members = Vec::from_iter((0..len).filter_map(|index| constant.member(ctx, index)));
            let piece = |piece: &[Const]| ctx.const_aggregate(ctx.array_type(element, piece.len() as u64), piece);
            record(&Vec::from_iter(members.chunks(MAX_CONSTITUENTS as usize).map(piece)), false)
        }
        _ => constant,
    }
}
