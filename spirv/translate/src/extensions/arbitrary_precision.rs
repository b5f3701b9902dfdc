//! `SPV_INTEL_arbitrary_precision_fixed_point` and `..._floating_point`: numbers of any width, held as integers.
//!
//! The grammar drives these instructions, but compilers pass an operand of over 64 bits in memory.

use irtool_ir::views::Call;
use irtool_spirv::{Capability, Id, Op};

use crate::builtins::{Arg, args_of};
use crate::error::Result;
use crate::function::{BuiltinHooks, Candidate, FunctionWriter};
use crate::plan::{Activation, Settings};

const CAPABILITIES: [Capability; 2] =
    [Capability::ArbitraryPrecisionFixedPointINTEL, Capability::ArbitraryPrecisionFloatingPointINTEL];

pub(super) struct ArbitraryPrecision;

impl Activation for ArbitraryPrecision {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        CAPABILITIES.iter().any(|&capability| settings.target.supports(capability))
    }
}

impl BuiltinHooks for ArbitraryPrecision {
    fn recognize(&self, candidate: &Candidate<'_>) -> Option<Op> {
        let op = candidate.friendly_op()?;
        op.entry()?.capabilities().iter().any(|capability| CAPABILITIES.contains(capability)).then_some(op)
    }

    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>> {
        let mut args = Vec::from_iter(args_of(call));
        for (index, arg) in (call.args().len() - args.len()..).zip(&mut args) {
            if t.ir_type_of(call.args()[index]).is_pointer(t.ctx) {
                let number = t.likely_pointee(call, index)?;
                let pointer = t.arg_pointing_to(*arg, number)?;
                *arg = Arg::Id(t.out.load(number, pointer, ()));
            }
        }
        t.instruction_for(call, op, args)
    }
}
