//! `deadargelim`: removes the parameters and results of local functions that nothing needs.
//!
//! A parameter or a result is live if it has a use other than being passed on to, or returned as, one that is dead.

use irtool_ir::{
    AttrKind, AttrList, AttrSet, Body, BuildError, CallingConv, Context, Flags, Function, GlobalId, Inst, Module, Op,
    Type, Value,
};
use irtool_passes::{CallGraph, ModulePass, PassContext, PassError};
use rustc_hash::{FxHashMap, FxHashSet};

use super::private::{change_call, is_passed_specially, private_functions};

/// Removes unused parameters and results from the local functions whose address is not taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct DeadArguments;

/// A function's parameter, or with no position its result.
type Node = (GlobalId, Option<usize>);

/// Whether nothing but its calls depends on a function's type.
fn can_retype(function: Function<'_>) -> bool {
    use AttrKind::*;
    let (ctx, global) = (function.context(), function.global());
    let is_in_place = |set: &AttrSet| set.has(ctx, InAlloca) || set.has(ctx, Preallocated);
    let mut terminators = function.blocks().filter_map(|block| function.terminator(block));
    let ends_in_musttail = |ret| {
        let before = std::iter::successors(function.prev_inst(ret), |&inst| function.prev_inst(inst));
        before
            .filter(|&inst| !function.inst(inst).is_debug_info())
            .take(2)
            .any(|inst| function.flags(inst).contains(Flags::MUSTTAIL))
    };
    [CallingConv::C, CallingConv::FAST, CallingConv::SPIR_FUNC].contains(&global.calling_conv())
        && global.value_type().as_function(ctx).is_some_and(|ty| !ty.is_variadic())
        && global.attachments().iter().all(|attachment| attachment.kind().text(ctx) == "dbg")
        && !(global.has_attribute(ctx, AllocSize) || global.has_attribute(ctx, AllocKind))
        && !global.attributes().params(ctx).iter().any(is_in_place)
        && !terminators.any(ends_in_musttail)
}

/// Where a use leads, if it only hands the value on.
fn passed_to(function: Function<'_>, user: Inst, index: usize) -> Option<Node> {
    if function.op(user) == Op::Ret {
        return Some((function.id(), None));
    }
    let (call, index) = (function.inst(user).as_call()?, index.checked_sub(1)?);
    Some((call.called_function().filter(|_| index < call.args().len())?, Some(index)))
}

