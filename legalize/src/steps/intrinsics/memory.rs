//! `memset`, `memcpy` and `memmove`: a few accesses if the length is short and known, and a loop if not.

use irtool_conventions::AddressSpace;
use irtool_ir::{Align, ApInt, CastOp, Const, Flags, Intrinsic, Type, Value};

use super::Call;
use crate::emit::{Address, Emit};
use crate::rules::{CONSTANT, GENERIC};

/// The most accesses that are written out.
const MAX_UNROLLED: u64 = 8;

/// A run of memory, in the widest units that its alignment and its length allow.
struct Run {
    unit: Type,
    align: Align,
    count: Value,
    flags: Flags,
}

impl Run {
    fn new(e: &Emit<'_>, call: &Call<'_>, addresses: &[Address]) -> Option<Self> {
        let width = addresses.iter().map(|address| e.index_width(address.pointer)).max()?;
        let length = e.resize(call.arg(2)?, width);
        let align = addresses.iter().map(|address| address.align).min()?;
        let align = align.at_offset(e.known_u64(length).unwrap_or(1)).at_offset((width / 8).clamp(1, 8).into());
        let unit = e.ctx.int_type(8 * align.bytes() as u32);
        Some(Self { unit, align, count: e.lshr(length, align.bytes().ilog2()), flags: volatility(e, call)? })
    }

    fn at(&self, e: &Emit<'_>, start: Address, index: Value) -> Address {
        let pointer = e.advance_with(Flags::INBOUNDS, start.pointer, self.unit, index);
        Address { pointer, align: self.align, flags: self.flags }
    }

    /// The index of each unit, if there are few.
    fn unrolled(&self, e: &Emit<'_>) -> Option<Vec<Value>> {
        let count = e.known_u64(self.count).filter(|&count| count <= MAX_UNROLLED)?;
        Some((0..count).map(|index| e.int(e.ty(self.count), index)).collect())
    }
}

fn volatility(e: &Emit<'_>, call: &Call<'_>) -> Option<Flags> {
    Some(if e.known_u64(*call.args.last()?)? == 0 { Flags::empty() } else { Flags::VOLATILE })
}

pub(super) fn fill(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let to = call.address(e, 0)?;
    let run = Run::new(e, call, &[to])?;
    let width = e.type_width(run.unit);
    let pattern = e.mul(e.resize(call.arg(1)?, width), ApInt::from_le_bytes(width, &[1; 8]));
    let store = |index| _ = e.store(pattern, run.at(e, to, index));
    match run.unrolled(e) {
        Some(indices) => indices.into_iter().for_each(store),
        None => e.for_each(run.count, store),
    }
    Some(e.nothing())
}

pub(super) fn fill_with_pattern(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let (to, pattern) = (call.address(e, 0)?, call.arg(1)?);
    let (unit, count) = (e.ty(pattern), e.resize(call.arg(2)?, e.index_width(to.pointer)));
    let run = Run { unit, align: to.align.at_offset(unit.alloc_size(e.ctx)?), count, flags: volatility(e, call)? };
    e.for_each(count, |index| _ = e.store(pattern, run.at(e, to, index)));
    Some(e.nothing())
}

pub(super) fn copy(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let (to, from) = (call.address(e, 0)?, call.address(e, 1)?);
    let run = Run::new(e, call, &[to, from])?;
    let load = |index| e.load(run.unit, run.at(e, from, index));
    if let Some(indices) = run.unrolled(e) {
        let values: Vec<Value> = indices.iter().copied().map(load).collect();
        indices.into_iter().zip(values).for_each(|(index, value)| _ = e.store(value, run.at(e, to, index)));
        return Some(e.nothing());
    }
    let backwards =
        if call.id == Intrinsic::Memmove { is_above(e, to.pointer, from.pointer)? } else { Const::FALSE.into() };
    let last = e.sub(run.count, 1);
    e.for_each(run.count, |step| {
        let index = e.select(backwards, e.sub(last, step), step);
        e.store(load(index), run.at(e, to, index));
    });
    Some(e.nothing())
}

/// Whether `a` comes after `b`, if they can point into the same object.
fn is_above(e: &Emit<'_>, a: Value, b: Value) -> Option<Value> {
    let (space_a, space_b) = (e.ty(a).address_space(e.ctx)?, e.ty(b).address_space(e.ctx)?);
    let is_global = |space| AddressSpace::from_number(space).is_some_and(|it| it.whole() == AddressSpace::Global);
    let space = match space_a == space_b {
        true => space_a,
        false if (space_a == GENERIC || space_b == GENERIC) && space_b != CONSTANT => GENERIC,
        false if is_global(space_a) && is_global(space_b) => GENERIC,
        false => return Some(Const::FALSE.into()),
    };
    let bytes = |pointer| e.cast(CastOp::AddrSpaceCast, e.pointer_to(Type::I8, pointer), e.ctx.pointer_type(space));
    Some(e.ugt(bytes(a), bytes(b)))
}
