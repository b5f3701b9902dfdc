//! What the steps share that need something from the kernel: a flag, copies of constants, initialized local memory.
//!
//! Core SPIR-V has no variable that belongs to a work-item and outlives a function. So the entry point prepares what
//! is needed, and every function between it and a user relies on that. Such a function must not be reached in any
//! other way: a call from another module finds no function of its name, and taking its address is refused.

use irtool_conventions::is_kernel;
use irtool_ir::{
    AttrKind, AttrList, AttrSet, Attribute, CallInfo, CallSig, CallingConv, ConstMemo, Context, Editor, Flags, Global,
    GlobalId, GlobalKind, IdMap, Inst, Linkage, Module, Op, Type, Value, Visibility,
};
use petgraph::unionfind::UnionFind;

use super::constructors;
use super::globals::redirect_uses;
use crate::error::Result;
use crate::rules::is_for_tools;
use crate::{ENTRY_POINT_ONLY, Feature, LegalizeError};
use irtool_passes::CallGraph;

/// Why functions rely on their entry point.
pub(super) struct Reason {
    /// What follows "a function that" in a message.
    pub(super) clause: &'static str,
    /// What is added to an exported name.
    pub(super) suffix: &'static str,
    /// The feature that would make it needless.
    pub(super) feature: Option<Feature>,
}

/// A user, or a function that leads to one.
pub(super) struct Caller {
    pub(super) id: GlobalId,
    /// Whether the runtime starts it. Nothing in the module then calls it.
    pub(super) is_entry: bool,
    /// Its calls of the others, in order, each with the callee's position.
    pub(super) calls: Vec<(Inst, usize)>,
}

/// Some functions, and all that call them at any depth.
pub(super) struct Callers {
    pub(super) all: Vec<Caller>,
    positions: IdMap<GlobalId, Option<usize>>,
}

impl Callers {
    /// Finds the callers of `users`, and closes every way to them but through an entry point.
    pub(super) fn isolate(module: &mut Module, users: &[GlobalId], reason: &Reason) -> Result<Self> {
        let mut this = Self { all: Vec::new(), positions: IdMap::new() };
        if users.is_empty() {
            return Ok(this);
        }
        let graph = CallGraph::new(module);
        let is_reached = reached(users.to_vec(), |id| graph.calls_to(id));
        let ids = Vec::from_iter(module.globals().ids().filter(|&id| is_reached[id]));
        ids.iter().enumerate().for_each(|(position, &id)| this.positions[id] = Some(position));
        let mut is_listed = IdMap::<GlobalId, bool>::new();
        constructors::listed_functions(module).for_each(|id| is_listed[id] = true);
        for &id in &ids {
            let calls = graph.calls_from(id).filter_map(|(callee, call)| Some((call, this.positions[callee]?)));
            let is_entry = is_listed[id] || is_kernel(module.context(), &module[id]);
            this.all.push(Caller { id, is_entry, calls: calls.collect() });
        }
        this.check_calls(module, &graph, reason)?;

        for (position, &id) in ids.iter().enumerate() {
            if !this.all[position].is_entry {
                hide(module, id, reason.suffix);
                continue;
            }
            if graph.calls_to(id).next().is_some() {
                let (body, call) = outline(module, id)?;
                (this.all[position].id, this.all[position].is_entry) = (body, false);
                this.all.push(Caller { id, is_entry: true, calls: vec![(call, position)] });
            }
            let (ctx, globals) = module.context_and_globals_mut();
            let attributes = without_promises(ctx, globals[id].attributes());
            let mark = Attribute::String(ctx.symbol(ENTRY_POINT_ONLY), ctx.symbol(""));
            globals[id].set_attributes(attributes.with_function(ctx, attributes.function(ctx).with(ctx, mark)));
        }
        this.all.iter().for_each(|caller| this.redirect_calls(&mut module.edit(caller.id), caller, None));
        Ok(this)
    }

    /// Refuses the ways to a function that cannot be followed.
    fn check_calls(&self, module: &Module, graph: &CallGraph, reason: &Reason) -> Result<()> {
        let (ctx, mut in_use) = (module.context(), None);
        let refuse = |what, place| {
            let message = format_args!("{what} a function that {} has no form in SPIR-V", reason.clause);
            Err(LegalizeError::new(message, place, reason.feature))
        };
        for (caller, function) in self.all.iter().filter_map(|caller| Some((caller, module.function(caller.id)?))) {
            // A block literal holds the address of its function, which is called by name all the same.
            let is_block = || function.function_name().to_string().contains("_block_invoke");
            if graph.is_address_taken(caller.id)
                && !caller.is_entry
                && !is_block()
                && in_use.get_or_insert_with(|| addresses_in_use(module))[caller.id]
            {
                return refuse("the address of", function.place());
            }
            for &(call, callee) in &caller.calls {
                let arity = |ty: Type| ty.children(ctx).len();
                match function.op(call) {
                    Op::Call(sig)
                        if arity(sig.info(ctx).function_type()) == arity(module[self.all[callee].id].value_type()) => {}
                    Op::Call(_) => return refuse("a call with other parameters of", function.inst(call).place()),
                    _ => return refuse("an `invoke` of", function.inst(call).place()),
                }
            }
        }
        Ok(())
    }

