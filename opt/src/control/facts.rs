//! What the branches that lead to an edge say about conditions and integers on it.

use irtool_ir::{ApInt, BinaryOp, Block, Cfg, Const, DomTree, Function, IntPredicate, Op, Value};
use smallvec::SmallVec;

/// How many dominators are asked, and how many cases a switch may have for that.
const MAX_DOMINATORS: usize = 6;
const MAX_CASES: usize = 16;
const MAX_FACTS: usize = 24;

/// A comparison that is true.
#[derive(Clone, Copy)]
struct Fact(IntPredicate, Value, Value);

/// What is known on one edge.
#[derive(Default)]
pub(crate) struct Facts(SmallVec<[Fact; 8]>);

impl Facts {
    pub(crate) fn on_edge(function: Function<'_>, cfg: &Cfg, tree: &DomTree, from: Block, to: Block) -> Self {
        let mut facts = Self::default();
        facts.add_edge(function, from, to);
        for block in std::iter::successors(Some(from), |&block| tree.parent(block)).take(MAX_DOMINATORS) {
            if let &[only] = cfg.predecessors(block) {
                facts.add_edge(function, only, block);
            }
        }
        facts
    }

    fn add_edge(&mut self, function: Function<'_>, from: Block, to: Block) {
        let Some(end) = function.terminator(from) else { return };
        match (function.op(end), function.operands(end)) {
            (Op::CondBr, &[condition, if_true, if_false]) if if_true != if_false => {
                self.add_condition(function, condition, if_true == to.into());
            }
            (Op::Switch, &[value, default, ref cases @ ..]) if cases.len() <= 2 * MAX_CASES => {
                let (here, elsewhere): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) =
                    cases.chunks_exact(2).partition(|case| case[1] == to.into());
                if default == to.into() {
                    self.0.extend(elsewhere.iter().map(|case| Fact(IntPredicate::Ne, value, case[0])));
                } else if let [only] = here[..] {
                    self.0.push(Fact(IntPredicate::Eq, value, only[0]));
                }
            }
            _ => {}
        }
    }

    fn add_condition(&mut self, function: Function<'_>, condition: Value, holds: bool) {
        if self.0.len() >= MAX_FACTS {
            return;
        }
        self.0.push(Fact(IntPredicate::Eq, condition, boolean(holds)));
        let Some(inst) = function.definition(condition) else { return };
        match (inst.op(), inst.operands(), holds) {
            (Op::ICmp(predicate), &[lhs, rhs], _) => {
                self.0.push(Fact(if holds { predicate } else { predicate.inverse() }, lhs, rhs));
            }
            (Op::Binary(BinaryOp::And), &[a, b], true) | (Op::Binary(BinaryOp::Or), &[a, b], false) => {
                [a, b].into_iter().for_each(|part| self.add_condition(function, part, holds));
            }
            (Op::Select, &[a, b, other], true) | (Op::Select, &[a, other, b], false) if other == boolean(!holds) => {
                [a, b].into_iter().for_each(|part| self.add_condition(function, part, holds));
            }
            _ => {}
        }
    }

    /// The integer that a value is.
    pub(crate) fn constant(&self, function: Function<'_>, value: Value) -> Option<Value> {
        let is_it = |fact: &&Fact| fact.0 == IntPredicate::Eq && fact.1 == value && integer(function, fact.2).is_some();
        self.0.iter().find(is_it).map(|fact| fact.2)
    }

    /// The outcome of a comparison.
    pub(crate) fn decide(
        &self,
        function: Function<'_>,
        predicate: IntPredicate,
        lhs: Value,
        rhs: Value,
    ) -> Option<Value> {
        let proves = |predicate| {
            let both_ways =
                self.0.iter().flat_map(|&Fact(known, a, b)| [Fact(known, a, b), Fact(known.swapped(), b, a)]);
            both_ways.filter(|fact| fact.1 == lhs).any(|Fact(known, _, bound)| {
                match integer(function, bound).zip(integer(function, rhs)) {
                    Some((bound, rhs)) => is_subset(values(known, bound), values(predicate, rhs), bound.width()),
                    None => bound == rhs && is_plain(function, rhs) && implies(known, predicate),
                }
            })
        };
        [(predicate, true), (predicate.inverse(), false)].into_iter().find(|it| proves(it.0)).map(|it| boolean(it.1))
    }
}

fn boolean(holds: bool) -> Value {
    (if holds { Const::TRUE } else { Const::FALSE }).into()
}

fn integer<'m>(function: Function<'m>, value: Value) -> Option<&'m ApInt> {
    value.as_const()?.as_int(function.context()).filter(|number| number.width() <= 64)
}

fn is_plain(function: Function<'_>, value: Value) -> bool {
    !value.as_const().is_some_and(|constant| constant.is_undefined(function.context()))
}

/// Whether one comparison of two values implies another of the same.
fn implies(known: IntPredicate, asked: IntPredicate) -> bool {
    use IntPredicate::*;
    known == asked
        || matches!((known, asked), (Eq, Ule | Uge | Sle | Sge) | (Ult | Ugt | Slt | Sgt, Ne))
        || matches!((known, asked), (Ult, Ule) | (Ugt, Uge) | (Slt, Sle) | (Sgt, Sge))
}

/// The values that compare so with a bound: the first of a run that may wrap, and its length.
fn values(predicate: IntPredicate, bound: &ApInt) -> (u128, u128) {
    let size = 1u128 << bound.width();
    let lowest = if predicate.is_signed() { size / 2 } else { 0 };
    let bound = bound.to_u128().unwrap_or(0);
    let below = (bound + size - lowest) % size;
    match predicate.unsigned() {
        IntPredicate::Eq => (bound, 1),
        IntPredicate::Ne => (bound + 1, size - 1),
        IntPredicate::Ult => (lowest, below),
        IntPredicate::Ule => (lowest, below + 1),
        IntPredicate::Ugt => (bound + 1, size - below - 1),
        _ => (bound, size - below),
    }
}

fn is_subset(inner: (u128, u128), outer: (u128, u128), width: u32) -> bool {
    let size = 1u128 << width;
    outer.1 == size || (inner.0 + size - outer.0) % size + inner.1 <= outer.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn implications_hold_for_every_value() {
        let numbers = || (0..8).map(|number| ApInt::new(3, number));
        let comparisons = || IntPredicate::ALL.iter().flat_map(|&it| numbers().map(move |bound| (it, bound)));
        for (known, a) in comparisons() {
            for (asked, b) in comparisons() {
                let is_true = numbers().all(|x| !x.compare(known, &a) || x.compare(asked, &b));
                let is_claimed = is_subset(values(known, &a), values(asked, &b), 3) || a == b && implies(known, asked);
                let is_possible = numbers().any(|x| x.compare(known, &a));
                assert!(is_claimed == is_true || !is_possible, "{known:?} {a} and {asked:?} {b}");
            }
        }
    }
}
