//! `instcombine`: applies the rules, and what they cannot say, until nothing more changes.
//!
//! Instructions are visited in reverse post-order, so the facts about operands are there when they are needed. What a
//! change makes is visited next, and what it touches goes to the back of the queue. The edges stay as they are.

mod calls;
mod choices;
mod control;
mod members;
mod pointers;
mod unused;

use std::collections::VecDeque;

use irtool_conventions::Numbering;
use irtool_ir::{BinaryOp, BuildError, Cfg, Editor, Flags, Id, IdMap, Inst, Instruction, Intrinsic, Module, Op, Value};
use irtool_passes::{Analyses, ParallelPass, PassContext, PassError};
use smallvec::SmallVec;

pub(super) use self::calls::unchecked;
use super::facts::{Known, no_wrap};
use super::operation::Operation;
use super::rules::Match;
use super::simplify::{by_structure, only_value};
use crate::analysis::target::Target;

/// How many times the size of a function its visits may add up to.
const WORK_FACTOR: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Mode {
    SimplifyOnly,
    #[default]
    Combine,
    Last,
}

/// Rewrites instructions to fewer or simpler ones, and erases those that are left unused.
#[derive(Clone, Debug, Default)]
pub struct InstCombine {
    mode: Mode,
}

impl InstCombine {
    /// `instsimplify`, which makes no new instruction.
    pub fn simplify_only() -> Self {
        Self { mode: Mode::SimplifyOnly }
    }

    /// `instcombine<last>`, for the end of a pipeline. It also drops `llvm.assume`, gives `llvm.is.constant` and
    /// `llvm.objectsize` the answers that say nothing, and moves instructions into the one branch that uses them.
    pub fn last() -> Self {
        Self { mode: Mode::Last }
    }
}

/// What became of an instruction.
enum Outcome {
    Kept,
    /// It was changed in place.
    Changed,
    Replaced(Value),
    /// It does nothing, and has no result that is used.
    Needless,
}

type Rewritten = Result<Outcome, BuildError>;

/// The flags against wrapping that an instruction lacks and the facts allow.
pub(super) fn provable_flags(inst: Instruction<'_>, known: &Known) -> Flags {
    use BinaryOp::*;
    let missing = (Flags::NUW | Flags::NSW) - inst.flags();
    let provable = || {
        let (Op::Binary(op @ (Add | Sub | Mul | Shl)), &[lhs, rhs]) = (inst.op(), inst.operands()) else { return None };
        let (lhs, rhs) = (known.facts(inst.function(), lhs)?, known.facts(inst.function(), rhs)?);
        let holds =
            |&signed: &bool| missing.contains(no_wrap(signed)) && lhs.overflows(op, &rhs, signed) == Some(false);
        Some([false, true].into_iter().filter(holds).map(no_wrap).collect())
    };
    provable().unwrap_or_default()
}

struct Combiner<'a, 'm> {
    editor: &'a mut Editor<'m>,
    cfg: &'a Cfg,
    mode: Mode,
    /// SPIR-V wants types kept in addresses, and has no instruction for some intrinsics.
    is_for_spirv: bool,
    has_min_max: bool,
    known: Known,
    queue: VecDeque<Inst>,
    is_queued: IdMap<Inst, bool>,
    work_left: usize,
    changes: usize,
}

impl Combiner<'_, '_> {
    fn enqueue(&mut self, inst: Inst) {
        if !std::mem::replace(&mut self.is_queued[inst], true) {
            self.queue.push_back(inst);
        }
    }

    fn enqueue_users(&mut self, inst: Inst) {
        for user in self.editor.users(inst) {
            self.work_left = self.work_left.saturating_sub(1);
            if !std::mem::replace(&mut self.is_queued[user], true) {
                self.queue.push_back(user);
            }
        }
    }

    fn is_dead(&self, inst: Inst) -> bool {
        !self.editor.is_used(inst) && self.editor.inst(inst).is_removable_if_unused()
    }

    /// Erases the values that have lost their last use. One with fewer uses may now fit a rule.
    fn release(&mut self, mut values: SmallVec<[Value; 8]>) {
        while let Some(value) = values.pop() {
            let Some(inst) = value.as_inst().filter(|&inst| self.editor.block_of(inst).is_some()) else { continue };
            if self.is_dead(inst) {
                values.extend_from_slice(self.editor.operands(inst));
                self.editor.erase(inst);
            } else if self.editor.uses(inst).nth(1).is_none() {
                self.enqueue(inst);
                self.enqueue_users(inst);
            }
        }
    }

    fn erase(&mut self, inst: Inst) {
        let operands = self.editor.operands(inst).into();
        self.editor.erase(inst);
        self.release(operands);
        self.changes += 1;
    }

    /// Gives an instruction other operands.
    fn change(&mut self, inst: Inst, operands: &[Value]) -> Outcome {
        let old = self.editor.operands(inst).into();
        self.editor.set_operands(inst, operands);
        self.release(old);
        Outcome::Changed
    }

    fn may_make(&self, operation: Operation) -> bool {
        match operation {
            Operation::Call(Intrinsic::Fabs) => true,
            Operation::Call(Intrinsic::Fshl | Intrinsic::UsubSat) if self.is_for_spirv => false,
            // The last of these came with LLVM 12.
            Operation::Call(_) => self.has_min_max,
            _ => true,
        }
    }

