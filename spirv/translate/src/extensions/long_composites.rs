//! `SPV_INTEL_long_composites`: structs and constants with more members than one instruction can list.

use irtool_spirv::{Extension, Id, MAX_WORDS, Op};

use crate::emit::{EmitHooks, Emitter};
use crate::plan::{Activation, Settings};

pub(super) struct LongComposites;

impl Activation for LongComposites {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_long_composites)
    }
}

impl EmitHooks for LongComposites {
    fn long_composite(&self, t: &mut Emitter<'_>, op: Op, ty: Option<Id>, members: &[Id]) -> Option<Id> {
        let continued = match op {
            Op::TypeStruct => Op::TypeStructContinuedINTEL,
            Op::ConstantComposite => Op::ConstantCompositeContinuedINTEL,
            Op::SpecConstantComposite => Op::SpecConstantCompositeContinuedINTEL,
            _ => return None,
        };
        // Every instruction but the last must be full.
        let (first, rest) = members.split_at(members.len().min(MAX_WORDS - 2 - usize::from(ty.is_some())));
        let id = t.out.distinct().emit(op, ty, first);
        rest.chunks(MAX_WORDS - 1).for_each(|more| _ = t.out.emit_void(continued, more));
        Some(id)
    }
}
