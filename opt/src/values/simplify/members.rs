//! Following the members of aggregates, and the lanes of vectors, back to where they were put in.

use irtool_ir::{ConstKind, Function, InstKind, Instruction, Op, Value};

use super::is;

/// How many insertions and shuffles are looked through.
const MAX_STEPS: usize = 32;

/// Where a member or a lane comes from.
pub(crate) enum Member<P> {
    /// It is this value.
    Is(Value),
    /// It is at this place in this aggregate or vector, which no further step leads out of.
    In(Value, P),
}

pub(crate) fn find_member<'p>(function: Function<'_>, mut whole: Value, mut path: &'p [u32]) -> Member<&'p [u32]> {
    let ctx = function.context();
    for _ in 0..MAX_STEPS {
        let Some(inst) = function.definition(whole).filter(|_| !path.is_empty()) else { break };
        let (Op::InsertValue(place), &[rest, member]) = (inst.op(), inst.operands()) else { break };
        let place = place.as_slice(ctx);
        (whole, path) = match path.strip_prefix(place) {
            Some(inner) => (member, inner),
            None if place.starts_with(path) => break,
            None => (rest, path),
        };
    }
    let member =
        whole.as_const().and_then(|whole| path.iter().try_fold(whole, |c, &index| c.member(ctx, index.into())));
    member.map(Value::from).or(path.is_empty().then_some(whole)).map_or(Member::In(whole, path), Member::Is)
}

/// `lane` is one that the fixed vector has.
pub(crate) fn find_lane(function: Function<'_>, mut vector: Value, mut lane: u64) -> Member<u64> {
    let ctx = function.context();
    let lanes = |vector: Value| function.type_of(vector).lanes(ctx).map_or(0, u64::from);
    for _ in 0..MAX_STEPS {
        let Some(inst) = function.definition(vector) else { break };
        match (inst.op(), inst.operands()) {
            (Op::InsertElement, &[rest, element, index]) => {
                match index.as_const().and_then(|index| index.as_u64(ctx)) {
                    Some(index) if index == lane => return Member::Is(element),
                    Some(_) => vector = rest,
                    None => break,
                }
            }
            (Op::ShuffleVector, &[lhs, rhs, mask]) => {
                let Some(index) = mask.as_const().and_then(|mask| mask.member(ctx, lane)?.as_u64(ctx)) else { break };
                (vector, lane) = if index < lanes(lhs) { (lhs, index) } else { (rhs, index - lanes(lhs)) };
            }
            _ => break,
        }
    }
    let constant = vector.as_const().and_then(|vector| vector.member(ctx, lane));
    constant.map_or(Member::In(vector, lane), |constant| Member::Is(constant.into()))
}

/// The aggregate that an `insertvalue` completes a copy of, member by member.
fn reassembled(insert: Instruction<'_>, place: u32, rest: Value, member: Value) -> Option<Value> {
    let (ctx, function) = (insert.context(), insert.function());
    let source_of = |member: Value, index: u32| {
        let inst = function.definition(member)?;
        matches!(inst.op(), Op::ExtractValue(path) if path.as_slice(ctx) == [index]).then(|| inst.operands()[0])
    };
    let source = source_of(member, place).filter(|&source| function.type_of(source) == insert.ty())?;
    let count = insert.ty().member_count(ctx).filter(|&count| count <= 8)? as u32;
    let is_copied = |index: u32| match find_member(function, rest, &[index]) {
        Member::Is(member) => source_of(member, index) == Some(source),
        Member::In(whole, _) => whole == source,
    };
    (rest == source || (0..count).all(|index| index == place || is_copied(index))).then_some(source)
}

pub(super) fn simplify(inst: Instruction<'_>, operands: &[Value]) -> Option<Value> {
    let (ctx, function) = (inst.context(), inst.function());
    let is_fixed = !function.type_of(operands[0]).is_scalable(ctx);
    let lanes = || function.type_of(operands[0]).lanes(ctx).filter(|_| is_fixed);
    match (inst.op(), operands) {
        (Op::InsertValue(_) | Op::InsertElement, &[rest, member, ..]) if is(ctx, member, &ConstKind::Poison) => {
            Some(rest)
        }
        (Op::ExtractValue(path), &[whole]) => match find_member(function, whole, path.as_slice(ctx)) {
            Member::Is(member) => Some(member),
            Member::In(..) => None,
        },
        (Op::InsertValue(path), &[rest, member]) => match *path.as_slice(ctx) {
            [place] => reassembled(inst, place, rest, member),
            _ => None,
        },
        (Op::ExtractElement, &[vector, index]) => {
            let lane = index.as_const()?.as_u64(ctx).filter(|&lane| Some(lane) < lanes().map(u64::from))?;
            match find_lane(function, vector, lane) {
                Member::Is(element) => Some(element),
                Member::In(..) => None,
            }
        }
        (Op::InsertElement, &[rest, element, index]) => {
            let element = function.definition(element)?;
            (element.op() == Op::ExtractElement && element.operands() == [rest, index]).then_some(rest)
        }
        (Op::ShuffleVector, &[lhs, rhs, _]) if function.type_of(lhs) == inst.ty() => {
            let InstKind::ShuffleVector(shuffle) = inst.kind() else { return None };
            let is_from = |first: u32| shuffle.mask().zip(first..).all(|(index, lane)| index == Some(lane));
            [(lhs, 0), (rhs, lanes()?)].into_iter().find(|side| is_from(side.1)).map(|side| side.0)
        }
        _ => None,
    }
}
