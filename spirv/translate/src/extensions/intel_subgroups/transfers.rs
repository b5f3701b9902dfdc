//! `SPV_INTEL_subgroups` and `SPV_INTEL_media_block_io`: shuffles, and reads and writes of blocks.

use irtool_spirv::{Extension, Op};

use crate::builtins::BuiltinHooks;
use crate::builtins::{Declaration, Lowering, lowering};
use crate::plan::{Activation, Settings};

pub(crate) struct Transfers;

impl Activation for Transfers {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_subgroups) || settings.allows(Extension::SPV_INTEL_media_block_io)
    }
}

impl BuiltinHooks for Transfers {
    fn builtin(&self, declaration: &Declaration<'_>) -> Option<Lowering> {
        let name = declaration.opencl_name()?.strip_prefix("intel_sub_group_")?;
        // The type of the data follows the name, as in `block_read_us4`.
        let is = |start| name.starts_with(start);
        let op = match (name, declaration.params.len()) {
            ("shuffle", 2) => Op::SubgroupShuffleINTEL,
            ("shuffle_xor", 2) => Op::SubgroupShuffleXorINTEL,
            ("shuffle_down", 3) => Op::SubgroupShuffleDownINTEL,
            ("shuffle_up", 3) => Op::SubgroupShuffleUpINTEL,
            (_, 1) if is("block_read") => Op::SubgroupBlockReadINTEL,
            (_, 2) if is("block_read") => Op::SubgroupImageBlockReadINTEL,
            (_, 2) if is("block_write") => Op::SubgroupBlockWriteINTEL,
            (_, 3) if is("block_write") => Op::SubgroupImageBlockWriteINTEL,
            (_, 4) if is("media_block_read") => Op::SubgroupImageMediaBlockReadINTEL,
            (_, 5) if is("media_block_write") => Op::SubgroupImageMediaBlockWriteINTEL,
            _ => return None,
        };
        let is_image_last = is("media_");
        declaration.settings.provides(op.entry()).then_some(())?;
        lowering(move |t, call| {
            let mut args = t.declared_args(call)?;
            if is_image_last && !args.is_empty() {
                args.rotate_right(1);
            }
            t.instruction_for(call, op, args)
        })
    }
}
