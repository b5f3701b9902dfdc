//! The instructions that neither call nor branch.

use irtool_ir::{Context, Instruction, IntPredicate, Op, Type, Value};
use smallvec::SmallVec;

use super::executor::Executor;
use super::state::State;
use crate::term::{Term, member_at, type_size, type_width};

impl<'m> Executor<'_, 'm> {
    pub(super) fn instruction(&mut self, inst: Instruction<'m>, state: &mut State) -> Term {
        let (ctx, ty) = (inst.context(), inst.ty());
        let operand = |&value: &Value| (self.value(value), inst.function().type_of(value));
        let operands: SmallVec<[(Term, Type); 4]> = inst.operands().iter().map(operand).collect();
        match (inst.op(), &operands[..]) {
            (Op::Alloca { .. }, _) => {
                let (address, object) = self.allocate(inst, state);
                self.frame_mut().locals.push(object);
                address
            }
            (Op::Load(_), &[(address, _)]) if self.is_standard_input(address) && ty.is_pointer(ctx) => address,
            (Op::Load(_), &[(address, _)]) => {
                self.refresh_builtin(inst, state, address);
                let value = self.load(state, address, type_size(ctx, ty));
                let mut value = self.trace.terms.resize(value, type_width(ctx, ty), false);
                // What is volatile or atomic, another thread or a signal handler may write.
                if inst.may_write_memory() {
                    value = self.trace.terms.unproved(self.site(inst.id()), value);
                }
                if self.is_critical { self.contended(inst, address, value) } else { value }
            }
            (Op::Store(_), &[(value, stored), (address, _)]) => {
                self.store(state, address, type_size(ctx, stored), value);
                Term::UNDEFINED
            }
            (Op::AtomicRmw(..) | Op::CmpXchg(..), &[(address, _), .., (operand, stored)]) => {
                let old = self.load(state, address, type_size(ctx, stored));
                let new = self.trace.terms.opaque("atomic", type_width(ctx, stored), &[old, operand]);
                self.store(state, address, type_size(ctx, stored), new);
                let result =
                    if ty == stored { old } else { self.trace.terms.opaque("exchange", type_width(ctx, ty), &[old]) };
                self.contended(inst, address, result)
            }
            (Op::Select, &[(condition, Type::I1), (if_true, _), (if_false, _)]) => {
                let condition = self.decision(inst.id(), condition);
                self.trace.terms.choice(condition, if_true, if_false)
            }
            (Op::LandingPad, clauses) => self.caught(state, ctx, ty, clauses),
            (op, operands) => self.trace.terms.compute(ctx, op, ty, operands),
        }
    }

    /// The value of a landing pad. Its first clause catches what no clause names exactly.
    fn caught(&mut self, state: &State, ctx: &Context, ty: Type, clauses: &[(Term, Type)]) -> Term {
        let address = self.exception_type_address();
        let thrown = self.load(state, address, 4);
        let terms = &mut self.trace.terms;
        let types: Vec<_> = clauses.iter().map(|clause| terms.resize(clause.0, 32, false)).collect();
        let selector = types.iter().copied().reduce(|earlier, clause| {
            let is_named = terms.compare(IntPredicate::Eq, thrown, clause);
            terms.choice(is_named, clause, earlier)
        });
        let field = member_at(ctx, ty, &[1]).zip(selector).map(|((offset, _), selector)| (offset, 4, selector));
        terms.pack(type_size(ctx, ty), field.as_slice())
    }
}
