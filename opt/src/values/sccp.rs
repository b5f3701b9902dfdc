//! `sccp`: sparse conditional constant propagation, after Wegman and Zadeck.
//!
//! It assumes that no edge is taken and that every value is a constant, and gives up only what is refuted. A value
//! changes its state at most three times, and a phi takes in one entry at a time, so the work is linear.

use irtool_ir::{Block, Cfg, Const, Editor, Function, IdMap, Inst, Op, Type, Value};
use irtool_passes::{ParallelPass, PassContext, PassError, is_never_poison, may_trap, remove_unreachable_blocks};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::simplify::simplify_with;

/// An instruction with more operands, other than a phi or a `switch`, is not looked at.
const MAX_OPERANDS: usize = 8;

/// Replaces the values that are constant on every path that can be taken, and removes the other paths.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sccp {}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Unreached,
    Constant(Const),
    Varying,
}

struct Solver<'m> {
    function: Function<'m>,
    states: IdMap<Inst, State>,
    is_reached: IdMap<Block, bool>,
    /// The blocks all of whose edges are taken, and the edges of the others that are.
    takes_all: IdMap<Block, bool>,
    edges: FxHashSet<(Block, Block)>,
    blocks: Vec<Block>,
    changed: Vec<Inst>,
}

impl Solver<'_> {
    fn state(&self, value: Value) -> State {
        match value.as_inst() {
            Some(inst) => self.states[inst],
            None => value.as_const().map_or(State::Varying, State::Constant),
        }
    }

    fn merge(&mut self, inst: Inst, new: State) {
        let (ctx, old) = (self.function.context(), self.states[inst]);
        let stands_for = |value: Const, other: Const| {
            other.is_undefined(ctx) && !value.is_undefined(ctx) && is_never_poison(self.function, value.into())
        };
        let merged = match (old, new) {
            (state, State::Unreached) | (State::Unreached, state) => state,
            (State::Constant(a), State::Constant(b)) if a == b || stands_for(a, b) => old,
            (State::Constant(a), State::Constant(b)) if stands_for(b, a) => new,
            _ => State::Varying,
        };
        if merged != old {
            self.states[inst] = merged;
            self.changed.push(inst);
        }
    }

    /// The one block that a terminator goes to, if its condition is a number.
    fn destination(&self, inst: Inst) -> Option<Block> {
        let operands = self.function.operands(inst);
        let State::Constant(value) = self.state(*operands.first()?) else { return None };
        let is_true = !value.as_int(self.function.context())?.is_zero();
        match self.function.op(inst) {
            Op::CondBr => operands[if is_true { 1 } else { 2 }].as_block(),
            Op::Switch => operands[2..]
                .chunks(2)
                .find(|case| case[0] == value.into())
                .map_or(operands[1], |case| case[1])
                .as_block(),
            _ => None,
        }
    }

    fn is_taken(&self, from: Block, to: Block) -> bool {
        self.takes_all[from] || self.edges.contains(&(from, to))
    }

    fn take_entry(&mut self, phi: Inst, position: usize) {
        let (operands, block) = (self.function.body().operands(phi), self.function.block_of(phi));
        if operands[position + 1].as_block().zip(block).is_some_and(|(from, to)| self.is_taken(from, to)) {
            self.merge(phi, self.state(operands[position]));
        }
    }

    fn branch(&mut self, inst: Inst, block: Block) {
        let body = self.function.body();
        let is_conditional = matches!(body.op(inst), Op::CondBr | Op::Switch);
        if self.takes_all[block] || is_conditional && self.state(body.operands(inst)[0]) == State::Unreached {
            return;
        }
        let only = self.destination(inst);
        match only {
            Some(to) => _ = self.edges.insert((block, to)),
            None => self.takes_all[block] = true,
        }
        for to in body.successors(block).filter(|&to| only.is_none_or(|only| only == to)) {
            if !std::mem::replace(&mut self.is_reached[to], true) {
                self.blocks.push(to);
            }
        }
        for usage in body.uses(block).filter(|usage| body.op(usage.user()) == Op::Phi) {
            self.take_entry(usage.user(), usage.index() - 1);
        }
    }

    fn evaluate(&self, inst: Inst) -> State {
        let (view, ctx) = (self.function.inst(inst), self.function.context());
        let is_opaque =
            view.op().is_terminator() || view.op().call_sig().is_some() && view.called_intrinsic().is_none();
        if is_opaque || view.operands().len() > MAX_OPERANDS {
            return State::Varying;
        }
        let mut operands = SmallVec::<[Value; MAX_OPERANDS]>::new();
        for &operand in view.operands() {
            operands.push(match self.state(operand) {
                State::Unreached => return State::Unreached,
                // Which number stands for it is not settled yet.
                State::Constant(constant)
                    if constant.is_undefined(ctx) && !matches!(view.op(), Op::InsertValue(_) | Op::InsertElement) =>
                {
                    return State::Varying;
                }
                State::Constant(constant) => constant.into(),
                State::Varying => operand,
            });
        }
        // Only constants are used: a rule might look through a value to one whose state this does not follow.
        let value = match (view.op(), &*operands) {
            (Op::Select, &[condition, value, _]) if condition == Const::TRUE.into() => value.as_const(),
            (Op::Select, &[condition, _, value]) if condition == Const::FALSE.into() => value.as_const(),
            _ if *operands == *view.operands() && operands.iter().any(|value| value.as_const().is_none()) => None,
            _ => simplify_with(view, &operands).and_then(Value::as_const),
        };
        value.filter(|&value| !may_trap(ctx, value.into())).map_or(State::Varying, State::Constant)
    }

    fn visit(&mut self, inst: Inst, block: Block) {
        if self.function.inst_type(inst) != Type::VOID && self.states[inst] != State::Varying {
            self.merge(inst, self.evaluate(inst));
        }
        if self.function.op(inst).is_terminator() {
            self.branch(inst, block);
        }
    }

    fn solve(&mut self) {
        let body = self.function.body();
        loop {
            while let Some(inst) = self.changed.pop() {
                for usage in body.uses(inst) {
                    let (user, block) = (usage.user(), body.block_of(usage.user()));
                    match block.filter(|&block| self.is_reached[block]) {
                        Some(_) if body.op(user) == Op::Phi => self.take_entry(user, usage.index()),
                        Some(block) => self.visit(user, block),
                        None => {}
                    }
                }
            }
            let Some(block) = self.blocks.pop() else { return };
            body.block_insts(block).filter(|&inst| body.op(inst) != Op::Phi).for_each(|inst| self.visit(inst, block));
        }
    }
}

