//! Debug information.
//!
//! In a module with the "Debug Info Version" flag, LLVM answers a fault by stripping the debug information, with a
//! warning. So there a fault is a warning, unless it is in a node that something else keeps in the module.

mod function;
mod node;

pub(super) use function::check_function;
use node::CheckedLists;
use rustc_hash::FxHashSet;

use super::{Release, Report};
use crate::{Context, IdMap, MdKind, MdNode, Metadata, MetadataKind, Module, Place, Symbol, parallel};

/// The attachments that are debug information, or from which LLVM strips it.
const STRIPPED_ATTACHMENTS: [&str; 5] =
    ["dbg", "llvm.loop", "llvm.mem.parallel_loop_access", "heapallocsite", "DIAssignID"];

/// Reports a fault that stripping the debug information would cure.
fn report_fault(module: &Module, report: &mut Report, place: Place, message: String) {
    match module.module_flag("Debug Info Version") {
        Some(_) => report.warning(place, message),
        None => report.error(place, message),
    }
}

/// Checks every node that the module uses, and what attaches nodes to globals.
pub(super) fn check_module(module: &Module, release: &Release<'_>, report: &mut Report) {
    let ctx = module.context();
    for (name, nodes) in module.all_named_metadata() {
        let name = name.text(ctx);
        let stray = nodes.iter().find(|node| node.kind(ctx) != MdKind::CompileUnit);
        let message = match stray {
            Some(_) if name == "llvm.dbg.cu" => "!llvm.dbg.cu may list only compile units".to_owned(),
            _ if name.starts_with(b"llvm.dbg.") && name != "llvm.dbg.cu" => {
                format!("the name !{name:.200} is reserved")
            }
            _ => continue,
        };
        let pos = stray.or(nodes.first()).and_then(|node| node.data(ctx).pos());
        report_fault(module, report, Place::new(pos), message);
    }
    function::check_global_attachments(module, report);

    // Looking at every node in turn is much quicker than finding those in use, which only a fault makes necessary.
    let units = module.named_metadata("llvm.dbg.cu").iter().copied().collect();
    let mut walk = Walk { ctx, release, units, seen: IdMap::new() };
    let survey = walk.survey();
    if !survey.has_fault && !survey.has_nested_location {
        return;
    }
    let roots = Roots::of(module, survey.has_fault);
    walk.visit(roots.attached, false, |place, message| report.error(place, message));
    walk.visit(roots.named, true, |place, message| report.error(place, message));
    walk.visit(roots.stripped, true, |place, message| report_fault(module, report, place, message));
}

/// The nodes that a module uses directly.
#[derive(Default)]
struct Roots {
    /// Attachments and arguments that are not debug information.
    attached: Vec<MdNode>,
    /// Named metadata that is not debug information.
    named: Vec<MdNode>,
    /// Debug information.
    stripped: Vec<MdNode>,
}

impl Roots {
    /// All the roots or, without `complete`, just the attachments that are not debug information.
    fn of(module: &Module, complete: bool) -> Self {
        let ctx = module.context();
        let stripped_kinds: Vec<Symbol> =
            STRIPPED_ATTACHMENTS.iter().filter_map(|kind| ctx.find_symbol(kind)).collect();
        let mut roots = Self::default();
        let on_globals = module.globals().ids().flat_map(|id| module[id].attachments());
        let on_instructions =
            module.functions().map(|function| function.body()).filter(|body| body.may_have_attachments());
        let on_instructions = on_instructions.flat_map(|body| body.insts().flat_map(|inst| body.attachments(inst)));
        for attachment in on_globals.chain(on_instructions) {
            match stripped_kinds.contains(&attachment.kind()) {
                true => roots.stripped.extend(complete.then_some(attachment.node())),
                false => roots.attached.push(attachment.node()),
            }
        }
        if !complete {
            return roots;
        }
        for (name, nodes) in module.all_named_metadata() {
            let is_stripped = name.text(ctx).starts_with(b"llvm.dbg.") || name.text(ctx) == "llvm.gcov";
            if is_stripped { &mut roots.stripped } else { &mut roots.named }.extend(nodes);
        }
        for inst in module.functions().flat_map(|function| function.instructions()) {
            roots.stripped.extend(inst.location());
            let nodes = inst.operands().iter().filter_map(|operand| operand.as_node());
            if inst.as_debug_use().is_some() { &mut roots.stripped } else { &mut roots.attached }.extend(nodes);
        }
        roots
    }
}

/// What a look at every node, used or not, has found.
#[derive(Default)]
struct Survey {
    has_fault: bool,
    /// Whether some tuple holds a location.
    has_nested_location: bool,
}

struct Walk<'m> {
    ctx: &'m Context,
    release: &'m Release<'m>,
    /// The nodes of `!llvm.dbg.cu`.
    units: FxHashSet<MdNode>,
    seen: IdMap<MdNode, bool>,
}

impl Walk<'_> {
    fn fault(&self, node: MdNode, lists: &mut CheckedLists) -> Option<String> {
        let data = node.data(self.ctx);
        if let Some(field) = data.stray_field() {
            return Some(format!("!{} has no field `{field}`", data.kind()));
        }
        let is_bare = |operand: &Metadata| matches!(operand.kind(), MetadataKind::Int(_) | MetadataKind::WideInt(_));
        match data.kind() {
            MdKind::Tuple => {
                data.operands().iter().any(is_bare).then(|| "a number in a tuple must be a constant".into())
            }
            MdKind::CompileUnit if !self.units.contains(&node) => {
                Some("!llvm.dbg.cu does not list this compile unit".into())
            }
            _ => node::fault(self.ctx, self.release, node, lists),
        }
    }

    fn holds_location(&self, node: MdNode) -> bool {
        let data = node.data(self.ctx);
        data.kind() == MdKind::Tuple && data.references().any(|operand| operand.kind(self.ctx) == MdKind::Location)
    }

    fn survey(&self) -> Survey {
        let nodes: Vec<_> = (0..self.ctx.node_count()).map(MdNode::at).collect();
        let survey_batch = |lists: &mut CheckedLists, nodes: &[MdNode]| {
            let mut found = Survey::default();
            for &node in nodes {
                found.has_fault = found.has_fault || self.fault(node, lists).is_some();
                found.has_nested_location = found.has_nested_location || self.holds_location(node);
            }
            found
        };
        let parts = parallel::map(&nodes, |_| 1, CheckedLists::default, survey_batch);
        Survey {
            has_fault: parts.iter().any(|part| part.has_fault),
            has_nested_location: parts.iter().any(|part| part.has_nested_location),
        }
    }

    /// Reports the faults of the nodes that `roots` lead to, and that no earlier visit has seen.
    fn visit(&mut self, mut roots: Vec<MdNode>, allow_locations: bool, mut report: impl FnMut(Place, String)) {
        let mut lists = CheckedLists::default();
        roots.reverse();
        while let Some(node) = roots.pop() {
            if std::mem::replace(&mut self.seen[node], true) {
                continue;
            }
            let misplaced = || {
                let message = "of the attachments, only !dbg and !llvm.loop may hold a !DILocation";
                (!allow_locations && self.holds_location(node)).then(|| message.to_owned())
            };
            let data = node.data(self.ctx);
            if let Some(message) = self.fault(node, &mut lists).or_else(misplaced) {
                report(Place::new(data.pos()), message);
            }
            roots.extend(data.references().rev());
        }
    }
}
