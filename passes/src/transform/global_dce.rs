//! `globaldce`: removes the globals that nothing visible needs.

use irtool_ir::{Const, ConstKind, ConstMemo, Context, GlobalId, IdMap, MdKind, MdNode, Metadata, Module, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{ModulePass, PassContext, PassError};

/// Removes the declarations, and the definitions with local or discardable linkage, that nothing kept refers to.
///
/// A comdat goes whole or not at all. Debug information keeps nothing alive; other metadata, such as a list of
/// kernels, does.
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
    let is_live = find_live(module, may_remove);
    let dead: Vec<GlobalId> = module.globals().ids().filter(|&id| !is_live[id]).collect();
    if dead.is_empty() {
        return 0;
    }
    let comdats: FxHashSet<Symbol> = dead.iter().filter_map(|&id| module[id].comdat()).collect();
    module.retain_comdats(|name| !comdats.contains(&name));
    dead.iter().for_each(|&id| module.remove_global(id));
    // Only debug information can still name them.
    module.replace_constants(|ctx, constant| {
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

fn find_live(module: &Module, may_remove: impl Fn(GlobalId) -> bool) -> IdMap<GlobalId, bool> {
    let ctx = module.context();
    let mut comdats = FxHashMap::<Symbol, Vec<GlobalId>>::default();
    let mut globals = Vec::new();
    for (id, global) in module.globals().iter() {
        if let Some(name) = global.comdat() {
            comdats.entry(name).or_default().push(id);
        }
        if !((global.is_declaration() || global.linkage().is_discardable()) && may_remove(id)) {
            globals.push(id);
        }
    }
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
            constants.extend(module[id].constants());
            nodes.extend(module[id].attachments().iter().map(|attachment| attachment.node()));
            for inst in module.function(id).into_iter().flat_map(|function| function.instructions()) {
                let function = inst.function();
                let wraps = inst.operands().iter().filter_map(|operand| operand.as_wrapped());
                let wrapped = wraps.filter(|_| !inst.is_debug_info()).flat_map(|wrap| function.body().operands(wrap));
                constants.extend(inst.operands().iter().chain(wrapped).filter_map(|operand| operand.as_const()));
                nodes.extend(inst.operands().iter().filter_map(|operand| operand.as_node()));
                nodes.extend(function.attachments(inst.id()).iter().map(|attachment| attachment.node()));
            }
        } else {
            return is_live;
        }
    }
}
