//! Moving an operation into the phi or the `select` that feeds it, and out of the entries of a phi.

use irtool_ir::{Block, CastOp, Inst, Instruction, Op, Type, Value};
use irtool_passes::has_standard_meaning;
use smallvec::SmallVec;

use super::{Combiner, Outcome, Rewritten};
use crate::analysis::speculation::{drop_line, intersect, is_same_operation};
use crate::values::simplify::simplify_given;

/// A phi with more entries is left alone.
const MAX_ENTRIES: usize = 16;

/// The position of the one operand that is no constant, in an operation that can be computed anywhere.
fn sole_variable(inst: Instruction<'_>) -> Option<usize> {
    let is_movable = match inst.op() {
        Op::Binary(op) => !op.is_int_division(),
        Op::Cast(op) => op != CastOp::BitCast,
        op => matches!(op, Op::ICmp(_) | Op::FCmp(_) | Op::ExtractValue(_)),
    };
    let mut variables = inst.operands().iter().enumerate().filter(|operand| operand.1.as_const().is_none());
    let (position, _) = is_movable.then(|| variables.next())??;
    variables.next().is_none().then_some(position)
}

impl Combiner<'_, '_> {
    /// What an instruction simplifies to with another value for one operand.
    fn given(&self, inst: Inst, position: usize, value: Value) -> Option<Value> {
        let mut operands: SmallVec<[Value; 2]> = self.editor.operands(inst).into();
        operands[position] = value;
        simplify_given(self.editor.inst(inst), &operands, &self.known)
    }

    /// `op(select(c, a, b), k)` becomes `select(c, op(a, k), op(b, k))` where those simplify, and likewise for a phi.
    pub(super) fn distribute(&mut self, inst: Inst) -> Rewritten {
        let (function, ty) = (self.editor.function(), self.editor.inst_type(inst));
        let found = sole_variable(function.inst(inst))
            .and_then(|at| Some((at, function.definition(function.operands(inst)[at])?)));
        let Some((position, choice)) = found.filter(|found| matches!(found.1.op(), Op::Select | Op::Phi)) else {
            return Ok(Outcome::Kept);
        };
        let takes_member = |user: Inst| matches!(function.op(user), Op::ExtractValue(_));
        let goes_away = match function.uses(choice.id()).take(MAX_ENTRIES).count() {
            1 => true,
            uses => uses < MAX_ENTRIES && function.users(choice.id()).all(takes_member),
        };
        match (choice.op(), choice.operands()) {
            _ if !has_standard_meaning(function.inst(inst)) => Ok(Outcome::Kept),
            (Op::Select, &[condition, a, b]) if goes_away || ty == Type::I1 => {
                let arms = [a, b].map(|arm| self.given(inst, position, arm));
                let [Some(a), Some(b)] = arms else { return Ok(Outcome::Kept) };
                self.editor.before(inst).select(condition, a, b).map(Outcome::Replaced)
            }
            (Op::Phi, entries) if goes_away && entries.len() <= 2 * MAX_ENTRIES => {
                self.through_phi(inst, position, choice.id())
            }
            _ => Ok(Outcome::Kept),
        }
    }

    /// One entry need not simplify, if the operation can be done on its way in and no oftener than before.
    fn through_phi(&mut self, inst: Inst, position: usize, phi: Inst) -> Rewritten {
        let (function, block) = (self.editor.function(), self.editor.block_of(phi));
        let takes_member = matches!(function.op(inst), Op::ExtractValue(_));
        let (mut entries, mut computed) = (SmallVec::<[(Value, Block); 4]>::new(), None);
        for (value, from) in function.incoming(phi) {
            let simple = self.cfg.is_reachable(from).then(|| self.given(inst, position, value));
            let Some(simple) = simple else { return Ok(Outcome::Kept) };
            if simple.is_none() {
                let is_forward = self.cfg.position(from) < block.and_then(|block| self.cfg.position(block));
                let suits = |&end: &Inst| {
                    function.op(end) == Op::Br
                        || takes_member
                            && function.op(end) == Op::CondBr
                            && self.cfg.successors(from)[0] != self.cfg.successors(from)[1]
                };
                let end = function
                    .terminator(from)
                    .filter(suits)
                    .filter(|_| is_forward && (takes_member || function.block_of(inst) == block));
                let (Some(end), None) = (end, computed) else { return Ok(Outcome::Kept) };
                computed = Some((entries.len(), end));
            }
            entries.push((simple.unwrap_or(value), from));
        }
        if let Some((index, end)) = computed {
            let copy = self.editor.clone_inst(inst);
            self.editor.set_operand(copy, position, entries[index].0);
            self.editor.move_before(copy, end);
            drop_line(self.editor, copy);
            entries[index].0 = copy.into();
        }
        let ty = self.editor.inst_type(inst);
        Ok(Outcome::Replaced(self.editor.before(phi).phi(ty, &entries)?.into()))
    }

    /// `phi(op(a, k), op(b, k))` becomes `op(phi(a, b), k)` where nothing else uses the operations.
    pub(super) fn common_operation(&mut self, phi: Inst) -> Rewritten {
        let function = self.editor.function();
        let common = || {
            let first = function.definition(*function.operands(phi).first()?)?;
            let position = sole_variable(first).filter(|_| !matches!(first.op(), Op::ExtractValue(_)))?;
            let (block, ty) = (function.block_of(phi)?, function.type_of(first.operands()[position]));
            let entries = function.incoming(phi).map(|(value, from)| {
                let inst = function.definition(value).filter(|&inst| is_same_operation(first, inst))?;
                let mut pairs = first.operands().iter().zip(inst.operands()).enumerate();
                let is_alike =
                    pairs.all(|(at, (&a, &b))| if at == position { function.type_of(b) == ty } else { a == b });
                // Into the header of a loop, it would be done each time round.
                let is_forward = self.cfg.is_reachable(from) && self.cfg.position(from) < self.cfg.position(block);
                let suits = is_alike && is_forward && function.uses(value).nth(1).is_none();
                suits.then_some((inst.id(), (inst.operands()[position], from)))
            });
            let (insts, entries): (Vec<Inst>, Vec<_>) = entries.collect::<Option<_>>()?;
            has_standard_meaning(first).then_some((insts, entries, position, ty, block))
        };
        let Some((insts, entries, position, ty, block)) = common() else { return Ok(Outcome::Kept) };
        let Some(start) = self.editor.at_start(block).current_inst() else { return Ok(Outcome::Kept) };
        let merged = self.editor.before(phi).phi(ty, &entries)?;
        let copy = self.editor.clone_inst(insts[0]);
        self.editor.set_operand(copy, position, merged);
        self.editor.move_before(copy, start);
        insts[1..].iter().for_each(|&other| intersect(self.editor, copy, other));
        drop_line(self.editor, copy);
        Ok(Outcome::Replaced(copy.into()))
    }
}