    /// The position in [`all`](Self::all) of what has the body that a user had.
    pub(super) fn position(&self, user: GlobalId) -> usize {
        self.positions[user].unwrap_or_default()
    }

    /// The sets of functions that calls connect, by their positions, and after them `more` elements that stand alone.
    pub(super) fn groups(&self, more: usize) -> UnionFind<usize> {
        let mut groups = UnionFind::new(self.all.len() + more);
        for (position, caller) in self.all.iter().enumerate() {
            caller.calls.iter().for_each(|&(_, callee)| _ = groups.union(position, callee));
        }
        groups
    }

    /// Gives every function but the entry points a last parameter, which [`redirect_calls`](Self::redirect_calls)
    /// must then pass.
    pub(super) fn add_parameter(&mut self, module: &mut Module, name: &str, param: Type) {
        let mut successors = Vec::new();
        for caller in self.all.iter_mut().filter(|caller| !caller.is_entry) {
            let (ctx, old) = (module.context(), &module[caller.id]);
            let mut new = old.retyped(with_parameter(ctx, old.value_type(), param), old.address_space());
            new.set_attributes(without_promises(ctx, old.attributes()));
            let new = module.replace_global(caller.id, new);
            successors.push((std::mem::replace(&mut caller.id, new), new));
            let mut editor = module.edit(new);
            let arg = editor.push_arg(param);
            editor.set_name(arg, name);
        }
        redirect_uses(module, &successors);
    }

    /// Makes a function's calls of the others name them as they are now, and pass `state` if that is given.
    pub(super) fn redirect_calls(&self, editor: &mut Editor<'_>, caller: &Caller, state: Option<Value>) {
        let ctx = editor.context();
        for &(call, callee) in &caller.calls {
            let Some(mut info) = editor.op(call).call_sig().map(|sig| sig.info(ctx).clone()) else { continue };
            let (mut operands, callee) = (editor.operands(call).to_vec(), &editor.globals()[self.all[callee].id]);
            info.set_calling_conv(callee.calling_conv());
            if let Some(state) = state {
                let (ty, attributes) = (info.function_type(), without_promises(ctx, info.attributes()));
                let (at, mut params) = (ty.children(ctx).len() - 1, attributes.params(ctx).to_vec());
                params.resize(params.len().max(at), AttrSet::EMPTY);
                params.insert(at, AttrSet::EMPTY);
                operands.insert(at + 1, state);
                info.set_function_type(with_parameter(ctx, ty, editor.type_of(state)));
                info.set_attributes(ctx.attr_list(attributes.function(ctx), attributes.result(ctx), &params));
            }
            let pointer = ctx.pointer_to(info.function_type(), callee.address_space());
            operands[0] = super::globals::bitcast(ctx, callee.address(), pointer).into();
            editor.set_operands(call, &operands);
            editor.set_op(call, Op::Call(CallSig::new(ctx, info)));
            let flags = editor.flags(call) - Flags::TAIL - Flags::MUSTTAIL;
            editor.set_flags(call, flags);
        }
    }
}

/// The functions that `work` leads to by any number of `calls`.
pub(super) fn reached<I: Iterator<Item = (GlobalId, Inst)>>(
    mut work: Vec<GlobalId>,
    calls: impl Fn(GlobalId) -> I,
) -> IdMap<GlobalId, bool> {
    let mut is_reached = IdMap::new();
    while let Some(id) = work.pop() {
        if !std::mem::replace(&mut is_reached[id], true) {
            work.extend(calls(id).map(|(other, _)| other));
        }
    }
    is_reached
}

fn with_parameter(ctx: &Context, function: Type, param: Type) -> Type {
    let Some(old) = function.as_function(ctx) else { return function };
    ctx.function_type(old.result(), &[old.params(), &[param]].concat(), old.is_variadic())
}