impl ParallelPass for Sccp {
    fn name(&self) -> &str {
        "sccp"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let function = editor.function();
        let Some(entry) = function.entry() else { return Ok(false) };
        let (states, is_reached, takes_all, edges, changed) = Default::default();
        let mut solver = Solver { function, states, is_reached, takes_all, edges, blocks: vec![entry], changed };
        solver.is_reached[entry] = true;
        solver.solve();

        let (mut constants, mut branches) = (Vec::new(), Vec::new());
        for block in function.blocks().filter(|&block| solver.is_reached[block]) {
            constants.extend(function.block_insts(block).filter_map(|inst| match solver.states[inst] {
                State::Constant(constant) => Some((inst, constant)),
                _ => None,
            }));
            branches.extend(function.terminator(block).and_then(|end| Some((block, solver.destination(end)?))));
        }
        constants.iter().for_each(|&(inst, constant)| editor.replace(inst, constant));
        for &(block, to) in &branches {
            editor.fold_terminator(block, to)?;
        }
        if !branches.is_empty() {
            let cfg = Cfg::new(editor);
            remove_unreachable_blocks(editor, &cfg);
        }
        cx.count("values found constant", constants.len());
        cx.count("branches folded", branches.len());
        Ok(!constants.is_empty() || !branches.is_empty())
    }
}
