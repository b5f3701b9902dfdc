//! Sending branches past the blocks that do nothing but branch on.

use irtool_ir::{Block, BuildError, Cfg, Editor, Inst, Op, Use, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fold_branch;
use crate::PassContext;
use crate::utility::phis::may_trap;

/// Whether a block only branches to `target`, and can go without taking loop hints or an address with it.
fn is_skippable(editor: &Editor<'_>, block: Block, target: Block) -> bool {
    let first = editor.block_insts(block).map(|inst| editor.inst(inst)).find(|inst| !inst.is_debug_info());
    first.is_some_and(|first| {
        first.op() == Op::Br && first.operands() == [target.into()] && first.metadata("llvm.loop").is_none()
    }) && block != target
        && editor.entry() != Some(block)
        && !editor.is_address_taken(block)
}

/// Skips empty blocks, the last of a chain first so that no edge is moved along it. `cfg` is the function's graph.
pub(super) fn skip_empty_blocks(editor: &mut Editor<'_>, cfg: &Cfg, cx: &mut PassContext) -> Result<bool, BuildError> {
    let mut changed = false;
    for &block in cfg.reverse_post_order().iter().rev() {
        let mut work: Vec<Block> =
            editor.predecessors(block).filter(|&from| is_skippable(editor, from, block)).collect();
        if work.is_empty() {
            continue;
        }
        work.sort_unstable_by_key(|&from| std::cmp::Reverse(cfg.position(from)));
        let is_loop_header = cfg.predecessors(block).iter().any(|&from| cfg.position(from) >= cfg.position(block));
        let mut target = Target::new(editor, block, is_loop_header);
        while let Some(empty) = work.pop() {
            if !is_skippable(editor, empty, block) {
                continue;
            }
            for from in target.skip(editor, empty)? {
                changed = true;
                // Looking at a switch after each of its cases would be quadratic: it waits for the next round.
                if editor.terminator(from).is_some_and(|terminator| editor.op(terminator) != Op::Switch) {
                    fold_branch(editor, from, cx);
                    work.push(from);
                }
            }
        }
    }
    Ok(changed)
}

/// A block that empty blocks lead to.
struct Target {
    block: Block,
    is_loop_header: bool,
    phis: Vec<Inst>,
    /// What each phi takes from each predecessor.
    incoming: FxHashMap<(Inst, Block), Value>,
}

impl Target {
    fn new(editor: &Editor<'_>, block: Block, is_loop_header: bool) -> Self {
        let phis: Vec<Inst> = editor.phis(block).collect();
        let entries = phis.iter().flat_map(|&phi| editor.incoming(phi).map(move |(value, from)| ((phi, from), value)));
        Self { block, is_loop_header, incoming: entries.collect(), phis }
    }

    /// Whether a block already comes here with other values than `empty` does.
    fn conflicts(&self, from: Block, empty: Block) -> bool {
        self.phis
            .iter()
            .any(|&phi| self.incoming.get(&(phi, from)).is_some_and(|v| Some(v) != self.incoming.get(&(phi, empty))))
    }

    /// Whether the values from both blocks can be computed on either way.
    fn can_select(&self, editor: &Editor<'_>, from: Block, empty: Block) -> bool {
        let entries = self.phis.iter().flat_map(|&phi| [(phi, from), (phi, empty)]);
        !entries.filter_map(|entry| self.incoming.get(&entry)).any(|&value| may_trap(editor.context(), value))
    }

    /// Erases `empty` if the branches to it can come straight here, and returns the block of each.
    fn skip(&mut self, editor: &mut Editor<'_>, empty: Block) -> Result<SmallVec<[Block; 2]>, BuildError> {
        let mut edges: SmallVec<[Use; 2]> =
            editor.uses(empty).filter(|edge| editor.op(edge.user()) != Op::Phi).collect();
        // The order of a use list depends on when it was built, which must not show in the phis.
        edges.sort_unstable_by_key(|edge| (edge.user(), edge.index()));
        let sources: SmallVec<[Block; 2]> = edges.iter().filter_map(|edge| editor.block_of(edge.user())).collect();
        let are_plain = edges.iter().all(|edge| matches!(editor.op(edge.user()), Op::Br | Op::CondBr | Op::Switch));
        // Where paths meet before a loop's header, threads that had diverged come together again: that block stays.
        if !are_plain || (self.is_loop_header && edges.len() > 1) {
            return Ok(SmallVec::new());
        }
        if sources.iter().any(|&from| self.conflicts(from, empty)) {
            match (&edges[..], &sources[..]) {
                (&[edge], &[from]) if editor.op(edge.user()) == Op::CondBr && self.can_select(editor, from, empty) => {
                    self.select(editor, edge, from, empty)?
                }
                _ => return Ok(SmallVec::new()),
            }
        }
        for (edge, &from) in edges.iter().zip(&sources) {
            editor.set_operand(edge.user(), edge.index(), self.block);
            for &phi in &self.phis {
                let Some(&value) = self.incoming.get(&(phi, empty)) else { continue };
                editor.add_incoming(phi, value, from)?;
                self.incoming.insert((phi, from), value);
            }
        }
        editor.erase_block(empty);
        Ok(sources)
    }

    /// Makes both ways of a conditional branch, one straight here and one through `empty`, bring the same values.
    fn select(&mut self, editor: &mut Editor<'_>, edge: Use, from: Block, empty: Block) -> Result<(), BuildError> {
        let condition = editor.operands(edge.user())[0];
        let mut entries: Vec<Use> = editor.uses(from).filter(|entry| editor.op(entry.user()) == Op::Phi).collect();
        entries.sort_unstable_by_key(|entry| entry.user());
        for entry in entries {
            let phi = entry.user();
            let (Some(&direct), Some(&through)) = (self.incoming.get(&(phi, from)), self.incoming.get(&(phi, empty)))
            else {
                continue;
            };
            if direct != through {
                let (if_true, if_false) = if edge.index() == 1 { (through, direct) } else { (direct, through) };
                let chosen = editor.before(edge.user()).select(condition, if_true, if_false)?;
                editor.set_operand(phi, entry.index() - 1, chosen);
                self.incoming.insert((phi, empty), chosen);
            }
        }
        Ok(())
    }
}
