//! `resolve-aliases`: SPIR-V has no second name for anything, so each use of an alias gets what that stands for.
//!
//! An exported alias stays exported: as a function that calls its target, or as the name of a target that was local.

use irtool_ir::{CallInfo, Const, ConstMemo, Global, GlobalId, GlobalKind, IdMap, Module, Type, Value};

use crate::LegalizeError;
use crate::error::Result;
use crate::rules::Rules;

pub(super) fn run(module: &mut Module, _: &Rules, aliases: &[GlobalId]) -> Result<()> {
    let targets = resolve(module, aliases);
    module.replace_constants(|ctx, address| targets[address.as_global(ctx)?]);
    for &id in aliases {
        let alias = module[id].clone();
        module.remove_global(id);
        if let Some(target) = targets[id].filter(|_| !alias.linkage().is_discardable()) {
            export(module, id, &alias, target)?;
        }
    }
    Ok(())
}

/// What each alias stands for, with no alias in it.
fn resolve(module: &Module, aliases: &[GlobalId]) -> IdMap<GlobalId, Option<Const>> {
    let ctx = module.context();
    let (mut targets, mut entered) = (IdMap::<GlobalId, Option<Const>>::new(), IdMap::<GlobalId, bool>::new());
    let mut resolved = ConstMemo::new();
    let mut stack = aliases.to_vec();
    while let Some(&id) = stack.last() {
        let aliasee = module[id].initializer().unwrap_or(module[id].address());
        if std::mem::replace(&mut entered[id], true) {
            let target = |constant: Const| constant.as_global(ctx).and_then(|id| targets[id]).unwrap_or(constant);
            targets[id] = Some(resolved.rewrite(ctx, aliasee, target));
            stack.pop();
        } else {
            let is_pending = |&id: &GlobalId| module[id].kind() == GlobalKind::Alias && !entered[id];
            ConstMemo::new().visit(ctx, aliasee, |part| stack.extend(part.as_global(ctx).filter(is_pending)));
        }
    }
    targets
}

/// Exports an address under the name of an alias that has been removed.
fn export(module: &mut Module, removed: GlobalId, alias: &Global, address: Const) -> Result<()> {
    let ctx = module.context();
    let Some(name) = alias.name().map(|name| name.text(ctx).to_vec()) else { return Ok(()) };
    let refuse = |what| {
        let message = format_args!("{what} has no form in SPIR-V; an `internal` alias has");
        Err(LegalizeError::new(message, alias.place(ctx), None))
    };
    let Some(id) = address.strip_pointer_casts(ctx).as_global(ctx) else {
        return refuse("an exported alias of an address that is not the start of a global");
    };
    let target = &module[id];
    match target.value_type().as_function(ctx) {
        Some(signature) if !signature.is_variadic() => forward(module, alias, &name, id, signature.result()),
        _ if !target.linkage().is_local() => refuse("a second exported name for a variable or a variadic function"),
        // If linking replaced it, the uses of the target would be replaced too.
        _ if module.globals().is_interposable(ctx, removed) => {
            refuse("a `weak` alias of a variable or a variadic function")
        }
        _ if alias.address_space() != target.address_space() => refuse("an exported alias in another address space"),
        _ => {
            module.rename_global(id, name);
            take_linkage(&mut module[id], alias);
            Ok(())
        }
    }
}

fn take_linkage(global: &mut Global, alias: &Global) {
    global.set_linkage(alias.linkage()).set_visibility(alias.visibility()).set_dso_local(alias.is_dso_local());
    global.set_unnamed_addr(alias.unnamed_addr());
}

/// Defines a function in the place of `alias` that calls `target`, which gives a `result`.
fn forward(module: &mut Module, alias: &Global, name: &[u8], target: GlobalId, result: Type) -> Result<()> {
    let callee = &module[target];
    let info = CallInfo::new(callee.value_type(), callee.calling_conv(), callee.attributes());
    let mut function = Global::new(GlobalKind::Function, callee.value_type(), callee.address_space());
    take_linkage(&mut function, alias);
    function.set_calling_conv(callee.calling_conv()).set_attributes(callee.attributes()).set_pos(alias.pos());
    let callee = callee.address();

    let id = module.add_global(name, function);
    let mut editor = module.edit(id);
    let (entry, args) = (editor.append_block(""), editor.args().collect::<Vec<Value>>());
    let mut builder = editor.at_end(entry);
    let value = builder.call_with(callee, &args, info)?;
    if result == Type::VOID { builder.ret_void() } else { builder.ret(value) }?;
    Ok(())
}
