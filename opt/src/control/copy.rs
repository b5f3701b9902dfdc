//! Copying blocks for some of the paths that enter them: the edit behind threading, rotation and unrolling.
//!
//! Mending SSA form takes a dominator tree, so it is done once for many copies. Until then, a use of a value that has
//! been copied means whichever copy ran last.

use indexmap::IndexMap;
use irtool_ir::{Block, Cfg, Editor, Function, Inst, Intrinsic, Op, Value};
use irtool_passes::{Frontiers, PassContext, SsaUpdater, remove_unreachable_blocks};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cleanup::fold;
use super::edges::{block_of_use, entries_of, in_order, move_edges, take_metadata};
use crate::analysis::speculation::can_duplicate;

/// Whether a block may be copied.
pub(crate) fn can_copy(function: Function<'_>, block: Block) -> bool {
    let is_plain =
        |inst| !matches!(function.op(inst), Op::CatchRet | Op::CleanupRet) && can_duplicate(function.inst(inst));
    !function.is_address_taken(block) && function.block_insts(block).all(is_plain)
}

/// Whether an instruction turns into no machine code.
pub(crate) fn is_free(function: Function<'_>, inst: Inst) -> bool {
    use Intrinsic::*;
    let inst = function.inst(inst);
    matches!(inst.op(), Op::Phi | Op::Br | Op::Freeze | Op::ExtractValue(_) | Op::InsertValue(_))
        || inst.is_debug_info()
        || matches!(inst.called_intrinsic(), Some(LifetimeStart | LifetimeEnd | Assume | ExperimentalNoaliasScopeDecl))
}

/// A bound on the work of mending SSA form after a batch of copies. That work is the iterated frontier of what is
/// copied, which in deeply nested code is as long as the function.
pub(crate) struct Allowance(Option<usize>);

impl Allowance {
    /// No function of up to this many blocks is held to it.
    const SMALL: usize = 256;

    pub(crate) fn new(function: Function<'_>) -> Self {
        let blocks = function.blocks().count();
        Self((blocks > Self::SMALL).then_some(8 * blocks))
    }

    /// Whether some blocks may still be copied.
    pub(crate) fn admits(&mut self, function: Function<'_>, cx: &mut PassContext, blocks: &[Block]) -> bool {
        let Some(left) = &mut self.0 else { return true };
        if *left != 0 {
            *left = left.saturating_sub(cx.get::<Frontiers>(function).iterated(blocks.iter().copied()).len());
        }
        *left != 0
    }
}

/// The copy of each block and instruction.
pub(crate) struct Images(FxHashMap<Value, Value>);

impl Images {
    fn value(&self, original: Value) -> Value {
        self.0.get(&original).copied().unwrap_or(original)
    }

    pub(crate) fn block(&self, original: Block) -> Block {
        self.value(original.into()).as_block().unwrap_or(original)
    }
}

/// A batch of copies.
#[derive(Default)]
pub(crate) struct Copier {
    /// The copies of each value that is used beyond what was copied.
    copies: IndexMap<Inst, Vec<Inst>, FxBuildHasher>,
    /// What may have become simpler.
    touched: Vec<Inst>,
}