/// The attributes that still hold of a function that uses more memory, and may return early with any value.
fn without_promises(ctx: &Context, list: AttrList) -> AttrList {
    use AttrKind::*;
    let without =
        |set: AttrSet, kinds: &[AttrKind]| set.filter(ctx, |it| it.kind().is_none_or(|it| !kinds.contains(&it)));
    let memory = [Memory, ReadNone, ReadOnly, WriteOnly, ArgMemOnly, InaccessibleMemOnly, InaccessibleMemOrArgMemOnly];
    let function = without(without(list.function(ctx), &memory), &[NoReturn, NoSync, Speculatable]);
    let result = list.result(ctx).filter(ctx, |it| matches!(it.kind(), Some(ZExt | SExt | InReg | NoUndef)));
    ctx.attr_list(function, result, &Vec::from_iter(list.params(ctx).iter().map(|&set| without(set, &[Returned]))))
}

/// Keeps other modules from reaching a global by its name. One that they may define too becomes the module's own.
pub(super) fn hide(module: &mut Module, id: GlobalId, suffix: &str) {
    match (module[id].linkage(), module[id].name()) {
        (Linkage::External, Some(_)) => {
            let name = suffixed_name(module.context(), &module[id], suffix);
            module[id].set_comdat(None);
            module.rename_global(id, name);
        }
        (linkage, _) if linkage.is_local() => {}
        _ => make_internal(&mut module[id]),
    }
}

pub(super) fn make_internal(global: &mut Global) {
    global.set_linkage(Linkage::Internal).set_visibility(Visibility::Default).set_dso_local(true);
    global.set_dll_storage(None).set_comdat(None);
}

/// Adds a function of the module's own that only returns, and gives its `ret`.
pub(super) fn add_procedure(module: &mut Module, name: impl AsRef<[u8]>, params: &[Type]) -> Result<(GlobalId, Inst)> {
    let mut header = Global::new(GlobalKind::Function, module.context().function_type(Type::VOID, params, false), 0);
    make_internal(header.set_calling_conv(CallingConv::SPIR_FUNC));
    let id = module.add_global(name, header);
    let mut editor = module.edit(id);
    let entry = editor.append_block("");
    Ok((id, editor.at_end(entry).ret_void()?))
}

/// Moves the body of an entry point to a new function, and calls that. Gives the function and the call.
fn outline(module: &mut Module, entry: GlobalId) -> Result<(GlobalId, Inst)> {
    let (ctx, mut header) = (module.context(), module[entry].clone());
    let (debug, name) = (ctx.symbol("dbg"), suffixed_name(ctx, &header, ".body"));
    make_internal(header.set_calling_conv(CallingConv::SPIR_FUNC));
    header.attachments_mut().retain(|attachment| attachment.kind() == debug);
    let attributes = header.attributes().with_function(ctx, AttrSet::EMPTY);
    let call = Op::Call(CallSig::new(ctx, CallInfo::new(header.value_type(), header.calling_conv(), attributes)));
    module[entry].attachments_mut().retain(|attachment| attachment.kind() != debug);

    let (inner, body) = (module.add_global(name, header), module.set_body(entry, None).unwrap_or_default());
    let mut operands = vec![module[inner].address().into()];
    let mut editor = module.edit(entry);
    for arg in editor.args() {
        editor.set_name(arg, body.name(arg).unwrap_or_default());
        operands.push(arg);
    }
    let block = editor.append_block("");
    let mut builder = editor.at_end(block);
    let call = builder.build(call, Type::VOID, &operands)?;
    if builder.inst_type(call) == Type::VOID { builder.ret_void() } else { builder.ret(call) }?;
    module.set_body(inner, Some(body));
    Ok((inner, call))
}

/// The name for something that is made from a global.
pub(super) fn suffixed_name(ctx: &Context, global: &Global, suffix: &str) -> Vec<u8> {
    [global.name().map_or(&[][..], |name| name.text(ctx)), suffix.as_bytes()].concat()
}

/// The globals whose address the program has, other than to call them.
fn addresses_in_use(module: &Module) -> IdMap<GlobalId, bool> {
    let (ctx, mut seen, mut found) = (module.context(), ConstMemo::new(), IdMap::new());
    let data = module.globals().iter().filter(|(_, global)| !is_for_tools(ctx, global));
    let code = module.functions().flat_map(|function| function.instructions());
    let operands = code.flat_map(|inst| &inst.operands()[usize::from(CallGraph::callee(inst).is_some())..]);
    for root in data.flat_map(|(_, global)| global.constants()).chain(operands.filter_map(|value| value.as_const())) {
        seen.visit(ctx, root, |part| part.as_global(ctx).into_iter().for_each(|id| found[id] = true));
    }
    found
}
