//! Calls, on a stack of frames that is the machine's own.

use std::rc::Rc;

use irtool_ir::{Block, Function, Inst, Instruction, Op};
use smallvec::{SmallVec, smallvec};

use super::control::{Pending, Target};
use super::escapes::Globals;
use super::loops::Round;
use super::memory::{Memory, ObjectId};
use super::pointers::Pointee;
use super::recursion::Descent;
use super::term::{Operator, Term};
use super::trace::{Action, Axis, ContextId};
use super::{Machine, State, access, values};
use crate::Limit;
use crate::program::{Outline, Symbol};

/// A call through an unknown pointer is followed into this many functions.
const MAX_CANDIDATES: usize = 32;
/// A team that is said to be larger than this in one dimension has an unknown size.
const MAX_TEAM: u64 = 1 << 16;

/// A function that is about to run.
pub(super) struct Entry {
    pub(super) function: Symbol,
    pub(super) args: Vec<Term>,
    pub(super) state: State,
    pub(super) starts_team: bool,
}

/// What a call does for the members that reach one of its callees.
pub(super) enum Outcome {
    Returns(State),
    Enters(Entry),
    Stops,
}

pub(super) struct Frame<'m> {
    pub(super) symbol: Symbol,
    pub(super) function: Function<'m>,
    pub(super) outline: Rc<Outline>,
    pub(super) context: ContextId,
    pub(super) team: Axis,
    /// Whether it is known to be outside any parallel region.
    pub(super) is_serial: bool,
    starts_team: bool,
    /// Whether a caller would catch an exception.
    is_guarded: bool,
    /// The work that had been done when it began, and when the outermost call began that reaches no collective.
    pub(super) work_before: usize,
    pub(super) quiet_since: Option<usize>,
    pub(super) args: Vec<Term>,
    pub(super) memory_at_entry: Memory,
    pub(super) values: Vec<Term>,
    pub(super) locals: Vec<ObjectId>,
    pub(super) block: Option<Block>,
    pub(super) pending: Pending,
    /// The loops being run, outermost first.
    pub(super) rounds: Vec<Round>,
    call: Option<OpenCall>,
}

/// A call whose callees have not all been run.
struct OpenCall {
    inst: Inst,
    waiting: Vec<Entry>,
    returned: Vec<State>,
}

