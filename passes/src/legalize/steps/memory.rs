//! `legalize-memory`: a type that cannot be in memory is allocated as one of its size, and indexed in bytes.

use irtool_ir::{Context, Flags, Op, Type, TypeKind, Value};

use crate::legalize::emit::{Emit, Old};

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
            let terms = offset_terms(e.ctx, source, indices)?;
            let offset = terms.into_iter().fold(e.zero(ty), |offset, (index, bytes)| match index {
                Some(index) => e.add(offset, e.mul(e.broadcast(e.extend(true, index, width), ty), bytes)),
                None => e.add(offset, bytes),
            });
            let bytes = e.pointer_to(Type::I8, base);
            e.build(|builder| builder.with_flags(old.flags & Flags::INBOUNDS).gep(Type::I8, bytes, &[offset]))
        }
        _ => return None,
    };
    Some(e.bitcast(address, old.ty))
}

/// What each index of a `getelementptr` adds: some bytes, times the index unless that names a field.
pub(super) fn offset_terms(ctx: &Context, source: Type, indices: &[Value]) -> Option<Vec<(Option<Value>, u64)>> {
    let mut outer = ctx.array_type(source, 0);
    let term = |&index: &Value| {
        let (inner, term) = match *outer.kind(ctx) {
            TypeKind::Array { element, .. } => (element, (Some(index), element.alloc_size(ctx)?)),
            TypeKind::Vector { element, .. } => (element, (Some(index), element.store_size(ctx)?)),
            _ => {
                let field = index.as_const()?.splat_value(ctx)?.as_u64(ctx)?;
                (outer.member(ctx, field)?, (None, outer.member_offset(ctx, field)?))
            }
        };
        outer = inner;
        Some(term)
    };
    indices.iter().map(term).collect()
}
