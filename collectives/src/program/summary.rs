//! What each function may do, callees included: reach a collective, leave in another way, or always end the job.

use irtool_ir::{Block, Cfg, Function, IdMap, Instruction, Op};
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use super::link::{Program, Symbol};
use crate::library::Model;

#[derive(Clone, Copy, Default)]
struct Summary {
    /// Whether it may reach a collective by direct calls.
    communicates: bool,
    exits: Exits,
    /// Whether it ends the job on every path, with no collective before that.
    aborts: bool,
}

/// The ways in which a function may do something else than return or abort.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Exits {
    /// Whether it may end the process with success, or leave by `longjmp`.
    pub(crate) ends_process: bool,
    /// Whether it may throw an exception, and whether it may throw one on that it has caught.
    pub(crate) throws: bool,
    rethrows: bool,
    pub(crate) calls_indirectly: bool,
}

impl Exits {
    fn add(&mut self, other: Self) {
        self.ends_process |= other.ends_process;
        self.throws |= other.throws;
        self.rethrows |= other.rethrows;
        self.calls_indirectly |= other.calls_indirectly;
    }
}

pub(crate) struct Summaries<'p, 'm> {
    program: &'p Program<'m>,
    by_function: FxHashMap<Symbol, Summary>,
}

impl<'p, 'm> Summaries<'p, 'm> {
    pub(crate) fn new(program: &'p Program<'m>) -> Self {
        let mut summaries = Self { program, by_function: FxHashMap::default() };
        summaries.summarise();
        summaries
    }

    fn summarise(&mut self) {
        let mut graph = DiGraph::<Symbol, ()>::new();
        let nodes: FxHashMap<_, _> =
            self.program.functions().iter().map(|&function| (function, graph.add_node(function))).collect();
        for caller in self.program.functions() {
            for &callee in self.program.callees(*caller).filter_map(|callee| nodes.get(&callee)) {
                graph.add_edge(nodes[caller], callee, ());
            }
        }
        // Callees come first. Unlike petgraph's Tarjan, its Kosaraju does not recurse.
        for component in petgraph::algo::kosaraju_scc(&graph) {
            let component: Vec<_> = component.into_iter().map(|node| graph[node]).collect();
            let mut shared = Summary::default();
            for &symbol in &component {
                for inst in self.program.function(symbol).iter().flat_map(|function| function.instructions()) {
                    let call = self.summary_of_call(symbol.unit, inst);
                    shared.communicates |= call.communicates;
                    shared.exits.add(call.exits);
                }
            }
            self.by_function.extend(component.iter().map(|&symbol| (symbol, shared)));
            for symbol in component {
                let Some(function) = self.program.function(symbol) else { continue };
                let aborting = self.aborting_blocks(symbol.unit, function, &Cfg::new(&function));
                let aborts = function.entry().is_some_and(|entry| aborting[entry]);
                self.by_function.insert(symbol, Summary { aborts, ..shared });
            }
        }
    }

    /// Whether a function may reach a collective by direct calls.
    pub(crate) fn communicates(&self, function: Symbol) -> bool {
        self.by_function.get(&function).is_some_and(|summary| summary.communicates)
    }

    pub(crate) fn exits(&self, function: Symbol) -> Exits {
        self.by_function.get(&function).map(|summary| summary.exits).unwrap_or_default()
    }

    fn summary_of_call(&self, unit: u32, inst: Instruction<'_>) -> Summary {
        let (nothing, none) = (Summary::default(), Exits::default());
        let leaves = |exits| Summary { exits, ..nothing };
        let Some(callee) = self.program.callee(unit, inst) else {
            return leaves(Exits { calls_indirectly: inst.op().call_sig().is_some(), ..none });
        };
        match self.program.model(callee) {
            Some(Model::Collective(_) | Model::Start(_) | Model::Fork) => Summary { communicates: true, ..nothing },
            Some(Model::Throw) => {
                let throws = inst.as_call().is_some_and(|call| !call.args().is_empty());
                leaves(Exits { throws, rethrows: !throws, ..none })
            }
            Some(Model::Jump) => leaves(Exits { ends_process: true, ..none }),
            Some(Model::Abort) => Summary { aborts: true, ..nothing },
            Some(Model::Exit) => {
                let status = inst.operands().get(1).and_then(|status| status.as_const());
                let may_succeed = status.is_none_or(|status| status.is_zero(inst.context()));
                Summary { exits: Exits { ends_process: may_succeed, ..none }, aborts: !may_succeed, ..nothing }
            }
            _ => self.by_function.get(&callee).copied().unwrap_or_default(),
        }
    }

    /// Whether a block ends the job before anything else of note. `None` if its successors decide.
    fn fate(&self, unit: u32, function: Function<'_>, block: Block) -> Option<bool> {
        function.block_insts(block).map(|inst| function.inst(inst)).find_map(|inst| {
            let call = self.summary_of_call(unit, inst);
            match inst.op() {
                _ if call.aborts => Some(true),
                _ if call.communicates || call.exits != Exits::default() => Some(false),
                Op::Unreachable => Some(true),
                Op::Ret | Op::Resume => Some(false),
                _ => None,
            }
        })
    }

    /// The blocks from which every path ends the job, with no collective on the way.
    pub(super) fn aborting_blocks(&self, unit: u32, function: Function<'_>, cfg: &Cfg) -> IdMap<Block, bool> {
        let mut aborting = IdMap::<Block, bool>::new();
        // A loop counts as a way out, so one pass from the exits is enough.
        for &block in cfg.reverse_post_order().iter().rev() {
            let is_invoke = function.terminator(block).is_some_and(|last| matches!(function.op(last), Op::Invoke(_)));
            let mut successors = cfg.successors(block).iter().take(if is_invoke { 1 } else { usize::MAX });
            aborting[block] =
                self.fate(unit, function, block).unwrap_or_else(|| successors.all(|&next| aborting[next]));
        }
        aborting
    }
}
