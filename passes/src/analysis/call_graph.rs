//! Which functions call which, and the strongly connected components of that.

use irtool_ir::{ConstKind, ConstMemo, Function, GlobalId, GlobalKind, IdMap, Inst, Instruction, Module};
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{Analyses, ModuleAnalysis};

/// How many aliases of aliases a callee is followed through.
const MAX_ALIASES: usize = 16;

#[derive(Clone, Debug, Default)]
struct Facts {
    node: Option<NodeIndex>,
    component: usize,
    is_recursive: bool,
    is_address_taken: bool,
    indirect_calls: Vec<Inst>,
}

/// The direct calls among a module's functions, declared ones too.
///
/// A call through a pointer is no edge: see [`indirect_calls`](Self::indirect_calls) and
/// [`is_address_taken`](Self::is_address_taken).
#[derive(Clone, Debug)]
pub struct CallGraph {
    graph: DiGraph<GlobalId, Inst>,
    facts: IdMap<GlobalId, Facts>,
    components: Vec<Vec<GlobalId>>,
}

impl ModuleAnalysis for CallGraph {
    fn compute(module: &Module, _: &mut Analyses) -> Self {
        Self::new(module)
    }
}

impl CallGraph {
    /// The call graph of a module.
    pub fn new(module: &Module) -> Self {
        let mut this = Self { graph: DiGraph::new(), facts: IdMap::new(), components: Vec::new() };
        for (id, _) in module.globals().iter().filter(|(_, global)| global.is_function()) {
            this.facts[id].node = Some(this.graph.add_node(id));
        }
        let mut escaping: Vec<_> = module.globals().iter().flat_map(|(_, global)| global.constants()).collect();
        let (ctx, mut visited) = (module.context(), ConstMemo::new());
        // petgraph lists the newest edge first, so they are added backwards.
        for function in module.functions().rev() {
            for inst in function.instructions() {
                let callees = usize::from(Self::callee(inst).is_some());
                escaping.extend(inst.operands()[callees..].iter().filter_map(|operand| operand.as_const()));
            }
            this.add_calls(function);
        }
        for constant in escaping {
            visited.visit(ctx, constant, |part| {
                if let Some(id) = part.as_global(ctx) {
                    this.facts[id].is_address_taken = true;
                }
            });
        }
        // Unlike petgraph's Tarjan, its Kosaraju does not recurse.
        for (index, mut nodes) in petgraph::algo::kosaraju_scc(&this.graph).into_iter().enumerate() {
            nodes.sort_unstable();
            for &node in &nodes {
                let facts = &mut this.facts[this.graph[node]];
                facts.component = index;
                facts.is_recursive = nodes.len() > 1 || this.graph.contains_edge(node, node);
            }
            this.components.push(nodes.into_iter().map(|node| this.graph[node]).collect());
        }
        this
    }

    fn add_calls(&mut self, function: Function<'_>) {
        let ctx = function.context();
        let calls: Vec<_> = function.instructions().filter(|inst| inst.op().call_sig().is_some()).collect();
        for call in calls.into_iter().rev() {
            let is_asm = call.operands()[0].as_const().is_some_and(|c| matches!(c.kind(ctx), ConstKind::InlineAsm(_)));
            match self.facts[function.id()].node.zip(Self::callee(call).and_then(|callee| self.facts[callee].node)) {
                Some((caller, callee)) => drop(self.graph.add_edge(caller, callee, call.id())),
                None if is_asm => {}
                None => self.facts[function.id()].indirect_calls.push(call.id()),
            }
        }
        self.facts[function.id()].indirect_calls.reverse();
    }

    /// The function that a `call`, an `invoke` or a `callbr` names, through casts and aliases.
    pub fn callee(call: Instruction<'_>) -> Option<GlobalId> {
        let (ctx, globals) = (call.context(), call.function().globals());
        let mut address = call.op().call_sig().and(call.operands().first())?.as_const()?;
        for _ in 0..=MAX_ALIASES {
            let id = address.strip_pointer_casts(ctx).as_global(ctx)?;
            match globals[id].kind() {
                GlobalKind::Function => return Some(id),
                GlobalKind::Alias => address = globals[id].initializer()?,
                _ => break,
            }
        }
        None
    }

    fn edges(&self, function: GlobalId, direction: Direction) -> impl Iterator<Item = (GlobalId, Inst)> {
        let mut walk = self.facts[function].node.map(|node| self.graph.neighbors_directed(node, direction).detach());
        std::iter::from_fn(move || walk.as_mut()?.next(&self.graph))
            .map(|(edge, node)| (self.graph[node], self.graph[edge]))
    }

    /// The callee and the instruction of each direct call in a function, in order.
    pub fn calls_from(&self, caller: GlobalId) -> impl Iterator<Item = (GlobalId, Inst)> {
        self.edges(caller, Direction::Outgoing)
    }

    /// The caller and the instruction of each direct call of a function, in order.
    pub fn calls_to(&self, callee: GlobalId) -> impl Iterator<Item = (GlobalId, Inst)> {
        self.edges(callee, Direction::Incoming)
    }

    /// The calls through pointers in a function, in order.
    pub fn indirect_calls(&self, caller: GlobalId) -> &[Inst] {
        &self.facts[caller].indirect_calls
    }

    /// Whether an instruction or a global uses a function other than by calling it.
    pub fn is_address_taken(&self, function: GlobalId) -> bool {
        self.facts[function].is_address_taken
    }

    /// Whether a function can reach itself by direct calls.
    pub fn is_recursive(&self, function: GlobalId) -> bool {
        self.facts[function].is_recursive
    }

    /// The sets of functions that can all reach each other, callees before their callers.
    pub fn components(&self) -> impl DoubleEndedIterator<Item = &[GlobalId]> + ExactSizeIterator {
        self.components.iter().map(Vec::as_slice)
    }

    /// Where a function's component is among the [components](Self::components).
    pub fn component_index(&self, function: GlobalId) -> Option<usize> {
        self.facts[function].node.map(|_| self.facts[function].component)
    }
}
