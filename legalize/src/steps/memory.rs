//! `legalize-memory`: a type that cannot be in memory is allocated as one of its size, and indexed in bytes.

use irtool_ir::{Flags, GepStep, Op, Type, Value};

use crate::emit::{Emit, Old};

pub(super) fn rewrite(e: &Emit<'_>, old: &Old) -> Option<Value> {
    let address = match (old.op, &old.operands[..]) {
        (Op::Alloca { allocated, align }, count) => {
            let storage = e.rules.variable_type(e.ctx, allocated);
            let op = Op::Alloca { allocated: storage, align: align.or(allocated.abi_align(e.ctx)) };
            let ty = e.ctx.pointer_to(storage, old.ty.address_space(e.ctx)?);
            e.like(&Old { op, operands: count.into(), ..*old }, ty, count)
        }
        (Op::Gep { source }, &[base, ref indices @ ..]) => {
            let width = e.index_width(base);
            let ty = old.ty.with_scalar(e.ctx, e.ctx.int_type(width));
            let mut offset = e.zero(ty);
            for (step, &index) in source.gep_steps(e.ctx, indices.iter().map(|&index| e.known_u64(index))).zip(indices)
            {
                offset = match step? {
                    GepStep::Field(start) => e.add(offset, start),
                    GepStep::Stride(bytes) => {
                        e.add(offset, e.mul(e.broadcast(e.extend(true, index, width), ty), bytes))
                    }
                };
            }
            let bytes = e.pointer_to(Type::I8, base);
            e.build(|builder| builder.with_flags(old.flags & Flags::INBOUNDS).gep(Type::I8, bytes, &[offset]))
        }
        _ => return None,
    };
    Some(e.bitcast(address, old.ty))
}
