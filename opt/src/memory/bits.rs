//! A value as the bytes that it has in memory: reading them as another type, taking some, and putting some together.

use irtool_ir::{ApInt, BinaryOp, BuildError, Builder, CastOp, Const, Context, FloatKind, Op, Type, Value};
use irtool_passes::fold_constants;
use smallvec::SmallVec;

use super::access::size_of;

type Built = Result<Value, BuildError>;

/// A larger value is never seen as one integer.
const MAX_BYTES: u64 = 256;

/// Whether a value of this type can be made from an integer of its size in memory, and the reverse.
pub(super) fn is_bits(ctx: &Context, ty: Type) -> bool {
    let lane = ty.scalar(ctx);
    let is_number = lane.is_int(ctx) || lane.float_kind().is_some_and(|kind| kind != FloatKind::PpcFp128);
    let is_plain = match ty.address_space(ctx) {
        Some(space) => !ctx.data_layout().is_non_integral(space) && is_whole_bytes(ctx, ty),
        None => is_number && (lane == ty || is_whole_bytes(ctx, lane)),
    };
    is_plain && size_of(ctx, ty).is_some_and(|size| size <= MAX_BYTES)
}

/// Whether a type uses every bit of the bytes that it takes, as `i1` does not.
pub(super) fn is_whole_bytes(ctx: &Context, ty: Type) -> bool {
    ty.size_in_bits(ctx).is_some_and(|bits| bits % 8 == 0)
}

/// The integer type of so many bytes.
pub(super) fn int_of(ctx: &Context, bytes: u64) -> Type {
    ctx.int_type(bytes as u32 * 8)
}

/// The bytes of each lane, if it is a vector.
pub(super) fn lane_size(ctx: &Context, ty: Type) -> Option<u64> {
    ty.lanes(ctx).and_then(|_| size_of(ctx, ty.scalar(ctx)))
}

fn bytes(builder: &Builder<'_>, ty: Type) -> u64 {
    size_of(builder.context(), ty).unwrap_or(0)
}

/// Builds an operation, unless its operands are constants that give a constant.
pub(super) fn fold(builder: &mut Builder<'_>, op: Op, ty: Type, operands: &[Value]) -> Built {
    let constants: Option<SmallVec<[Const; 3]>> = operands.iter().map(|operand| operand.as_const()).collect();
    match constants.and_then(|constants| fold_constants(builder.context(), op, ty, &constants)) {
        Some(constant) => Ok(constant.into()),
        None => builder.build(op, ty, operands).map(Value::from),
    }
}

fn cast(builder: &mut Builder<'_>, op: CastOp, value: Value, ty: Type) -> Built {
    if builder.type_of(value) == ty { Ok(value) } else { fold(builder, Op::Cast(op), ty, &[value]) }
}

/// The constant of another type that has the same bytes as a zero or an undefined one.
fn uniform(ctx: &Context, value: Value, ty: Type) -> Option<Value> {
    let constant = value.as_const()?;
    let zero = || constant.is_zero(ctx).then(|| ctx.const_zero(ty));
    // Outside the default address space, the bits of null are the target's choice.
    let has_zero_bits = |ty: Type| ty.address_space(ctx).is_none_or(|space| space == 0);
    let zero = zero().filter(|_| has_zero_bits(ty) && has_zero_bits(constant.ty(ctx)));
    zero.or_else(|| constant.is_undefined(ctx).then(|| ctx.undef(ty))).map(Value::from)
}

/// What a load of `ty` gives after a store of `value`, which takes as many bytes.
pub(super) fn convert(builder: &mut Builder<'_>, value: Value, ty: Type) -> Built {
    let (ctx, from) = (builder.context(), builder.type_of(value));
    if from == ty {
        return Ok(value);
    }
    if let Some(constant) = uniform(ctx, value, ty) {
        return Ok(constant);
    }
    if from.address_space(ctx) == ty.address_space(ctx) && is_whole_bytes(ctx, from) && is_whole_bytes(ctx, ty) {
        return cast(builder, CastOp::BitCast, value, ty);
    }
    let choose = |ty: Type, pointer, int| match () {
        () if ty.is_pointer(ctx) => pointer,
        () if ty.is_int(ctx) => int,
        () => CastOp::BitCast,
    };
    let whole = int_of(ctx, bytes(builder, ty));
    let number = cast(builder, choose(from, CastOp::PtrToInt, CastOp::ZExt), value, whole)?;
    cast(builder, choose(ty, CastOp::IntToPtr, CastOp::Trunc), number, ty)
}

