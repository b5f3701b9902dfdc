//! Calls: which functions each may reach, and whether those are followed.

use irtool_ir::{Instruction, Op};
use smallvec::{SmallVec, smallvec};

use super::budget::Callee;
use super::executor::Executor;
use super::frame::OpenCall;
use super::recursion::Descent;
use super::state::{Entry, Outcome, State};
use crate::limit::Limit;
use crate::memory::{Globals, Pointee, Target};
use crate::program::Symbol;
use crate::term::{Operator, Term, type_width};
use crate::trace::{Action, Gap};

/// A call through an unknown pointer is followed into this many functions.
const MAX_CANDIDATES: usize = 32;

impl<'m> Executor<'_, 'm> {
    /// Runs a call. Gives the state in which its block goes on, unless that must wait for a callee.
    pub(super) fn call(&mut self, inst: Instruction<'m>, state: State) -> Option<State> {
        let (mut waiting, mut returned) = (Vec::new(), Vec::new());
        for (callee, state) in self.callees(inst, state) {
            let outcome = match callee.filter(|&callee| self.program.function(callee).is_some()) {
                Some(function) => {
                    let args = inst.as_call()?.args().iter().map(|&arg| self.value(arg)).collect();
                    Outcome::Enters(Entry { function, args, state, starts_team: false })
                }
                None => self.call_library(inst, callee, state),
            };
            let outcome = if let Outcome::Enters(entry) = outcome { self.enter(inst, entry) } else { outcome };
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
        if !self.indirect_callees.of(call).is_empty() {
            self.leave_out_taints(&[address]);
        }
        let mut callees = Vec::new();
        for target in self.access().targets(address) {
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
    fn possible_callees(&mut self, call: Instruction<'m>, target: Target) -> Vec<(Option<Symbol>, Term)> {
        let candidates = self.indirect_callees.of(call).to_vec();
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
        let selectors = self.access().selectors(target.base, &pointees).into_iter();
        let conditions = selectors.map(|selector| self.trace.terms.and(target.condition, selector));
        candidates.iter().copied().map(Some).chain([None]).zip(conditions).collect()
    }

    fn may_follow(&self, call: Instruction<'m>, symbol: Symbol) -> bool {
        let callee = Callee {
            symbol,
            size: self.program.function(symbol).map_or(0, |function| function.inst_capacity()),
            communicates: self.summaries.communicates(symbol),
            has_context: self.trace.contexts.contains_key(&(Some(self.site(call.id())), symbol)),
        };
        self.budget.allows(self.frame(), &callee, self.work())
    }

    /// Follows a call, if the limits allow.
    fn enter(&mut self, call: Instruction<'m>, mut entry: Entry) -> Outcome {
        let limit = match self.descend(&mut entry) {
            Descent::Follow if self.may_follow(call, entry.function) => return Outcome::Enters(entry),
            Descent::Follow => Some(Limit::Call),
            Descent::Cut(limit) => Some(limit),
            Descent::Covered => None,
        };
        let Entry { function, mut state, args, .. } = entry;
        let gap = limit.map(|limit| Gap { limit, site: self.site(call.id()) });
        let (key, bits) = (self.program.name(function), type_width(call.context(), call.ty()));
        let result = match gap {
            _ if self.summaries.communicates(function) => {
                if let Some(gap) = gap {
                    self.trace.gaps.insert(gap);
                    self.heap.escapes.let_globals_escape(Globals::All);
                }
                self.push_step(state.guard, Action::Unknown);
                self.trace.terms.opaque(key, bits, &[])
            }
            Some(gap) => self.skip(call, function, &args, gap, &mut state),
            None => self.trace.terms.opaque(key, bits, &args),
        };
        state.values.push(result);
        Outcome::Returns(state)
    }

    pub(super) fn after_call(&mut self, call: Instruction<'m>, mut state: State) -> Option<State> {
        self.frame_mut().values[call.id().index()] = state.values.pop().unwrap_or(Term::UNDEFINED);
        match call.as_call()?.destinations().next() {
            None => return Some(state),
            Some(_) if matches!(call.op(), Op::CallBr(_)) => self.terminate(call, state),
            Some(next) => self.jump(next, state),
        }
        None
    }
}
