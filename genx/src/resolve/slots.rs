//! Stack slots that hold generic pointers become values, in an `optnone` function too.

use irtool_ir::{BuildError, CastOp, Editor, Inst, Op, Use};
use irtool_passes::{PassContext, promote_allocas, split_alloca};

use super::types::Types;
use crate::space::is_generic;

/// How many levels of pointers to pointers are followed.
const ROUNDS: usize = 4;

pub(super) fn promote(editor: &mut Editor<'_>, types: &mut Types, cx: &mut PassContext) -> Result<(), BuildError> {
    let ctx = editor.context();
    for _ in 0..ROUNDS {
        let mut slots = Vec::new();
        for inst in editor.entry().into_iter().flat_map(|entry| editor.block_insts(entry)).collect::<Vec<_>>() {
            match editor.op(inst) {
                Op::Alloca { allocated, .. } if types.holds_generic(ctx, allocated) => {
                    bypass_casts(editor, inst);
                    slots.push(inst);
                    if allocated.is_aggregate(ctx) {
                        slots.extend(split_alloca(editor, inst, |field| is_generic(ctx, field))?);
                    }
                }
                _ => {}
            }
        }
        if promote_allocas(editor, &slots, cx) == 0 {
            break;
        }
    }
    Ok(())
}

/// SYCL and C++ for OpenCL reach each of their variables through a generic pointer. This goes to it directly.
fn bypass_casts(editor: &mut Editor<'_>, slot: Inst) {
    let (ctx, ty) = (editor.context(), editor.inst_type(slot));
    let is_plain_cast = |&user: &Inst| {
        editor.op(user) == Op::Cast(CastOp::AddrSpaceCast) && editor.inst_type(user).pointee(ctx) == ty.pointee(ctx)
    };
    for cast in editor.users(slot).filter(is_plain_cast).collect::<Vec<_>>() {
        let is_address = |usage: Use| editor.op(usage.user()).address_operand() == Some(usage.index());
        if editor.uses(cast).all(is_address) {
            editor.replace_all_uses(cast, slot);
            editor.erase(cast);
        }
    }
}
