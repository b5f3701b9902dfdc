//! Simplifying casts, comparisons and differences of pointers, and loads of constants.

use irtool_ir::{ApInt, BinaryOp, CastOp, Const, ConstKind, Flags, Function, Instruction, IntPredicate, Op, Value};
use irtool_passes::{ObjectKind, UnderlyingObject, fold_load, may_trap};

/// The pointer that a value is the whole address of, if offsets from it are counted in as many bits.
pub(crate) fn address_of(function: Function<'_>, value: Value) -> Option<Value> {
    let ctx = function.context();
    let cast = function.operator(value).filter(|cast| cast.op() == Op::Cast(CastOp::PtrToInt))?;
    let (pointer, width, layout) = (cast.first_operand()?, cast.ty().int_width(ctx)?, ctx.data_layout());
    let space = function.type_of(pointer).address_space(ctx).filter(|&space| !layout.is_non_integral(space))?;
    (layout.pointer_width(space) == width && layout.index_width(space) == width).then_some(pointer)
}

/// The offsets of two pointers from one base, and whether both are in its object.
fn offsets(function: Function<'_>, pointers: [Value; 2]) -> Option<([ApInt; 2], bool)> {
    let ctx = function.context();
    let width = ctx.data_layout().index_width(function.type_of(pointers[0]).address_space(ctx)?);
    let [a, b] = pointers.map(|pointer| {
        let steps = function.pointer_steps(pointer).take(8).take_while(|step| !step.changes_space());
        let steps = steps.map_while(|step| Some((step, step.offset()?)));
        steps.fold((pointer, 0i64, true), |(_, sum, is_in_bounds), (step, offset)| {
            (step.base(), sum.wrapping_add(offset), is_in_bounds && step.is_in_bounds())
        })
    });
    (a.0 == b.0 && width <= 64).then(|| ([a.1, b.1].map(|offset| ApInt::new(width, offset.into())), a.2 && b.2))
}

fn compare(function: Function<'_>, predicate: IntPredicate, pointers: [Value; 2]) -> Option<Value> {
    use IntPredicate::*;
    let ([a, b], is_in_bounds) = offsets(function, pointers)?;
    let of_offsets = match predicate {
        Eq | Ne => predicate,
        _ => {
            [(Ult, Slt), (Ule, Sle), (Ugt, Sgt), (Uge, Sge)]
                .into_iter()
                .find(|row| is_in_bounds && row.0 == predicate)?
                .1
        }
    };
    Some(Const::from(a.compare(of_offsets, &b)).into())
}

fn load(inst: Instruction<'_>, pointer: Value) -> Option<Value> {
    let (ctx, function) = (inst.context(), inst.function());
    let base = function.pointer_steps(pointer).take(8).last().map_or(pointer, |step| step.base());
    let whole = function.globals().constant_value(ctx, base.as_const()?.as_global(ctx)?)?;
    let object = UnderlyingObject::of(function, pointer);
    let value = fold_load(ctx, whole, object.offset?.try_into().ok()?, inst.ty())?;
    (!may_trap(ctx, value.into())).then_some(value.into())
}

/// The bytes from a pointer to the end of its variable.
pub(super) fn object_size(call: Instruction<'_>, pointer: Value) -> Option<Value> {
    let (ctx, function) = (call.context(), call.function());
    let object = UnderlyingObject::of(function, pointer);
    let ty = match object.kind {
        ObjectKind::Global(id) => function.globals().definitive_initializer(ctx, id)?.ty(ctx),
        ObjectKind::Alloca(alloca) => match (function.op(alloca), function.operands(alloca)) {
            (Op::Alloca { allocated, .. }, []) if !allocated.is_scalable(ctx) => allocated,
            _ => return None,
        },
        _ => return None,
    };
    let left = ty.alloc_size(ctx)?.saturating_sub(object.offset?.try_into().ok()?);
    (u64::BITS - left.leading_zeros() < call.ty().int_width(ctx)?).then(|| ctx.const_int(call.ty(), left.into()).into())
}

pub(super) fn simplify(inst: Instruction<'_>, operands: &[Value]) -> Option<Value> {
    let (ctx, function, ty) = (inst.context(), inst.function(), inst.ty());
    let has_our_type = |value: &Value| function.type_of(*value) == ty;
    let is_zero = |value: &Value| value.as_const().is_some_and(|constant| constant.is_zero(ctx));
    let source = |value: Value, op| function.operator(value).filter(|cast| cast.op() == Op::Cast(op))?.first_operand();
    match (inst.op(), operands) {
        (Op::Gep { .. }, [base, indices @ ..]) => {
            Some(*base).filter(|base| indices.iter().all(is_zero) && has_our_type(base))
        }
        (Op::Load(access), &[pointer]) if access.ordering().is_none() && !inst.flags().contains(Flags::VOLATILE) => {
            load(inst, pointer)
        }
        (Op::Cast(CastOp::BitCast), &[value]) => {
            Some(value).filter(has_our_type).or_else(|| source(value, CastOp::BitCast).filter(has_our_type))
        }
        (Op::Cast(CastOp::IntToPtr), [value]) if is_zero(value) && ty.address_space(ctx) == Some(0) => {
            Some(ctx.constant(ty, ConstKind::Null).into())
        }
        // The other way round, the pointer would get back a provenance that it has lost.
        (Op::Cast(CastOp::PtrToInt), &[pointer]) => {
            let (space, layout) = (function.type_of(pointer).address_space(ctx)?, ctx.data_layout());
            if space == 0 && is_zero(&pointer) {
                return Some(ctx.const_zero(ty).into());
            }
            let is_kept = !layout.is_non_integral(space) && ty.int_width(ctx)? <= layout.pointer_width(space);
            source(pointer, CastOp::IntToPtr).filter(|value| is_kept && has_our_type(value))
        }
        (Op::ICmp(predicate), &[lhs, rhs]) => compare(function, predicate, [lhs, rhs]),
        (Op::Binary(BinaryOp::Sub), &[lhs, rhs]) => {
            let ([a, b], _) = offsets(function, [address_of(function, lhs)?, address_of(function, rhs)?])?;
            Some(ctx.const_ap_int(a.binary(BinaryOp::Sub, &b)?).into())
        }
        _ => None,
    }
}
