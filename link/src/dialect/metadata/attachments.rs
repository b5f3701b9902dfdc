//! The metadata on instructions and globals. A release ignores a kind that it does not know, so most can stay.

use irtool_ir::{Attachment, Context, Field, Instruction, MdKind, MdNode, Module, Op};

use super::is_readable;
use crate::dialect::{Dialect, Result, edit};

pub(super) fn convert(module: &mut Module, to: Dialect) -> Result<()> {
    for id in Vec::from_iter(module.globals().ids()) {
        let (ctx, global) = (module.context(), &module[id]);
        let stays = |attachment: &Attachment| match attachment.node().kind(ctx) {
            MdKind::Subprogram => !global.is_declaration() || to.has(9),
            MdKind::GlobalVariableExpression => {
                attachment.node().node(ctx, Field::Expr).is_none_or(|it| is_readable(ctx, it, to))
            }
            _ => to.has(22) || attachment.kind().text(ctx) != "prof" || !is_unknown(ctx, *attachment),
        };
        let kept = Vec::from_iter(global.attachments().iter().copied().filter(stays));
        if kept.len() < global.attachments().len() {
            *module[id].attachments_mut() = kept;
        }
    }
    let is_foreign = |inst: Instruction<'_>| {
        inst.function().attachments(inst.id()).iter().any(|&old| image(inst, old, to) != Some(old))
            || needs_location(inst, to).is_some()
    };
    let converted = edit::rewrite_each(module, is_foreign, |editor, id| {
        let inst = editor.inst(id);
        let kept = Vec::from_iter(editor.attachments(id).iter().filter_map(|&old| image(inst, old, to)));
        if let Some(scope) = needs_location(inst, to) {
            let location = editor.context().location(0, 0, scope, None);
            editor.set_location(id, Some(location));
        }
        editor.set_attachments(id, &kept);
        Ok(())
    });
    converted.map(drop)
}

/// Whether a profile says only that it is not known.
fn is_unknown(ctx: &Context, profile: Attachment) -> bool {
    profile.node().operand(ctx, 0).as_string().is_some_and(|kind| kind.text(ctx) == "unknown")
}

/// The subprogram around a call that has no location, if the release needs one for any callee with a subprogram.
#[inline]
fn needs_location(inst: Instruction<'_>, to: Dialect) -> Option<MdNode> {
    let (ctx, function) = (inst.context(), inst.function());
    let callee = (inst.location().is_none() && to.lacks(17) && to.is_downgrade()).then(|| edit::callee(inst))??;
    function.globals()[callee].metadata(ctx, "dbg").and(function.global().metadata(ctx, "dbg"))
}

fn image(inst: Instruction<'_>, old: Attachment, to: Dialect) -> Option<Attachment> {
    let (ctx, operands) = (inst.context(), old.node().operands(inst.context()));
    let stays = match &**old.kind().text(ctx) {
        b"DIAssignID" => to.has(16),
        b"range" if inst.ty().is_vector(ctx) && to.lacks(17) => false,
        // A value that breaks these was undefined behaviour before it was poison.
        b"range" | b"nonnull" | b"align" => !to.loses(16) || inst.metadata("noundef").is_some(),
        b"dereferenceable" | b"dereferenceable_or_null" => to.has(10) || matches!(inst.op(), Op::Load(_)),
        b"annotation" => to.has(17) || operands.iter().all(|operand| operand.as_string().is_some()),
        b"memprof" | b"callsite" => !to.is_downgrade(),
        b"prof" if is_unknown(ctx, old) => to.has(22),
        b"prof"
            if to.lacks(19)
                && operands.get(1).and_then(|it| it.as_string()).is_some_and(|it| it.text(ctx) == "expected") =>
        {
            return Some(Attachment::new(old.kind(), ctx.md_tuple(&[&operands[..1], &operands[2..]].concat())));
        }
        _ => true,
    };
    stays.then_some(old)
}
