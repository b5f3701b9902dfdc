//! `merge-constructors`: SPIR-V runs initializers and finalizers in no order, so a list of several becomes one
//! function that calls them in theirs.

use irtool_ir::{AttrList, CallInfo, CallingConv, Const, Context, GlobalId, Module, Type};

use super::callers::{add_procedure, suffixed_name};
use super::globals::{bitcast, redirect_uses};
use crate::error::Result;
use crate::rules::{CONSTRUCTORS, DESTRUCTORS, Rules, structor_rows as rows};

fn function_of(ctx: &Context, row: Const) -> Option<GlobalId> {
    row.member(ctx, 1)?.strip_pointer_casts(ctx).as_global(ctx)
}

/// The constructors and the destructors.
pub(super) fn listed_functions(module: &Module) -> impl Iterator<Item = GlobalId> {
    let (ctx, lists) = (module.context(), [CONSTRUCTORS, DESTRUCTORS].map(|name| module.find_global(name)));
    lists.into_iter().flatten().flat_map(|list| rows(ctx, &module[list])).filter_map(|&row| function_of(ctx, row))
}

pub(super) fn run(module: &mut Module, _: &Rules, lists: &[GlobalId]) -> Result<()> {
    lists.iter().try_for_each(|&list| merge(module, list))
}

fn merge(module: &mut Module, list: GlobalId) -> Result<()> {
    let ctx = module.context();
    let mut rows =
        Vec::from_iter(rows(ctx, &module[list]).iter().filter_map(|&row| Some((row, function_of(ctx, row)?))));
    rows.sort_by_key(|(row, _)| row.member(ctx, 0).and_then(|priority| priority.as_u64(ctx)));
    if module.find_global(DESTRUCTORS) == Some(list) {
        rows.reverse();
    }
    let Some(&(first_row, first)) = rows.first() else {
        module.remove_global(list);
        return Ok(());
    };
    // An entry point needs a name that no other module has.
    let (merged, end) = add_procedure(module, suffixed_name(ctx, &module[first], ".and_others"), &[])?;
    let mut editor = module.edit(merged);
    let (ctx, ty) = (editor.context(), editor.function().global().value_type());
    for (_, callee) in rows {
        let callee = &editor.globals()[callee];
        let convention = if callee.is_function() { callee.calling_conv() } else { CallingConv::C };
        let address = bitcast(ctx, callee.address(), ctx.pointer_to(ty, callee.address_space()));
        editor.before(end).call_with(address, &[], CallInfo::new(ty, convention, AttrList::EMPTY))?;
    }

    let (ctx, row_type) = (module.context(), first_row.ty(module.context()));
    let mut members = Vec::from_iter(row_type.children(ctx).iter().map(|&ty: &Type| ctx.const_zero(ty)));
    members[..2].copy_from_slice(&[first_row.operands(ctx)[0], module[merged].address()]);
    let row_type = ctx.struct_type(&Vec::from_iter(members.iter().map(|member| member.ty(ctx))), false);
    let mut new = module[list].retyped(ctx.array_type(row_type, 1), module[list].address_space());
    new.set_initializer(Some(ctx.const_aggregate(new.value_type(), &[ctx.const_aggregate(row_type, &members)])));
    let new = module.replace_global(list, new);
    redirect_uses(module, &[(list, new)]);
    Ok(())
}
