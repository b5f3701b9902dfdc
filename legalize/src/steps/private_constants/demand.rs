//! How much the uses of a constant's address demand of it.
//!
//! The addresses are followed forwards, through each value once, and what the uses demand then flows backwards. So
//! the time is linear however many constants meet in a phi or a parameter.

use irtool_conventions::builtin::{Builtin, Operation};
use irtool_conventions::spirv::ext::opencl;
use irtool_ir::views::Call;
use irtool_ir::{CastOp, GlobalId, Instruction, Intrinsic, Module, Op, Value};
use irtool_passes::PointerUse;
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::Usage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Demand {
    /// The address is only offset and read through, so it can be in any address space.
    Contents,
    /// It must be in private memory until the function that takes it returns.
    Private,
    /// It is also compared.
    Compared,
    /// It may be kept, or be seen as a number.
    Escapes,
}

/// Somewhere in a function that an address gets to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Value(GlobalId, Value),
    /// The memory of an `alloca`.
    Slot(GlobalId, Value),
}

/// The demand on each of `count` constants.
pub(super) fn demands(module: &Module, count: usize, uses: &[Usage]) -> Vec<Demand> {
    let mut graph = DiGraph::<Demand, ()>::new();
    (0..count).for_each(|_| _ = graph.add_node(Demand::Contents));
    let mut nodes = FxHashMap::default();
    let first = |usage: &Usage| {
        let user = module.function(usage.function)?.inst(usage.user);
        Some((NodeIndex::new(usage.constant), of_address(module, user, usage.index)))
    };
    let mut work = Vec::from_iter(uses.iter().filter_map(first));
    while let Some((from, (demand, holder))) = work.pop() {
        graph[from] = graph[from].max(demand);
        let Some(holder @ (Holder::Value(function, value) | Holder::Slot(function, value))) = holder else { continue };
        let to = *nodes.entry(holder).or_insert_with(|| {
            let (node, function) = (graph.add_node(Demand::Contents), module.function(function));
            for (function, usage) in function.iter().flat_map(|it| it.uses(value).map(move |usage| (it, usage))) {
                let judge = if let Holder::Slot(..) = holder { of_slot } else { of_address };
                work.push((node, judge(module, function.inst(usage.user()), usage.index())));
            }
            node
        });
        graph.add_edge(from, to, ());
    }
    // A node is raised at most three times.
    let mut raised = Vec::from_iter(graph.node_indices());
    while let Some(node) = raised.pop() {
        let mut sources = graph.neighbors_directed(node, Direction::Incoming).detach();
        while let Some(source) = sources.next_node(&graph) {
            if graph[source] < graph[node] {
                graph[source] = graph[node];
                raised.push(source);
            }
        }
    }
    graph.node_weights().take(count).copied().collect()
}

/// What an instruction demands of an address that is its operand, and where it passes it on.
fn of_address(module: &Module, user: Instruction<'_>, index: usize) -> (Demand, Option<Holder>) {
    let (ctx, function) = (user.context(), user.function());
    let result = Some(Holder::Value(function.id(), user.result()));
    let is_slot = |value| function.definition(value).is_some_and(|it| matches!(it.op(), Op::Alloca { .. }));
    match (PointerUse::of(user, index), user.op()) {
        (PointerUse::Accessed, Op::Load(access)) if access.ordering().is_none() => (Demand::Contents, None),
        (PointerUse::Accessed | PointerUse::NullTest, _) => (Demand::Private, None),
        (PointerUse::Derived, Op::Gep { .. } | Op::Cast(CastOp::BitCast)) if user.ty().is_pointer(ctx) => {
            (Demand::Contents, result)
        }
        (PointerUse::Derived, _) => (Demand::Private, result),
        (PointerUse::Stored(slot), _) if is_slot(slot) => (Demand::Private, Some(Holder::Slot(function.id(), slot))),
        (PointerUse::Compared, _) => (Demand::Compared, None),
        (PointerUse::Argument(call, arg), _) => of_argument(module, call, arg),
        _ => (Demand::Escapes, None),
    }
}

fn of_argument(module: &Module, call: Call<'_>, arg: usize) -> (Demand, Option<Holder>) {
    use Intrinsic::*;
    let (ctx, Some(callee)) = (module.context(), call.called_function()) else { return (Demand::Escapes, None) };
    let result = call.ty().is_pointer(ctx).then(|| Holder::Value(call.function().id(), call.result()));
    let is_printf = |builtin: Builtin| builtin.operation() == Operation::Extended(opencl::Op::printf);
    match (call.intrinsic(), module.function(callee).and_then(|body| body.args().nth(arg))) {
        (Some(Memcpy | MemcpyInline | Memmove), _) if arg == 1 => (Demand::Contents, None),
        (Some(_), _) => (Demand::Private, result),
        (_, Some(param)) => (Demand::Private, Some(Holder::Value(callee, param))),
        _ if !PointerUse::Argument(call, arg).captures()
            || Builtin::of(ctx, &module[callee]).is_some_and(is_printf) =>
        {
            (Demand::Private, None)
        }
        _ => (Demand::Escapes, None),
    }
}

/// The same for an instruction whose operand is an `alloca` that holds the address.
fn of_slot(_: &Module, user: Instruction<'_>, index: usize) -> (Demand, Option<Holder>) {
    match user.op() {
        Op::Load(_) => (Demand::Private, Some(Holder::Value(user.function().id(), user.result()))),
        Op::Store(_) if index == 1 => (Demand::Private, None),
        _ if user.is_lifetime_marker() => (Demand::Private, None),
        _ => (Demand::Escapes, None),
    }
}
