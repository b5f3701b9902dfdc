//! Questions about the edges between blocks, and edits of them that keep the phis right.

use irtool_ir::{Block, Body, BuildError, Editor, Function, Inst, Op, Type, Use, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::analysis::speculation::is_convergent;

/// An edit that reads all the edges of a block for each of them leaves a block with more alone.
pub(crate) const MAX_EDGES: usize = 128;

/// The instructions of a block, but for its phis, its debug information and its terminator.
pub(crate) fn work_of<'m>(function: Function<'m>, block: Block) -> impl Iterator<Item = Inst> + use<'m> {
    function.body().block_insts(block).filter(move |&inst| {
        function.op(inst) != Op::Phi && !function.op(inst).is_terminator() && !function.inst(inst).is_debug_info()
    })
}

/// The nearest instruction before another in its block that is not debug information.
pub(crate) fn previous(function: Function<'_>, inst: Inst) -> Option<Inst> {
    std::iter::successors(function.prev_inst(inst), |&inst| function.prev_inst(inst))
        .find(|&inst| !function.inst(inst).is_debug_info())
}

/// Where the only edge to a block comes from.
pub(crate) fn sole_predecessor(body: &Body, block: Block) -> Option<Block> {
    let mut all = body.predecessors(block);
    all.next().filter(|_| all.next().is_none() && !body.is_address_taken(block))
}

/// Where a block goes, if it ends in a plain branch.
pub(crate) fn sole_successor(body: &Body, block: Block) -> Option<Block> {
    body.terminator(block).filter(|&end| body.op(end) == Op::Br).and_then(|end| body.operands(end)[0].as_block())
}

/// The condition of the branch that ends a block, and where it goes if that is true and if it is false.
pub(crate) fn conditional_branch(body: &Body, block: Block) -> Option<(Value, Block, Block)> {
    let operands = body.operands(body.terminator(block).filter(|&end| body.op(end) == Op::CondBr)?);
    Some((operands[0], operands[1].as_block()?, operands[2].as_block()?))
}

pub(crate) fn has_phis(body: &Body, block: Block) -> bool {
    body.phis(block).next().is_some()
}

pub(crate) fn has_convergent_calls(function: Function<'_>) -> bool {
    function.instructions().any(is_convergent)
}

/// Whether the edges from one block to another can be given a new destination.
pub(crate) fn can_redirect(body: &Body, from: Block, to: Block) -> bool {
    let is_pad =
        || body.block_insts(to).map(|inst| body.op(inst)).find(|&op| op != Op::Phi).is_some_and(Op::is_exception_pad);
    match body.terminator(from).map(|end| body.op(end)) {
        Some(Op::Br | Op::CondBr | Op::Switch) => true,
        Some(Op::Invoke(_)) => !is_pad(),
        _ => false,
    }
}

/// What a phi takes from a predecessor.
pub(crate) fn value_from(body: &Body, phi: Inst, from: Block) -> Option<Value> {
    body.incoming(phi).find(|&(_, block)| block == from).map(|(value, _)| value)
}

/// Uses in an order that does not depend on when their list was built.
pub(crate) fn in_order(uses: impl Iterator<Item = Use>) -> SmallVec<[Use; 8]> {
    let mut uses: SmallVec<[Use; 8]> = uses.collect();
    uses.sort_unstable_by_key(|usage| (usage.user(), usage.index()));
    uses
}

/// The places where phis name a block.
pub(crate) fn entries_of(body: &Body, from: Block) -> SmallVec<[Use; 8]> {
    in_order(body.uses(from).filter(|usage| body.op(usage.user()) == Op::Phi))
}

/// Each phi of `to` with what it takes from `from`, at a cost that does not grow with the other edges to `to`.
pub(crate) fn values_from(body: &Body, from: Block, to: Block) -> SmallVec<[(Inst, Value); 4]> {
    let entries = entries_of(body, from).into_iter().filter(|entry| body.block_of(entry.user()) == Some(to));
    let mut values: SmallVec<[_; 4]> =
        entries.map(|it| (it.user(), body.operands(it.user())[it.index() - 1])).collect();
    values.dedup();
    values
}

