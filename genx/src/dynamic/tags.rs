//! GenX's tags, which take the whole high half of a pointer.

use irtool_ir::{BuildError, Builder, Const, Context, IntPredicate, Type, Value};

use crate::region::Region;
use crate::space::{Space, TAG_SHIFT, each_lane};

type Built = Result<Value, BuildError>;

/// Three bits at the top of an `i32`, in as many lanes as `like` has.
fn high_bits(ctx: &Context, like: Type, bits: u8) -> Const {
    each_lane(ctx, like.with_scalar(ctx, Type::I32), i128::from(bits) << (TAG_SHIFT - 32))
}

/// One pointer or several, as twice as many `i32`s.
fn halves(b: &mut Builder<'_>, pointer: Value) -> Built {
    let (ctx, ty) = (b.context(), b.type_of(pointer));
    let lanes = ty.lanes(ctx).unwrap_or(1).checked_mul(2).filter(|_| !ty.is_scalable(ctx));
    let lanes = lanes.ok_or_else(|| b.error(format_args!("`{}` has no region for tags", ty.display(ctx))))?;
    let address = b.ptrtoint(pointer, ty.with_scalar(ctx, Type::I64))?;
    b.bitcast(address, ctx.vector_type(Type::I32, lanes))
}

/// A generic pointer with the tag of local or of private memory. If it `may_be_null`, null stays null.
pub(super) fn tag(b: &mut Builder<'_>, pointer: Value, space: Space, may_be_null: bool) -> Built {
    let (ctx, ty) = (b.context(), b.type_of(pointer));
    let (integer, bits) = (ty.with_scalar(ctx, Type::I64), space.tag().unwrap_or(0));
    let mut address = if space == Space::Local {
        let (halves, tag) = (halves(b, pointer)?, high_bits(ctx, ty, bits));
        let halves = match ty.is_vector(ctx) {
            true => Region::HIGH_HALVES.write(b, halves, tag.into())?,
            false => b.insert_element(halves, tag, ctx.const_int(Type::I64, 1))?,
        };
        b.bitcast(halves, integer)?
    } else {
        let address = b.ptrtoint(pointer, integer)?;
        b.add(address, each_lane(ctx, integer, i128::from(bits) << TAG_SHIFT))?
    };
    if may_be_null {
        let is_null = b.icmp(IntPredicate::Eq, pointer, ctx.const_zero(ty))?;
        address = b.select(is_null, ctx.const_zero(integer), address)?;
    }
    b.inttoptr(address, ty)
}

/// A private or a global pointer that was cast from a generic one, without the tag of private memory if it has that.
pub(super) fn untag_private(b: &mut Builder<'_>, pointer: Value) -> Built {
    let (ctx, ty) = (b.context(), b.type_of(pointer));
    let integer = ty.with_scalar(ctx, Type::I64);
    let tag = i128::from(Space::Private.tag().unwrap_or(0));
    let address = b.ptrtoint(pointer, integer)?;
    let top = b.lshr(address, each_lane(ctx, integer, TAG_SHIFT.into()))?;
    let is_tagged = b.icmp(IntPredicate::Eq, top, each_lane(ctx, integer, tag))?;
    let plain = b.sub(address, each_lane(ctx, integer, tag << TAG_SHIFT))?;
    let address = b.select(is_tagged, plain, address)?;
    b.inttoptr(address, ty)
}

/// Whether a pointer has the tag of local or of private memory. A private address may reach into its high half.
pub(super) fn has_tag(b: &mut Builder<'_>, pointer: Value, space: Space) -> Built {
    let (ctx, ty) = (b.context(), b.type_of(pointer));
    let halves = halves(b, pointer)?;
    let mut high = match ty.lanes(ctx) {
        Some(lanes) => Region::HIGH_HALVES.read(b, halves, lanes)?,
        None => b.extract_element(halves, ctx.const_int(Type::I64, 1))?,
    };
    if space == Space::Private {
        high = b.and(high, high_bits(ctx, ty, 0b111))?;
    }
    b.icmp(IntPredicate::Eq, high, high_bits(ctx, ty, space.tag().unwrap_or(0)))
}
