//! Calls, on a stack of frames that is the machine's own.

use std::rc::Rc;

use irtool_ir::{Block, Function, Inst, Instruction, Op};
use smallvec::{SmallVec, smallvec};

use super::control::{Pending, Target};
use super::loops::Round;
use super::memory::ObjectId;
use super::term::{Operator, Term};
use super::trace::{Action, Axis, ContextId};
use super::{Machine, State, values};
use crate::program::{Outline, Symbol};

/// A function is on the stack at most this often. The last time, the arguments that change are unknown.
const MAX_RECURSION: usize = 3;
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
        self.trace.is_cut_short = true;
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
        let targets = self.targets(address);
        if targets.is_empty() {
            return smallvec![(None, state)];
        }
        let symbol = |base: Term| match self.trace.terms[base].operator {
            Operator::Symbol(symbol) => Some(symbol),
            _ => None,
        };
        let symbols: Vec<_> = targets.iter().map(|target| symbol(target.base)).collect();
        let conditions = targets.iter().map(|target| self.decision(call.id(), target.condition)).collect();
        symbols.into_iter().zip(self.divide(call.id(), conditions, state)).collect()
    }

    /// Follows a call, if the limits allow.
    pub(super) fn enter(&mut self, call: Instruction<'m>, mut entry: Entry) -> Outcome {
        let frames = self.active.get(&entry.function).map_or(&[][..], |frames| frames);
        let is_too_deep = frames.len() >= MAX_RECURSION;
        if let Some(&outer) = frames.last().filter(|_| frames.len() + 1 == MAX_RECURSION) {
            // This frame stands for all the deeper ones.
            let frame = &self.stack[outer];
            for ((arg, old), ty) in entry.args.iter_mut().zip(&frame.args).zip(frame.function.arg_types()) {
                if arg != old && ty.is_int(call.context()) {
                    *arg = self.trace.terms.opaque("deeper", self.trace.terms[*arg].bits, &[*arg]);
                }
            }
        }
        if !is_too_deep && self.may_follow(call, entry.function) {
            return Outcome::Enters(entry);
        }
        let Entry { function, mut state, args, .. } = entry;
        let (key, bits) = (self.program.name(function), values::width(call.context(), call.ty()));
        let result = if self.program.communicates(function) {
            self.trace.is_cut_short |= !is_too_deep;
            self.push_step(state.guard, Action::Unknown);
            self.trace.terms.opaque(key, bits, &[])
        } else if is_too_deep {
            self.trace.terms.opaque(key, bits, &args)
        } else {
            self.call_unknown(call, key, &mut state)
        };
        state.values.push(result);
        Outcome::Returns(state)
    }

    fn after_call(&mut self, call: Instruction<'m>, mut state: State) -> Option<State> {
        self.frame_mut().values[call.id().index()] = state.values.pop().unwrap_or(Term::UNDEFINED);
        let Some(next) = call.as_call()?.destinations().next() else { return Some(state) };
        self.jump(next, state);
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
