//! `lower-freeze`: SPIR-V has no `freeze`, and its consumers do exploit poison. So the computation that leads to
//! one is first changed to give some ordinary value wherever it gave poison, and then the `freeze` does nothing.
//!
//! The search stops at arguments, loads and calls, which are taken to be defined.

use irtool_ir::{BinaryOp, CastOp, Const, ConstMemo, Editor, Flags, IdMap, Inst, Intrinsic, Op, Value};

use super::{Steps, needing};
use crate::legalize::emit::{Emit, Old};
use crate::legalize::error::Result;
use crate::legalize::rules::Rules;

pub(super) fn run(editor: &mut Editor<'_>, rules: &Rules) -> Result<()> {
    let ctx = editor.context();
    let freezes = needing(editor, rules, Steps::FREEZE);
    let (mut work, mut seen) = (freezes.clone(), IdMap::<Inst, bool>::new());
    let mut defined = ConstMemo::new();
    let define = |constant: Const| if constant.is_undefined(ctx) { ctx.const_zero(constant.ty(ctx)) } else { constant };
    while let Some(inst) = work.pop() {
        let mut old = Old::of(editor, inst);
        if std::mem::replace(&mut seen[inst], true) || editor.block_of(inst).is_none() {
            continue;
        }
        let replacement = Emit::before(editor, rules, inst, |e| {
            let intrinsic = e.called_intrinsic(&old);
            if !is_pure(old.op) && old.op != Op::Freeze && intrinsic.is_none() {
                return None;
            }
            for operand in &mut old.operands {
                *operand =
                    operand.as_const().map_or(*operand, |constant| defined.rewrite(ctx, constant, define).into());
                work.extend(operand.as_inst());
            }
            let replacement = make_total(e, &mut old, intrinsic);
            e.with(|editor| editor.set_operands(inst, &old.operands));
            e.flagged(inst.into(), old.flags - Flags::POISON_GENERATING);
            replacement
        })?;
        if let Some(new) = replacement {
            editor.replace(inst, new);
        }
    }
    for freeze in freezes {
        editor.replace(freeze, editor.operands(freeze)[0]);
    }
    Ok(())
}

/// Whether an operation only computes a value from its operands.
fn is_pure(op: Op) -> bool {
    use Op::*;
    matches!(op, Binary(_) | FNeg | Cast(_) | ICmp(_) | FCmp(_) | Select | Phi | Gep { .. })
        || matches!(op, ExtractElement | InsertElement | ShuffleVector | ExtractValue(_) | InsertValue(_))
}

/// Changes the operands of an operation that is poison for some, or gives another in its place.
fn make_total(e: &Emit<'_>, old: &mut Old, intrinsic: Option<Intrinsic>) -> Option<Value> {
    use Intrinsic::*;
    let below = |value: Value, limit: u32| match limit.is_power_of_two() {
        _ if e.known_u64(value).is_some_and(|known| known < limit.into()) => value,
        true => e.and(value, limit - 1),
        false => e.select(e.ult(value, limit), value, e.zero(e.ty(value))),
    };
    match (old.op, intrinsic, &mut old.operands[..]) {
        (Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr), _, [_, amount])
        | (_, Some(SshlSat | UshlSat), [_, _, amount]) => *amount = below(*amount, e.type_width(old.ty)),
        (Op::ExtractElement | Op::InsertElement, _, [vector, .., index]) => {
            *index = below(e.resize(*index, 32), e.ty(*vector).lanes(e.ctx)?);
        }
        (_, Some(Abs | Ctlz | Cttz), [_, _, is_poison]) => *is_poison = Const::FALSE.into(),
        (Op::Cast(CastOp::FpToSi), _, operands) => return Some(e.call(FptosiSat, old.ty, operands)),
        (Op::Cast(CastOp::FpToUi), _, operands) => return Some(e.call(FptouiSat, old.ty, operands)),
        _ => {}
    }
    None
}
