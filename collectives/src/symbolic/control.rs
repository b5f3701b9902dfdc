//! Going through the blocks of a function: dividing at branches, and merging where paths meet.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexMap;
use irtool_ir::{Block, Inst, InstKind, Instruction, IntPredicate, Op};
use rustc_hash::FxBuildHasher;

use super::term::{Operator, Term};
use super::trace::Action;
use super::{Machine, State};

/// Siblings are merged in runs of this many, so that a switch of many cases gives shallow terms.
const MAX_RUN: usize = 8;

/// Where an edge leads. A target sorts after all that can lead to it, but for the way back in a loop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    /// A block, after its position in reverse post-order.
    Block(usize, Block),
    Return,
    Unwind,
}

/// The paths that wait at each target.
pub(super) type Pending = BTreeMap<Target, Vec<State>>;

impl<'m> Machine<'_, 'm> {
    /// Runs a block, whose phis take the values of the state.
    pub(super) fn enter_block(&mut self, block: Block, mut state: State) {
        let frame = self.frame_mut();
        let function = frame.function;
        frame.block = Some(block);
        for (phi, value) in function.phis(block).zip(state.values.drain(..)) {
            frame.values[phi.index()] = value;
        }
        self.run_from(function.first_inst(block), state);
    }

    /// Runs instructions up to the end of their block, or to a call that needs a frame of its own.
    pub(super) fn run_from(&mut self, mut next: Option<Inst>, mut state: State) {
        let function = self.frame().function;
        while let Some(inst) = next.map(|id| function.inst(id)) {
            next = function.next_inst(inst.id());
            match inst.op() {
                Op::Phi | Op::DebugRecord(_) => continue,
                Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => match self.call(inst, state) {
                    Some(after) => state = after,
                    None => return,
                },
                op if op.is_terminator() => return self.terminate(inst, state),
                _ => self.frame_mut().values[inst.id().index()] = self.instruction(inst, &mut state),
            }
            self.budget.spend(1);
        }
    }

    pub(super) fn terminate(&mut self, inst: Instruction<'m>, mut state: State) {
        match (inst.op(), inst.kind()) {
            (Op::Ret, _) => {
                state.values.push(inst.operands().first().map_or(Term::UNDEFINED, |&value| self.value(value)));
                self.send(Target::Return, state);
            }
            (Op::Resume, _) => self.send(Target::Unwind, state),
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
        let outline = Rc::clone(&self.frame().outline);
        edges.retain(|&(condition, block)| {
            if condition != Term::FALSE && outline.doomed[block] {
                self.trace.paths.forbid(&self.trace.terms, state.guard, self.trace.steps.len(), condition);
            }
            condition != Term::FALSE && !outline.doomed[block]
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
        let outline = Rc::clone(&self.frame().outline);
        let inputs = self.frame().block.map_or(&[][..], |from| outline.phi_inputs(from, to));
        state.values = inputs.iter().map(|&value| self.value(value)).collect();
        self.send(Target::Block(outline.cfg.position(to).unwrap_or(0), to), state);
    }

    pub(super) fn send(&mut self, target: Target, state: State) {
        let frame = self.frame_mut();
        match frame.rounds.last_mut() {
            Some(round) => round.receive(&frame.outline, frame.block, target, state),
            None => frame.pending.entry(target).or_default().push(state),
        }
    }

    /// The state of all the members of some states. `None` if there are none.
    pub(super) fn merge(&mut self, mut states: Vec<State>) -> Option<State> {
        // The deepest guards go first, each with its siblings.
        let mut families = BTreeMap::<_, Vec<State>>::new();
        while states.len() + families.len() > 1 || !families.is_empty() {
            for state in states.drain(..) {
                let node = &self.trace.paths[state.guard];
                families.entry((Reverse(node.depth), node.parent)).or_default().push(state);
            }
            let (_, family) = families.pop_first()?;
            let count = family.len();
            let (literal, mut state) = self.merge_siblings(family)?;
            let united = self.trace.paths.unite(&mut self.trace.terms, state.guard, count, literal);
            state.guard = self.trace.paths.widen(united);
            if state.guard == united && !families.is_empty() {
                // States that meet have one root, so only it cannot be lifted.
                state.guard = self.trace.paths.lift(&mut self.trace.terms, united)?;
            }
            states.push(state);
        }
        let mut state = states.pop()?;
        state.guard = self.trace.paths.widen(state.guard);
        Some(state)
    }

    /// Merges some siblings, and gives the condition for them all too.
    fn merge_siblings(&mut self, mut states: Vec<State>) -> Option<(Term, State)> {
        // The newest guards have the most tangled conditions. They go first, so that older ones choose between values.
        states.sort_by_key(|state| Reverse(state.guard));
        let mut level: Vec<_> =
            states.into_iter().map(|state| (self.trace.paths[state.guard].literal, state)).collect();
        while level.len() > 1 {
            let mut sides = std::mem::take(&mut level).into_iter();
            while let Some(first) = sides.next() {
                level.push(sides.by_ref().take(MAX_RUN - 1).fold(first, |(others, merged), (literal, mut state)| {
                    self.choose(literal, &mut state, &merged);
                    (self.trace.terms.or(literal, others), state)
                }));
            }
        }
        level.pop()
    }

    /// Keeps what a state has where a condition holds, and takes another's elsewhere.
    fn choose(&mut self, condition: Term, state: &mut State, other: &State) {
        for (value, &alternative) in state.values.iter_mut().zip(&other.values) {
            *value = self.trace.terms.choice(condition, *value, alternative);
        }
        for object in state.memory.changes(&other.memory) {
            let [one, another] = [&state.memory, &other.memory].map(|memory| self.objects.content(memory, object));
            let chosen = one.choose(&mut self.trace.terms, condition, another);
            self.budget.spend(chosen.piece_count());
            *state.memory.entry(object) = Some(Rc::new(chosen));
        }
    }
}
