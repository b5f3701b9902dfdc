//! Which functions call which, and the strongly connected components of that.

use irtool_ir::{Const, ConstKind, ConstMemo, Function, GlobalId, GlobalKind, IdMap, Inst, Instruction, Module};
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{Analyses, ModuleAnalysis, threads};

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

/// What the instructions of one function do with addresses.
struct Scan {
    caller: GlobalId,
    calls: Vec<(GlobalId, Inst)>,
    indirect_calls: Vec<Inst>,
    /// The constants that may hold the address of a global, but for those that are called.
    escaping: Vec<Const>,
}

impl Scan {
    fn of(function: Function<'_>) -> Self {
        let ctx = function.context();
        let mut this =
            Self { caller: function.id(), calls: Vec::new(), indirect_calls: Vec::new(), escaping: Vec::new() };
        for inst in function.instructions() {
            let is_asm =
                || inst.operands()[0].as_const().is_some_and(|c| matches!(c.kind(ctx), ConstKind::InlineAsm(_)));
            let callee = CallGraph::callee(inst);
            match callee {
                Some(callee) => this.calls.push((callee, inst.id())),
                None if inst.op().call_sig().is_some() && !is_asm() => this.indirect_calls.push(inst.id()),
                None => {}
            }
            let constants = inst.operands()[usize::from(callee.is_some())..].iter().filter_map(|it| it.as_const());
            this.escaping.extend(constants.filter(|it| it.as_global(ctx).is_some() || !it.operands(ctx).is_empty()));
        }
        this
    }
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
        for scan in threads::map_functions(module, Scan::of).into_iter().rev() {
            for &(callee, call) in scan.calls.iter().rev() {
                if let Some((caller, callee)) = this.facts[scan.caller].node.zip(this.facts[callee].node) {
                    this.graph.add_edge(caller, callee, call);
                }
            }
            this.facts[scan.caller].indirect_calls = scan.indirect_calls;
            escaping.extend(scan.escaping);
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

    /// The function that a `call`, an `invoke` or a `callbr` names, through casts and aliases. If linking may
    /// [replace](irtool_ir::Globals::is_interposable) the function or an alias, another may run.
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

    /// The functions by their height: each calls only those of its own component and of earlier levels. So the
    /// functions of a level can be [edited side by side](crate::PassContext::edit_functions) once those before are done.
    pub fn levels(&self) -> Vec<Vec<GlobalId>> {
        let (mut levels, mut heights) = (Vec::<Vec<GlobalId>>::new(), Vec::<usize>::new());
        for component in &self.components {
            let callees = component.iter().flat_map(|&id| self.calls_from(id));
            let below = callees.filter_map(|(callee, _)| heights.get(self.facts[callee].component)).max();
            let height = below.map_or(0, |height| height + 1);
            heights.push(height);
            levels.resize(levels.len().max(height + 1), Vec::new());
            levels[height].extend(component);
        }
        levels
    }

    /// Where a function's component is among the [components](Self::components).
    pub fn component_index(&self, function: GlobalId) -> Option<usize> {
        self.facts[function].node.map(|_| self.facts[function].component)
    }
}
