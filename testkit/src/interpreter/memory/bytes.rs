//! How values lie in memory, bit by bit.

use irtool_ir::{ApInt, Context, Type};

use crate::interpreter::value::lane_width;
use crate::interpreter::{Val, is_nan};

/// One byte of memory, with the masks of its undefined and its poison bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Byte {
    pub(crate) bits: u8,
    pub(crate) undefined: u8,
    pub(crate) poison: u8,
    /// Whether it was stored as part of an address or a NaN, whose bits another correct run may choose differently.
    pub(crate) is_unspecified: bool,
}

impl Byte {
    pub(crate) const UNDEFINED: Self = Self { undefined: 0xff, ..Self::new(0) };

    pub(crate) const fn new(bits: u8) -> Self {
        Self { bits, undefined: 0, poison: 0, is_unspecified: false }
    }

    /// The byte that an `i8` is stored as.
    pub(crate) fn of(value: &Val) -> Self {
        let mut bytes = [Self::UNDEFINED];
        write_scalar(&mut bytes, 0, 8, value);
        bytes[0]
    }

    /// Its value, if all of its bits are defined.
    pub(crate) fn defined(self) -> Option<u8> {
        (self.undefined | self.poison == 0).then_some(self.bits)
    }

    /// Takes the bit at `to` from the bit of `source` at `from`.
    fn copy_bit(&mut self, to: usize, source: Self, from: usize) {
        let copy = |old: u8, new: u8| old & !(1 << to) | (new >> from & 1) << to;
        self.bits = copy(self.bits, source.bits);
        self.undefined = copy(self.undefined, source.undefined);
        self.poison = copy(self.poison, source.poison);
    }
}

/// The range of bytes of a member of an array or a struct.
fn member_range(ctx: &Context, ty: Type, index: u64) -> Option<(Type, std::ops::Range<usize>)> {
    let member = ty.member(ctx, index)?;
    let start = ty.member_offset(ctx, index)? as usize;
    Some((member, start..start + member.store_size(ctx)? as usize))
}

/// The position of a lane among the bits of its vector, which is laid out as one integer.
fn lane_offset(ctx: &Context, lane: usize, lanes: usize, width: u32) -> usize {
    width as usize * if ctx.data_layout().is_big_endian() { lanes - 1 - lane } else { lane }
}

/// Writes a value over the bytes of its store size. Padding becomes undefined.
pub(crate) fn encode(ctx: &Context, ty: Type, value: &Val, bytes: &mut [Byte]) {
    bytes.fill(Byte::UNDEFINED);
    if ty.is_aggregate(ctx) {
        for (index, value) in (0..).zip(value.members()) {
            if let Some((member, range)) = member_range(ctx, ty, index) {
                encode(ctx, member, value, &mut bytes[range]);
            }
        }
        return;
    }
    let (scalar, width, lanes) = (ty.scalar(ctx), lane_width(ctx, ty), ty.lanes(ctx).unwrap_or(1) as usize);
    for lane in 0..lanes {
        let (offset, value) = (lane_offset(ctx, lane, lanes, width), value.lane(lane));
        write_scalar(bytes, offset, width as usize, value);
        if is_nan(scalar, value) || scalar.is_pointer(ctx) && value.to_i64() != Some(0) {
            bytes[offset / 8..(offset + width as usize) / 8].iter_mut().for_each(|byte| byte.is_unspecified = true);
        }
    }
    if ctx.data_layout().is_big_endian() {
        bytes.reverse();
    }
}

/// Reads a value from the bytes of its store size.
pub(crate) fn decode(ctx: &Context, ty: Type, bytes: &[Byte]) -> Val {
    if ty.is_aggregate(ctx) {
        let members = (0..ty.member_count(ctx).unwrap_or(0)).filter_map(|index| member_range(ctx, ty, index));
        return members.map(|(member, range)| decode(ctx, member, &bytes[range])).collect();
    }
    let reversed: Option<Vec<Byte>> = ctx.data_layout().is_big_endian().then(|| bytes.iter().rev().copied().collect());
    let (bytes, width) = (reversed.as_deref().unwrap_or(bytes), lane_width(ctx, ty));
    let read = |offset| read_scalar(bytes, offset, width, ty.scalar(ctx).is_byte(ctx));
    match ty.lanes(ctx).map(|lanes| lanes as usize) {
        Some(lanes) => (0..lanes).map(|lane| read(lane_offset(ctx, lane, lanes, width))).collect(),
        None => read(0),
    }
}

/// Writes `width` bits at a bit offset, least significant first.
fn write_scalar(bytes: &mut [Byte], offset: usize, width: usize, value: &Val) {
    let mut put = |index: usize, byte: Byte| {
        let (start, count) = (offset + 8 * index, (width - 8 * index).min(8));
        if start % 8 == 0 && count == 8 {
            bytes[start / 8] = byte;
        } else {
            (0..count).for_each(|bit| bytes[(start + bit) / 8].copy_bit((start + bit) % 8, byte, bit));
        }
    };
    let indices = 0..width.div_ceil(8);
    if let Some(small) = value.to_i64() {
        indices.for_each(|index| put(index, Byte::new((small >> (8 * index).min(63)) as u8)));
    } else if let Some((bits, undefined)) = value.split() {
        let poison = if let Val::Partial(partial) = value { partial.poison.as_ref() } else { None };
        let poison = poison.map(ApInt::to_le_bytes).unwrap_or_default();
        for (index, (bits, undefined)) in indices.zip(bits.to_le_bytes().into_iter().zip(undefined.to_le_bytes())) {
            let poison = poison.get(index).copied().unwrap_or(0);
            put(index, Byte { undefined: undefined & !poison, poison, ..Byte::new(bits) });
        }
    } else {
        indices.for_each(|index| put(index, Byte { poison: 0xff, ..Byte::new(0) }));
    }
}

/// Reads `width` bits at a bit offset, least significant first. In a byte type, a poison bit spoils no other.
fn read_scalar(bytes: &[Byte], offset: usize, width: u32, is_byte_type: bool) -> Val {
    let len = width.div_ceil(8) as usize;
    if offset.is_multiple_of(8) && width.is_multiple_of(8) {
        return from_whole_bytes(&bytes[offset / 8..][..len], width, is_byte_type);
    }
    let mut whole = vec![Byte::new(0); len];
    for bit in 0..width as usize {
        whole[bit / 8].copy_bit(bit % 8, bytes[(offset + bit) / 8], (offset + bit) % 8);
    }
    from_whole_bytes(&whole, width, is_byte_type)
}

fn from_whole_bytes(bytes: &[Byte], width: u32, is_byte_type: bool) -> Val {
    let (mut small, mut undefined, mut poison) = (0i128, 0, 0);
    for byte in bytes.iter().rev() {
        small = small << 8 | byte.bits as i128;
        undefined |= byte.undefined;
        poison |= byte.poison;
    }
    let gather = |part: fn(&Byte) -> u8| ApInt::from_le_bytes(width, &bytes.iter().map(part).collect::<Vec<_>>());
    match (poison, undefined) {
        (0, 0) if width <= 128 => Val::int(width, small),
        (0, _) => Val::partial(gather(|byte| byte.bits), gather(|byte| byte.undefined)),
        _ if is_byte_type && !gather(|byte| !byte.poison).is_zero() => {
            let unknown = gather(|byte| byte.undefined | byte.poison);
            Val::partly_poison(gather(|byte| byte.bits), unknown, Some(gather(|byte| byte.poison)))
        }
        _ => Val::Poison,
    }
}
