//! Which globals a module's definitions refer to.

use irtool_ir::{
    Const, ConstKind, ConstMemo, Context, GlobalId, GlobalKind, Id, IdMap, Inst, MdKind, MdNode, Module, Symbol,
    parallel,
};
use rustc_hash::FxHashMap;

/// A search of one module, which looks at each constant and each node once. Debug information refers to nothing.
#[derive(Default)]
pub(crate) struct References {
    constants: ConstMemo<()>,
    is_seen: IdMap<MdNode, bool>,
}

fn named_global(ctx: &Context, constant: Const) -> Option<GlobalId> {
    match *constant.kind(ctx) {
        ConstKind::Global(id) | ConstKind::BlockAddress { function: id, .. } => Some(id),
        _ => None,
    }
}

impl References {
    /// The globals that the headers and the bodies of `ids` lead to, but for those that earlier calls have given.
    pub(crate) fn of_globals(&mut self, module: &Module, ids: &[GlobalId]) -> Vec<GlobalId> {
        let ctx = module.context();
        let mentions = |(): &mut (), ids: &[GlobalId]| {
            let (mut constants, mut nodes) = (Vec::new(), Vec::new());
            for &id in ids {
                constants.extend(module[id].constants());
                nodes.extend(module[id].attachments().iter().map(|attachment| attachment.node()));
                let Some(function) = module.function(id) else { continue };
                for inst in (0..function.inst_capacity()).map(Inst::from_index) {
                    for operand in function.operands(inst) {
                        let may_refer = |c: &Const| !matches!(c.kind(ctx), ConstKind::Int(_) | ConstKind::Float(_));
                        constants.extend(operand.as_const().filter(may_refer));
                        nodes.extend(operand.as_node());
                    }
                    nodes.extend(function.attachments(inst).iter().map(|attachment| attachment.node()));
                }
            }
            (constants, nodes)
        };
        let work = |&id: &GlobalId| module.function(id).map_or(1, |function| function.inst_capacity() / 16 + 1);
        let batches = parallel::map(ids, work, || (), mentions);
        batches.into_iter().flat_map(|(constants, nodes)| self.of(ctx, constants, nodes)).collect()
    }

    /// The same for some constants and nodes.
    pub(crate) fn of(&mut self, ctx: &Context, mut constants: Vec<Const>, mut nodes: Vec<MdNode>) -> Vec<GlobalId> {
        while let Some(node) = nodes.pop() {
            if !self.is_seen[node] && node.kind(ctx) == MdKind::Tuple {
                self.is_seen[node] = true;
                nodes.extend(node.operands(ctx).iter().filter_map(|operand| operand.as_node()));
                constants.extend(node.operands(ctx).iter().filter_map(|operand| operand.as_const()));
            }
        }
        let mut found = Vec::new();
        for constant in constants {
            self.constants.visit(ctx, constant, |part| found.extend(named_global(ctx, part)));
        }
        found
    }
}

/// The globals in the target of an alias or the resolver of an ifunc, which must be definitions.
pub(crate) fn targets(module: &Module, id: GlobalId) -> Vec<GlobalId> {
    let is_indirect = matches!(module[id].kind(), GlobalKind::Alias | GlobalKind::IFunc);
    let (ctx, mut found) = (module.context(), Vec::new());
    if let Some(target) = module[id].initializer().filter(|_| is_indirect) {
        ConstMemo::new().visit(ctx, target, |part| found.extend(part.as_global(ctx)));
    }
    found
}

/// The comdats of a module that have members. An alias is a member with the object that it points into.
#[derive(Default)]
pub(crate) struct Groups {
    pub(crate) members: FxHashMap<Symbol, Vec<GlobalId>>,
    pub(crate) of: IdMap<GlobalId, Option<Symbol>>,
    /// The variable or function that each alias points into.
    pub(crate) objects: IdMap<GlobalId, Option<GlobalId>>,
}

impl Groups {
    pub(crate) fn new(module: &Module) -> Self {
        let mut this = Self::default();
        if module.comdats().next().is_none() {
            return this;
        }
        let (mut aliases, mut work) = (FxHashMap::<GlobalId, Vec<GlobalId>>::default(), Vec::new());
        for (id, global) in module.globals().iter() {
            match global.kind() {
                GlobalKind::Alias => {
                    targets(module, id).first().into_iter().for_each(|&to| aliases.entry(to).or_default().push(id));
                }
                _ => work.push((id, id)),
            }
        }
        while let Some((id, object)) = work.pop() {
            (this.objects[id], this.of[id]) = (Some(object), module[object].comdat());
            this.of[id].into_iter().for_each(|name| this.members.entry(name).or_default().push(id));
            work.extend(aliases.remove(&id).into_iter().flatten().map(|alias| (alias, object)));
        }
        this
    }
}
