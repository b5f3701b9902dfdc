//! `globaldce`: removes the globals that nothing visible needs.

use irtool_conventions::is_kernel;
use irtool_ir::{
    Const, ConstKind, ConstMemo, Context, Function, Global, GlobalId, GlobalKind, IdMap, MdKind, MdNode, Metadata,
    Module, Symbol,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{ModulePass, PassContext, PassError, threads};

/// Removes the declarations, and the definitions with local or discardable linkage, that nothing kept refers to.
///
/// A comdat goes whole or not at all, with the aliases of its members. A kernel stays, since the host may launch it.
/// Debug information keeps nothing alive; other metadata, such as a list of kernels, does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GlobalDce {}

impl ModulePass for GlobalDce {
    fn name(&self) -> &str {
        "globaldce"
    }

    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError> {
        let removed = remove_unused(module, |_| true);
        cx.count("globals removed", removed);
        Ok(removed != 0)
    }
}

/// Removes the unused globals that `may_remove` accepts, and returns how many.
pub(super) fn remove_unused(module: &mut Module, may_remove: impl Fn(GlobalId) -> bool) -> usize {
    let mut uses = IdMap::<GlobalId, Uses>::new();
    for (id, found) in threads::map_functions(module, |function| (function.id(), Uses::of(function))) {
        uses[id] = found;
    }
    let is_live = find_live(module, &uses, may_remove);
    let dead: Vec<GlobalId> = module.globals().ids().filter(|&id| !is_live[id]).collect();
    if dead.is_empty() {
        return 0;
    }
    for &id in &dead {
        let name = || module[id].name().map_or("(unnamed)".into(), |name| name.text(module.context()));
        tracing::debug!(target: "globaldce", "removed @{:.200}, which nothing that is kept refers to", name());
    }
    let comdats: FxHashSet<Symbol> = dead.iter().filter_map(|&id| module[id].comdat()).collect();
    module.retain_comdats(|name| !comdats.contains(&name));
    let bodies: Vec<_> = dead.iter().filter_map(|&id| module.set_body(id, None)).collect();
    let work = bodies.iter().map(|body| body.inst_capacity()).sum();
    threads::map(bodies, work, drop);
    dead.iter().for_each(|&id| module.remove_global(id));

    // Only debug information can still name them.
    let describes_dead = |&id: &GlobalId| uses[id].described.iter().any(|&global| !is_live[global]);
    let functions: Vec<GlobalId> = module.globals().ids().filter(describes_dead).collect();
    module.replace_constants_in(&functions, |ctx, constant| {
        named_global(ctx, constant).filter(|&id| !is_live[id]).map(|_| ctx.poison(constant.ty(ctx)))
    });
    dead.len()
}

/// The global that a constant itself names: by its address, or by that of one of its blocks.
fn named_global(ctx: &Context, constant: Const) -> Option<GlobalId> {
    match *constant.kind(ctx) {
        ConstKind::Global(id) | ConstKind::BlockAddress { function: id, .. } => Some(id),
        _ => None,
    }
}

/// What the instructions of a function refer to.
#[derive(Clone, Default)]
struct Uses {
    /// The constants that are, or may hold, the address of a global.
    constants: Vec<Const>,
    nodes: Vec<MdNode>,
    /// The globals that its debug information names.
    described: Vec<GlobalId>,
}

impl Uses {
    fn of(function: Function<'_>) -> Self {
        let (ctx, mut this, mut visited) = (function.context(), Self::default(), ConstMemo::new());
        let may_name = |&constant: &Const| named_global(ctx, constant).is_some() || !constant.operands(ctx).is_empty();
        for inst in function.instructions() {
            let wraps = inst.operands().iter().filter_map(|operand| operand.as_wrapped());
            let values = inst.operands().iter().chain(wraps.flat_map(|wrap| function.body().operands(wrap)));
            for (index, value) in values.enumerate() {
                this.nodes.extend(value.as_node());
                match value.as_const().filter(may_name) {
                    Some(constant) if index >= inst.operands().len() && inst.is_debug_info() => {
                        visited.visit(ctx, constant, |part| this.described.extend(named_global(ctx, part)));
                    }
                    constant => this.constants.extend(constant),
                }
            }
            this.nodes.extend(function.attachments(inst.id()).iter().map(|attachment| attachment.node()));
        }
        this.nodes.retain(|node| node.kind(ctx) == MdKind::Tuple);
        this.nodes.sort_unstable();
        this.nodes.dedup();
        this.constants.sort_unstable();
        this.constants.dedup();
        this
    }
}

/// The members of each comdat. An alias is in the comdat of what it points into.
fn comdat_members(module: &Module) -> FxHashMap<Symbol, Vec<GlobalId>> {
    let ctx = module.context();
    let mut comdats = FxHashMap::<Symbol, Vec<GlobalId>>::default();
    let (mut aliases, mut targets) = (FxHashMap::<GlobalId, Vec<GlobalId>>::default(), ConstMemo::new());
    for (id, global) in module.globals().iter() {
        if let Some(name) = global.comdat() {
            comdats.entry(name).or_default().push(id);
        }
        let first_global = |part: Const, operands: &[Option<GlobalId>]| {
            part.as_global(ctx).or_else(|| operands.iter().copied().flatten().next())
        };
        let aliasee = global.initializer().filter(|_| global.kind() == GlobalKind::Alias);
        if let Some(target) = aliasee.and_then(|aliasee| targets.compute(ctx, aliasee, first_global)) {
            aliases.entry(target).or_default().push(id);
        }
    }
    for members in comdats.values_mut() {
        let mut next = 0;
        while let Some(member) = members.get(next).copied() {
            members.extend(aliases.remove(&member).unwrap_or_default());
            next += 1;
        }
    }
    comdats
}

fn is_discardable(ctx: &Context, global: &Global) -> bool {
    global.is_declaration() || (global.linkage().is_discardable() && !is_kernel(ctx, global))
}

fn find_live(
    module: &Module,
    uses: &IdMap<GlobalId, Uses>,
    may_remove: impl Fn(GlobalId) -> bool,
) -> IdMap<GlobalId, bool> {
    let (ctx, mut comdats) = (module.context(), comdat_members(module));
    let mut globals: Vec<GlobalId> = module
        .globals()
        .ids()
        .filter(|&id| !(is_discardable(module.context(), &module[id]) && may_remove(id)))
        .collect();
    let mut nodes: Vec<MdNode> = module.all_named_metadata().flat_map(|(_, nodes)| nodes).copied().collect();
    let mut constants: Vec<Const> = Vec::new();
    let (mut is_live, mut is_seen) = (IdMap::<GlobalId, bool>::new(), IdMap::<MdNode, bool>::new());
    let mut visited = ConstMemo::new();
    loop {
        if let Some(constant) = constants.pop() {
            visited.visit(ctx, constant, |part| globals.extend(named_global(ctx, part)));
        } else if let Some(node) = nodes.pop() {
            if node.kind(ctx) == MdKind::Tuple && !std::mem::replace(&mut is_seen[node], true) {
                nodes.extend(node.operands(ctx).iter().copied().filter_map(Metadata::as_node));
                constants.extend(node.operands(ctx).iter().copied().filter_map(Metadata::as_const));
            }
        } else if let Some(id) = globals.pop() {
            if std::mem::replace(&mut is_live[id], true) {
                continue;
            }
            globals.extend(module[id].comdat().and_then(|name| comdats.remove(&name)).unwrap_or_default());
            constants.extend(module[id].constants().chain(uses[id].constants.iter().copied()));
            nodes.extend(module[id].attachments().iter().map(|attachment| attachment.node()));
            nodes.extend(&uses[id].nodes);
        } else {
            return is_live;
        }
    }
}
