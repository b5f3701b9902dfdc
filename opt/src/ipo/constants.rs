//! `ipsccp`: finds the parameters and results that are one constant at every call.
//!
//! Each of those is a node, and flows to those that it is passed on to unchanged. A node goes from unset to a constant
//! to varying, so each edge is taken at most twice. Arithmetic on the way is left to the passes on functions.

use irtool_conventions::Numbering;
use irtool_ir::{AttrKind, AttrList, Const, ConstMemo, Context, Function, GlobalId, Module, Op, Type, Value};
use irtool_passes::{CallGraph, ModulePass, PassContext, PassError};
use rustc_hash::FxHashMap;

use super::attributes::allow_globals;
use super::private::{change_call, is_opaque, is_passed_specially, plain_call, private_functions};

/// Replaces parameters that are always given one constant, and the results of functions that always return one.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConstantArguments;

/// A function's parameter, or with no position its result.
type Node = (GlobalId, Option<usize>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unset,
    Constant(Const),
    Varying,
}

struct Flow<'m> {
    module: &'m Module,
    is_gpu: bool,
    /// A node that is not here varies.
    states: FxHashMap<Node, State>,
    edges: FxHashMap<Node, Vec<Node>>,
    changed: Vec<Node>,
}

impl Flow<'_> {
    fn meet(&mut self, node: Node, new: State) {
        let Some(old) = self.states.get_mut(&node).filter(|old| **old != new && **old != State::Varying) else {
            return;
        };
        *old = if *old == State::Unset { new } else { State::Varying };
        self.changed.push(node);
    }

    /// An address may differ between threads. A GPU's runtime finds a kernel's variables by where they are named.
    fn can_move(&self, constant: Const) -> bool {
        let (ctx, mut can) = (self.module.context(), !constant.is_undefined(self.module.context()));
        let ty = constant.ty(ctx);
        if ty.is_pointer(ctx) || constant.as_expr(ctx).is_some() {
            let is_fixed = |id: GlobalId| !self.is_gpu && self.module[id].tls_model().is_none();
            ConstMemo::new().visit(ctx, constant, |part| can &= part.as_global(ctx).is_none_or(is_fixed));
        }
        can && (ty.is_pointer(ctx) || ty.is_int(ctx) || ty.is_float())
    }

    fn add(&mut self, function: Function<'_>, value: Value, to: Node) {
        let callee = || plain_call(self.module, function.id(), value.as_inst()?)?.called_function();
        let from = value.as_arg().map(|arg| (function.id(), Some(arg.index()))).or_else(|| Some((callee()?, None)));
        match (value.as_const(), from.filter(|from| self.states.contains_key(from))) {
            _ if self.states.get(&to) == Some(&State::Varying) => {}
            (Some(constant), _)
                if self.states.get(&to) == Some(&State::Constant(constant)) || self.can_move(constant) =>
            {
                self.meet(to, State::Constant(constant));
            }
            (_, Some(from)) => self.edges.entry(from).or_default().push(to),
            _ => self.meet(to, State::Varying),
        }
    }
}

fn solve(module: &Module, graph: &CallGraph) -> Vec<(Node, Const)> {
    let ctx = module.context();
    let mut nodes: Vec<(Function<'_>, Option<usize>)> = Vec::new();
    for function in private_functions(module, graph) {
        let indices = (0..function.args().len()).filter(|&index| !is_passed_specially(function, index));
        nodes.extend(indices.map(|index| (function, Some(index))));
    }
    let has_known_result = |function: &Function<'_>| {
        function.return_type() != Type::VOID
            && graph.calls_to(function.id()).next().is_some()
            && !is_opaque(*function)
            && module.globals().has_exact_definition(ctx, function.id())
    };
    nodes.extend(module.functions().filter(has_known_result).map(|function| (function, None)));

    let states = nodes.iter().map(|&(function, index)| ((function.id(), index), State::Unset)).collect();
    let is_gpu = Numbering::of_triple(module.triple()).is_some();
    let mut flow = Flow { module, is_gpu, states, edges: FxHashMap::default(), changed: Vec::new() };
    for &(function, index) in &nodes {
        let node = (function.id(), index);
        if let Some(index) = index {
            for call in
                graph.calls_to(function.id()).filter_map(|(caller, inst)| module.function(caller)?.inst(inst).as_call())
            {
                flow.add(call.function(), call.args()[index], node);
            }
        } else {
            let returns = function.blocks().filter_map(|block| function.terminator(block));
            returns
                .filter(|&inst| function.op(inst) == Op::Ret)
                .for_each(|ret| flow.add(function, function.operands(ret)[0], node));
        }
    }
    while let Some(from) = flow.changed.pop() {
        let state = flow.states[&from];
        for to in flow.edges.get(&from).cloned().unwrap_or_default() {
            flow.meet(to, state);
        }
    }
    let nodes = nodes.into_iter().map(|(function, index)| (function.id(), index));
    nodes
        .filter_map(
            |node| if let State::Constant(constant) = flow.states[&node] { Some((node, constant)) } else { None },
        )
        .collect()
}

/// The attributes of a function, or of a call of it, once it names the global that it was given at `index`.
fn widened(ctx: &Context, list: AttrList, index: usize) -> AttrList {
    let param =
        list.param(ctx, index).filter(ctx, |it| !matches!(it.kind(), Some(AttrKind::NoAlias | AttrKind::Initializes)));
    list.with_param(ctx, index, param).with_function(ctx, allow_globals(ctx, list.function(ctx)))
}

fn replace_parameter(module: &mut Module, graph: &CallGraph, id: GlobalId, index: usize, constant: Const) -> bool {
    let mut editor = module.edit(id);
    let (ctx, param) = (editor.context(), editor.arg(index));
    if !editor.is_used(param) {
        return false;
    }
    editor.replace_all_uses(param, constant);
    if constant.ty(ctx).is_pointer(ctx) {
        let list = widened(ctx, editor.function().global().attributes(), index);
        editor.global_mut().set_attributes(list);
        for (caller, call) in graph.calls_to(id) {
            change_call(&mut module.edit(caller), call, |ctx, info| {
                info.set_attributes(widened(ctx, info.attributes(), index));
            });
        }
    }
    true
}

impl ModulePass for ConstantArguments {
    fn name(&self) -> &str {
        "ipsccp"
    }

    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError> {
        let graph = cx.get_for_module::<CallGraph>(module);
        let (mut parameters, mut results) = (0, 0);
        for ((id, index), constant) in solve(module, &graph) {
            if let Some(index) = index {
                parameters += usize::from(replace_parameter(module, &graph, id, index, constant));
                continue;
            }
            for (caller, inst) in graph.calls_to(id) {
                if plain_call(module, caller, inst).is_some_and(|call| call.function().is_used(inst)) {
                    module.edit(caller).replace_all_uses(inst, constant);
                    results += 1;
                }
            }
        }
        cx.count("parameters replaced", parameters);
        cx.count("results replaced", results);
        Ok(parameters + results != 0)
    }
}
