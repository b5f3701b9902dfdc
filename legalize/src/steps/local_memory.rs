//! `initialize-local-memory`: OpenCL ignores the initializer of a variable in local memory.
//!
//! So each kernel that leads to a use starts with a call, in which the first work-item of the group stores the
//! initializers and all wait for it. Kernels that share a user share that function.

use irtool_conventions::FenceFlags;
use irtool_conventions::builtin::{Barrier, Builtin, Spelling, WorkItem};
use irtool_conventions::mangling::{ParamType, Primitive};
use irtool_conventions::spirv::BuiltIn;
use irtool_ir::{AttrKind, Const, ConstMemo, Flags, GlobalId, Module, Type, Value};

use super::callers::{Callers, Reason, add_procedure, hide};
use super::initializers::{Mentions, add_image, alignment, clear, copy_image, expand};
use crate::LegalizeError;
use crate::emit::{Address, Emit};
use crate::error::Result;
use crate::rules::Rules;

const REASON: Reason =
    Reason { clause: "uses local memory with an initializer", suffix: ".initialized", feature: None };

const LOCAL_ID: Builtin =
    Builtin::WorkItem(WorkItem { variable: BuiltIn::LocalInvocationId, spelling: Spelling::OpenCl });

pub(super) fn run(module: &mut Module, rules: &Rules, variables: &[GlobalId]) -> Result<()> {
    let (ctx, mut mentions) = (module.context(), Mentions::of(variables));
    if let Some(&held) = mentions.in_other_globals(module, false).first() {
        let message = "local memory with an initializer, whose address is in another variable, has no form in SPIR-V";
        return Err(LegalizeError::new(message, module[variables[held]].place(ctx), None));
    }
    let mut uses = Vec::new();
    for function in module.functions() {
        let operands = function.instructions().flat_map(|inst| inst.operands()).filter_map(|value| value.as_const());
        uses.extend(mentions.all(ctx, operands).into_iter().map(|variable| (function.id(), variable)));
    }
    let callers = Callers::isolate(module, &Vec::from_iter(uses.iter().map(|&(user, _)| user)), &REASON)?;

    let (first, mut groups) = (callers.all.len(), callers.groups(variables.len()));
    uses.iter().for_each(|&(user, variable)| _ = groups.union(callers.position(user), first + variable));
    for (position, &id) in variables.iter().enumerate() {
        for held in mentions.all(module.context(), module[id].initializer()) {
            groups.union(first + position, first + held);
        }
    }
    let mut members = vec![Vec::new(); first + variables.len()];
    variables.iter().enumerate().for_each(|(position, &id)| members[groups.find_mut(first + position)].push(id));

    let mut procedures = vec![None; members.len()];
    for (position, entry) in callers.all.iter().enumerate().filter(|(_, caller)| caller.is_entry) {
        let group = groups.find_mut(position);
        let procedure = match procedures[group] {
            Some(procedure) => procedure,
            None => {
                *procedures[group].insert(add_initializer(module, rules, &mut mentions, variables, &members[group])?)
            }
        };
        let mut editor = module.edit(entry.id);
        editor.entry().map(|block| editor.at_start(block).call(procedure, &[])).transpose()?;
    }
    for &id in variables {
        let nothing = module.context().undef(module[id].value_type());
        module[id].set_initializer(Some(nothing)).set_constant(false);
        hide(module, id, REASON.suffix);
    }
    Ok(())
}

/// Adds the function that initializes `members`, which are some of `variables`.
fn add_initializer(
    module: &mut Module,
    rules: &Rules,
    mentions: &mut Mentions,
    variables: &[GlobalId],
    members: &[GlobalId],
) -> Result<GlobalId> {
    let mut stores = Vec::new();
    for &id in members {
        let (ctx, Some(value)) = (module.context(), module[id].initializer()) else { continue };
        let to =
            Address { pointer: module[id].address().into(), align: alignment(ctx, &module[id]), flags: Flags::empty() };
        let is_copied = value.ty(ctx).is_aggregate(ctx) && !value.is_zero(ctx) && !mentions.any(ctx, value);
        let image = is_copied.then(|| add_image(module, id));
        image.into_iter().for_each(|image| module[image].attachments_mut().clear());
        stores.push((to, value, image));
    }
    let (id, end) = add_procedure(module, "initialize_local_memory", &[])?;
    let mut editor = module.edit(id);
    let (ctx, attributes) = (editor.context(), editor.function().global().attributes());
    editor.global_mut().set_attributes(attributes.with_function(ctx, ctx.attr_set([AttrKind::Convergent.into()])));
    Emit::before(&mut editor, rules, end, |e| {
        let builtin = |builtin: Builtin, result, arg: u32| {
            let int = ParamType::Primitive(Primitive::Int);
            let name = builtin.symbol(std::slice::from_ref(&int), &int).expect("these names depend on no type");
            let arg = e.int(Type::I32, arg);
            e.build(|builder| builder.call_named(&name, result, &[arg]))
        };
        let address =
            |position| Value::from(e.with(|editor| -> Const { editor.globals()[variables[position]].address() }));
        let size = ctx.int_type(ctx.data_layout().pointer_width(0));
        let [x, y, z] = [0, 1, 2].map(|dimension| builtin(LOCAL_ID, size, dimension));
        let store_all = || {
            for (to, value, image) in stores {
                match image {
                    Some(image) => copy_image(e, image, to.pointer),
                    None if value.is_zero(ctx) && value.ty(ctx).is_aggregate(ctx) => clear(e, value.ty(ctx), to),
                    None => _ = e.store(expand(e, mentions, &mut ConstMemo::new(), value, address), to),
                }
            }
            e.nothing()
        };
        e.when(e.eq(e.or(e.or(x, y), z), 0), store_all, None);
        builtin(Builtin::Barrier(Barrier::Plain), Type::VOID, FenceFlags::LOCAL.bits());
    })?;
    Ok(id)
}