impl<'m> Machine<'_, 'm> {
    /// Runs a function and all that it calls. Gives the state in which it returns.
    pub(super) fn run(&mut self, entry: Entry) -> Option<State> {
        self.push_frame(entry);
        while self.fuel() > 0 {
            let frame = self.stack.last_mut()?;
            let pending = frame.rounds.last_mut().map_or(&mut frame.pending, |round| &mut round.pending);
            if let Some(entry) = frame.call.as_mut().and_then(|call| call.waiting.pop()) {
                self.push_frame(entry);
            } else if let Some(OpenCall { inst, returned, .. }) = frame.call.take() {
                let inst = frame.function.inst(inst);
                if let Some(state) = self.merge(returned).and_then(|state| self.after_call(inst, state)) {
                    self.run_from(inst.function().next_inst(inst.id()), state);
                }
            } else if let Some(next) = pending.first_entry()
                && let Target::Block(_, block) = *next.key()
            {
                let is_header = frame.outline.loops.innermost(block).is_some_and(|found| found.header() == block);
                let states = next.remove();
                match self.merge(states) {
                    Some(state) if is_header => self.begin_round(block, state),
                    Some(state) => self.enter_block(block, state),
                    None => {}
                }
                self.budget.spend(1);
            } else if let Some(round) = frame.rounds.pop() {
                self.finish_round(round);
            } else if let Some(end) = self.pop_frame() {
                return Some(end);
            }
        }
        // A loop that is half there would mislead, so all from the outermost one on is dropped.
        let outermost = self.stack.iter().find_map(|frame| frame.rounds.first());
        self.trace.steps.truncate(outermost.map_or(usize::MAX, Round::first_step));
        let everyone = self.trace.paths.root(None);
        self.push_step(everyone, Action::Abort);
        if let Some(frame) = self.stack.last() {
            let inst = frame.block.and_then(|block| frame.function.first_inst(block));
            inst.into_iter().for_each(|inst| self.leave_out(Limit::Work, inst));
        }
        self.stack.clear();
        self.active.clear();
        self.abandon_loops();
        None
    }

    fn push_frame(&mut self, Entry { function: symbol, args, mut state, starts_team }: Entry) {
        let Some(function) = self.program.function(symbol) else { return };
        let (caller, work_before) = (self.stack.last(), self.work());
        let is_quiet = caller.is_some() && !self.program.communicates(symbol);
        let call = caller.and_then(|caller| Some(caller.function.inst(caller.call.as_ref()?.inst)));
        let site = call.map(|call| self.site(call.id()));
        let known = self.trace.contexts.entry((site, symbol));
        let context = ContextId(known.index() as u32);
        let team = caller.filter(|_| !starts_team).map_or(Axis::team(context), |caller| caller.team);
        known.or_insert_with(|| {
            self.budget.add_context(symbol, context, function.inst_capacity());
            team
        });
        let outline = self.outlines.entry(symbol).or_insert_with(|| {
            Rc::new(Outline::new(self.program, symbol.unit, function, &mut self.analyses[symbol.unit as usize]))
        });
        let frame = Frame {
            symbol,
            function,
            outline: Rc::clone(outline),
            context,
            team,
            is_serial: !starts_team && caller.is_none_or(|caller| caller.is_serial),
            starts_team,
            is_guarded: caller.is_some_and(|caller| caller.is_guarded) || call.is_some_and(catches),
            work_before,
            quiet_since: caller.and_then(|caller| caller.quiet_since).or(Some(work_before)).filter(|_| is_quiet),
            args,
            memory_at_entry: state.memory.clone(),
            values: vec![Term::UNDEFINED; function.inst_capacity()],
            locals: Vec::new(),
            block: None,
            pending: Pending::new(),
            rounds: Vec::new(),
            call: None,
        };
        if starts_team {
            state.published = state.memory.clone();
            let shape = self
                .next_shape
                .take()
                .or(self.usual_shape)
                .filter(|shape| shape.iter().all(|extent| (1..=MAX_TEAM).contains(extent)));
            self.trace.shapes.extend(shape.map(|shape| (team, shape)));
        }
        self.budget.spend(function.inst_capacity() / 16);
        self.active.entry(symbol).or_default().push(self.stack.len());
        self.stack.push(frame);
        function.entry().into_iter().zip([state]).for_each(|(block, state)| self.jump(block, state));
    }

    /// Hands the ends of a function to its caller. Gives the state in which it returns if it has none.
    fn pop_frame(&mut self) -> Option<State> {
        let [returned, unwound] = [Target::Return, Target::Unwind].map(|target| {
            let frame = self.frame_mut();
            let mut states = frame.pending.remove(&target)?;
            for state in &mut states {
                frame.locals.iter().for_each(|&local| state.memory.reset(local));
            }
            let mut state = self.merge(states)?;
            if self.frame().starts_team && self.stack.len() > 1 {
                self.publish(&mut state);
            }
            Some(state)
        });
        let frame = self.stack.pop()?;
        self.active.entry(frame.symbol).or_default().pop();
        self.budget.note_cost(frame.symbol, self.work() - frame.work_before);
        let Some(call) = self.stack.last_mut().and_then(|caller| caller.call.as_mut()) else {
            unwound.into_iter().for_each(|state| self.stop(state, Action::Abort));
            return returned;
        };
        call.returned.extend(returned);
        let inst = call.inst;
        unwound.into_iter().for_each(|state| self.throw(self.frame().function.inst(inst), state));
        None
    }

    /// Lets an exception come out of a call.
    pub(super) fn throw(&mut self, call: Instruction<'m>, mut state: State) {
        state.values.clear();
        match landing_pad(call) {
            // With no handler, nothing is unwound.
            _ if !self.frame().is_guarded && !catches(call) => self.stop(state, Action::Abort),
            Some(pad) => self.jump(pad, state),
            None => self.send(Target::Unwind, state),
        }
    }

    /// Runs a call. Gives the state in which its block goes on, unless that must wait for a callee.
    pub(super) fn call(&mut self, inst: Instruction<'m>, state: State) -> Option<State> {
        let (mut waiting, mut returned) = (Vec::new(), Vec::new());
        for (callee, state) in self.callees(inst, state) {
            let outcome = match callee.filter(|&callee| self.program.function(callee).is_some()) {
                Some(function) => {
                    let args = inst.as_call()?.args().iter().map(|&arg| self.value(arg)).collect();
                    self.enter(inst, Entry { function, args, state, starts_team: false })
                }
                None => self.call_library(inst, callee, state),
            };
            match outcome {
                Outcome::Returns(state) => returned.push(state),
                Outcome::Enters(entry) => waiting.push(entry),
                Outcome::Stops => {}
            }
        }
        if waiting.is_empty() {
            return self.merge(returned).and_then(|state| self.after_call(inst, state));
        }
        waiting.reverse();
        self.frame_mut().call = Some(OpenCall { inst: inst.id(), waiting, returned });
        None
    }

    /// Each function that a call may reach, with the members that reach it.
    fn callees(&mut self, call: Instruction<'m>, state: State) -> SmallVec<[(Option<Symbol>, State); 1]> {
        if let Some(callee) = self.program.callee(self.frame().symbol.unit, call) {
            return smallvec![(Some(callee), state)];
        }
        let address = self.value(call.operands()[0]);
        let mut callees = Vec::new();
        for target in self.targets(address) {
            match self.trace.terms[target.base].operator {
                Operator::Symbol(symbol) if self.program.global(symbol).is_function() => {
                    callees.push((Some(symbol), target.condition))
                }
                _ => callees.extend(self.possible_callees(call, target)),
            }
        }
        if callees.is_empty() {
            return smallvec![(None, state)];
        }
        let conditions = callees.iter().map(|callee| self.decision(call.id(), callee.1)).collect();
        callees.into_iter().map(|callee| callee.0).zip(self.divide(call.id(), conditions, state)).collect()
    }

    /// What a call through an unknown pointer may reach, and when: each function of its type whose address is taken
    /// and that leads to a collective, or some other.
    fn possible_callees(&mut self, call: Instruction<'m>, target: access::Target) -> Vec<(Option<Symbol>, Term)> {
        let candidates = self.program.candidates(call);
        if candidates.len() > MAX_CANDIDATES {
            self.leave_out(Limit::Callee, call.id());
        }
        if !(1..=MAX_CANDIDATES).contains(&candidates.len()) {
            return vec![(None, target.condition)];
        }
        let bits = self.trace.terms[target.base].bits;
        let addresses = candidates.iter().map(|&symbol| self.trace.terms.make(Operator::Symbol(symbol), bits, &[]));
        let pointees: Vec<_> =
            addresses.chain([target.base]).map(|base| Pointee { base, offset: 0, stride: 0 }).collect();
        let selectors = self.selectors(target.base, &pointees).into_iter();
        let conditions = selectors.map(|selector| self.trace.terms.and(target.condition, selector));
        candidates.iter().copied().map(Some).chain([None]).zip(conditions).collect()
    }

    /// Follows a call, if the limits allow.
    pub(super) fn enter(&mut self, call: Instruction<'m>, mut entry: Entry) -> Outcome {
        let limit = match self.descend(&mut entry) {
            Descent::Follow if self.may_follow(call, entry.function) => return Outcome::Enters(entry),
            Descent::Follow => Some(Limit::Call),
            Descent::Cut(limit) => Some(limit),
            Descent::Covered => None,
        };
        if let Some(limit) = limit {
            self.leave_out(limit, call.id());
            self.escapes.let_globals_escape(Globals::All);
        }
        let Entry { function, mut state, args, .. } = entry;
        let (key, bits) = (self.program.name(function), values::width(call.context(), call.ty()));
        let result = if self.program.communicates(function) {
            self.push_step(state.guard, Action::Unknown);
            self.trace.terms.opaque(key, bits, &[])
        } else if limit.is_none() {
            self.trace.terms.opaque(key, bits, &args)
        } else {
            self.call_unknown(call, key, &mut state)
        };
        state.values.push(result);
        Outcome::Returns(state)
    }

    fn after_call(&mut self, call: Instruction<'m>, mut state: State) -> Option<State> {
        self.frame_mut().values[call.id().index()] = state.values.pop().unwrap_or(Term::UNDEFINED);
        match call.as_call()?.destinations().next() {
            None => return Some(state),
            Some(_) if matches!(call.op(), Op::CallBr(_)) => self.terminate(call, state),
            Some(next) => self.jump(next, state),
        }
        None
    }
}

fn landing_pad(call: Instruction<'_>) -> Option<Block> {
    call.as_call().filter(|_| matches!(call.op(), Op::Invoke(_)))?.destinations().nth(1)
}

/// Whether an exception out of a call meets a handler, and not only a clean-up.
fn catches(call: Instruction<'_>) -> bool {
    let function = call.function();
    let pad =
        landing_pad(call).and_then(|block| function.block_insts(block).find(|&inst| function.op(inst) != Op::Phi));
    pad.is_some_and(|pad| !function.operands(pad).is_empty())
}
