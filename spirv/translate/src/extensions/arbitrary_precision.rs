//! `SPV_INTEL_arbitrary_precision_fixed_point` and `..._floating_point`: numbers of any width, held as integers.
//!
//! The grammar drives these instructions, but compilers pass an operand of over 64 bits in memory.

use irtool_spirv::Capability;

use super::support::friendly_op;
use crate::builtins::BuiltinHooks;
use crate::builtins::{Arg, Declaration, Lowering, args_of, lowering};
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
    fn builtin(&self, declaration: &Declaration<'_>) -> Option<Lowering> {
        let op = friendly_op(declaration)?;
        op.entry()?.capabilities().iter().find(|capability| CAPABILITIES.contains(capability))?;
        lowering(move |t, call| {
            let mut args = Vec::from_iter(args_of(call));
            for (index, arg) in (call.args().len() - args.len()..).zip(&mut args) {
                if t.ir_type_of(call.args()[index]).is_pointer(t.ctx) {
                    let number = t.likely_pointee(call, index)?;
                    let pointer = t.arg_pointing_to(*arg, number)?;
                    *arg = Arg::Id(t.out.load(number, pointer, ()));
                }
            }
            t.instruction_for(call, op, args)
        })
    }
}