fn find_dead(module: &Module, graph: &CallGraph) -> FxHashSet<Node> {
    let ctx = module.context();
    let mut values: Vec<(Node, Function<'_>, Value)> = Vec::new();
    for function in private_functions(module, graph).into_iter().filter(|&function| can_retype(function)) {
        let calls: Vec<_> = graph
            .calls_to(function.id())
            .filter_map(|(caller, inst)| module.function(caller)?.inst(inst).as_call())
            .collect();
        if calls.iter().any(|call| {
            !call.info().bundles().is_empty() || call.info().attributes().function(ctx).has(ctx, AttrKind::AllocSize)
        }) {
            continue;
        }
        let params = function.args().enumerate().filter(|&(index, _)| !is_passed_specially(function, index));
        values.extend(params.map(|(index, param)| ((function.id(), Some(index)), function, param)));
        if function.return_type() != Type::VOID {
            values.extend(calls.iter().map(|call| ((function.id(), None), call.function(), call.result())));
        }
    }
    let mut dead: FxHashSet<Node> = values.iter().map(|&(node, ..)| node).collect();
    let (mut live, mut needs) = (Vec::new(), FxHashMap::<Node, Vec<Node>>::default());
    for (node, function, value) in values {
        for usage in function.uses(value) {
            let Some(to) = passed_to(function, usage.user(), usage.index()).filter(|to| dead.contains(to)) else {
                live.push(node);
                break;
            };
            needs.entry(to).or_default().push(node);
        }
    }
    while let Some(node) = live.pop() {
        dead.remove(&node);
        live.extend(needs.remove(&node).unwrap_or_default());
    }
    dead
}

/// What is left of a function's signature.
struct Signature {
    keeps: Vec<bool>,
    loses_result: bool,
    ty: Type,
}

impl Signature {
    fn of(function: Function<'_>, dead: &FxHashSet<Node>) -> Option<Self> {
        let keeps: Vec<bool> =
            (0..function.args().len()).map(|index| !dead.contains(&(function.id(), Some(index)))).collect();
        let loses_result = dead.contains(&(function.id(), None));
        let mut this =
            (loses_result || keeps.contains(&false)).then_some(Self { keeps, loses_result, ty: Type::VOID })?;
        let result = if loses_result { Type::VOID } else { function.return_type() };
        this.ty = function.context().function_type(result, &this.kept(function.arg_types()), false);
        Some(this)
    }

    /// Those of `items` that are not at the position of a dead parameter.
    fn kept<T: Copy>(&self, items: &[T]) -> Vec<T> {
        items
            .iter()
            .enumerate()
            .filter(|&(index, _)| self.keeps.get(index) != Some(&false))
            .map(|(_, &item)| item)
            .collect()
    }

    fn attributes(&self, ctx: &Context, list: AttrList) -> AttrList {
        let mut params = self.kept(list.params(ctx));
        if self.loses_result {
            params.iter_mut().for_each(|set| *set = set.filter(ctx, |it| it.kind() != Some(AttrKind::Returned)));
        }
        ctx.attr_list(list.function(ctx), if self.loses_result { AttrSet::EMPTY } else { list.result(ctx) }, &params)
    }

    fn change_calls(&self, module: &mut Module, graph: &CallGraph, id: GlobalId) {
        for (caller, call) in graph.calls_to(id) {
            let mut editor = module.edit(caller);
            let operands = editor.operands(call);
            let operands = [&operands[..1], &self.kept(&operands[1..])].concat();
            change_call(&mut editor, call, |ctx, info| {
                info.set_attributes(self.attributes(ctx, info.attributes())).set_function_type(self.ty);
            });
            editor.set_operands(call, &operands);
            if self.loses_result {
                let (op, flags, location) = (editor.op(call), editor.flags(call) - Flags::FAST, editor.location(call));
                let new = editor.create_inst(op, Type::VOID, &operands);
                editor.set_flags(new, flags);
                editor.set_location(new, location);
                editor.move_before(new, call);
                editor.erase(call);
            }
        }
    }

    fn change_function(&self, module: &mut Module, id: GlobalId) -> Result<GlobalId, BuildError> {
        let mut header = module[id].retyped(self.ty, module[id].address_space());
        header.set_attributes(self.attributes(module.context(), header.attributes()));
        let id = module.replace_global(id, header);
        let old = module.set_body(id, None).unwrap_or_default();
        module.set_body(id, Some(Body::new(&self.kept(old.arg_types()))));
        let mut editor = module.edit(id);
        let (ctx, mut params) = (editor.context(), editor.args());
        let mut args = Vec::new();
        for (param, &is_kept) in old.args().zip(&self.keeps) {
            let new = is_kept.then(|| params.next()).flatten();
            new.into_iter().for_each(|new| editor.set_name(new, old.name(param).unwrap_or_default()));
            args.push(new.unwrap_or_else(|| ctx.poison(old.value_type(ctx, param)).into()));
        }
        editor.copy_body(&old, &args, None)?;
        let returns: Vec<Inst> =
            editor.insts().filter(|&inst| self.loses_result && editor.op(inst) == Op::Ret).collect();
        returns.into_iter().for_each(|ret| editor.truncate_operands(ret, 0));
        Ok(id)
    }
}

impl ModulePass for DeadArguments {
    fn name(&self) -> &str {
        "deadargelim"
    }

    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError> {
        let graph = cx.get_for_module::<CallGraph>(module);
        let dead = find_dead(module, &graph);
        if dead.is_empty() {
            return Ok(false);
        }
        let changes: Vec<_> = module.functions().filter_map(|it| Some((it.id(), Signature::of(it, &dead)?))).collect();
        // The calls come first, since the graph names instructions of the bodies that are then copied.
        changes.iter().for_each(|(id, signature)| signature.change_calls(module, &graph, *id));
        let mut addresses = FxHashMap::default();
        for (id, signature) in &changes {
            let (old, new) = (module[*id].address(), signature.change_function(module, *id)?);
            addresses.insert(old, module[new].address());
        }
        // With typed pointers an address has another type now, which the calls expect.
        module.replace_constants(|_, constant| addresses.get(&constant).copied());
        cx.count("parameters and results removed", dead.len());
        Ok(true)
    }
}
