//! Calls of intrinsics that are not operations on numbers alone.

use irtool_ir::{BuildError, Const, Editor, Flags, Inst, Intrinsic, Op, Value};
use irtool_passes::checked_operation;

use super::{Combiner, Mode, Outcome, Rewritten};
use crate::values::facts::no_wrap;

/// The result of a call of a `with.overflow` intrinsic as plain arithmetic, given whether it overflows.
pub(crate) fn unchecked(editor: &mut Editor<'_>, call: Inst, overflows: Option<bool>) -> Result<Value, BuildError> {
    let (ctx, ty, operands) = (editor.context(), editor.inst_type(call), editor.operands(call));
    let (lhs, rhs) = (operands[1], operands[2]);
    let checked = editor.inst(call).called_intrinsic().and_then(checked_operation);
    let mut builder = editor.before(call);
    let (op, signed) = checked.ok_or_else(|| builder.error("the call checks no overflow"))?;
    let flags = if overflows == Some(false) { no_wrap(signed) } else { Flags::empty() };
    let value = builder.with_flags(flags).binary(op, lhs, rhs)?;
    let rest = ctx.const_aggregate(ty, &[ctx.const_zero(builder.type_of(value)), (overflows == Some(true)).into()]);
    builder.insert_value(rest, value, &[0])
}

impl Combiner<'_, '_> {
    pub(super) fn call(&mut self, inst: Inst) -> Rewritten {
        use Intrinsic::*;
        let (ctx, function) = (self.editor.context(), self.editor.function());
        let Some((call, intrinsic)) = function.inst(inst).as_call().and_then(|call| Some((call, call.intrinsic()?)))
        else {
            return Ok(Outcome::Kept);
        };
        let (is_last, is_plain) = (self.mode == Mode::Last, call.info().bundles().is_empty());
        let is_zero = |value: Value| value.as_const().is_some_and(|constant| constant.is_zero(ctx));
        Ok(match (intrinsic, call.args()) {
            // `assume(false)` says that the code is not reached.
            (Assume, &[holds]) if is_last && !is_zero(holds) || is_plain && holds == Const::TRUE.into() => {
                Outcome::Needless
            }
            _ if !is_plain => Outcome::Kept,
            (Donothing, _) => Outcome::Needless,
            (IsConstant, _) if is_last => Outcome::Replaced(Const::FALSE.into()),
            (Objectsize, &[_, at_least, ..]) if is_last => {
                Outcome::Replaced(ctx.const_int(call.ty(), if is_zero(at_least) { -1 } else { 0 }).into())
            }
            (Memcpy | Memmove | Memset, &[to, from, size, .., volatile])
                if is_zero(volatile) && (to == from || is_zero(size)) =>
            {
                Outcome::Needless
            }
            (_, &[lhs, rhs]) if function.type_of(lhs).is_int(ctx) => {
                let Some((op, signed)) = checked_operation(intrinsic) else { return Ok(Outcome::Kept) };
                let facts = self.known.facts(function, lhs).zip(self.known.facts(function, rhs));
                let overflows = facts.and_then(|(lhs, rhs)| lhs.overflows(op, &rhs, signed));
                let takes_value =
                    |user| matches!(function.op(user), Op::ExtractValue(path) if path.as_slice(ctx) == [0]);
                if overflows.is_none() && !function.users(inst).all(takes_value) {
                    return Ok(Outcome::Kept);
                }
                Outcome::Replaced(unchecked(self.editor, inst, overflows)?)
            }
            _ => Outcome::Kept,
        })
    }
}