    /// Puts a constant on the right of an operation that allows it.
    fn order_operands(&mut self, inst: Inst) -> Outcome {
        let op = match self.editor.op(inst) {
            Op::ICmp(predicate) => Op::ICmp(predicate.swapped()),
            Op::Binary(op) if Operation::Binary(op).commuted().is_some() => Op::Binary(op),
            _ => return Outcome::Kept,
        };
        match *self.editor.operands(inst) {
            [lhs, rhs] if lhs.as_const().is_some() && rhs.as_const().is_none() => {
                self.editor.set_op(inst, op);
                self.editor.set_operands(inst, &[rhs, lhs]);
                Outcome::Changed
            }
            _ => Outcome::Kept,
        }
    }

    fn rewrite(&mut self, inst: Inst) -> Rewritten {
        let view = self.editor.inst(inst);
        let (op, operands) = (view.op(), view.operands());
        let facts = self.known.derive(view, operands);
        self.known.note(inst.into(), facts);
        if let Some(value) = by_structure(view, operands).or_else(|| only_value(view, facts?)) {
            return Ok(Outcome::Replaced(value));
        }
        let may_make: &dyn Fn(Operation) -> bool = &|operation| self.may_make(operation);
        if let Some(found) =
            Match::find(view, operands, &self.known, (self.mode != Mode::SimplifyOnly).then_some(may_make))
        {
            return found.build(&mut self.editor.before(inst)).map(Outcome::Replaced);
        }
        if self.mode == Mode::SimplifyOnly
            || !self.editor.attachments(inst).is_empty() && !irtool_passes::has_standard_meaning(view)
        {
            return Ok(Outcome::Kept);
        }
        let flags = provable_flags(view, &self.known) | view.flags();
        if flags != view.flags() {
            self.editor.set_flags(inst, flags);
            return Ok(Outcome::Changed);
        }
        let outcome = match op {
            Op::Gep { .. } => self.offset(inst)?,
            Op::Binary(_) | Op::ICmp(_) | Op::Cast(_) => match self.order_operands(inst) {
                Outcome::Kept => self.on_pointers(inst)?,
                outcome => outcome,
            },
            Op::ExtractValue(_) | Op::ExtractElement | Op::ShuffleVector => self.member(inst)?,
            Op::Call(_) => self.call(inst)?,
            Op::Store(_) => self.store(inst),
            Op::CondBr => self.branch(inst),
            Op::Switch => self.switch(inst),
            Op::Phi => self.common_operation(inst)?,
            _ => Outcome::Kept,
        };
        if matches!(outcome, Outcome::Kept) { self.distribute(inst) } else { Ok(outcome) }
    }

    fn visit(&mut self, inst: Inst) -> Result<(), BuildError> {
        if self.editor.inst_type(inst) != irtool_ir::Type::VOID && self.is_dead(inst) {
            self.erase(inst);
            return Ok(());
        }
        let first_new = self.editor.inst_capacity();
        match self.rewrite(inst)? {
            Outcome::Kept => return Ok(()),
            Outcome::Changed => {
                self.changes += 1;
                self.enqueue_users(inst);
                self.is_queued[inst] = true;
                self.queue.push_front(inst);
            }
            Outcome::Replaced(value) => {
                self.enqueue_users(inst);
                let operands = self.editor.operands(inst).into();
                self.editor.replace(inst, value);
                self.release(operands);
                self.changes += 1;
            }
            Outcome::Needless => self.erase(inst),
        }
        for new in (first_new..self.editor.inst_capacity()).rev().map(Inst::from_index) {
            self.is_queued[new] = true;
            self.queue.push_front(new);
        }
        Ok(())
    }

    fn drain(&mut self) -> Result<(), BuildError> {
        while let Some(inst) = self.queue.pop_front().filter(|_| self.work_left > 0) {
            if std::mem::take(&mut self.is_queued[inst])
                && self.editor.block_of(inst).is_some_and(|block| self.cfg.is_reachable(block))
            {
                self.work_left = self.work_left.saturating_sub(1 + self.editor.operands(inst).len());
                self.visit(inst)?;
            }
        }
        Ok(())
    }
}

impl ParallelPass for InstCombine {
    fn name(&self) -> &str {
        if self.mode == Mode::SimplifyOnly { "instsimplify" } else { "instcombine" }
    }

    fn prepare(&self, module: &Module, analyses: &mut Analyses) {
        analyses.get_for_module::<Target>(module);
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let cfg = cx.get::<Cfg>(editor.function());
        let insts = cfg.reverse_post_order().iter().flat_map(|&block| editor.block_insts(block));
        let queue: VecDeque<Inst> = insts
            .filter(|&inst| {
                !matches!(editor.op(inst), Op::Br | Op::DebugRecord(_)) && !editor.inst(inst).is_debug_info()
            })
            .collect();
        let mut is_queued = IdMap::new();
        queue.iter().rev().for_each(|&inst| is_queued[inst] = true);
        let size: usize = queue.iter().map(|&inst| 1 + editor.operands(inst).len()).sum();
        let target = cx.prepared::<Target>();
        let mut combiner = Combiner {
            editor,
            cfg: &cfg,
            mode: self.mode,
            is_for_spirv: target.as_ref().is_none_or(|target| target.numbering == Some(Numbering::Spir)),
            has_min_max: target.is_some_and(|target| target.llvm.number() >= 12),
            known: Known::default(),
            queue,
            is_queued,
            work_left: WORK_FACTOR * (size + 16),
            changes: 0,
        };
        combiner.drain()?;
        if self.mode != Mode::SimplifyOnly {
            combiner.erase_unread_allocas();
            combiner.drain()?;
        }
        if self.mode == Mode::Last {
            combiner.sink();
        }
        cx.count("instructions rewritten", combiner.changes);
        Ok(combiner.changes != 0)
    }
}
