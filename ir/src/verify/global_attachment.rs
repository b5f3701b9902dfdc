//! The metadata on globals, but for debug information.

use super::attachment::{check_ranges, integer};
use super::{Check, Facts, profile};
use crate::{Context, Global, GlobalKind, MdNode};

pub(super) fn check(facts: &Facts<'_>, global: &Global) -> Check {
    let (ctx, release) = (facts.ctx, facts.release);
    let (mut has_profile, mut has_type) = (false, false);
    for attachment in global.attachments() {
        let node = attachment.node();
        match &**attachment.kind().text(ctx) {
            b"prof" if global.is_function() => {
                let is_first = !std::mem::replace(&mut has_profile, true);
                ensure!(!global.is_declaration() && is_first, "only a definition can have `!prof`, and only one");
                ensure!(profile::is_entry_count(ctx, node), "the `!prof` of a function must give its entry count");
            }
            b"prof" => ensure!(global.kind() != GlobalKind::IFunc, "an ifunc cannot have `!prof`"),
            b"kcfi_type" if global.is_function() => {
                let is_first = !std::mem::replace(&mut has_type, true) || global.is_declaration();
                let fits = matches!(*node.operands(ctx), [hash] if integer(ctx, hash).is_some_and(|n| n.width() == 32));
                ensure!(fits && is_first, "a function can have one `!kcfi_type`, of one `i32`");
            }
            b"associated" => {
                ensure_since!(
                    release,
                    17,
                    names_another(ctx, global, node),
                    "`!associated` needs one pointer to something else"
                )
            }
            b"implicit.ref" => {
                ensure!(!global.is_declaration(), "a declaration cannot have `!implicit.ref`");
                ensure!(names_another(ctx, global, node), "`!implicit.ref` needs one pointer to something else");
            }
            b"absolute_symbol" => {
                let width = ctx.data_layout().pointer_width(global.address_space());
                let is_all_ones = |&bound| integer(ctx, bound).is_some_and(|n| n.width() == width && n.not().is_zero());
                let is_anywhere = node.operands(ctx).len() == 2 && node.operands(ctx).iter().all(is_all_ones);
                let fits = is_anywhere || check_ranges(ctx, node, Some(width)).is_ok();
                ensure_since!(release, 17, fits, "`!absolute_symbol` needs ranges of integers as wide as a pointer");
            }
            _ => {}
        }
    }
    Ok(())
}

fn names_another(ctx: &Context, global: &Global, node: MdNode) -> bool {
    let pointer = node.operand(ctx, 0).as_const().filter(|pointer| pointer.ty(ctx).is_pointer(ctx));
    node.operands(ctx).len() == 1 && pointer.is_some_and(|pointer| pointer.strip_pointer_casts(ctx) != global.address())
}
