//! `order-blocks`: in SPIR-V a block comes after those that dominate it.

use irtool_ir::{Block, Cfg, Editor};

use crate::error::Result;
use crate::rules::Rules;
use irtool_passes::remove_unreachable_blocks;

pub(super) fn run(editor: &mut Editor<'_>, _: &Rules) -> Result<()> {
    let cfg = Cfg::new(editor);
    remove_unreachable_blocks(editor, &cfg);
    // Those that stay because their address is taken go last.
    let kept: Vec<Block> = editor.blocks().filter(|&block| !cfg.is_reachable(block)).collect();
    cfg.reverse_post_order().iter().chain(&kept).for_each(|&block| editor.place_block(block, None));
    Ok(())
}
