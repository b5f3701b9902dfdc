//! Which rule a call of a function without a definition goes to.

use irtool_ir::Instruction;

use super::call::Call;
use crate::library::Model;
use crate::limit::Limit;
use crate::memory::Globals;
use crate::program::Symbol;
use crate::registry::Binding;
use crate::symbolic::executor::Executor;
use crate::symbolic::state::{Entry, Outcome, State};
use crate::term::{Operator, Term};
use crate::trace::Action;

impl<'m> Executor<'_, 'm> {
    /// Calls a function of which nothing is known.
    pub(crate) fn call_unknown(&mut self, inst: Instruction<'m>, name: &[u8], state: &mut State) -> Term {
        let call = self.prepare(inst, name, Binding::C);
        if inst.may_write_memory() {
            self.heap.escapes.let_globals_escape(Globals::Exported);
        }
        self.unknown_effects(state, &call, 0..call.args.len())
    }

    pub(crate) fn call_library(&mut self, inst: Instruction<'m>, callee: Option<Symbol>, mut state: State) -> Outcome {
        let name = callee.map_or(&[][..], |callee| self.program.name(callee));
        let result = match callee.and_then(|callee| self.program.model(callee)) {
            None | Some(Model::Unknown) => self.call_unknown(inst, name, &mut state),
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
                    return Outcome::Enters(Entry { function, args, state, starts_team: true });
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
