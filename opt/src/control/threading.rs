//! `jump-threading`: sends a path past a branch whose outcome it decides.
//!
//! Each round plans on the function as it is, and then makes all its copies. A copy runs just when the original would
//! have, so what was learned about an edge stays true while the others are made.

use irtool_ir::{Block, Cfg, DomTree, Editor, Function, Op, Value};
use irtool_passes::{ParallelPass, PassContext, PassError, SimplifyCfg};
use smallvec::SmallVec;

use super::copy::{Allowance, Copier, can_copy, is_free};
use super::edges::{
    MAX_EDGES, can_redirect, has_convergent_calls, has_phis, sole_successor, take_metadata, value_from,
};
use super::facts::Facts;
use crate::values::simplify_with;

/// Where the way into a block decides its branch, gives that way a copy of the block without the branch.
///
/// It copies no loop header, so loops stay reducible. It leaves a function with a convergent call alone, since threads
/// would no longer meet where they did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JumpThreading {}

const MAX_ROUNDS: usize = 8;
/// The most instructions in a copy that cost something, and the most of any kind.
const MAX_COST: usize = 8;
const MAX_LENGTH: usize = 64;
/// How many operations deep a condition is followed.
const MAX_DEPTH: u32 = 5;

/// Some ways into a block that get a copy of it, and the operand of its terminator that they then take.
struct Thread {
    from: SmallVec<[Block; 2]>,
    taken: Option<usize>,
}

impl ParallelPass for JumpThreading {
    fn name(&self) -> &str {
        "jump-threading"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let mut budget = None;
        for round in 0..MAX_ROUNDS {
            let function = editor.function();
            let (cfg, tree) = (cx.get::<Cfg>(function), cx.get::<DomTree>(function));
            let planner = Planner { function, cfg: &cfg, tree: &tree };
            let mut plans: Vec<_> =
                cfg.reverse_post_order().iter().filter_map(|&block| Some((block, planner.plan(block)?))).collect();
            if plans.is_empty() || round == 0 && has_convergent_calls(function) {
                return Ok(round > 0);
            }
            // However many ways there are, the function at most doubles.
            let budget =
                budget.get_or_insert_with(|| 256 + function.instructions().filter(|it| !it.is_debug_info()).count());
            let mut allowance = Allowance::new(function);
            plans.retain(|(block, threads)| {
                if threads[0].from.len() == cfg.predecessors(*block).len() {
                    return true;
                }
                let left = budget.checked_sub(threads.len() * length(function, *block).min(MAX_LENGTH));
                left.filter(|_| allowance.admits(function, cx, &[*block])).map(|left| *budget = left).is_some()
            });
            if plans.is_empty() {
                return Ok(round > 0);
            }
            let mut copier = Copier::default();
            // From the end, so that the copy of a block inherits the edges that have been threaded out of it.
            for (block, threads) in plans.iter().rev() {
                for thread in threads {
                    let is_everyone = thread.from.len() == cfg.predecessors(*block).len();
                    let copy =
                        if is_everyone { *block } else { copier.copy(editor, &[*block], &thread.from).block(*block) };
                    if let Some(taken) = thread.taken {
                        take(editor, &mut copier, copy, taken)?;
                    }
                }
                cx.count("jumps threaded", threads.len());
            }
            copier.finish(editor, cx);
            SimplifyCfg::default().run(editor, cx)?;
            cx.invalidate(editor.function().id());
        }
        Ok(true)
    }
}

/// Makes a block go to one operand of its terminator.
fn take(editor: &mut Editor<'_>, copier: &mut Copier, block: Block, taken: usize) -> Result<(), PassError> {
    let Some(end) = editor.terminator(block) else { return Ok(()) };
    let (condition, to) = (editor.operands(end)[0], editor.operands(end)[taken].as_block());
    copier.revisit_value(condition);
    editor.successors(block).take(MAX_EDGES).for_each(|successor| copier.revisit(editor, successor));
    // The hints are those of a loop that this way may leave.
    take_metadata(editor, end, "llvm.loop");
    to.map(|to| editor.fold_terminator(block, to)).transpose()?;
    Ok(())
}

fn length(function: Function<'_>, block: Block) -> usize {
    function.block_insts(block).filter(|&inst| !function.inst(inst).is_debug_info()).take(MAX_LENGTH + 1).count()
}

struct Planner<'a> {
    function: Function<'a>,
    cfg: &'a Cfg,
    tree: &'a DomTree,
}

