//! Listing the global variables that each entry point uses.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Function, Id, Instruction, Instructions, Module, Op, Section, StorageClass, Version, parallel};

impl Module {
    /// Adds to each entry point's interface the global variables that it and the functions it calls refer to.
    ///
    /// Before version 1.4 an interface holds only inputs and outputs, and from then on every global variable, so call
    /// this when the version is settled: after [`Module::infer`].
    pub fn complete_interfaces(&mut self) {
        let entry_points = self.take_section(Section::EntryPoints);
        let graph = References::new(self);
        let interfaces = Vec::from_iter(Instructions(&entry_points).map(|entry_point| graph.unlisted(entry_point)));
        for (entry_point, unlisted) in Instructions(&entry_points).zip(interfaces) {
            self.emit_void(entry_point.op(), (entry_point.inputs(), unlisted));
        }
    }
}

/// Which functions, variables and constants that lead to them each function or global refers to.
struct References<'m> {
    module: &'m Module,
    /// By id: a function, a variable to be listed, or a global that refers to one.
    matters: Vec<bool>,
    edges: FxHashMap<Id, Vec<Id>>,
}

impl<'m> References<'m> {
    fn new(module: &'m Module) -> Self {
        let mut graph = Self { module, matters: vec![false; module.bound() as usize], edges: FxHashMap::default() };
        if !module.section(Section::Globals).any(|global| graph.is_listed(global)) {
            return graph;
        }
        module.functions().for_each(|function| graph.matters[function.id().index()] = true);
        for global in module.section(Section::Globals).filter(|global| global.result_type().is_some()) {
            let Some(id) = global.result() else { continue };
            let targets = graph.targets([global]);
            if graph.is_listed(global) || !targets.is_empty() {
                graph.matters[id.index()] = true;
                graph.edges.insert(id, targets);
            }
        }
        let of_run =
            |run: Vec<&'m Function>| Vec::from_iter(run.iter().map(|it| (it.id(), graph.targets(it.instructions()))));
        let edges = parallel::map(module.runs_of_functions(), of_run);
        graph.edges.extend(edges.into_iter().flatten());
        graph
    }

    fn is_listed(&self, global: Instruction<'_>) -> bool {
        let is_for_stages =
            matches!(global.input(0).map(StorageClass), Some(StorageClass::Input | StorageClass::Output));
        matches!(global.op(), Op::Variable | Op::UntypedVariableKHR)
            && (is_for_stages || self.module.version() >= Version::V1_4)
    }

    fn matters(&self, word: u32) -> bool {
        self.matters.get(word as usize) == Some(&true)
    }

    fn targets(&self, instructions: impl IntoIterator<Item = Instruction<'m>>) -> Vec<Id> {
        let mut targets = Vec::new();
        for instruction in instructions {
            // Most instructions have no word that could be such an id, and need not be split into operands.
            let words = instruction.words();
            if words[1..].iter().any(|&word| self.matters(word)) {
                instruction.for_each_id(self.module, |at| {
                    targets.extend(Id::new(words[at]).filter(|id| self.matters(id.get())))
                });
            }
        }
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// The variables that an entry point reaches and does not list yet, in order of id.
    fn unlisted(&self, entry_point: Instruction<'m>) -> Vec<Id> {
        let mut pending = self.targets([entry_point]);
        let mut seen = FxHashSet::from_iter(pending.iter().copied());
        let mut variables = Vec::new();
        while let Some(id) = pending.pop() {
            for &target in self.edges.get(&id).into_iter().flatten().filter(|&&target| seen.insert(target)) {
                pending.push(target);
                if self.module.definition(target).is_some_and(|global| self.is_listed(global)) {
                    variables.push(target);
                }
            }
        }
        variables.sort_unstable();
        variables
    }
}
