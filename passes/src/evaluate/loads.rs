//! Reading a constant at any offset and as any type.

use irtool_ir::{ApInt, CastOp, Const, ConstKind, Context, Op, Type, TypeKind};

use super::fold_constants;

/// The most bytes that are put together from several members.
const MAX_BYTES: u64 = 32;

/// The member of an array or a struct in which a byte lies, or after which it is padding, and where that starts.
fn member_at(ctx: &Context, whole: Const, offset: u64) -> Option<(Const, u64)> {
    let ty = whole.ty(ctx);
    let index = match *ty.kind(ctx) {
        TypeKind::Array { element, .. } => offset.checked_div(element.alloc_size(ctx)?)?,
        TypeKind::Struct(_) => {
            let (mut low, mut high) = (0, ty.member_count(ctx)?);
            while high - low > 1 {
                let middle = low.midpoint(high);
                *(if ty.member_offset(ctx, middle)? <= offset { &mut low } else { &mut high }) = middle;
            }
            low
        }
        _ => return None,
    };
    let member = whole.member(ctx, index)?;
    let start = if ty.as_struct(ctx).is_some() {
        ty.member_offset(ctx, index)
    } else {
        member.ty(ctx).alloc_size(ctx)?.checked_mul(index)
    };
    Some((member, start?))
}

/// The constant, then the member that holds a byte, then that member's, each with the offset of the byte in it.
fn path(ctx: &Context, whole: Const, offset: u64) -> impl Iterator<Item = (Const, u64)> {
    std::iter::successors(Some((whole, offset)), |&(whole, offset)| {
        member_at(ctx, whole, offset).map(|(member, start)| (member, offset - start))
    })
}

/// The integer type of as many bits as a type has, if those fill whole bytes.
fn int_like(ctx: &Context, ty: Type) -> Option<Type> {
    let bits = ty.size_in_bits(ctx).filter(|bits| bits % 8 == 0 && (1..=MAX_BYTES * 32).contains(bits))?;
    Some(ctx.int_type(bits as u32))
}

fn byte_at(ctx: &Context, whole: Const, offset: u64) -> Option<u8> {
    let (leaf, offset) = path(ctx, whole, offset).last()?;
    let size = leaf.ty(ctx).store_size(ctx)?;
    // Any number may stand for padding and for what is undefined.
    if offset >= size || leaf.is_undefined(ctx) {
        return Some(0);
    }
    let bits = fold_constants(ctx, Op::Cast(CastOp::BitCast), int_like(ctx, leaf.ty(ctx))?, &[leaf])?;
    let position = if ctx.data_layout().is_big_endian() { size - 1 - offset } else { offset };
    bits.as_int(ctx)?.to_le_bytes().get(position as usize).copied()
}

/// What a load of type `ty` reads at an offset into memory that holds `whole`. It is `None` if the load is out of
/// bounds, or reads a part of an address.
pub fn fold_load(ctx: &Context, whole: Const, offset: u64, ty: Type) -> Option<Const> {
    let size = ty.store_size(ctx).filter(|_| !ty.is_scalable(ctx))?;
    if offset.checked_add(size)? > whole.ty(ctx).store_size(ctx)? {
        return None;
    }
    if let Some((member, _)) = path(ctx, whole, offset).find(|&(member, offset)| offset == 0 && member.ty(ctx) == ty) {
        return Some(member);
    }
    if size > MAX_BYTES || ty.is_aggregate(ctx) {
        return None;
    }
    let mut bytes = (offset..offset + size).map(|offset| byte_at(ctx, whole, offset)).collect::<Option<Vec<u8>>>()?;
    if ty.address_space(ctx) == Some(0) {
        return bytes.iter().all(|&byte| byte == 0).then(|| ctx.constant(ty, ConstKind::Null));
    }
    if ctx.data_layout().is_big_endian() {
        bytes.reverse();
    }
    let bits = ctx.const_ap_int(ApInt::from_le_bytes(int_like(ctx, ty)?.int_width(ctx)?, &bytes));
    fold_constants(ctx, Op::Cast(CastOp::BitCast), ty, &[bits])
}
