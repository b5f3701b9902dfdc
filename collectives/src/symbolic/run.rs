//! The main loop of a run, on a stack of frames that is not Rust's.

use std::rc::Rc;

use super::control::catches;
use super::executor::Executor;
use super::frame::{Frame, OpenCall};
use super::state::{Destination, Entry, Pending, State};
use crate::limit::Limit;
use crate::program::FunctionInfo;
use crate::term::{ContextId, Level, Term};
use crate::trace::Action;

/// A team that is said to be larger than this in one dimension has an unknown size.
const MAX_TEAM: u64 = 1 << 16;

impl Executor<'_, '_> {
    /// Runs a function and all that it calls. Gives the state in which it returns.
    pub(super) fn run(&mut self, entry: Entry) -> Option<State> {
        self.push_frame(entry);
        while self.budget.fuel(self.work()) > 0 {
            let frame = self.stack.last_mut()?;
            let pending = frame.iterations.last_mut().map_or(&mut frame.pending, |iteration| &mut iteration.pending);
            if let Some(entry) = frame.call.as_mut().and_then(|call| call.waiting.pop()) {
                self.push_frame(entry);
            } else if let Some(OpenCall { inst, returned, .. }) = frame.call.take() {
                let inst = frame.function.inst(inst);
                if let Some(state) = self.merge(returned).and_then(|state| self.after_call(inst, state)) {
                    self.run_from(inst.function().next_inst(inst.id()), state);
                }
            } else if let Some(next) = pending.first_entry()
                && let Destination::Block(_, block) = *next.key()
            {
                let is_header = frame.info.loops.innermost(block).is_some_and(|found| found.header() == block);
                let states = next.remove();
                match self.merge(states) {
                    Some(state) if is_header => self.begin_iteration(block, state),
                    Some(state) => self.enter_block(block, state),
                    None => {}
                }
                self.meter.spend(1);
            } else if let Some(iteration) = frame.iterations.pop() {
                self.finish_iteration(iteration);
            } else if let Some(end) = self.pop_frame() {
                return Some(end);
            }
        }
        // A loop that is half there would mislead, so all from the outermost one on is dropped.
        let outermost = self.stack.iter().find_map(|frame| frame.iterations.first());
        self.trace.steps.truncate(outermost.map_or(usize::MAX, |iteration| iteration.first_step));
        let everyone = self.trace.paths.root(None);
        self.push_step(everyone, Action::Abort);
        if let Some(frame) = self.stack.last() {
            let inst = frame.block.and_then(|block| frame.function.first_inst(block));
            inst.into_iter().for_each(|inst| self.leave_out(Limit::Work, inst));
        }
        self.stack.clear();
        self.active.clear();
        self.loops.running.clear();
        None
    }

    fn push_frame(&mut self, Entry { function: symbol, args, mut state, starts_team }: Entry) {
        let Some(function) = self.program.function(symbol) else { return };
        let (caller, work_before) = (self.stack.last(), self.work());
        let is_collective_free = caller.is_some() && !self.summaries.communicates(symbol);
        let call = caller.and_then(|caller| Some(caller.function.inst(caller.call.as_ref()?.inst)));
        let site = call.map(|call| self.site(call.id()));
        let known = self.trace.contexts.entry((site, symbol));
        let context = ContextId(known.index() as u32);
        let team = caller.filter(|_| !starts_team).map_or(Level::team(context), |caller| caller.team);
        known.or_insert_with(|| {
            self.budget.add_context(symbol, context, function.inst_capacity());
            team
        });
        let info = self.infos.entry(symbol).or_insert_with(|| {
            Rc::new(FunctionInfo::new(&self.summaries, symbol.unit, function, &mut self.analyses[symbol.unit as usize]))
        });
        let frame = Frame {
            symbol,
            function,
            info: Rc::clone(info),
            context,
            team,
            is_serial: !starts_team && caller.is_none_or(|caller| caller.is_serial),
            starts_team,
            is_guarded: caller.is_some_and(|caller| caller.is_guarded) || call.is_some_and(catches),
            work_before,
            collective_free_since: caller
                .and_then(|caller| caller.collective_free_since)
                .or(Some(work_before))
                .filter(|_| is_collective_free),
            args,
            memory_at_entry: state.memory.clone(),
            values: vec![Term::UNDEFINED; function.inst_capacity()],
            locals: Vec::new(),
            block: None,
            pending: Pending::new(),
            iterations: Vec::new(),
            call: None,
        };
        if starts_team {
            state.at_barrier = state.memory.clone();
            let shape = self
                .next_shape
                .take()
                .or(self.usual_shape)
                .filter(|shape| shape.iter().all(|extent| (1..=MAX_TEAM).contains(extent)));
            self.trace.shapes.extend(shape.map(|shape| (team, shape)));
        }
        self.meter.spend(function.inst_capacity() / 16);
        self.active.entry(symbol).or_default().push(self.stack.len());
        self.stack.push(frame);
        function.entry().into_iter().zip([state]).for_each(|(block, state)| self.jump(block, state));
    }

    /// Hands the ends of a function to its caller. Gives the state in which it returns if it has none.
    fn pop_frame(&mut self) -> Option<State> {
        let [returned, unwound] = [Destination::Return, Destination::Unwind].map(|target| {
            let frame = self.frame_mut();
            let mut states = frame.pending.remove(&target)?;
            for state in &mut states {
                frame.locals.iter().for_each(|&local| state.memory.reset(local));
            }
            let mut state = self.merge(states)?;
            if self.frame().starts_team && self.stack.len() > 1 {
                self.synchronize(&mut state);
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
}