/// Shifts an integer by the bits that are less significant than the `size` bytes at `offset` in it.
fn shift(builder: &mut Builder<'_>, op: BinaryOp, value: Value, offset: u64, size: u64) -> Built {
    let (ctx, ty) = (builder.context(), builder.type_of(value));
    match if ctx.data_layout().is_big_endian() { bytes(builder, ty) - size - offset } else { offset } {
        0 => Ok(value),
        below => fold(builder, Op::Binary(op), ty, &[value, ctx.const_int(ty, (below * 8).into()).into()]),
    }
}

/// Whether some bytes of a value can be taken without the poison of others: any of a scalar, whole lanes of a vector.
pub(super) fn can_extract(ctx: &Context, from: Type, offset: u64, size: u64) -> bool {
    lane_size(ctx, from).is_none_or(|lane| offset.is_multiple_of(lane) && size.is_multiple_of(lane))
}

fn lane_index(ctx: &Context, lane: u32) -> Value {
    ctx.const_int(Type::I32, lane.into()).into()
}

/// What a load of `ty` gives at `offset` into a stored value, if [`can_extract`] allows it.
pub(super) fn extract(builder: &mut Builder<'_>, value: Value, offset: u64, ty: Type) -> Built {
    let (ctx, from) = (builder.context(), builder.type_of(value));
    let (whole, size) = (bytes(builder, from), bytes(builder, ty));
    let part = match (lane_size(ctx, from), uniform(ctx, value, ty)) {
        _ if whole == size => value,
        (_, Some(constant)) => constant,
        (Some(lane), _) if lane == size => {
            fold(builder, Op::ExtractElement, from.scalar(ctx), &[value, lane_index(ctx, (offset / lane) as u32)])?
        }
        (Some(lane), _) => {
            let lanes = (offset / lane) as u32..((offset + size) / lane) as u32;
            builder.shuffle(value, ctx.undef(from), lanes.map(Some))?
        }
        (None, _) => {
            let number = convert(builder, value, int_of(ctx, whole))?;
            let shifted = shift(builder, BinaryOp::LShr, number, offset, size)?;
            cast(builder, CastOp::Trunc, shifted, int_of(ctx, size))?
        }
    };
    convert(builder, part, ty)
}

/// A vector after a store of `value` over whole lanes of it, at `offset`.
pub(super) fn insert(builder: &mut Builder<'_>, vector: Value, offset: u64, value: Value) -> Built {
    let (ctx, ty) = (builder.context(), builder.type_of(vector));
    let (element, size) = (ty.scalar(ctx), bytes(builder, builder.type_of(value)));
    let [first, count, all] = [offset, size, bytes(builder, ty)].map(|size| (size / bytes(builder, element)) as u32);
    if count == 1 {
        let lane = convert(builder, value, element)?;
        return builder.insert_element(vector, lane, lane_index(ctx, first));
    }
    let part_type = ctx.vector_type(element, count);
    let part = convert(builder, value, part_type)?;
    let widened = builder.shuffle(part, ctx.undef(part_type), (0..all).map(|lane| Some(lane.min(count - 1))))?;
    let source = |lane| Some(if (first..first + count).contains(&lane) { all + lane - first } else { lane });
    builder.shuffle(vector, widened, (0..all).map(source))
}

/// What a load of `ty` gives after stores of values, each at its offset, that together cover it.
pub(super) fn join(builder: &mut Builder<'_>, parts: &[(u64, Value)], ty: Type) -> Built {
    let (ctx, whole) = (builder.context(), int_of(builder.context(), bytes(builder, ty)));
    let mut sum = None;
    for &(offset, part) in parts {
        let size = bytes(builder, builder.type_of(part));
        let number = convert(builder, part, int_of(ctx, size))?;
        let wide = cast(builder, CastOp::ZExt, number, whole)?;
        let placed = shift(builder, BinaryOp::Shl, wide, offset, size)?;
        sum = Some(sum.map_or(Ok(placed), |sum| fold(builder, Op::Binary(BinaryOp::Or), whole, &[placed, sum]))?);
    }
    convert(builder, sum.unwrap_or(ctx.undef(whole).into()), ty)
}

/// What a load of `ty` gives where every byte is `byte`.
pub(super) fn splat(builder: &mut Builder<'_>, byte: Value, ty: Type) -> Built {
    let (ctx, size) = (builder.context(), bytes(builder, ty.scalar(builder.context())));
    if let Some(constant) = uniform(ctx, byte, ty) {
        return Ok(constant);
    }
    let mut number = cast(builder, CastOp::ZExt, byte, int_of(ctx, size))?;
    if size > 1 {
        let ones = ctx.const_ap_int(ApInt::from_le_bytes(size as u32 * 8, &vec![1; size as usize]));
        number = fold(builder, Op::Binary(BinaryOp::Mul), ones.ty(ctx), &[number, ones.into()])?;
    }
    let lane = convert(builder, number, ty.scalar(ctx))?;
    ty.lanes(ctx).map_or(Ok(lane), |lanes| builder.splat(lane, lanes))
}
