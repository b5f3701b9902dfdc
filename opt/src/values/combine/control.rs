//! The conditions of branches and switches.

use irtool_ir::{ApInt, BinaryOp, CastOp, Const, Inst, Op, Value};

use super::{Combiner, Outcome};

impl Combiner<'_, '_> {
    /// A branch on `!c` is one on `c` with its edges, and their weights, exchanged.
    pub(super) fn branch(&mut self, inst: Inst) -> Outcome {
        let (ctx, function) = (self.editor.context(), self.editor.function());
        let &[condition, if_true, if_false] = function.operands(inst) else { return Outcome::Kept };
        let negation = function.definition(condition).filter(|inst| inst.op() == Op::Binary(BinaryOp::Xor));
        let Some(&[opposite, _]) =
            negation.map(|inst| inst.operands()).filter(|operands| operands[1] == Const::TRUE.into())
        else {
            return Outcome::Kept;
        };
        if let Some(profile) = function.inst(inst).metadata("prof") {
            let mut fields = profile.operands(ctx).to_vec();
            if let [_, .., first, second] = &mut *fields {
                std::mem::swap(first, second);
                self.editor.set_metadata(inst, ctx.symbol("prof"), Some(ctx.md_tuple(&fields)));
            }
        }
        self.change(inst, &[opposite, if_false, if_true])
    }

    /// A switch on `x + k`, or on `x` widened, is one on `x` with other cases.
    pub(super) fn switch(&mut self, inst: Inst) -> Outcome {
        let (ctx, function) = (self.editor.context(), self.editor.function());
        let undone = || {
            let source = function.definition(function.operands(inst)[0])?;
            let value = *source.operands().first()?;
            let width = function.type_of(value).int_width(ctx).filter(|width| [8, 16, 32, 64].contains(width))?;
            let undo = |case: &ApInt| match (source.op(), source.operands()) {
                (Op::Binary(BinaryOp::Add), &[_, offset]) => {
                    case.binary(BinaryOp::Sub, offset.as_const()?.as_int(ctx)?)
                }
                (Op::Cast(CastOp::ZExt), _) => {
                    Some(case.zext_or_trunc(width)).filter(|narrow| narrow.zext_or_trunc(case.width()) == *case)
                }
                (Op::Cast(CastOp::SExt), _) => {
                    Some(case.sext_or_trunc(width)).filter(|narrow| narrow.sext_or_trunc(case.width()) == *case)
                }
                _ => None,
            };
            let mut operands: Vec<Value> = function.operands(inst).into();
            operands[0] = value;
            for case in operands.iter_mut().step_by(2).skip(1) {
                *case = ctx.const_ap_int(undo(case.as_const()?.as_int(ctx)?)?).into();
            }
            (operands.len() > 2).then_some(operands)
        };
        undone().map_or(Outcome::Kept, |operands| self.change(inst, &operands))
    }
}
