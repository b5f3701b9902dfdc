//! `constant-fold`: computes the instructions whose operands are constants.

use std::collections::VecDeque;

use irtool_ir::{Cfg, Const, DomTree, Editor, Flags, IdMap, Inst, Instruction, Module, Op, Value};
use smallvec::SmallVec;

use crate::evaluate::rounding::{DirectedRounding, has_default_environment, involves_floats, is_decorated};
use crate::evaluate::{MAX_FOLDED_WIDTH, fold_constants, fold_intrinsic};
use crate::utility::phis::sole_value;
use crate::{Analyses, ParallelPass, PassContext, PassError};

/// Replaces an instruction by its result where its operands are constants, and a phi or a `select` by the one value
/// that it can give. It leaves branches to [`SimplifyCfg`](crate::SimplifyCfg), and makes no constant expressions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConstantFold {}

impl ParallelPass for ConstantFold {
    fn name(&self) -> &str {
        "constant-fold"
    }

    fn prepare(&self, module: &Module, analyses: &mut Analyses) {
        analyses.get_for_module::<DirectedRounding>(module);
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let (cfg, tree) = (cx.get::<Cfg>(editor.function()), cx.get::<DomTree>(editor.function()));
        let folds_floats = has_default_environment(editor.function(), cx);
        let mut queue: VecDeque<Inst> = cfg.reverse_post_order().iter().flat_map(|&b| editor.block_insts(b)).collect();
        // Only what has been looked at is queued again, which leaves unreachable code alone.
        let mut is_settled = IdMap::<Inst, bool>::new();
        let mut folded = 0;
        while let Some(inst) = queue.pop_front() {
            let view = editor.inst(inst);
            let is_plain = || (folds_floats || !involves_floats(view)) && !is_decorated(view);
            let Some(value) = simplify(view, &tree).filter(|_| is_plain()) else {
                is_settled[inst] = true;
                continue;
            };
            queue.extend(editor.users(inst).filter(|&user| std::mem::take(&mut is_settled[user])));
            editor.replace_all_uses(inst, value);
            editor.erase(inst);
            folded += 1;
        }
        cx.count("instructions folded", folded);
        Ok(folded != 0)
    }
}

fn simplify(inst: Instruction<'_>, tree: &DomTree) -> Option<Value> {
    let (ctx, operands) = (inst.context(), inst.operands());
    if inst.ty().scalar(ctx).int_width(ctx).is_some_and(|width| width > MAX_FOLDED_WIDTH) {
        return None;
    }
    let constants =
        |values: &[Value]| values.iter().map(|value| value.as_const()).collect::<Option<SmallVec<[Const; 4]>>>();
    let constant = match (inst.op(), operands) {
        (Op::Phi, _) => return sole_value(inst.function(), tree, inst.id()),
        (Op::Select, &[condition, value, other]) if value == other || condition == Const::TRUE.into() => {
            return Some(value);
        }
        (Op::Select, &[condition, _, value]) if condition == Const::FALSE.into() => return Some(value),
        (Op::Load(access), &[pointer]) if access.ordering().is_none() && !inst.flags().contains(Flags::VOLATILE) => {
            let value = inst.function().globals().constant_value(ctx, pointer.as_const()?.as_global(ctx)?);
            let is_scalar = inst.ty().is_int(ctx) || inst.ty().is_float();
            value.filter(|value| is_scalar && value.ty(ctx) == inst.ty() && value.as_expr(ctx).is_none())
        }
        (Op::Call(sig), [_, args @ ..]) if sig.info(ctx).bundles().is_empty() => {
            fold_intrinsic(ctx, inst.called_intrinsic()?, inst.ty(), &constants(args)?)
        }
        (op, _) => fold_constants(ctx, op, inst.ty(), &constants(operands)?),
    };
    constant.map(Value::from)
}
