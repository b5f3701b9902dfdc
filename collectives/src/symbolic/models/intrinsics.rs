//! The intrinsics and C functions whose results are known exactly.

use irtool_ir::{BinaryOp, IntPredicate, Type};

use super::call::Call;
use super::effects::is_read_only;
use crate::library::Intrinsic;
use crate::memory::FAR;
use crate::symbolic::executor::Executor;
use crate::symbolic::state::State;
use crate::term::{BLOB, Term, type_size};

impl<'m> Executor<'_, 'm> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, call: &Call<'m>, state: &mut State) -> Term {
        let (first, second) = (call.arg(0), call.arg(1));
        let is_number = call.inst.ty().is_int(call.inst.context()) && call.result_width() != BLOB;
        let terms = &mut self.trace.terms;
        let length = terms.likely_signed(call.arg(2));
        match intrinsic {
            Intrinsic::Copy => self.access().copy(&mut state.memory, first, second, length),
            Intrinsic::Set => {
                let bytes = if terms.as_constant(second) == Some(0) {
                    Term::ZEROS
                } else {
                    terms.opaque("set", BLOB, &[second])
                };
                self.access().fill(&mut state.memory, first, length, bytes, Term::TRUE);
            }
            Intrinsic::VaCopy => self.access().copy(&mut state.memory, first, second, None),
            Intrinsic::Other => return self.access_through_arguments(call, state),
            Intrinsic::Identity => {}
            Intrinsic::Extreme(predicate) if is_number => {
                let is_first = terms.compare(predicate, first, second);
                return terms.choice(is_first, first, second);
            }
            Intrinsic::Absolute if is_number => {
                let zero = terms.constant(call.result_width(), 0);
                let (is_negative, negated) =
                    (terms.compare(IntPredicate::Slt, first, zero), terms.binary(BinaryOp::Sub, zero, first));
                return terms.choice(is_negative, negated, first);
            }
            Intrinsic::Extreme(_) | Intrinsic::Absolute => {
                return terms.opaque(call.key, call.result_width(), &[first, second]);
            }
            Intrinsic::VaStart => {
                let frame = self.frame();
                let rest = frame.args.get(frame.function.arg_types().len()..).unwrap_or_default().to_vec();
                let list = self.trace.terms.opaque("arguments", BLOB, &rest);
                self.access().fill(&mut state.memory, first, None, list, Term::TRUE);
            }
            Intrinsic::Reallocate if terms.as_constant(first).is_none() => {}
            Intrinsic::Allocate | Intrinsic::Reallocate => return self.allocate(call.inst, state).0,
            Intrinsic::AllocateZeros => {
                let address = self.allocate(call.inst, state).0;
                self.store(state, address, FAR, Term::ZEROS);
                return address;
            }
            Intrinsic::Seed | Intrinsic::Random => {
                let generator = terms.opaque("generator", 64, &[]);
                let old = if matches!(intrinsic, Intrinsic::Seed) { first } else { self.load(state, generator, 16) };
                let new = self.trace.terms.opaque("next", BLOB, &[old]);
                self.store(state, generator, 16, new);
                return self.trace.terms.unknown_value(call.key, call.inst.context(), call.inst.ty(), &[new]);
            }
        }
        first
    }

    /// The rule for intrinsics: they read the array at each address that they are given, and if they return nothing
    /// and their attributes allow it, they may leave anything there that follows from their arguments.
    fn access_through_arguments(&mut self, call: &Call<'m>, state: &mut State) -> Term {
        let ctx = call.inst.context();
        let types = call.args.iter().map(|arg| arg.1).chain([call.inst.ty()]);
        let widest = types.filter(|ty| ty.is_vector(ctx)).map(|ty| type_size(ctx, ty)).max().unwrap_or(0);
        let (mut inputs, mut written) = (call.args.iter().map(|arg| arg.0).collect::<Vec<_>>(), Vec::new());
        for (position, &(address, ty)) in
            call.args.iter().enumerate().filter(|(_, arg)| arg.1.scalar(ctx).is_pointer(ctx))
        {
            // The lanes of a vector of addresses are not followed, but the objects that they come from are.
            let mut addresses = vec![address];
            if ty.is_vector(ctx) {
                addresses.clear();
                self.trace.walk(&[address], usize::MAX, |term| {
                    self.meter.spend(1);
                    addresses.extend(self.trace.terms[term].operator.is_object().then_some(term));
                    self.trace.terms[term].bits != 1
                });
            }
            for target in addresses.into_iter().flat_map(|address| self.access().targets(address)).collect::<Vec<_>>() {
                let object = self.access().object(target.base);
                let reach = self.access().reach(&state.memory, object, target);
                let range = reach.start..reach.end.max(reach.start + widest);
                let read = self.heap.objects.content(&state.memory, object).read(&mut self.trace.terms, range.clone());
                inputs.push(self.access().as_read(object, range.start, read));
                if call.inst.may_write_memory() && !is_read_only(call, position) && call.inst.ty() == Type::VOID {
                    written.push((object, target.condition, range));
                }
            }
        }
        for (object, condition, range) in written {
            let value = self.trace.terms.opaque((call.key, object), BLOB, &inputs);
            let value = self.trace.terms.part(value, 0, range.end - range.start);
            self.access()
                .update(&mut state.memory, object, condition, |content, terms| content.write(terms, range, value));
        }
        self.trace.terms.unknown_value(call.key, ctx, call.inst.ty(), &inputs)
    }
}