impl Copier {
    /// Copies blocks that are entered only at the first, and sends the edges from `from` to its copy. Edges back to
    /// the first block lead to the original, so copying a loop peels off one iteration.
    pub(crate) fn copy(&mut self, editor: &mut Editor<'_>, blocks: &[Block], from: &[Block]) -> Images {
        let entry = blocks[0];
        let originals: Vec<Inst> = blocks.iter().flat_map(|&block| editor.block_insts(block)).collect();
        drop_declared_scopes(editor, &originals);
        let mut images = Images(FxHashMap::default());
        for &block in blocks {
            let copy = editor.create_block();
            editor.place_block(copy, Some(entry));
            images.0.insert(block.into(), copy.into());
        }
        let is_inside =
            |images: &Images, block: Option<Block>| block.is_some_and(|it| images.0.contains_key(&it.into()));
        let mut leaving: Vec<_> = blocks.iter().flat_map(|&block| entries_of(editor, block)).collect();
        leaving
            .retain(|it| editor.block_of(it.user()) == Some(entry) || !is_inside(&images, editor.block_of(it.user())));
        let leaving: Vec<(Inst, [Value; 2])> = leaving
            .iter()
            .map(|it| (it.user(), [1, 0].map(|back| editor.operands(it.user())[it.index() - back])))
            .collect();
        let escapes =
            |&inst: &Inst| editor.all_uses(inst).any(|usage| !is_inside(&images, block_of_use(editor, usage)));
        let escaping: Vec<bool> = originals.iter().map(escapes).collect();

        let first_copy = self.touched.len();
        for (&inst, escapes) in originals.iter().zip(escaping) {
            let (copy, block) = (editor.clone_inst(inst), images.block(editor.block_of(inst).unwrap_or(entry)));
            editor.place_inst(copy, block, None);
            images.0.insert(inst.into(), copy.into());
            self.touched.push(copy);
            if escapes {
                self.copies.entry(inst).or_default().push(copy);
            }
        }
        self.touched[first_copy..].iter().for_each(|&copy| remap(editor, copy, &images, entry));
        for (phi, entries) in move_edges(editor, from, entry, images.block(entry)) {
            if let Some(copy) = images.value(phi.into()).as_inst() {
                editor.set_operands(copy, &entries);
            }
            self.touched.push(phi);
        }
        for (phi, entry) in leaving {
            editor.push_operands(phi, &entry.map(|value| images.value(value)));
            self.touched.push(phi);
        }
        images
    }

    /// Has the phis of a block looked at again, because it has lost an edge.
    pub(crate) fn revisit(&mut self, editor: &Editor<'_>, block: Block) {
        self.touched.extend(editor.phis(block));
    }

    /// Has a value looked at again, because it has lost a use.
    pub(crate) fn revisit_value(&mut self, value: Value) {
        self.touched.extend(value.as_inst());
    }

    /// Mends SSA form, removes what can no longer run, and simplifies the copies.
    pub(crate) fn finish(mut self, editor: &mut Editor<'_>, cx: &mut PassContext) {
        let id = editor.function().id();
        cx.invalidate(id);
        let cfg = cx.get::<Cfg>(editor.function());
        for (original, copies) in self.copies {
            let all = copies.into_iter().chain([original]);
            let definitions: Vec<_> = all.filter_map(|inst| Some((editor.block_of(inst)?, inst.into()))).collect();
            let mut updater = SsaUpdater::new(editor.function(), cx, editor.inst_type(original), definitions);
            let home = editor.block_of(original);
            let is_elsewhere = |usage: &_| block_of_use(editor, *usage) != home;
            let (debug, real): (Vec<_>, Vec<_>) = in_order(editor.all_uses(original).filter(is_elsewhere))
                .into_iter()
                .partition(|usage| matches!(editor.op(usage.user()), Op::Wrap { .. }));
            real.into_iter().for_each(|usage| updater.rewrite_use(editor, usage));
            // Debug information must not be the reason for a phi.
            for usage in debug {
                let known = block_of_use(editor, usage).and_then(|block| updater.existing_value_at_start(block));
                let lost = editor.context().poison(editor.inst_type(original));
                editor.set_operand(usage.user(), usage.index(), known.unwrap_or(lost.into()));
            }
            self.touched.extend(updater.phis());
        }
        remove_unreachable_blocks(editor, &cfg);
        fold(editor, &self.touched);
        cx.invalidate(id);
    }
}

fn remap(editor: &mut Editor<'_>, copy: Inst, images: &Images, entry: Block) {
    let is_terminator = editor.op(copy).is_terminator();
    for index in 0..editor.operands(copy).len() {
        let operand = editor.operands(copy)[index];
        if let Some(wrap) = operand.as_wrapped() {
            remap(editor, wrap, images, entry);
        } else if let Some(&image) = images.0.get(&operand).filter(|_| !(is_terminator && operand == entry.into())) {
            editor.set_operand(copy, index, image);
        }
    }
}

/// An alias scope holds for one run of its declaration, and would come to speak of accesses from different runs.
fn drop_declared_scopes(editor: &mut Editor<'_>, insts: &[Inst]) {
    if insts.iter().any(|&inst| editor.inst(inst).called_intrinsic() == Some(Intrinsic::ExperimentalNoaliasScopeDecl)) {
        for &inst in insts {
            take_metadata(editor, inst, "alias.scope");
            take_metadata(editor, inst, "noalias");
        }
    }
}
