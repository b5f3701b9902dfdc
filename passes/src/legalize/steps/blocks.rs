//! `order-blocks`: in SPIR-V a block comes after those that dominate it.

use irtool_ir::{Cfg, Editor};

use crate::legalize::error::Result;
use crate::legalize::rules::Rules;
use crate::remove_unreachable_blocks;

pub(super) fn run(editor: &mut Editor<'_>, _: &Rules) -> Result<()> {
    let cfg = Cfg::new(editor);
    remove_unreachable_blocks(editor, &cfg);
    cfg.reverse_post_order().iter().for_each(|&block| editor.place_block(block, None));
    Ok(())
}
