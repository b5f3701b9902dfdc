//! Finding a value that an instruction equals, without making any instruction.

use irtool_ir::{Const, Instruction, Op, Value};
use irtool_passes::{MAX_FOLDED_WIDTH, fold_constants, fold_intrinsic, has_standard_meaning};
use smallvec::SmallVec;

/// A constant, or a value that is already there, which can stand for an instruction of a reachable block.
pub fn simplify(inst: Instruction<'_>) -> Option<Value> {
    simplify_with(inst, inst.operands())
}

/// The same if the instruction had other operands, which are constants or values of its function.
pub fn simplify_with(inst: Instruction<'_>, operands: &[Value]) -> Option<Value> {
    let ctx = inst.context();
    if inst.ty().scalar(ctx).int_width(ctx).is_some_and(|width| width > MAX_FOLDED_WIDTH) {
        return None;
    }
    let constants =
        |values: &[Value]| values.iter().map(|value| value.as_const()).collect::<Option<SmallVec<[Const; 4]>>>();
    let value = match (inst.op(), operands) {
        (Op::Select, &[condition, value, other]) if value == other || condition == Const::TRUE.into() => value,
        (Op::Select, &[condition, _, value]) if condition == Const::FALSE.into() => value,
        (Op::Call(sig), [_, args @ ..]) if sig.info(ctx).bundles().is_empty() => {
            fold_intrinsic(ctx, inst.called_intrinsic()?, inst.ty(), &constants(args)?)?.into()
        }
        (op, _) => fold_constants(ctx, op, inst.ty(), &constants(operands)?)?.into(),
    };
    has_standard_meaning(inst).then_some(value)
}
