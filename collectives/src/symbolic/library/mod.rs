//! Calls of the functions that a program does not define.

mod collective;
mod effects;
mod handles;
mod intrinsics;
mod mpi;
mod table;
mod threads;

use irtool_ir::{Instruction, Type};
use smallvec::SmallVec;

pub(crate) use handles::{COMM_NULL, COMM_SELF, COMM_WORLD, UNDEFINED_COLOUR, reduce};
pub(crate) use table::Model;
pub(crate) use threads::SUB_GROUP_SIZE;

use super::calls::{Entry, Outcome};
use super::escapes::Globals;
use super::term::{Operator, Term, hash};
use super::trace::Action;
use super::{Machine, State, values};
use crate::program::Symbol;
use crate::{Binding, Limit};

/// A call, with the terms of its arguments.
struct Call<'m> {
    inst: Instruction<'m>,
    /// What tells the callee from other functions.
    key: u64,
    binding: Binding,
    args: SmallVec<[(Term, Type); 8]>,
}

impl Call<'_> {
    /// An argument as it is passed. A declaration may be wrong, so the call need not have it.
    fn arg(&self, position: usize) -> Term {
        self.args.get(position).map_or(Term::UNDEFINED, |arg| arg.0)
    }

    fn is_pointer(&self, position: usize) -> bool {
        self.args.get(position).is_some_and(|arg| arg.1.is_pointer(self.inst.context()))
    }

    fn result_width(&self) -> u8 {
        values::width(self.inst.context(), self.inst.ty())
    }
}

impl<'m> Machine<'_, 'm> {
    fn prepare(&mut self, inst: Instruction<'m>, name: &[u8], binding: Binding) -> Call<'m> {
        let args = inst.as_call().map_or(&[][..], |call| call.args());
        let args = args.iter().map(|&arg| (self.value(arg), inst.function().type_of(arg))).collect();
        Call { inst, key: hash(name), binding, args }
    }

    /// An argument that C passes by value.
    fn scalar(&mut self, state: &State, call: &Call<'m>, position: usize) -> Term {
        match call.binding {
            Binding::C => call.arg(position),
            Binding::Fortran => self.load(state, call.arg(position), 4),
        }
    }

    /// One element of an array of `int`.
    fn int_at(&mut self, state: &State, array: Term, index: i64) -> Term {
        let place = self.trace.terms.offset(array, 4 * index);
        self.load(state, place, 4)
    }

    /// Calls a function of which nothing is known.
    pub(super) fn call_unknown(&mut self, inst: Instruction<'m>, name: &[u8], state: &mut State) -> Term {
        let call = self.prepare(inst, name, Binding::C);
        if inst.may_write_memory() {
            self.escapes.let_globals_escape(Globals::Exported);
        }
        self.unknown_effects(state, &call, 0..call.args.len())
    }

    pub(super) fn call_library(&mut self, inst: Instruction<'m>, callee: Option<Symbol>, mut state: State) -> Outcome {
        let name = callee.map_or(&[][..], |callee| self.program.name(callee));
        let result = match callee.and_then(|callee| self.program.model(callee)) {
            None => self.call_unknown(inst, name, &mut state),
            Some(Model::Nothing) => Term::UNDEFINED,
            Some(model @ (Model::Abort | Model::Exit | Model::Jump | Model::Throw | Model::Fork)) => {
                let call = self.prepare(inst, name, Binding::C);
                return self.transfer(model, &call, state);
            }
            Some(model) => {
                let call = self.prepare(inst, name, model.binding());
                let result = self.apply(model, &call, &mut state);
                self.trace.terms.resize(result, call.result_width(), false)
            }
        };
        state.values.push(result);
        Outcome::Returns(state)
    }

    /// Calls a function that does not simply return.
    fn transfer(&mut self, model: Model, call: &Call<'m>, mut state: State) -> Outcome {
        match model {
            Model::Exit if self.trace.terms.likely_constant(call.arg(0)) == Some(0) => self.stop(state, Action::Exit),
            Model::Throw => {
                if call.args.len() > 1 {
                    let address = self.exception_type_address();
                    self.store(&mut state, address, 4, call.arg(1));
                }
                self.throw(call.inst, state);
            }
            Model::Fork => match self.trace.terms[call.arg(2)].operator {
                Operator::Symbol(function) if self.program.function(function).is_some() => {
                    // The outlined region takes the addresses of two thread ids before what it captures.
                    let id = self.trace.terms.opaque("thread", 64, &[]);
                    let args = [id, id].into_iter().chain(call.args.iter().skip(3).map(|arg| arg.0)).collect();
                    return self.enter(call.inst, Entry { function, args, state, starts_team: true });
                }
                _ => {
                    self.leave_out(Limit::Callee, call.inst.id());
                    return Outcome::Returns(state);
                }
            },
            Model::Jump => {
                self.leave_out(Limit::Jump, call.inst.id());
                self.stop(state, Action::Abort)
            }
            _ => self.stop(state, Action::Abort),
        }
        Outcome::Stops
    }

    /// Calls a function that returns, and gives its result.
    fn apply(&mut self, model: Model, call: &Call<'m>, state: &mut State) -> Term {
        match model {
            Model::Collective(spelling) => self.collective(spelling.collective(), call, state),
            Model::Start(_) => self.start_requests(call, state),
            Model::Mpi(function, _) => self.mpi(function, call, state),
            Model::Effects { roles, by_process } => self.effects(roles, by_process, call, state),
            Model::Query(query) => self.query(query, call.inst, call.args.first().map(|arg| arg.0)),
            Model::Intrinsic(intrinsic) => self.intrinsic(intrinsic, call, state),
            Model::TeamSize { is_once } => {
                let count = call.args.last().and_then(|count| self.trace.terms.likely_constant(count.0));
                *if is_once { &mut self.next_shape } else { &mut self.usual_shape } = Some([count.unwrap_or(0), 1, 1]);
                Term::UNDEFINED
            }
            Model::Critical(is_entered) => {
                self.is_critical = is_entered;
                Term::UNDEFINED
            }
            _ => self.unknown_effects(state, call, 0..call.args.len()),
        }
    }
}
