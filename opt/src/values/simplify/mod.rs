//! Finding a value that an instruction equals, without making any instruction.

mod members;
mod pointers;

use irtool_ir::{CastOp, Const, ConstKind, Context, Instruction, Intrinsic, Op, Value};
use irtool_passes::{MAX_FOLDED_WIDTH, fold_constants, fold_intrinsic, has_standard_meaning, is_never_poison};
use smallvec::SmallVec;

pub(super) use self::members::{Member, find_lane, find_member};
pub(super) use self::pointers::address_of;
use super::facts::{Facts, Known};
use super::operation::in_each_lane;
use super::rules::Match;

/// A constant, or a value that is already there, which can stand for an instruction of a reachable block.
pub fn simplify(inst: Instruction<'_>) -> Option<Value> {
    simplify_with(inst, inst.operands())
}

/// The same if the instruction had other operands, which are constants or values of its function.
pub fn simplify_with(inst: Instruction<'_>, operands: &[Value]) -> Option<Value> {
    simplify_given(inst, operands, &Known::default())
}

pub(super) fn simplify_given(inst: Instruction<'_>, operands: &[Value], known: &Known) -> Option<Value> {
    let by_rule = || Match::find(inst, operands, known, None)?.value(inst.context());
    let by_facts = || only_value(inst, known.derive(inst, operands).filter(|_| inst.op() != Op::Phi)?);
    by_structure(inst, operands).or_else(by_rule).or_else(by_facts).filter(|&value| value != inst.result())
}

/// The result of an instruction that does nothing else, if the facts leave only one.
pub(super) fn only_value(inst: Instruction<'_>, facts: Facts) -> Option<Value> {
    let (ctx, value) = (inst.context(), facts.as_constant()?);
    let is_plain = inst.ty().scalar(ctx).is_int(ctx) && inst.is_removable_if_unused();
    is_plain.then(|| in_each_lane(ctx, inst.ty(), ctx.const_int(inst.ty().scalar(ctx), value.into())))
}

fn is(ctx: &Context, value: Value, kind: &ConstKind) -> bool {
    value.as_const().is_some_and(|constant| constant.kind(ctx) == kind)
}

/// Whether a value is one number for all who use it: neither poison nor `undef`.
fn is_well_defined(inst: Instruction<'_>, value: Value) -> bool {
    let function = inst.function();
    let is_checked_load =
        |inst: Instruction<'_>| matches!(inst.op(), Op::Load(_)) && inst.metadata("noundef").is_some();
    value.as_const().is_none() && is_never_poison(function, value)
        || function.definition(value).is_some_and(is_checked_load)
}

fn constants(values: &[Value]) -> Option<SmallVec<[Const; 4]>> {
    values.iter().map(|value| value.as_const()).collect()
}

/// What the rules cannot say.
pub(super) fn by_structure(inst: Instruction<'_>, operands: &[Value]) -> Option<Value> {
    let ctx = inst.context();
    let folded = || {
        let constants = constants(operands)?;
        let is_narrow = inst.ty().scalar(ctx).int_width(ctx).is_none_or(|width| width <= MAX_FOLDED_WIDTH);
        is_narrow.then(|| fold_constants(ctx, inst.op(), inst.ty(), &constants))?.map(Value::from)
    };
    let value = match (inst.op(), operands) {
        (Op::Phi, _) => {
            let mut values = operands.iter().step_by(2).filter(|&&value| value != inst.result());
            values.next().copied().filter(|first| values.all(|value| value == first))
        }
        (Op::Select, &[condition, a, b]) => choice(inst, condition, a, b).or_else(folded),
        (Op::Freeze, &[value]) if is_well_defined(inst, value) => Some(value),
        (Op::Freeze, &[value]) if value.as_const().is_some_and(|constant| constant.is_undefined(ctx)) => {
            let scalar = inst.ty().scalar(ctx);
            (scalar.is_int(ctx) || scalar.is_float() || scalar.is_pointer(ctx))
                .then(|| ctx.const_zero(inst.ty()).into())
        }
        (Op::Freeze | Op::FNeg | Op::FCmp(_), _) => folded(),
        (Op::Binary(_) | Op::Cast(_) | Op::ICmp(_), _) => {
            folded().or_else(|| of_undefined(inst, operands)).or_else(|| pointers::simplify(inst, operands))
        }
        (Op::Gep { .. } | Op::Load(_), _) => pointers::simplify(inst, operands),
        (Op::ExtractValue(_) | Op::InsertValue(_) | Op::ExtractElement | Op::InsertElement | Op::ShuffleVector, _) => {
            members::simplify(inst, operands).or_else(folded)
        }
        (Op::Call(sig), [_, args @ ..]) if sig.info(ctx).bundles().is_empty() => of_intrinsic(inst, args),
        _ => None,
    };
    value.filter(|&value| value != inst.result() && has_standard_meaning(inst))
}

fn choice(select: Instruction<'_>, condition: Value, a: Value, b: Value) -> Option<Value> {
    let (ctx, function) = (select.context(), select.function());
    let gives_way = |arm: Value, other: Value| {
        is(ctx, arm, &ConstKind::Poison) || is(ctx, arm, &ConstKind::Undef) && is_never_poison(function, other)
    };
    match condition.as_const().and_then(|constant| constant.splat_value(ctx)) {
        Some(constant) if constant == Const::TRUE || constant.is_undefined(ctx) => Some(a),
        Some(Const::FALSE) => Some(b),
        _ if a == b || gives_way(b, a) => Some(a),
        _ => gives_way(a, b).then_some(b),
    }
}

/// Poison spreads, and zero can stand for an integer that is `undef`.
fn of_undefined(inst: Instruction<'_>, operands: &[Value]) -> Option<Value> {
    let ctx = inst.context();
    let undefined = operands.iter().filter_map(|value| value.as_const()).find(|constant| constant.is_undefined(ctx))?;
    if is(ctx, undefined.into(), &ConstKind::Poison) {
        return Some(ctx.poison(inst.ty()).into());
    }
    if matches!(inst.op(), Op::Cast(CastOp::Trunc | CastOp::BitCast | CastOp::IntToPtr | CastOp::PtrToInt)) {
        let keeps_bits = undefined.ty(ctx).size_in_bits(ctx) >= inst.ty().size_in_bits(ctx);
        return (keeps_bits && inst.ty().scalar(ctx).is_int(ctx)).then(|| ctx.undef(inst.ty()).into());
    }
    let zero = undefined.ty(ctx).scalar(ctx).is_int(ctx).then(|| ctx.const_zero(undefined.ty(ctx)))?;
    let chosen = operands.iter().map(|&value| if value == undefined.into() { zero.into() } else { value });
    simplify_with(inst, &chosen.collect::<SmallVec<[Value; 2]>>())
}

fn of_intrinsic(call: Instruction<'_>, args: &[Value]) -> Option<Value> {
    let ctx = call.context();
    match (call.called_intrinsic()?, args) {
        (Intrinsic::Expect | Intrinsic::ExpectWithProbability | Intrinsic::SsaCopy, &[value, ..]) => Some(value),
        (Intrinsic::IsConstant, &[value]) => {
            matches!(value.as_const()?.kind(ctx), ConstKind::Int(_) | ConstKind::Float(_)).then(|| Const::TRUE.into())
        }
        (Intrinsic::Objectsize, &[pointer, ..]) => pointers::object_size(call, pointer),
        (intrinsic, _) => fold_intrinsic(ctx, intrinsic, call.ty(), &constants(args)?).map(Value::from),
    }
}
