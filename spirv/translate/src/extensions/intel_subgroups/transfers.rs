//! `SPV_INTEL_subgroups` and `SPV_INTEL_media_block_io`: shuffles, and reads and writes of blocks.

use irtool_conventions::builtin::{Builtin, Transfer};
use irtool_ir::views::Call;
use irtool_spirv::{Extension, Id, Op};

use crate::error::Result;
use crate::function::{BuiltinHooks, Candidate, FunctionWriter};
use crate::plan::{Activation, Settings};

pub(crate) struct Transfers;

impl Activation for Transfers {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_subgroups) || settings.allows(Extension::SPV_INTEL_media_block_io)
    }
}

impl BuiltinHooks for Transfers {
    fn recognize(&self, candidate: &Candidate<'_>) -> Option<Op> {
        let Builtin::Transfer(Transfer { op }) = candidate.builtin? else { return None };
        candidate.settings.provides(op.entry()).then_some(op)
    }

    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>> {
        let mut args = t.declared_args(call)?;
        if (Transfer { op }).is_image_last() && !args.is_empty() {
            args.rotate_right(1);
        }
        t.instruction_for(call, op, args)
    }
}
