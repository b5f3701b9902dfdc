//! `legalize-selectors`: the integers that choose an element, a lane, an address or a case get a legal width.

use irtool_ir::{CastOp, Op, Type, Value};

use crate::emit::{Emit, Old};

pub(super) fn rewrite(e: &Emit<'_>, old: &Old) -> Option<Value> {
    let layout = e.ctx.data_layout();
    let space = |ty: Type| ty.scalar(e.ctx).address_space(e.ctx).unwrap_or(0);
    let mut operands = old.operands.clone();
    let fit = |operands: &mut [Value], signed, width| {
        for operand in operands.iter_mut().filter(|operand| !e.rules.is_selector(e.ctx, e.ty(**operand))) {
            *operand = e.extend(signed, *operand, width);
        }
    };
    match old.op {
        Op::Gep { .. } => fit(&mut operands, true, layout.index_width(space(old.ty))),
        Op::Alloca { .. } => fit(&mut operands, false, layout.index_width(space(old.ty))),
        Op::ExtractElement => fit(&mut operands[1..], false, 32),
        Op::InsertElement => fit(&mut operands[2..], false, 32),
        Op::Cast(CastOp::IntToPtr) => fit(&mut operands, false, layout.pointer_width(space(old.ty))),
        Op::Cast(_) => {
            let address = e.int_like(operands[0], layout.pointer_width(space(e.ty(operands[0]))));
            return Some(e.resize(e.cast(CastOp::PtrToInt, operands[0], address), e.type_width(old.ty)));
        }
        Op::Switch => {
            // The cases are numbered from 1, and the switch is on the number of the one that matches.
            let mut number = e.zero(Type::I32);
            for (case, index) in operands[2..].iter_mut().step_by(2).zip(1u32..) {
                number = e.select(e.eq(old.operands[0], *case), e.int(Type::I32, index), number);
                *case = e.int(Type::I32, index);
            }
            operands[0] = number;
        }
        _ => return None,
    }
    Some(e.like(old, old.ty, &operands))
}
