//! Counting, reversing and rotating bits.

use irtool_ir::{ApInt, BinaryOp, Const, Intrinsic::*, Value};

use super::Call;
use crate::emit::Emit;
use crate::rules::LIMB;
use crate::steps::promote::promoted;
use crate::steps::split::shift_by_rest;

/// Counts in the next legal width, or limb by limb.
pub(super) fn count(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let value = call.arg(0)?;
    let (width, padded) = (e.width(value), promoted(e.width(value)));
    let mut value = e.resize(value, padded);
    if call.id == Cttz {
        value = e.or(value, ApInt::new(padded, -1).shl(width));
    }
    let mut pieces = if padded > LIMB { e.limbs(value) } else { vec![value] };
    if call.id == Cttz {
        pieces.reverse();
    }
    // The pieces come in the order in which each overrules those before it.
    let total = pieces.into_iter().fold(None, |total, piece| {
        let args = [piece, Const::FALSE.into()];
        let own = e.call(call.id, e.ty(piece), &args[..if call.id == Ctpop { 1 } else { 2 }]);
        Some(match total {
            None => own,
            Some(total) if call.id == Ctpop => e.add(total, own),
            Some(total) => e.select(e.eq(piece, 0), e.add(total, LIMB), own),
        })
    })?;
    Some(e.resize(e.sub(total, if call.id == Ctlz { padded - width } else { 0 }), width))
}

/// Exchanges halves, then quarters, and so on down to bytes or bits, in the next power of two.
pub(super) fn reverse(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let (value, unit) = (call.arg(0)?, if call.id == Bswap { 8u32 } else { 1 });
    let (width, padded) = (e.width(value), e.width(value).next_power_of_two().max(8));
    let reversed = (unit.ilog2()..padded.ilog2()).rev().fold(e.resize(value, padded), |value, level| {
        let distance = 1u32 << level;
        if 2 * distance == padded {
            return e.or(e.shl(value, distance), e.lshr(value, distance));
        }
        let byte = |at: u32| (0..8).filter(|bit| (8 * at + bit) & distance == 0).map(|bit| 1u8 << bit).sum();
        let lower = ApInt::from_le_bytes(padded, &(0..padded / 8).map(byte).collect::<Vec<u8>>());
        e.or(e.shl(e.and(value, lower.clone()), distance), e.and(e.lshr(value, distance), lower))
    });
    Some(e.resize(e.lshr(reversed, padded - width), width))
}

pub(super) fn funnel_shift(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let &[high, low, amount] = call.args else { return None };
    let (kept, forth, entering, back) = match call.id {
        Fshl => (high, BinaryOp::Shl, low, BinaryOp::LShr),
        _ => (low, BinaryOp::LShr, high, BinaryOp::Shl),
    };
    if e.width(kept) == 1 {
        return Some(kept);
    }
    let amount = e.urem(amount, e.width(kept));
    Some(e.or(e.binary(forth, kept, amount), shift_by_rest(e, back, entering, amount)))
}
