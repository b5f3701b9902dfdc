//! A call of a library's function, and its arguments.

use irtool_ir::{Instruction, Type};
use smallvec::SmallVec;

use crate::registry::Binding;
use crate::symbolic::executor::Executor;
use crate::symbolic::state::State;
use crate::term::{Term, hash, type_width};

/// A call, with the terms of its arguments.
pub(super) struct Call<'m> {
    pub(super) inst: Instruction<'m>,
    /// What tells the callee from other functions.
    pub(super) key: u64,
    pub(super) binding: Binding,
    pub(super) args: SmallVec<[(Term, Type); 8]>,
}

impl Call<'_> {
    /// An argument as it is passed. A declaration may be wrong, so the call need not have it.
    pub(super) fn arg(&self, position: usize) -> Term {
        self.args.get(position).map_or(Term::UNDEFINED, |arg| arg.0)
    }

    pub(super) fn is_pointer(&self, position: usize) -> bool {
        self.args.get(position).is_some_and(|arg| arg.1.is_pointer(self.inst.context()))
    }

    pub(super) fn result_width(&self) -> u8 {
        type_width(self.inst.context(), self.inst.ty())
    }
}

impl<'m> Executor<'_, 'm> {
    pub(super) fn prepare(&mut self, inst: Instruction<'m>, name: &[u8], binding: Binding) -> Call<'m> {
        let args = inst.as_call().map_or(&[][..], |call| call.args());
        let args = args.iter().map(|&arg| (self.value(arg), inst.function().type_of(arg))).collect();
        Call { inst, key: hash(name), binding, args }
    }

    /// An argument that C passes by value.
    pub(super) fn scalar(&mut self, state: &State, call: &Call<'m>, position: usize) -> Term {
        match call.binding {
            Binding::C => call.arg(position),
            Binding::Fortran => self.load(state, call.arg(position), 4),
        }
    }

    /// One element of an array of `int`.
    pub(super) fn int_at(&mut self, state: &State, array: Term, index: i64) -> Term {
        let place = self.trace.terms.offset(array, 4 * index);
        self.load(state, place, 4)
    }
}
