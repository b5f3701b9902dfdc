//! The spaces of every generic value, in one version of a function for each way in which it is called.
//!
//! Sets only grow, and each at most three times, so the work is linear in the size of all the versions.

use std::rc::Rc;

use irtool_conventions::is_kernel;
use irtool_ir::{GlobalId, IdMap, Module};
use irtool_passes::CallGraph;
use rustc_hash::FxHashMap;

use super::callees::Callees;
use super::constants::Contents;
use super::flow::{Dependent, Flow, LOADED, Node, RESULT, STORED};
use super::{Tables, unknown_spaces};
use crate::callee::{Callee, ForeignCalls};
use crate::space::{Space, Spaces};

/// A function, as it is for some spaces of its arguments.
pub(super) struct Version {
    pub(super) function: GlobalId,
    pub(super) flow: Rc<Flow>,
    /// Whether it is the one that unknown callers reach, which takes and returns tagged pointers.
    pub(super) is_public: bool,
    /// The spaces of each node.
    pub(super) spaces: Vec<Spaces>,
    /// The version that each of the flow's calls goes to.
    pub(super) targets: Vec<Option<usize>>,
    is_pending: Vec<bool>,
    /// The version and the node of each call that has used its result.
    users: Vec<(usize, Node)>,
}

/// Gives the versions of `functions`. Those that no public one reaches were only steps on the way.
pub(super) fn run(
    module: &Module,
    functions: &[GlobalId],
    calls: &CallGraph,
    callees: &Callees,
    tables: &mut Tables,
    budget: usize,
) -> Vec<Version> {
    let ctx = module.context();
    let mut flows = IdMap::new();
    for function in functions.iter().filter_map(|&id| module.function(id)) {
        flows[function.id()] = Some(Rc::new(Flow::new(function, callees, &mut tables.types)));
    }
    let mut solver = Solver {
        module,
        flows,
        is_open: open_functions(module, calls, callees, tables),
        memory: if finds_foreign_tags(module, calls, tables) { unknown_spaces(ctx) } else { Space::Global.into() },
        budget,
        versions: Vec::new(),
        first: IdMap::new(),
        by_arguments: FxHashMap::default(),
        grown: Vec::new(),
        pending: Vec::new(),
    };
    let is_public = |&&id: &&GlobalId| {
        callees.kind(id) != Callee::Specializable || callees.is_exposed(id) || !module[id].linkage().is_discardable()
    };
    functions.iter().filter(is_public).for_each(|&id| solver.add_public(id, tables));
    solver.solve();
    // What nothing calls is kept too. Callers come first, so that their callees are specialized.
    for &id in calls.components().rev().flatten() {
        if solver.first[id].is_none() {
            solver.add_public(id, tables);
            solver.solve();
        }
    }
    solver.versions
}

/// The functions that other modules can lead to, which may find any pointer in memory. The host knows only global ones.
fn open_functions(module: &Module, calls: &CallGraph, callees: &Callees, tables: &mut Tables) -> IdMap<GlobalId, bool> {
    let ctx = module.context();
    let mut is_open = IdMap::new();
    let mut is_entered = |&id: &GlobalId| match is_kernel(ctx, &module[id]) {
        true => module[id].value_type().children(ctx).iter().any(|&ty| tables.types.holds_generic(ctx, ty)),
        false => !module[id].linkage().is_local() || callees.is_exposed(id) || calls.calls_to(id).next().is_none(),
    };
    let mut reached: Vec<GlobalId> = module.function_ids().into_iter().filter(|id| is_entered(id)).collect();
    while let Some(id) = reached.pop() {
        if !std::mem::replace(&mut is_open[id], true) {
            reached.extend(calls.calls_from(id).map(|(callee, _)| callee));
        }
    }
    is_open
}

/// Whether memory may hold a tagged pointer that no instruction of the module put there.
fn finds_foreign_tags(module: &Module, calls: &CallGraph, tables: &mut Tables) -> bool {
    let ctx = module.context();
    let foreign = ForeignCalls::new(module);
    let mut constants = module.globals().iter().flat_map(|(_, global)| global.constants());
    constants.any(|constant| tables.contents(ctx, constant).intersects(Contents::TAG | Contents::INTEGER))
        || module.functions().any(|function| {
            let is_unknown = |(_, call)| foreign.may_bring_tags(function.inst(call));
            !calls.indirect_calls(function.id()).is_empty() || calls.calls_from(function.id()).any(is_unknown)
        })
}