impl Planner<'_> {
    fn is_loop_header(&self, block: Block) -> bool {
        self.cfg.predecessors(block).iter().any(|&from| self.cfg.position(from) >= self.cfg.position(block))
    }

    /// Whether the ways into a block can be told apart at little cost.
    fn is_simple_join(&self, block: Block) -> bool {
        self.cfg.predecessors(block).len() <= MAX_EDGES && !self.is_loop_header(block)
    }

    /// What a copy of a block costs, if one may be made.
    fn cost(&self, block: Block) -> Option<usize> {
        let function = self.function;
        let is_pad = |inst| function.op(inst).is_exception_pad();
        let is_allowed = length(function, block) <= MAX_LENGTH
            && self.cfg.successors(block).len() <= MAX_EDGES
            && can_copy(function, block)
            && !function.block_insts(block).any(is_pad);
        is_allowed.then(|| function.block_insts(block).filter(|&inst| !is_free(function, inst)).count())
    }

    fn plan(&self, block: Block) -> Option<Vec<Thread>> {
        let (function, predecessors) = (self.function, self.cfg.predecessors(block));
        let end = function.terminator(block).filter(|&end| matches!(function.op(end), Op::CondBr | Op::Switch))?;
        if !self.is_simple_join(block) || self.cfg.successors(block).len() > 4 * MAX_EDGES {
            return None;
        }
        let mut threads: Vec<Thread> = Vec::new();
        for &from in
            predecessors.iter().filter(|&&from| self.cfg.is_reachable(from) && can_redirect(&function, from, block))
        {
            let taken = self.outcome(&[block, from]);
            let destination = |taken: Option<usize>| taken.map(|index| function.operands(end)[index]);
            match threads.iter_mut().find(|it| taken.is_some() && destination(it.taken) == destination(taken)) {
                Some(thread) => thread.from.push(from),
                None if taken.is_some() || predecessors.len() > 1 && self.is_decided_before(block, from) => {
                    threads.push(Thread { from: [from].into_iter().collect(), taken });
                }
                None => {}
            }
        }
        let needs_no_copy = threads.first()?.from.len() == predecessors.len();
        (needs_no_copy || self.cost(block)? <= MAX_COST).then_some(threads)
    }

    /// Whether `from` only joins ways of which some decide the branch of `block`. A copy of `block` then becomes part
    /// of it, and the next round threads those ways.
    fn is_decided_before(&self, block: Block, from: Block) -> bool {
        let before = self.cfg.predecessors(from);
        (2..=16).contains(&before.len())
            && sole_successor(&self.function, from).is_some()
            && has_phis(&self.function, from)
            && self.is_simple_join(from)
            && before.iter().any(|&it| self.cfg.is_reachable(it) && self.outcome(&[block, from, it]).is_some())
            && self.cost(from).zip(self.cost(block)).is_some_and(|(a, b)| a + b <= MAX_COST)
    }

    /// The operand that the terminator of a path's last block takes. The path is given from its end.
    fn outcome(&self, path: &[Block]) -> Option<usize> {
        let (function, ctx) = (self.function, self.function.context());
        let end = function.terminator(path[0])?;
        let facts = Facts::on_edge(function, self.cfg, self.tree, path[path.len() - 1], path[path.len() - 2]);
        let operands = function.operands(end);
        let known = self.evaluate(operands[0], path, &facts, MAX_DEPTH);
        let number = known.as_const()?.as_int(ctx)?;
        Some(match function.op(end) {
            Op::CondBr => 1 + usize::from(number.is_zero()),
            _ => operands[2..].chunks_exact(2).position(|case| case[0] == known).map_or(1, |case| 3 + 2 * case),
        })
    }

    /// What a value is at the end of a path. No block that it is translated through is a loop header, so no values
    /// of different iterations meet.
    fn evaluate(&self, value: Value, path: &[Block], facts: &Facts, depth: u32) -> Value {
        let function = self.function;
        let Some(inst) = function.definition(value).filter(|_| depth > 0) else {
            return facts.constant(function, value).unwrap_or(value);
        };
        if let Some(known) = facts.constant(function, value) {
            return known;
        }
        let place = path[..path.len() - 1].iter().position(|&block| inst.block() == Some(block));
        match (inst.op(), place) {
            (Op::Phi, Some(place)) => value_from(&function, inst.id(), path[place + 1])
                .map_or(value, |incoming| self.evaluate(incoming, path, facts, depth - 1)),
            // What a `freeze` gives must be the same for all its users.
            (Op::Phi | Op::Freeze | Op::Load(_), _) => value,
            (op, _) if inst.operands().len() > 3 || op.is_terminator() => value,
            (op, _) if place.is_none() && !matches!(op, Op::ICmp(_)) => value,
            (op, _) => {
                let operands: SmallVec<[Value; 3]> =
                    inst.operands().iter().map(|&operand| self.evaluate(operand, path, facts, depth - 1)).collect();
                let decided = match op {
                    Op::ICmp(predicate) if inst.ty() == irtool_ir::Type::I1 => {
                        facts.decide(function, predicate, operands[0], operands[1])
                    }
                    _ => None,
                };
                let simplified = || simplify_with(inst, &operands).filter(|&simpler| simpler != value);
                let simpler = decided.or_else(|| (operands[..] != *inst.operands()).then(simplified)?);
                simpler.map_or(value, |simpler| facts.constant(function, simpler).unwrap_or(simpler))
            }
        }
    }
}
