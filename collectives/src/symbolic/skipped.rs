//! Calls without collectives that a limit keeps from being followed.
//!
//! All that such a call may write is tainted: its result, what it can reach from its arguments, and the variables that
//! it or its callees name. It leaves something unchecked only if a tainted value goes into the conditions or the
//! arguments of a collective, or if it may do more than return.

use irtool_ir::Instruction;

use super::control::catches;
use super::executor::Executor;
use super::state::State;
use crate::program::Symbol;
use crate::term::{Operator, SkipId, Term};
use crate::trace::{Action, Gap};

impl<'m> Executor<'_, 'm> {
    /// Gives the result of the call.
    pub(super) fn skip(
        &mut self,
        call: Instruction<'m>,
        callee: Symbol,
        args: &[Term],
        gap: Gap,
        state: &mut State,
    ) -> Term {
        let exits = self.summaries.exits(callee);
        if exits.ends_process
            || (exits.calls_indirectly && !self.indirect_callees.is_empty())
            || (exits.throws && (self.frame().is_guarded || catches(call)))
        {
            self.trace.gaps.insert(gap);
        }
        let id = SkipId(self.skipped.insert_full(gap).0 as u32);
        let result = self.call_unknown(call, self.program.name(callee), state);
        let mut roots = args.to_vec();
        roots.extend(self.constants_named_by(callee));
        self.access().taint(&state.memory, roots, id);
        self.trace.terms.tainted(id, result)
    }

    /// The constants in a function and in all that it may call, but for functions that were skipped before.
    fn constants_named_by(&mut self, function: Symbol) -> Vec<Term> {
        let (program, mut open, mut found) = (self.program, vec![function], Vec::new());
        let mut has_taken = false;
        while let Some(symbol) = open.pop() {
            let Some(function) = program.function(symbol).filter(|_| self.skipped_functions.insert(symbol)) else {
                continue;
            };
            for inst in function.instructions() {
                let callee = program.callee(symbol.unit, inst);
                if callee.is_none() && inst.op().call_sig().is_some() && !std::mem::replace(&mut has_taken, true) {
                    let taken = program.address_taken();
                    open.extend(program.functions().iter().filter(|function| taken.contains(function)));
                }
                open.extend(callee);
                for constant in inst.operands().iter().filter_map(|operand| operand.as_const()) {
                    found.push(self.heap.constants.term(&mut self.trace.terms, symbol.unit, constant));
                }
            }
        }
        found
    }

    /// Notes as unchecked each skipped call whose effects go into some terms.
    pub(super) fn leave_out_taints(&mut self, roots: &[Term]) {
        if self.skipped.is_empty() {
            return;
        }
        let mut gaps = Vec::new();
        self.trace.walk(roots, usize::MAX, |term| {
            self.meter.spend(1);
            if let Operator::Tainted(id) = self.trace.terms[term].operator {
                gaps.push(self.skipped[id.index()]);
            }
            true
        });
        self.trace.gaps.extend(gaps);
    }

    /// The terms that decide who calls which collective. Those that only lead to an abort do not.
    pub(super) fn deciding_terms(&self) -> Vec<Term> {
        let (trace, mut terms) = (&self.trace, Vec::new());
        let mut is_seen = vec![false; trace.paths.len()];
        for step in trace.steps.iter().filter(|step| step.action != Action::Abort) {
            let guards = trace.paths.ancestors(step.guard);
            let unseen = guards.take_while(|guard| !std::mem::replace(&mut is_seen[guard.0 as usize], true));
            terms.extend(unseen.map(|guard| trace.paths[guard].literal));
            match step.action {
                Action::Repeat(id) => terms.push(trace.loops[id.index()].again),
                Action::Collective(id) => {
                    let event = trace.event(id);
                    let key = event.creation.and_then(|creation| creation.key);
                    terms.extend([Some(event.group), event.root, event.operation, key].into_iter().flatten());
                }
                _ => {}
            }
        }
        terms
    }
}
