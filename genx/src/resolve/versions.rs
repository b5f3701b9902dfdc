//! A function for each version that is called, and a new global for each one whose type changes.

use irtool_ir::{Global, GlobalId, IdMap, Inst, Linkage, Module, Type, ValueMap, Visibility};
use irtool_passes::{PassContext, PassError, clone_function};

use super::callees::Callees;
use super::flow::RESULT;
use super::infer::Version;
use super::{Tables, attributes, unknown_spaces};
use crate::callee::Callee;
use crate::space::{GENERIC, Space, Spaces, is_generic};

/// What rewriting a function needs to know.
pub(super) struct Plan {
    pub(super) function: GlobalId,
    /// The spaces of each argument and result that holds generic pointers.
    pub(super) args: Vec<Option<Spaces>>,
    pub(super) insts: IdMap<Inst, Option<Spaces>>,
    /// The function that each call of a specializable one goes to.
    pub(super) targets: IdMap<Inst, Option<GlobalId>>,
}

/// The function for a version and, if that is a copy, what stands in it for the original's instructions.
type Made = (GlobalId, Option<ValueMap>);

/// Moves every body to a function of its final type. The bodies themselves still have generic pointers.
pub(super) fn create(
    module: &mut Module,
    versions: Vec<Version>,
    callees: &Callees,
    tables: &mut Tables,
    cx: &mut PassContext,
) -> Result<Vec<Plan>, PassError> {
    let live = live_versions(&versions);
    let mut of_function = IdMap::<GlobalId, Vec<usize>>::new();
    live.iter().for_each(|&index| of_function[versions[index].function].push(index));

    let mut made: Vec<Option<Made>> = vec![None; versions.len()];
    let mut positions = IdMap::<GlobalId, (usize, usize)>::new();
    for (position, old) in module.globals().ids().enumerate().collect::<Vec<_>>() {
        let name = module[old].name().map(|name| name.text(module.context()).to_vec()).unwrap_or_default();
        let (first, others) = (of_function[old].first().copied(), of_function[old].get(1..).unwrap_or_default());
        for &index in others {
            let (copy, map) = clone_function(module, old, "")?;
            let new = replace(module, copy, &special_name(&name, &versions[index]), Some(&versions[index]), tables);
            (made[index], positions[new]) = (Some((new, Some(map))), (position, 1 + index));
        }
        cx.count("functions copied", others.len());

        let is_builtin =
            !matches!(callees.kind(old), Callee::Tagged | Callee::Specializable) && !callees.is_exposed(old);
        if is_builtin && tables.types.mentions_generic(module.context(), module[old].value_type()) {
            // Each call declares the overload that it needs.
            module.remove_global(old);
            continue;
        }
        let version = first.map(|first| &versions[first]);
        let name = match version {
            Some(version) if !version.is_public && !module[old].linkage().is_local() => special_name(&name, version),
            _ => name,
        };
        let new = replace(module, old, &name, version, tables);
        tables.constants.supersede(old, new, module[new].address());
        if let Some(first) = first {
            made[first] = Some((new, None));
        }
        positions[new] = (position, 0);
    }
    module.globals_mut().sort_by_key(|id, _| positions[id]);
    Ok(live.into_iter().filter_map(|index| Some(plan(&versions[index], made[index].as_ref()?, &made))).collect())
}

/// The versions that a public one reaches, in the order in which they were made. A public one is its function's first.
fn live_versions(versions: &[Version]) -> Vec<usize> {
    let mut is_live = vec![false; versions.len()];
    let mut reached: Vec<usize> = (0..versions.len()).filter(|&index| versions[index].is_public).collect();
    while let Some(index) = reached.pop() {
        if !std::mem::replace(&mut is_live[index], true) {
            reached.extend(versions[index].targets.iter().flatten());
        }
    }
    (0..versions.len()).filter(|&index| is_live[index]).collect()
}

/// `sum.local.tagged`, for the first few generic arguments.
fn special_name(name: &[u8], version: &Version) -> Vec<u8> {
    let spaces =
        version.flow.args.iter().flatten().map(|&arg| version.spaces[arg].sole().map_or("tagged", Space::name));
    let words: Vec<&str> = spaces.take(8).collect();
    [name, b".", if words.is_empty() { "resolved".into() } else { words.join(".") }.as_bytes()].concat()
}

/// Gives a global the header that it needs, which takes a new global if its type changes. Without a version, or for
/// a public one, pointers are tagged.
fn replace(
    module: &mut Module,
    old: GlobalId,
    name: &[u8],
    version: Option<&Version>,
    tables: &mut Tables,
) -> GlobalId {
    let (ctx, global, types) = (module.context(), &module[old], &mut tables.types);
    let special = version.filter(|version| !version.is_public);
    let mut attributes = attributes::retype(ctx, types, global.attributes());
    let mut ty = types.resolve(ctx, global.value_type());
    if global.is_function() {
        let spaces = |position: usize| match special {
            Some(version) => {
                version.spaces[position.checked_sub(1).and_then(|arg| version.flow.args[arg]).unwrap_or(RESULT)]
            }
            None => unknown_spaces(ctx),
        };
        let parts = global.value_type().children(ctx).iter().enumerate();
        let resolved: Vec<Type> =
            parts.clone().map(|(position, &ty)| types.resolve_for(ctx, ty, spaces(position))).collect();
        let pointers = parts
            .filter(|(_, ty)| is_generic(ctx, **ty))
            .map(|(position, _)| (position, spaces(position).sole().is_none()));
        (ty, attributes) = (ctx.type_with_children(ty, &resolved), attributes::weaken(ctx, attributes, pointers));
    }
    let space = if global.address_space() == GENERIC { Space::Global.number() } else { global.address_space() };
    if (ty, space) == (global.value_type(), global.address_space()) && special.is_none() {
        module[old].set_attributes(attributes);
        return old;
    }
    let mut header = global.retyped(ty, space);
    header.set_attributes(attributes);
    if special.is_some() && !header.linkage().is_local() {
        make_internal(&mut header);
    }
    let new = module.replace_global(old, header);
    if special.is_some() {
        module.rename_global(new, name);
    }
    new
}

fn make_internal(function: &mut Global) {
    function.set_linkage(Linkage::Internal).set_visibility(Visibility::Default).set_dll_storage(None).set_comdat(None);
}

fn plan(version: &Version, (function, map): &Made, made: &[Option<Made>]) -> Plan {
    let own = |inst| map.as_ref().map_or(Some(inst), |map| map.inst(inst));
    let args = version.flow.args.iter().map(|arg| arg.map(|node| version.spaces[node])).collect();
    let mut plan = Plan { function: *function, args, insts: IdMap::new(), targets: IdMap::new() };
    for (inst, node) in version.flow.insts.iter().filter_map(|(inst, node)| Some((own(inst)?, (*node)?))) {
        plan.insts[inst] = Some(version.spaces[node]);
    }
    for (call, target) in version.flow.calls.iter().zip(&version.targets) {
        plan.targets[own(call.inst).unwrap_or(call.inst)] = target.and_then(|target| Some(made[target].as_ref()?.0));
    }
    plan
}
