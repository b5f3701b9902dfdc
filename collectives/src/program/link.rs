//! Which definition a name means, and where execution starts.

use irtool_conventions::kernels;
use irtool_ir::{Const, Context, Function, Global, GlobalId, GlobalKind, IdMap, Instruction, Module};
use irtool_passes::CallGraph;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::library::Model;

/// A chain of aliases is followed this far.
const MAX_ALIASES: usize = 16;

/// A global of one of the modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol {
    pub(crate) unit: u32,
    pub(crate) id: GlobalId,
}

pub(crate) struct Program<'m> {
    modules: Vec<&'m Module>,
    call_graphs: Vec<CallGraph>,
    /// For each global of each module, the one that stands for it in the whole program.
    links: Vec<IdMap<GlobalId, Option<Symbol>>>,
    /// What is known of the globals that no module defines.
    models: FxHashMap<Symbol, Model>,
    /// The defined functions, in the order of the input.
    functions: Vec<Symbol>,
}

impl<'m> Program<'m> {
    pub(crate) fn new(modules: Vec<&'m Module>) -> Self {
        let mut program = Self {
            call_graphs: modules.iter().map(|module| CallGraph::new(module)).collect(),
            links: vec![IdMap::new(); modules.len()],
            modules,
            models: FxHashMap::default(),
            functions: Vec::new(),
        };
        program.link_names();

        program
    }

    fn link_names(&mut self) {
        let units = self.modules.iter().zip(0..);
        let symbols: Vec<_> =
            units.flat_map(|(module, unit)| module.globals().ids().map(move |id| Symbol { unit, id })).collect();
        let is_exported = |symbol| !self.global(symbol).linkage().is_local() && !self.name(symbol).is_empty();
        let strength =
            |symbol| (!self.global(symbol).is_declaration(), !self.global(symbol).linkage().is_interposable());
        let mut exported = FxHashMap::default();
        for &symbol in symbols.iter().filter(|&&symbol| is_exported(symbol)) {
            let chosen = exported.entry(self.name(symbol)).or_insert(symbol);
            if strength(symbol) > strength(*chosen) {
                *chosen = symbol;
            }
        }
        let chosen = |symbol| if is_exported(symbol) { exported[self.name(symbol)] } else { symbol };
        let aliasee = |&alias: &Symbol| {
            let ctx = self.context(alias.unit);
            let target = self.global(alias).initializer().filter(|_| self.global(alias).kind() == GlobalKind::Alias)?;
            Some(chosen(Symbol { id: target.strip_pointer_casts(ctx).as_global(ctx)?, ..alias }))
        };
        let follow = |&symbol: &Symbol| std::iter::successors(Some(chosen(symbol)), aliasee).take(MAX_ALIASES).last();
        let targets: Vec<_> = symbols.iter().map(follow).collect();
        for (symbol, target) in symbols.into_iter().zip(targets) {
            self.links[symbol.unit as usize][symbol.id] = target;
            if target != Some(symbol) {
                continue;
            } else if self.global(symbol).is_declaration() {
                self.models.extend(Model::of(self.name(symbol)).map(|model| (symbol, model)));
            } else if self.global(symbol).is_function() {
                self.functions.push(symbol);
            }
        }
    }

    pub(crate) fn unit_count(&self) -> usize {
        self.modules.len()
    }

    pub(crate) fn context(&self, unit: u32) -> &'m Context {
        self.modules[unit as usize].context()
    }

    pub(crate) fn global(&self, symbol: Symbol) -> &'m Global {
        &self.modules[symbol.unit as usize].globals()[symbol.id]
    }

    pub(crate) fn name(&self, symbol: Symbol) -> &'m [u8] {
        self.global(symbol).name().map_or(&[], |name| name.text(self.context(symbol.unit)))
    }

    pub(crate) fn function(&self, symbol: Symbol) -> Option<Function<'m>> {
        self.modules[symbol.unit as usize].function(symbol.id)
    }

    /// The defined functions, in the order of the input.
    pub(crate) fn functions(&self) -> &[Symbol] {
        &self.functions
    }

    pub(crate) fn model(&self, symbol: Symbol) -> Option<Model> {
        self.models.get(&symbol).copied()
    }

    pub(crate) fn has_collectives(&self) -> bool {
        self.models.values().any(|model| matches!(model, Model::Collective(_)))
    }

    pub(crate) fn is_for_open_mpi(&self) -> bool {
        self.modules.iter().any(|module| module.find_global("ompi_mpi_comm_world").is_some())
    }

    /// What a module means by one of its globals.
    pub(crate) fn link(&self, unit: u32, id: GlobalId) -> Symbol {
        self.links[unit as usize][id].unwrap_or(Symbol { unit, id })
    }

    /// The function that an instruction of a module calls by name.
    pub(crate) fn callee(&self, unit: u32, call: Instruction<'_>) -> Option<Symbol> {
        CallGraph::callee(call).map(|id| self.link(unit, id)).filter(|&callee| self.global(callee).is_function())
    }

    pub(super) fn callees(&self, caller: Symbol) -> impl Iterator<Item = Symbol> {
        let calls = self.call_graphs[caller.unit as usize].calls_from(caller.id);
        calls.map(move |(callee, _)| self.link(caller.unit, callee))
    }

    /// The `main` function, if the program has one.
    pub(crate) fn main(&self) -> Option<Symbol> {
        self.functions.iter().copied().find(|&function| self.name(function) == b"main")
    }

    /// The functions that run before `main`.
    pub(crate) fn constructors(&self) -> Vec<Symbol> {
        let mut constructors = Vec::new();
        for (module, unit) in self.modules.iter().zip(0..) {
            let ctx = module.context();
            let list = module.find_global("llvm.global_ctors").and_then(|id| module.globals()[id].initializer());
            let function = |entry: &Const| entry.operands(ctx).get(1)?.strip_pointer_casts(ctx).as_global(ctx);
            let entries = list.map_or(&[][..], |list| list.operands(ctx));
            constructors.extend(entries.iter().filter_map(function).map(|id| self.link(unit, id)));
        }
        constructors
    }

    pub(crate) fn kernels(&self) -> Vec<Symbol> {
        let units = self.modules.iter().zip(0..);
        let kernels = units.flat_map(|(module, unit)| kernels(module).map(move |id| self.link(unit, id)));
        let kernels = FxHashSet::from_iter(kernels);
        self.functions.iter().copied().filter(|symbol| kernels.contains(symbol)).collect()
    }

    /// The functions whose address is used other than to call them.
    pub(crate) fn address_taken(&self) -> FxHashSet<Symbol> {
        let mut taken = FxHashSet::default();
        for ((module, graph), unit) in self.modules.iter().zip(&self.call_graphs).zip(0..) {
            taken.extend(module.globals().ids().filter(|&id| graph.is_address_taken(id)).map(|id| self.link(unit, id)));
        }
        taken
    }

    /// The functions that only code outside the program can start: the entry points of a library.
    pub(crate) fn uncalled(&self) -> Vec<Symbol> {
        let others = |&caller: &Symbol| self.callees(caller).filter(move |&callee| callee != caller);
        let (called, taken) = (self.functions.iter().flat_map(others).collect::<FxHashSet<_>>(), self.address_taken());
        self.functions
            .iter()
            .copied()
            .filter(|function| !called.contains(function) && !taken.contains(function))
            .collect()
    }
}
