//! Declaring each piece of a slot to be a fragment of the source variables that were in the slot.

use irtool_ir::dwarf::{DW_OP_LLVM_fragment, DW_OP_constu, DW_OP_swap, DW_OP_xderef};
use irtool_ir::{Context, DebugRecordKind, Editor, Inst, MdData, MdKind, MdNode, Metadata};
use smallvec::SmallVec;

use super::plan::Plan;
use crate::memory::access::{Aligned, slot_extent};

/// The expression for the part of a variable that is `size` bits at `offset` in its slot, if that can be said.
fn narrowed(ctx: &Context, variable: MdNode, expression: MdNode, offset: u64, size: u64) -> Option<MdNode> {
    let codes: SmallVec<[u32; 4]> = expression.operations(ctx).map(|operation| operation.code()).collect();
    #[allow(non_upper_case_globals)]
    let kept = match codes.strip_suffix(&[DW_OP_LLVM_fragment]).unwrap_or(&codes) {
        [] => 0,
        // This only names the address space.
        [DW_OP_constu, DW_OP_swap, DW_OP_xderef] => 4,
        _ => return None,
    };
    let (start, whole) = expression.fragment(ctx).or_else(|| Some((0, variable.variable_size(ctx)?)))?;
    let size = size.min(whole.checked_sub(offset).filter(|&rest| rest != 0)?);
    if size == whole {
        return Some(expression);
    }
    let fragment = [DW_OP_LLVM_fragment.into(), start.checked_add(offset)?, size];
    let mut operands: SmallVec<[Metadata; 8]> = expression.operands(ctx).get(..kept)?.into();
    operands.extend(fragment.map(|number| Metadata::int(ctx, number.into())));
    Some(ctx.add_node(MdData::new(MdKind::Expression, &operands)))
}

/// Replaces the declarations of a slot by those of its pieces, which are in `slots`.
pub(super) fn declare_pieces(editor: &mut Editor<'_>, slot: Inst, plan: &Plan, slots: &[Aligned]) {
    let ctx = editor.context();
    let whole = 0..slot_extent(editor.function(), slot).map_or(0, |(size, _)| size);
    for declaration in editor.debug_users(slot).collect::<SmallVec<[Inst; 2]>>() {
        let usage = editor.inst(declaration).as_debug_use().filter(|it| it.kind() == DebugRecordKind::Declare);
        let Some((variable, expression)) = usage.and_then(|it| it.subject().zip(it.expression())) else { continue };
        let mut is_replaced = false;
        for (piece, new) in plan.pieces.iter().zip(slots) {
            let [start, end] = [piece.bytes.start, piece.bytes.end].map(|bytes| bytes.saturating_mul(8));
            let same = (piece.bytes == whole).then_some(expression);
            let Some(expression) = same.or_else(|| narrowed(ctx, variable, expression, start, end - start)) else {
                continue;
            };
            let copy = editor.clone_inst(declaration);
            let count = editor.operands(copy).len();
            if let Some(wrap) = editor.operands(copy)[count - 3].as_wrapped() {
                editor.set_operand(wrap, 0, new.pointer);
            }
            editor.set_operand(copy, count - 1, expression);
            editor.move_before(copy, declaration);
            is_replaced = true;
        }
        if is_replaced {
            editor.erase(declaration);
        }
    }
}
