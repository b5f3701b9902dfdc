//! `resolve-aliases`: SPIR-V has no second name for anything. An exported alias of a function becomes a function.

use irtool_ir::{CallInfo, Const, Global, GlobalId, GlobalKind, IdMap, Module, Type, Value};

use crate::legalize::error::Result;
use crate::legalize::rules::{ConstMap, Rules};

pub(super) fn run(module: &mut Module, _: &Rules, aliases: &[GlobalId]) -> Result<()> {
    let targets = resolve(module, aliases);
    module.replace_constants(|ctx, address| targets[address.as_global(ctx)?]);
    for &id in aliases {
        let alias = module[id].clone();
        module.remove_global(id);
        let target =
            targets[id].and_then(|target| target.strip_pointer_casts(module.context()).as_global(module.context()));
        if let Some(target) = target.filter(|_| !alias.linkage().is_discardable()) {
            forward(module, &alias, target)?;
        }
    }
    Ok(())
}

/// What each alias stands for, with no alias in it.
fn resolve(module: &Module, aliases: &[GlobalId]) -> IdMap<GlobalId, Option<Const>> {
    let ctx = module.context();
    let (mut targets, mut entered) = (IdMap::<GlobalId, Option<Const>>::new(), IdMap::<GlobalId, bool>::new());
    let (mut searched, mut resolved) = (ConstMap::default(), ConstMap::default());
    let mut stack = aliases.to_vec();
    while let Some(&id) = stack.last() {
        let aliasee = module[id].initializer().unwrap_or(module[id].address());
        if std::mem::replace(&mut entered[id], true) {
            let target = |constant: Const| constant.as_global(ctx).and_then(|id| targets[id]).unwrap_or(constant);
            targets[id] = Some(resolved.apply(ctx, aliasee, target));
            stack.pop();
        } else {
            searched.clear();
            searched.apply(ctx, aliasee, |constant| {
                stack.extend(
                    constant.as_global(ctx).filter(|&id| module[id].kind() == GlobalKind::Alias && !entered[id]),
                );
                constant
            });
        }
    }
    targets
}

/// Defines a function with the name of `alias` that calls `target`, if that is a function that can be called so.
fn forward(module: &mut Module, alias: &Global, target: GlobalId) -> Result<()> {
    let (ctx, callee) = (module.context(), &module[target]);
    let signature = callee.value_type().as_function(ctx).filter(|signature| !signature.is_variadic());
    let (Some(result), Some(name)) = (signature.map(|signature| signature.result()), alias.name()) else {
        return Ok(());
    };
    let info = CallInfo::new(callee.value_type(), callee.calling_conv(), callee.attributes());
    let mut function = Global::new(GlobalKind::Function, callee.value_type(), callee.address_space());
    function.set_linkage(alias.linkage()).set_visibility(alias.visibility()).set_dso_local(alias.dso_local());
    function.set_calling_conv(callee.calling_conv()).set_attributes(callee.attributes()).set_pos(alias.pos());
    let (name, callee) = (name.text(ctx).to_vec(), callee.address());

    let id = module.add_global(name, function);
    let mut editor = module.edit(id);
    let (entry, args) = (editor.append_block(""), editor.args().collect::<Vec<Value>>());
    let mut builder = editor.at_end(entry);
    let value = builder.call_with(callee, &args, info)?;
    if result == Type::VOID { builder.ret_void() } else { builder.ret(value) }?;
    Ok(())
}
