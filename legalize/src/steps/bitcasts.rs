//! `expand-bitcasts`: the bitcasts that move bits between lanes, and the accesses to lanes that are not whole bytes.

use irtool_ir::{Op, Type, Value};

use crate::emit::{Emit, Old};

pub(super) fn rewrite(e: &Emit<'_>, old: &Old) -> Option<Value> {
    let as_integer = |ty: Type| Some(e.ctx.int_type(ty.size_in_bits(e.ctx)?.try_into().ok()?));
    Some(match old.op {
        Op::Load(_) => repack(e, e.load(as_integer(old.ty)?, e.plain_address(old)?), old.ty),
        Op::Store(_) => {
            // A poison lane must not spoil those that share its integer.
            let bits = repack(e, e.freeze(old.operands[0]), as_integer(e.ty(old.operands[0]))?);
            e.store(bits, e.plain_address(old)?)
        }
        _ => repack(e, old.operands[0], old.ty),
    })
}

/// Builds each lane from just the lanes that it overlaps, so that a poison lane spoils no other.
fn repack(e: &Emit<'_>, value: Value, ty: Type) -> Value {
    let (from, to) = (e.width(value), e.type_width(ty));
    let (sources, element) = (e.members(value), ty.scalar(e.ctx));
    let lane = |index: u32| {
        if from == to {
            return e.bitcast(sources[index as usize], element);
        }
        let start = index * to;
        let overlapped = start / from..(start + to).div_ceil(from);
        let bits = overlapped.fold(e.zero(e.ctx.int_type(to)), |bits, source| {
            let piece = e.lshr(e.bits_of(sources[source as usize]), start.saturating_sub(source * from));
            e.or(bits, e.shl(e.resize(piece, to), (source * from).saturating_sub(start)))
        });
        e.bitcast(bits, element)
    };
    e.compose(ty, &(0..ty.lanes(e.ctx).unwrap_or(1)).map(lane).collect::<Vec<_>>())
}