struct Solver<'m> {
    module: &'m Module,
    flows: IdMap<GlobalId, Option<Rc<Flow>>>,
    is_open: IdMap<GlobalId, bool>,
    /// The spaces of all the pointers in memory and in integers.
    memory: Spaces,
    /// How many more instructions may be copied.
    budget: usize,
    versions: Vec<Version>,
    /// The version that costs nothing, and that calls share once the budget is spent.
    first: IdMap<GlobalId, Option<usize>>,
    by_arguments: FxHashMap<(GlobalId, Vec<Spaces>), usize>,
    /// The nodes whose dependents have yet to follow, each with its version.
    grown: Vec<(usize, Node)>,
    /// The calls that may need another version. The next is last.
    pending: Vec<(usize, usize)>,
}

impl Solver<'_> {
    fn add_public(&mut self, function: GlobalId, tables: &mut Tables) {
        let (ctx, Some(flow)) = (self.module.context(), self.flows[function].clone()) else { return };
        let args: Vec<Spaces> = flow.args.iter().map(|arg| arg.map_or(Spaces::NONE, |_| unknown_spaces(ctx))).collect();
        let version = self.add_version(function, flow, true);
        self.pass_arguments(version, &args);
        // Known callers can do with it, unless it would tag a result that needs no tag.
        if !tables.types.holds_generic(ctx, self.module[function].value_type().children(ctx)[0]) {
            self.by_arguments.insert((function, args), version);
        }
    }

    fn add_version(&mut self, function: GlobalId, flow: Rc<Flow>, is_public: bool) -> usize {
        let (version, calls) = (self.versions.len(), flow.calls.len());
        self.first[function].get_or_insert(version);
        self.versions.push(Version {
            function,
            flow: flow.clone(),
            is_public,
            spaces: vec![Spaces::NONE; flow.seeds.len()],
            targets: vec![None; calls],
            is_pending: vec![true; calls],
            users: Vec::new(),
        });
        self.pending.extend((0..calls).rev().map(|call| (version, call)));
        flow.seeds.iter().enumerate().for_each(|(node, &spaces)| self.raise(version, node, spaces));
        let from_outside = if self.is_open[function] { unknown_spaces(self.module.context()) } else { Spaces::NONE };
        self.raise(version, LOADED, self.memory | from_outside);
        version
    }

    fn raise(&mut self, version: usize, node: Node, more: Spaces) {
        let spaces = &mut self.versions[version].spaces[node];
        if *spaces | more != *spaces {
            *spaces |= more;
            self.grown.push((version, node));
        }
    }

    fn pass_arguments(&mut self, version: usize, args: &[Spaces]) {
        let flow = self.versions[version].flow.clone();
        for (node, &spaces) in flow.args.iter().zip(args) {
            if let Some(node) = *node {
                self.raise(version, node, spaces);
            }
        }
    }

    /// A call waits until nothing else is left, so that few versions are made for sets that are still growing.
    fn solve(&mut self) {
        loop {
            if let Some((version, node)) = self.grown.pop() {
                self.spread(version, node);
            } else if let Some((version, call)) = self.pending.pop() {
                self.bind(version, call);
            } else {
                return;
            }
        }
    }

    fn spread(&mut self, version: usize, node: Node) {
        let (flow, spaces) = (self.versions[version].flow.clone(), self.versions[version].spaces[node]);
        for dependent in flow.dependents(node).rev() {
            match dependent {
                Dependent::Node(other) => self.raise(version, other, spaces),
                Dependent::Call(call) if std::mem::replace(&mut self.versions[version].is_pending[call], true) => {}
                Dependent::Call(call) => self.pending.push((version, call)),
            }
        }
        if node == RESULT {
            self.versions[version].users.clone().into_iter().for_each(|(user, node)| self.raise(user, node, spaces));
        } else if node == STORED && self.memory | spaces != self.memory {
            self.memory |= spaces;
            (0..self.versions.len()).for_each(|version| self.raise(version, LOADED, spaces));
        }
    }

    /// Sends a call to the version for its arguments' spaces.
    fn bind(&mut self, caller: usize, call: usize) {
        self.versions[caller].is_pending[call] = false;
        let flow = self.versions[caller].flow.clone();
        let site = &flow.calls[call];
        let Some(callee) = self.flows[site.callee].clone() else { return };
        let key = (site.callee, site.args.iter().map(|&arg| self.versions[caller].spaces[arg]).collect::<Vec<_>>());
        let target = match (self.by_arguments.get(&key), self.first[site.callee]) {
            (Some(&known), _) => known,
            (None, Some(first)) if callee.size > self.budget => first,
            (None, first) => {
                self.budget -= first.map_or(0, |_| callee.size);
                self.add_version(site.callee, callee, false)
            }
        };
        self.pass_arguments(target, &key.1);
        self.by_arguments.insert(key, target);
        if self.versions[caller].targets[call].replace(target) != Some(target)
            && let Some(result) = flow.insts[site.inst]
        {
            self.versions[target].users.push((caller, result));
            self.raise(caller, result, self.versions[target].spaces[RESULT]);
        }
    }
}
