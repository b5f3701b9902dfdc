//! The intrinsics and C functions whose results are known exactly.

use irtool_ir::{BinaryOp, IntPredicate};

use super::Call;
use crate::symbolic::content::FAR;
use crate::symbolic::term::{BLOB, Term};
use crate::symbolic::{Machine, State};

#[derive(Clone, Copy)]
pub(crate) enum Intrinsic {
    Copy,
    Set,
    /// Returns its first argument.
    Identity,
    /// Returns its first argument if it compares so with the second, and the second otherwise.
    Extreme(IntPredicate),
    Absolute,
    VaStart,
    /// Allocation never fails.
    Allocate,
    AllocateZeros,
    Reallocate,
    Seed,
    Random,
}

impl<'m> Machine<'_, 'm> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, call: &Call<'m>, state: &mut State) -> Term {
        let (first, second) = (call.arg(0), call.arg(1));
        let is_number = call.inst.ty().is_int(call.inst.context()) && call.result_width() != BLOB;
        let terms = &mut self.trace.terms;
        let length = terms.as_signed(call.arg(2));
        match intrinsic {
            Intrinsic::Copy => self.copy(state, first, second, length),
            Intrinsic::Set => {
                let bytes = if terms.as_constant(second) == Some(0) {
                    Term::ZEROS
                } else {
                    terms.opaque("set", BLOB, &[second])
                };
                self.fill(state, first, length, bytes, Term::TRUE);
            }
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
                self.fill(state, first, None, list, Term::TRUE);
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
                return self.unknown_value(call.key, call.inst.context(), call.inst.ty(), &[new]);
            }
        }
        first
    }
}
