//! `simplifycfg`: folds branches, and removes unreachable, empty and chained blocks.

mod forward;

use irtool_ir::{Block, BuildError, Cfg, Editor, Inst, Op, Type, Value};

use crate::{ParallelPass, PassContext, PassError};

/// Folds branches that can go only one way, removes unreachable and empty blocks, joins chains of blocks, and turns
/// a branch that only chooses between values into `select`.
///
/// It never copies an instruction or moves one past a branch, so a convergent call keeps the threads that it had.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SimplifyCfg {}

/// Each round is linear and follows its own consequences. The limit keeps contrived input from needing one per block.
const MAX_ROUNDS: usize = 16;

impl ParallelPass for SimplifyCfg {
    fn name(&self) -> &str {
        "simplifycfg"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let before = editor.blocks().count();
        let mut cfg = Cfg::new(editor);
        let mut changed = remove_unreachable_blocks(editor, &cfg);
        for _ in 0..MAX_ROUNDS {
            let folded = fold_and_join(editor, &cfg, cx)?;
            if folded {
                cfg.recompute(editor);
                remove_unreachable_blocks(editor, &cfg);
            }
            let forwarded = forward::skip_empty_blocks(editor, &cfg, cx)?;
            changed |= folded || forwarded;
            if !forwarded && !folded {
                break;
            }
            cfg.recompute(editor);
        }
        cx.count("blocks removed", before - editor.blocks().count());
        Ok(changed)
    }
}

/// Erases the blocks that `cfg`, the function's graph, does not reach, and returns whether that changed anything.
/// One whose address is taken stays, holding only `unreachable`.
pub fn remove_unreachable_blocks(editor: &mut Editor<'_>, cfg: &Cfg) -> bool {
    let is_stub = |block| {
        editor.is_address_taken(block) && editor.first_inst(block).map(|i| editor.op(i)) == Some(Op::Unreachable)
    };
    let dead: Vec<Block> = editor.blocks().filter(|&block| !cfg.is_reachable(block) && !is_stub(block)).collect();
    for &block in &dead {
        let next = editor.next_block(block);
        editor.erase_block(block);
        if editor.is_address_taken(block) {
            let stub = editor.create_inst(Op::Unreachable, Type::VOID, &[]);
            editor.place_block(block, next);
            editor.place_inst(stub, block, None);
        }
    }
    !dead.is_empty()
}

/// The one block that a conditional branch or a switch can go to.
fn only_destination(editor: &Editor<'_>, block: Block) -> Option<Block> {
    let terminator = editor.terminator(block)?;
    let operands = editor.operands(terminator);
    let known = |value: Value| value.as_const()?.as_int(editor.context());
    match (editor.op(terminator), operands.first().copied().and_then(known)) {
        (Op::CondBr, Some(condition)) => operands[1 + usize::from(condition.is_zero())].as_block(),
        (Op::Switch, Some(value)) => {
            let case = operands[2..].chunks_exact(2).find(|case| known(case[0]) == Some(value));
            case.map_or(operands[1], |case| case[1]).as_block()
        }
        (Op::CondBr | Op::Switch, None) => {
            let first = operands[1].as_block()?;
            editor.successors(block).all(|successor| successor == first).then_some(first)
        }
        _ => None,
    }
}

/// Makes a block's terminator a plain branch if it can go only one way.
fn fold_branch(editor: &mut Editor<'_>, block: Block, cx: &mut PassContext) -> bool {
    let folded = only_destination(editor, block).is_some_and(|to| editor.fold_terminator(block, to).is_ok());
    cx.count("branches folded", folded.into());
    folded
}

/// Goes forwards through the blocks, so that a phi that has lost an entry can decide a later branch in the same round.
fn fold_and_join(editor: &mut Editor<'_>, cfg: &Cfg, cx: &mut PassContext) -> Result<bool, BuildError> {
    let mut changed = false;
    for mut block in cfg.reverse_post_order().iter().copied() {
        let predecessors = {
            let mut all = editor.predecessors(block);
            (all.next(), all.next())
        };
        match predecessors {
            _ if editor.is_address_taken(block) || editor.entry() == Some(block) => {}
            (None, _) => {
                editor.erase_block(block);
                changed = true;
                continue;
            }
            (Some(only), None) if only != block => {
                if let Some(branch) = editor.terminator(only).filter(|&branch| editor.op(branch) == Op::Br) {
                    join(editor, branch, block, only)?;
                    (block, changed) = (only, true);
                }
            }
            _ => {}
        }
        changed |= fold_branch(editor, block, cx);
    }
    Ok(changed)
}

/// Appends `block` to `into`, whose `branch` is the only way to it.
fn join(editor: &mut Editor<'_>, branch: Inst, block: Block, into: Block) -> Result<(), BuildError> {
    while let Some(phi) = editor.first_inst(block).filter(|&inst| editor.op(inst) == Op::Phi) {
        if let Some(&value) = editor.operands(phi).first() {
            editor.replace_all_uses(phi, value);
        }
        editor.erase(phi);
    }
    editor.erase(branch);
    editor.merge_block(block, into)
}
