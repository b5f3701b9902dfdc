//! `split-aggregates`: `select` takes no aggregate, and one that cannot be in memory is accessed by its members.

use irtool_ir::{Op, Type, Value};

use crate::emit::{Address, Emit, Old};
use crate::rules::MAX_SPLIT_PIECES;

pub(super) fn rewrite(e: &Emit<'_>, old: &Old) -> Option<Value> {
    Some(match (old.op, &old.operands[..]) {
        (Op::Select, &[condition, a, b]) if e.rules.pieces(e.ctx, old.ty) <= MAX_SPLIT_PIECES => {
            select(e, condition, a, b)
        }
        (Op::Select, &[condition, a, b]) => e.when(e.freeze(condition), || a, Some(b)),
        (Op::Load(_), _) => load(e, old.ty, e.plain_address(old)?)?,
        (Op::Store(_), &[value, _]) => store(e, value, e.plain_address(old)?)?,
        _ => return None,
    })
}

fn select(e: &Emit<'_>, condition: Value, a: Value, b: Value) -> Value {
    if !e.ty(a).is_aggregate(e.ctx) {
        return e.select(condition, a, b);
    }
    let members = e.members(a).into_iter().zip(e.members(b)).map(|(a, b)| select(e, condition, a, b));
    e.compose(e.ty(a), &members.collect::<Vec<_>>())
}

fn is_whole(e: &Emit<'_>, ty: Type) -> bool {
    !ty.is_aggregate(e.ctx) || e.rules.is_storable(e.ctx, ty)
}

fn load(e: &Emit<'_>, ty: Type, from: Address) -> Option<Value> {
    if ty.alloc_size(e.ctx)? == 0 {
        return Some(e.zero(ty));
    }
    if is_whole(e, ty) {
        return Some(e.load(ty, from));
    }
    let member = |index| load(e, ty.member(e.ctx, index)?, e.offset(from, ty.member_offset(e.ctx, index)?));
    Some(e.compose(ty, &(0..ty.member_count(e.ctx)?).map(member).collect::<Option<Vec<_>>>()?))
}

fn store(e: &Emit<'_>, value: Value, to: Address) -> Option<Value> {
    let ty = e.ty(value);
    if ty.alloc_size(e.ctx)? == 0 {
        return Some(e.nothing());
    }
    if is_whole(e, ty) {
        return Some(e.store(value, to));
    }
    for (member, index) in e.members(value).into_iter().zip(0..) {
        store(e, member, e.offset(to, ty.member_offset(e.ctx, index)?))?;
    }
    Some(e.nothing())
}
