//! Comparisons of an induction variable that come out the same in every iteration, as most checks of bounds do.

use std::cell::OnceCell;

use irtool_ir::{ApInt, BinaryOp, Cfg, Const, DomTree, Editor, Flags, Function, Inst, IntPredicate, Op, Value};

use super::form::Simple;
use super::induction::{Induction, wrapped};
use crate::control::facts::Facts;

/// `variable + offset`, compared with something that does not change in the loop.
#[derive(Clone, Copy)]
struct Comparison {
    variable: Induction,
    offset: i64,
    predicate: IntPredicate,
    bound: Value,
}

impl Comparison {
    fn of(function: Function<'_>, it: Simple<'_>, inst: Inst) -> Option<Self> {
        let (Op::ICmp(predicate), &[lhs, rhs]) = (function.op(inst), function.operands(inst)) else { return None };
        let (varying, bound, predicate) =
            if it.is_invariant(function, rhs) { (lhs, rhs, predicate) } else { (rhs, lhs, predicate.swapped()) };
        let is_fit = it.is_invariant(function, bound) && function.type_of(bound).is_int(function.context());
        let (variable, sum) = is_fit.then(|| Induction::under(function, it, varying))??;
        Some(Self { variable, offset: sum.offset, predicate, bound })
    }

    /// The outcome, if it is the same at both ends of the constants that `stays + 1` iterations go through.
    fn by_range(self, function: Function<'_>, stays: u64) -> Option<bool> {
        let (Self { variable, predicate, .. }, ctx) = (self, function.context());
        let (bound, start) = (self.bound.as_const()?.as_int(ctx)?, variable.start.as_const()?.as_i64(ctx)?);
        let (width, is_signed) = (variable.width, predicate.is_signed());
        let first = wrapped(i128::from(start) + i128::from(self.offset), width, is_signed);
        let last = first.checked_add(variable.step.checked_mul(stays.into())?)?;
        let at = |predicate| [first, last].map(|end| ApInt::new(width, end).compare(predicate, bound));
        let is_constant = match predicate {
            IntPredicate::Eq | IntPredicate::Ne => [IntPredicate::Ult, IntPredicate::Ugt].map(at).contains(&[true; 2]),
            _ => at(predicate)[0] == at(predicate)[1],
        };
        (is_constant && wrapped(last, width, is_signed) == last).then(|| at(predicate)[0])
    }

    /// The outcome, if the way into the loop decides it and each iteration keeps it.
    fn by_induction(self, function: Function<'_>, [entering, repeating]: &[Facts; 2]) -> Option<bool> {
        use IntPredicate::*;
        let (Self { variable, bound, .. }, ctx) = (self, function.context());
        let decide = |facts: &Facts, predicate: IntPredicate, value: Value| {
            let number = |value: Value| value.as_const()?.as_int(ctx);
            let known = || {
                facts
                    .decide(function, predicate, value, bound)
                    .or_else(|| facts.decide(function, predicate.swapped(), bound, value))
            };
            let folded = number(value).zip(number(bound)).map(|(value, bound)| value.compare(predicate, bound));
            folded.or_else(|| Some(known()? == Const::TRUE.into()))
        };
        let outcome = decide(entering, self.predicate, variable.start).filter(|_| self.offset == 0)?;
        let holds = if outcome { self.predicate } else { self.predicate.inverse() };
        let is_sum = function.op(variable.next) == Op::Binary(BinaryOp::Add);
        let never_wraps = |flag| is_sum && variable.flags(function).contains(flag);
        let goes_on_if = |predicate| decide(repeating, predicate, variable.next.into()) == Some(true);
        let is_kept = match (holds, variable.step) {
            (Ugt | Uge, _) if never_wraps(Flags::NUW) => true,
            (Sgt | Sge, 1..) | (Slt | Sle, ..=-1) if never_wraps(Flags::NSW) => true,
            (Ult | Slt, 1) | (Ugt | Sgt, -1) if goes_on_if(Ne) => true,
            _ => goes_on_if(holds),
        };
        is_kept.then_some(outcome)
    }
}

/// Folds such comparisons, and counts them. The loop goes round at most `stays` times.
pub(super) fn decide_comparisons(
    editor: &mut Editor<'_>,
    cfg: &Cfg,
    tree: &DomTree,
    it: Simple<'_>,
    stays: Option<u64>,
) -> usize {
    let (function, facts) = (editor.function(), OnceCell::new());
    let outcome = |inst: Inst| {
        let comparison = Comparison::of(function, it, inst)?;
        let facts = || {
            facts.get_or_init(|| {
                [it.preheader, it.latch].map(|from| Facts::on_edge(function, cfg, tree, from, it.header))
            })
        };
        let by_range = stays.and_then(|stays| comparison.by_range(function, stays));
        Some((inst, by_range.or_else(|| comparison.by_induction(function, facts()))?))
    };
    let insts = it.extent.blocks().iter().flat_map(|&block| function.body().block_insts(block));
    let decided: Vec<(Inst, bool)> = insts.filter_map(outcome).collect();
    decided.iter().for_each(|&(inst, holds)| editor.replace(inst, if holds { Const::TRUE } else { Const::FALSE }));
    decided.len()
}
