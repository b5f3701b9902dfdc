//! Leaving a block: by a branch, which divides the members, by a return, or by an exception.

use std::rc::Rc;

use indexmap::IndexMap;
use irtool_ir::{Block, Inst, InstKind, Instruction, IntPredicate, Op};
use rustc_hash::FxBuildHasher;

use super::executor::Executor;
use super::state::{Destination, State};
use crate::term::{Operator, Term};
use crate::trace::Action;

impl<'m> Executor<'_, 'm> {
    pub(super) fn terminate(&mut self, inst: Instruction<'m>, mut state: State) {
        match (inst.op(), inst.kind()) {
            (Op::Ret, _) => {
                state.values.push(inst.operands().first().map_or(Term::UNDEFINED, |&value| self.value(value)));
                self.send(Destination::Return, state);
            }
            (Op::Resume, _) => self.send(Destination::Unwind, state),
            (_, InstKind::Br(branch)) => self.jump(branch.destination(), state),
            (_, InstKind::CondBr(branch)) => {
                let condition = self.value(branch.condition());
                let condition = self.tested(inst, condition);
                let condition = self.decision(inst.id(), condition);
                let negation = self.trace.terms.not(condition);
                self.branch(inst, vec![(condition, branch.if_true()), (negation, branch.if_false())], state);
            }
            (_, InstKind::Switch(switch)) => {
                let value = self.value(switch.condition());
                let value = self.tested(inst, value);
                let mut matches = IndexMap::<Block, Vec<Term>, FxBuildHasher>::default();
                for (case, block) in switch.cases().filter(|case| case.1 != switch.default()) {
                    let case = self.value(case.into());
                    matches.entry(block).or_default().push(self.trace.terms.compare(IntPredicate::Eq, value, case));
                }
                let mut edges = Vec::new();
                for (block, matches) in matches {
                    let condition = self.trace.terms.any(&matches);
                    edges.push((self.decision(inst.id(), condition), block));
                }
                edges.push((self.none_of(edges.iter().map(|edge| edge.0)), switch.default()));
                self.branch(inst, edges, state);
            }
            _ => {
                // Any successor may follow, by a choice that depends on the first operand.
                let operand: Vec<_> = inst.operands().iter().take(1).map(|&value| self.value(value)).collect();
                let chosen = self.trace.terms.opaque("destination", 32, &operand);
                let successors = inst.block().into_iter().flat_map(|block| inst.function().body().successors(block));
                let edges = successors
                    .zip(0..)
                    .map(|(block, number)| (self.trace.terms.equals(chosen, number), block))
                    .collect();
                self.branch(inst, edges, state);
            }
        }
    }

    /// The value that a branch tests, which is unproved if it keeps all members in a loop for ever.
    fn tested(&mut self, branch: Instruction<'_>, value: Term) -> Term {
        let frame = self.frame();
        let Some(iteration) =
            frame.iterations.last().filter(|iteration| self.loops.histories[iteration.id.index()].seems_endless)
        else {
            return value;
        };
        let this = frame.info.loops.innermost(iteration.header);
        let mut successors = frame.block.iter().flat_map(|&block| frame.info.cfg.successors(block));
        let may_leave = successors.any(|&next| this.is_some_and(|this| !this.contains(next)));
        let is_literal = branch.operands().first().is_some_and(|operand| operand.as_const().is_some());
        if may_leave && !is_literal { self.trace.terms.unproved(self.site(branch.id()), value) } else { value }
    }

    /// A condition, marked with the instruction that acts on it.
    pub(super) fn decision(&mut self, inst: Inst, condition: Term) -> Term {
        match condition {
            Term::TRUE | Term::FALSE => condition,
            _ => self.trace.terms.make(Operator::Branch(self.site(inst)), 1, &[condition]),
        }
    }

    fn none_of(&mut self, conditions: impl Iterator<Item = Term>) -> Term {
        let any = self.trace.terms.any(&conditions.collect::<Vec<_>>());
        self.trace.terms.not(any)
    }

    /// Follows each edge that may be taken. One that only leads to an abort leaves no member waiting, so all go on
    /// as if it were not there.
    fn branch(&mut self, inst: Instruction<'m>, mut edges: Vec<(Term, Block)>, state: State) {
        let info = Rc::clone(&self.frame().info);
        edges.retain(|&(condition, block)| {
            if condition != Term::FALSE && info.aborting[block] {
                self.trace.paths.forbid(&self.trace.terms, state.guard, self.trace.steps.len(), condition);
            }
            condition != Term::FALSE && !info.aborting[block]
        });
        if edges.is_empty() {
            return self.stop(state, Action::Abort);
        }
        let states = self.divide(inst.id(), edges.iter().map(|edge| edge.0).collect(), state);
        for ((_, block), state) in edges.into_iter().zip(states) {
            self.jump(block, state);
        }
    }

    /// One state for each of some exclusive conditions. The last gets all the members that the others don't.
    pub(super) fn divide(&mut self, inst: Inst, mut conditions: Vec<Term>, state: State) -> Vec<State> {
        if conditions.len() == 1 {
            return vec![state];
        }
        conditions.pop();
        conditions.push(self.none_of(conditions.iter().copied()));
        let site = self.site(inst);
        let guards = self.trace.paths.fork(&mut self.trace.terms, state.guard, site, &conditions);
        guards.into_iter().map(|guard| State { guard, ..state.clone() }).collect()
    }

    /// Goes from the current block to another.
    pub(super) fn jump(&mut self, to: Block, mut state: State) {
        let info = Rc::clone(&self.frame().info);
        let inputs = self.frame().block.map_or(&[][..], |from| info.phi_inputs(from, to));
        state.values = inputs.iter().map(|&value| self.value(value)).collect();
        self.send(Destination::Block(info.cfg.position(to).unwrap_or(0), to), state);
    }

    pub(super) fn send(&mut self, target: Destination, state: State) {
        let frame = self.frame_mut();
        match frame.iterations.last_mut() {
            Some(iteration) => iteration.receive(&frame.info, frame.block, target, state),
            None => frame.pending.entry(target).or_default().push(state),
        }
    }

    /// Lets an exception come out of a call.
    pub(super) fn throw(&mut self, call: Instruction<'m>, mut state: State) {
        state.values.clear();
        match landing_pad(call) {
            // With no handler, nothing is unwound.
            _ if !self.frame().is_guarded && !catches(call) => self.stop(state, Action::Abort),
            Some(pad) => self.jump(pad, state),
            None => self.send(Destination::Unwind, state),
        }
    }
}

fn landing_pad(call: Instruction<'_>) -> Option<Block> {
    call.as_call().filter(|_| matches!(call.op(), Op::Invoke(_)))?.destinations().nth(1)
}

/// Whether an exception out of a call meets a handler, and not only a clean-up.
pub(super) fn catches(call: Instruction<'_>) -> bool {
    let function = call.function();
    let pad =
        landing_pad(call).and_then(|block| function.block_insts(block).find(|&inst| function.op(inst) != Op::Phi));
    pad.is_some_and(|pad| !function.operands(pad).is_empty())
}
