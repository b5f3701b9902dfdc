//! `strip-debug`: removes all debug information.

use irtool_ir::{Attachment, Context, Editor, GlobalId, Inst, MdData, MdKind, MdNode, Metadata, Module};
use rustc_hash::FxHashMap;

use crate::{ModulePass, PassContext, PassError};

/// Removes locations, debug records and intrinsics, and the debug metadata of globals, loops and the module.
/// It does so in `optnone` functions too.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StripDebug {}

/// How deep in a loop's hints locations are looked for. Follow-up hints nest once for each transformation.
const MAX_HINT_DEPTH: usize = 16;

fn is_debug_attachment(ctx: &Context, attachment: &Attachment) -> bool {
    attachment.node().kind(ctx) != MdKind::Tuple || matches!(&**attachment.kind().text(ctx), b"dbg" | b"heapallocsite")
}

/// Takes the debug information off instructions.
#[derive(Default)]
pub(super) struct Stripper {
    /// What each node of loop hints has become, so that the latches of a loop keep sharing one.
    hints: FxHashMap<MdNode, Option<MdNode>>,
}

impl Stripper {
    /// The hints without their locations; `None` if they were nothing else.
    fn strip_hints(&mut self, ctx: &Context, node: MdNode, depth: usize) -> Option<MdNode> {
        if node.kind(ctx) != MdKind::Tuple {
            return None;
        }
        if let Some(&done) = self.hints.get(&node) {
            return done;
        }
        self.hints.insert(node, Some(node));
        let strip = |operand: &Metadata| match operand.as_node().filter(|_| depth < MAX_HINT_DEPTH) {
            Some(inner) => self.strip_hints(ctx, inner, depth + 1).map(Metadata::from),
            None => Some(*operand),
        };
        let mut kept: Vec<Metadata> = node.operands(ctx).iter().filter_map(strip).collect();
        if kept == node.operands(ctx) {
            return Some(node);
        }
        let stripped = kept.iter().any(|&operand| operand != node.into()).then(|| {
            let new = ctx.reserve_node();
            kept.iter_mut().filter(|operand| **operand == node.into()).for_each(|itself| *itself = new.into());
            let mut data = MdData::new(MdKind::Tuple, &kept);
            data.set_distinct(node.data(ctx).is_distinct());
            let _ = ctx.define_node(new, data);
            new
        });
        self.hints.insert(node, stripped);
        stripped
    }

    /// Erases an instruction that is debug information, and strips any other. Returns whether that changed it.
    pub(super) fn strip(&mut self, editor: &mut Editor<'_>, inst: Inst) -> bool {
        let ctx = editor.context();
        if editor.inst(inst).is_debug_info() {
            editor.erase(inst);
            return true;
        }
        let kept = editor.attachments(inst).iter().filter(|attachment| !is_debug_attachment(ctx, attachment));
        let kept: Vec<Attachment> = kept
            .filter_map(|&attachment| match &**attachment.kind().text(ctx) {
                b"llvm.loop" => Some(Attachment::new(attachment.kind(), self.strip_hints(ctx, attachment.node(), 0)?)),
                _ => Some(attachment),
            })
            .collect();
        let changed = kept != editor.attachments(inst) || editor.location(inst).is_some();
        if changed {
            editor.set_attachments(inst, &kept);
            editor.set_location(inst, None);
        }
        changed
    }
}

impl ModulePass for StripDebug {
    fn name(&self) -> &str {
        "strip-debug"
    }

    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError> {
        let (mut stripper, mut stripped) = (Stripper::default(), 0);
        for id in module.function_ids() {
            let mut editor = module.edit(id);
            let insts: Vec<Inst> = editor.insts().collect();
            stripped += insts.into_iter().filter(|&inst| stripper.strip(&mut editor, inst)).count();
        }
        cx.count("instructions stripped", stripped);

        let (ctx, globals) = module.context_and_globals_mut();
        let mut intrinsics: Vec<GlobalId> = Vec::new();
        for id in globals.ids().collect::<Vec<GlobalId>>() {
            stripped += globals[id].attachments_mut().extract_if(.., |old| is_debug_attachment(ctx, old)).count();
            intrinsics
                .extend(globals[id].intrinsic().filter(|known| known.name().starts_with("llvm.dbg.")).map(|_| id));
        }
        let names = module.all_named_metadata().map(|(name, _)| name.text(module.context()).to_vec());
        let names: Vec<Vec<u8>> = names.filter(|name| name.starts_with(b"llvm.dbg.") || name == b"llvm.gcov").collect();
        intrinsics.iter().for_each(|&id| module.remove_global(id));
        stripped += names.into_iter().filter(|name| module.remove_named_metadata(name)).count();
        Ok(stripped != 0 || !intrinsics.is_empty())
    }
}
