//! Reductions, rearrangements and masked accesses, lane by lane.

use irtool_ir::{Align, BinaryOp, Intrinsic::*, Type, Value};

use super::{Call, apply};
use crate::emit::{Address, Emit};
use crate::steps::scalarize::stride;

/// Combines the lanes from the first to the last, which is the order that `fadd` and `fmul` promise.
pub(super) fn reduce(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let float = |op, a, b| e.flagged(e.binary(op, a, b), call.fast_math());
    call.args.iter().flat_map(|&arg| e.members(arg)).reduce(|a, b| match call.id {
        VectorReduceAdd => e.add(a, b),
        VectorReduceMul => e.mul(a, b),
        VectorReduceAnd => e.and(a, b),
        VectorReduceOr => e.or(a, b),
        VectorReduceXor => e.xor(a, b),
        VectorReduceFadd => float(BinaryOp::FAdd, a, b),
        VectorReduceFmul => float(BinaryOp::FMul, a, b),
        VectorReduceSmin => apply(e, Smin, &[a, b]),
        VectorReduceSmax => apply(e, Smax, &[a, b]),
        VectorReduceUmin => apply(e, Umin, &[a, b]),
        VectorReduceUmax => apply(e, Umax, &[a, b]),
        VectorReduceFmin => apply(e, Minnum, &[a, b]),
        VectorReduceFmax => apply(e, Maxnum, &[a, b]),
        VectorReduceFminimum => apply(e, Minimum, &[a, b]),
        _ => apply(e, Maximum, &[a, b]),
    })
}

pub(super) fn rearrange(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let count = call.result.lanes(e.ctx)?;
    let from = |index: Value| e.known_u64(index).and_then(|index| usize::try_from(index).ok());
    let lanes: Vec<Value> = match (call.id, call.args) {
        (VectorReverse, &[vector]) => e.members(vector).into_iter().rev().collect(),
        (VectorExtract, &[vector, start]) => e.members(vector).get(from(start)?..)?.get(..count as usize)?.to_vec(),
        (VectorInsert, &[vector, part, start]) => {
            let (mut lanes, part) = (e.members(vector), e.members(part));
            lanes.get_mut(from(start)?..)?.get_mut(..part.len())?.copy_from_slice(&part);
            lanes
        }
        (VectorInterleave2, &[a, b]) => e.members(a).into_iter().zip(e.members(b)).flat_map(<[_; 2]>::from).collect(),
        (VectorSplice, &[a, b, offset]) => {
            let start = e.known(offset)?.to_i64()?.rem_euclid(count.into()) as usize;
            e.members(a).into_iter().chain(e.members(b)).skip(start).take(count as usize).collect()
        }
        (Stepvector, _) => (0..count).map(|index| e.int(call.result.scalar(e.ctx), index)).collect(),
        (GetActiveLaneMask, &[base, end]) => {
            let left = e.resize(apply(e, UsubSat, &[end, base]), e.width(end).max(32));
            (0..count).map(|index| e.ugt(left, index)).collect()
        }
        _ => return None,
    };
    Some(e.compose(call.result, &lanes))
}

pub(super) fn deinterleave(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let (lanes, half) = (e.members(call.arg(0)?), call.result.member(e.ctx, 0)?);
    call.pair(e, [0, 1].map(|first| e.compose(half, &lanes.iter().copied().skip(first).step_by(2).collect::<Vec<_>>())))
}

/// The position of the first lane that is set, or the value of the last that is active.
pub(super) fn search(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let lanes = e.members(call.arg(0)?);
    if let &[_, mask, otherwise] = call.args {
        return Some(
            lanes.into_iter().zip(e.members(mask)).fold(otherwise, |last, (lane, on)| e.select(on, lane, last)),
        );
    }
    let position = |index: usize| e.int(call.result, index as u64);
    let none = position(lanes.len());
    Some(lanes.into_iter().enumerate().rfold(none, |first, (at, lane)| e.select(e.ne(lane, 0), position(at), first)))
}

/// A branch around the access of each lane.
pub(super) fn masked(e: &Emit<'_>, call: &Call<'_>) -> Option<Value> {
    let is_store = call.result == Type::VOID;
    // Up to LLVM 21 the alignment is an argument after the address.
    let (values, mask, align) = match (is_store, call.args) {
        (false, &[_, mask, values]) | (true, &[values, _, mask]) => (values, mask, None),
        (false, &[_, align, mask, values]) | (true, &[values, _, align, mask]) => (values, mask, e.known_u64(align)),
        _ => return None,
    };
    let mut start = call.address(e, usize::from(is_store))?;
    start.align = align.and_then(Align::new).unwrap_or(start.align);
    let element = e.ty(values).scalar(e.ctx);
    let stride = match call.id {
        MaskedLoad | MaskedStore => stride(e, element)?,
        _ => element.alloc_size(e.ctx)?,
    };
    let mut taken = e.zero(Type::I32);
    let lanes = e.members(values).into_iter().zip(e.members(mask)).zip(0u32..).map(|((value, is_active), index)| {
        let address = match call.id {
            MaskedLoad | MaskedStore => e.offset(start, u64::from(index) * stride),
            MaskedGather | MaskedScatter => Address { pointer: e.member(start.pointer, index), ..start },
            _ => {
                let pointer = e.advance(start.pointer, element, taken);
                taken = e.add(taken, e.resize(is_active, 32));
                Address { pointer, align: start.align.at_offset(stride), ..start }
            }
        };
        match is_store {
            true => e.when(is_active, || e.store(value, address), None),
            false => e.when(is_active, || e.load(element, address), Some(value)),
        }
    });
    let lanes: Vec<Value> = lanes.collect();
    Some(if is_store { e.nothing() } else { e.compose(call.result, &lanes) })
}
