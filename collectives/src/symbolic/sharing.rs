//! Memory that the threads of a team share.

use irtool_ir::Instruction;

use super::executor::Executor;
use super::state::State;
use crate::term::{Operator, Term};

impl<'m> Executor<'_, 'm> {
    /// Whether the threads of the current team have one such object between them.
    fn is_shared(&self, base: Term) -> bool {
        match self.trace.terms[base].operator {
            Operator::Allocation(site) => self.trace.contexts[site.context.index()] != self.frame().team,
            Operator::Symbol(symbol) => self.program.global(symbol).tls_model().is_none(),
            _ => true,
        }
    }

    /// Does what a barrier does to memory: whoever wrote what the team shares, all now read the same.
    pub(super) fn synchronize(&mut self, state: &mut State) {
        let team = Operator::Shared(self.frame().team);
        for object in state.at_barrier.changes(&state.memory) {
            if !self.is_shared(self.heap.objects.base(object)) {
                continue;
            }
            let terms = &mut self.trace.terms;
            let slots = self
                .heap
                .objects
                .content(&state.at_barrier, object)
                .changes(terms, self.heap.objects.content(&state.memory, object));
            let content = self.heap.objects.content_mut(&mut state.memory, object);
            for slot in slots {
                let value = content.get(terms, slot);
                if terms.as_constant(value).is_none() && terms[value].operator != team {
                    let shared = terms.make(team, terms[value].bits, &[value]);
                    content.set(terms, slot, shared);
                }
            }
        }
        state.at_barrier = state.memory.clone();
    }

    /// What threads get that take turns at an address: each may see what the others left there.
    pub(super) fn contended(&mut self, inst: Instruction<'m>, address: Term, value: Term) -> Term {
        if self.access().targets(address).iter().any(|target| self.is_shared(target.base)) {
            self.varying(inst, 0, false, self.trace.terms[value].bits, Some(value))
        } else {
            value
        }
    }
}
