//! What a function writes and returns: by the roles of its arguments, or by the rule for unknown functions.

use std::ops::Range;

use irtool_ir::AttrKind;
use irtool_passes::CallGraph;

use super::call::Call;
use crate::library::{Model, datatype_size};
use crate::registry::{Returns, Role, Roles};
use crate::symbolic::executor::Executor;
use crate::symbolic::state::State;
use crate::term::{BLOB, Operator, Term, width_of};

/// The bytes of a status, of which the source, the tag and the count differ between members.
const STATUS_SIZE: i64 = 20;
/// An unknown function fills in this many fields behind one address.
const MAX_FILLED: usize = 16;

impl<'m> Executor<'_, 'm> {
    /// What a function can read of each argument.
    fn inputs(&mut self, state: &State, call: &Call<'m>) -> Vec<Term> {
        let input = |position| match call.is_pointer(position) {
            true if self.is_standard_input(call.arg(position)) => self.varying(call.inst, position, true, BLOB, None),
            true => self.access().load_all(&state.memory, call.arg(position)),
            false => call.arg(position),
        };
        (0..call.args.len()).map(input).collect()
    }

    /// Whether an address is that of `stdin` or `std::cin`. The first is taken to point to itself.
    pub(crate) fn is_standard_input(&self, address: Term) -> bool {
        let Operator::Symbol(symbol) = self.trace.terms[address].operator else { return false };
        matches!(self.program.model(symbol), Some(Model::StandardInput))
    }

    /// The bytes in the buffer of a call and in one of its elements, if its count and its datatype say.
    pub(super) fn buffer_length(&mut self, roles: Roles, call: &Call<'m>, state: &State) -> Option<(i64, i64)> {
        let [count, datatype] = [roles.position(Role::Count)?, roles.position(Role::Datatype)?]
            .map(|position| self.scalar(state, call, position));
        let (count, size) =
            (self.trace.terms.likely_signed(count)?, datatype_size(self.trace.terms.likely_constant(datatype)?)?);
        Some((count.checked_mul(size)?, size))
    }

    /// Applies the roles that need no other member.
    pub(super) fn effects(&mut self, roles: Roles, by_process: bool, call: &Call<'m>, state: &mut State) -> Term {
        let is_input = |position: &usize| !matches!(roles.of(*position), Some(Role::Out | Role::AllOut));
        let reads = roles.position_of_any(&[Role::Out, Role::AllOut]).is_some() || roles == Roles::PURE;
        let inputs = if reads { self.inputs(state, call) } else { Vec::new() };
        let inputs: Vec<_> = (0..inputs.len()).filter(is_input).map(|position| inputs[position]).collect();
        let length = self.buffer_length(roles, call, state).map(|(bytes, _)| bytes);
        for position in 0..call.args.len() {
            let address = call.arg(position);
            let (length, value) = match roles.of(position) {
                Some(Role::VaryingOut) => (length, self.varying(call.inst, position, by_process, BLOB, None)),
                Some(Role::Status) => (Some(STATUS_SIZE), self.varying(call.inst, position, by_process, BLOB, None)),
                Some(role @ (Role::VaryingInt | Role::VaryingLong)) => {
                    let size = if role == Role::VaryingInt { 4 } else { 8 };
                    let old = (!by_process).then(|| self.load(state, address, size));
                    (Some(size), self.varying(call.inst, position, by_process, width_of(size), old))
                }
                Some(Role::Out | Role::AllOut) => {
                    // What one call reads from a file is not what the next one does.
                    let key = (call.key, position, call.inst.id().index());
                    (length, self.trace.terms.opaque(key, BLOB, &inputs))
                }
                Some(Role::Allocation) => (Some(8), self.allocate(call.inst, state).0),
                _ => continue,
            };
            self.access().fill(&mut state.memory, address, length, value, Term::TRUE);
        }
        match roles.result() {
            Returns::Varying => self.varying(call.inst, call.args.len(), by_process, call.result_width(), None),
            Returns::VaryingFlag => self.varying(call.inst, call.args.len(), by_process, 1, None),
            _ => self.trace.terms.unknown_value(call.key, call.inst.context(), call.inst.ty(), &inputs),
        }
    }

    /// The rule for unknown functions: what they return and write is a function of what they can read, and so is the
    /// same wherever that is. Through each of the `written` arguments they may write the first field, and any that
    /// was never written. All else that they can reach escapes.
    pub(super) fn unknown_effects(&mut self, state: &mut State, call: &Call<'m>, written: Range<usize>) -> Term {
        let inputs = self.inputs(state, call);
        for position in (0..inputs.len()).filter(|&position| call.is_pointer(position) && !is_read_only(call, position))
        {
            self.access().escape(&state.memory, call.arg(position));
            self.access().escape(&state.memory, inputs[position]);
        }
        for position in written.filter(|&position| call.is_pointer(position) && !is_read_only(call, position)) {
            let mut operands = inputs.clone();
            for target in self.access().targets(call.arg(position)) {
                if !self.access().is_writable(target.base) {
                    continue;
                }
                let object = self.access().object(target.base);
                let range = self.access().reach(&state.memory, object, target);
                self.access().update(&mut state.memory, object, target.condition, |content, terms| {
                    for (range, old) in content.values(terms, range).into_iter().take(MAX_FILLED) {
                        let is_address = terms[terms.split_offset(old).0].operator.is_object();
                        if terms.is_undefined(old) || (range.start == target.offset && !is_address) {
                            operands[position] = old;
                            let new = terms.opaque((call.key, position, range.start), BLOB, &operands);
                            let new = terms.part(new, 0, range.end - range.start);
                            content.write(terms, range, new);
                        }
                    }
                });
            }
        }
        self.trace.terms.unknown_value(call.key, call.inst.context(), call.inst.ty(), &inputs)
    }
}

pub(super) fn is_read_only(call: &Call<'_>, position: usize) -> bool {
    let (ctx, function) = (call.inst.context(), call.inst.function());
    let declared = CallGraph::callee(call.inst).map(|callee| function.globals()[callee].attributes());
    let mut lists = declared.into_iter().chain(call.inst.as_call().map(|call| call.info().attributes()));
    lists.any(|list| {
        [AttrKind::ReadOnly, AttrKind::ReadNone].iter().any(|&kind| list.param(ctx, position).has(ctx, kind))
    })
}