/// The block in which an operand must be available: for a phi, the predecessor that it comes from.
pub(crate) fn block_of_use(body: &Body, usage: Use) -> Option<Block> {
    match body.op(usage.user()) {
        Op::Phi => body.operands(usage.user())[usage.index() | 1].as_block(),
        Op::Wrap { .. } => body.block_of(body.users(usage.user()).next()?),
        _ => body.block_of(usage.user()),
    }
}

/// Gives a block another terminator, and each phi one entry for each edge. A phi of a new successor must have one.
pub(crate) fn set_terminator(editor: &mut Editor<'_>, block: Block, op: Op, operands: &[Value]) {
    let Some(old) = editor.terminator(block) else { return };
    let mut edges = FxHashMap::<Block, usize>::default();
    operands.iter().filter_map(|operand| operand.as_block()).for_each(|to| *edges.entry(to).or_default() += 1);
    for entries in entries_of(editor, block).chunk_by(|a, b| a.user() == b.user()) {
        let phi = entries[0].user();
        let wanted = editor.block_of(phi).and_then(|to| edges.get(&to)).map_or(0, |&count| count);
        let value = editor.operands(phi)[entries[0].index() - 1];
        for entry in entries.iter().skip(wanted).rev() {
            editor.remove_incoming_at(phi, entry.index() / 2);
        }
        (entries.len()..wanted).for_each(|_| editor.push_operands(phi, &[value, block.into()]));
    }
    let new = editor.create_inst(op, Type::VOID, operands);
    editor.place_inst(new, block, None);
    editor.copy_metadata(old, new);
    editor.set_attachments(new, &[]);
    editor.erase(old);
}

/// Takes the metadata of one kind off an instruction.
pub(crate) fn take_metadata(editor: &mut Editor<'_>, inst: Inst, kind: &str) -> Option<irtool_ir::MdNode> {
    let (node, symbol) = (editor.inst(inst).metadata(kind)?, editor.context().symbol(kind));
    editor.set_metadata(inst, symbol, None);
    Some(node)
}

/// Makes the edges from some blocks to `old` lead to `new`. Returns each phi of `old` with the entries that it lost.
pub(crate) fn move_edges(editor: &mut Editor<'_>, from: &[Block], old: Block, new: Block) -> Vec<(Inst, Vec<Value>)> {
    let from: FxHashSet<Block> = from.iter().copied().collect();
    let is_moved = |user| editor.op(user).is_terminator() && editor.block_of(user).is_some_and(|it| from.contains(&it));
    for edge in in_order(editor.uses(old).filter(|edge| is_moved(edge.user()))) {
        editor.set_operand(edge.user(), edge.index(), new);
    }
    let phis: Vec<Inst> = editor.phis(old).collect();
    let split = |phi| {
        let (mut moved, mut kept) = (Vec::new(), Vec::new());
        for (value, block) in editor.incoming(phi) {
            (if from.contains(&block) { &mut moved } else { &mut kept }).extend([value, block.into()]);
        }
        editor.set_operands(phi, &kept);
        (phi, moved)
    };
    phis.into_iter().map(split).collect()
}

/// Sends the edges from some blocks to `to` through a new block, which is placed before `before`.
pub(crate) fn gather_edges(
    editor: &mut Editor<'_>,
    from: &[Block],
    to: Block,
    before: Option<Block>,
) -> Result<Block, BuildError> {
    let middle = editor.create_block();
    editor.place_block(middle, before);
    for (phi, entries) in move_edges(editor, from, to, middle) {
        let value = match entries.first() {
            Some(&first) if entries.iter().step_by(2).all(|&value| value == first) => first,
            _ => {
                let ty = editor.inst_type(phi);
                editor.append_inst(middle, Op::Phi, ty, &entries).into()
            }
        };
        editor.push_operands(phi, &[value, middle.into()]);
    }
    let location = from.first().and_then(|&first| editor.location(editor.terminator(first)?));
    editor.at_end(middle).set_debug_location(location).br(to)?;
    Ok(middle)
}
