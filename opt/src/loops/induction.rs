//! Induction variables with a constant step, the tests of them that end a loop, and trip counts.
//!
//! All sums wrap at the width of their type, which is at most 64 bits. Flags are used only where it says so.

use irtool_ir::{BinaryOp, Block, DomTree, Flags, Function, Inst, IntPredicate, Op, Value};
use irtool_passes::{LoopForest, UnderlyingObject};

use super::form::Simple;
use crate::control::edges::{conditional_branch, value_from};

/// How many additions of constants are looked through.
const MAX_STEPS: usize = 4;

/// An integer or a pointer as another one and a constant.
#[derive(Clone, Copy)]
pub(super) struct Sum {
    /// It is `None` for an integer that is just the constant.
    pub(super) base: Option<Value>,
    pub(super) offset: i64,
    /// Whether it is a pointer that stays within the base's object.
    is_in_bounds: bool,
}

impl Sum {
    pub(super) fn of(function: Function<'_>, mut value: Value) -> Self {
        let ctx = function.context();
        if function.type_of(value).is_pointer(ctx) {
            let object = UnderlyingObject::in_same_space(function, value);
            let (base, offset) = object.offset.map_or((value, 0), |offset| (object.base, offset));
            return Self { base: Some(base), offset, is_in_bounds: object.is_in_bounds };
        }
        let number = |value: Value| value.as_const()?.as_i64(ctx);
        let mut offset = 0i64;
        for _ in 0..MAX_STEPS {
            let step = function.definition(value).and_then(|inst| match (inst.op(), inst.operands()) {
                (Op::Binary(BinaryOp::Add), &[a, b]) => number(b).map(|n| (a, n)).or_else(|| Some((b, number(a)?))),
                (Op::Binary(BinaryOp::Sub), &[a, b]) => Some((a, number(b)?.wrapping_neg())),
                (Op::Binary(BinaryOp::Or), &[a, b]) if inst.flags().contains(Flags::DISJOINT) => Some((a, number(b)?)),
                _ => None,
            });
            let Some((inner, added)) = step else { break };
            (value, offset) = (inner, offset.wrapping_add(added));
        }
        match number(value) {
            Some(constant) => Self { base: None, offset: offset.wrapping_add(constant), is_in_bounds: false },
            None => Self { base: Some(value), offset, is_in_bounds: false },
        }
    }
}

/// The low bits of a number, with a sign or without.
pub(super) fn wrapped(number: i128, width: u32, is_signed: bool) -> i128 {
    let shifted = number << (128 - width);
    if is_signed { shifted >> (128 - width) } else { (shifted.cast_unsigned() >> (128 - width)).cast_signed() }
}

/// A phi of a loop's header that grows by a constant in each iteration.
#[derive(Clone, Copy)]
pub(super) struct Induction {
    pub(super) phi: Inst,
    pub(super) start: Value,
    pub(super) next: Inst,
    /// It is not zero. For a pointer it counts bytes.
    pub(super) step: i128,
    pub(super) width: u32,
    is_in_bounds: bool,
}

impl Induction {
    pub(super) fn of(function: Function<'_>, it: Simple<'_>, phi: Inst) -> Option<Self> {
        if function.op(phi) != Op::Phi || function.block_of(phi) != Some(it.header) {
            return None;
        }
        let (ctx, ty) = (function.context(), function.inst_type(phi));
        let of_pointer = || {
            let (layout, space) = (ctx.data_layout(), ty.address_space(ctx)?);
            Some(layout.index_width(space)).filter(|&width| width == layout.pointer_width(space))
        };
        let width = ty.int_width(ctx).or_else(of_pointer).filter(|width| (2..=64).contains(width))?;
        let (start, next) = (value_from(&function, phi, it.preheader)?, value_from(&function, phi, it.latch)?);
        let sum = Sum::of(function, next);
        let step = wrapped(sum.offset.into(), width, true);
        (sum.base == Some(phi.into()) && step != 0).then_some(())?;
        Some(Self { phi, start, next: next.as_inst()?, step, width, is_in_bounds: sum.is_in_bounds })
    }

    /// The variable that a value is a constant away from, and that constant.
    pub(super) fn under(function: Function<'_>, it: Simple<'_>, value: Value) -> Option<(Self, Sum)> {
        let sum = Sum::of(function, value);
        Some((Self::of(function, it, sum.base?.as_inst()?)?, sum))
    }

    /// The flags with which the step is added to the phi itself.
    pub(super) fn flags(self, function: Function<'_>) -> Flags {
        let is_direct = function.operands(self.next).contains(&self.phi.into());
        if is_direct { function.flags(self.next) } else { Flags::empty() }
    }
}

/// A branch that is reached once in every iteration that goes round, and stays in the loop while `variable + offset`
/// compares so with a bound that does not change.
#[derive(Clone, Copy)]
pub(super) struct ExitTest {
    pub(super) block: Block,
    pub(super) stay: Block,
    pub(super) exit: Block,
    pub(super) variable: Induction,
    pub(super) tested: Sum,
    pub(super) predicate: IntPredicate,
    pub(super) bound: Value,
}

impl ExitTest {
    pub(super) fn all(function: Function<'_>, forest: &LoopForest, tree: &DomTree, it: Simple<'_>) -> Vec<Self> {
        let dominators =
            std::iter::successors(Some(it.latch), |&block| tree.parent(block).filter(|_| block != it.header));
        let own = dominators.filter(|&block| forest.innermost(block).is_some_and(|inner| inner.header() == it.header));
        own.filter_map(|block| Self::of(function, it, block)).collect()
    }

    fn of(function: Function<'_>, it: Simple<'_>, block: Block) -> Option<Self> {
        let (condition, if_true, if_false) = conditional_branch(&function, block)?;
        let test = function.definition(condition)?;
        let (Op::ICmp(predicate), &[lhs, rhs]) = (test.op(), test.operands()) else { return None };
        let (stay, exit, predicate) = match (it.extent.contains(if_true), it.extent.contains(if_false)) {
            (true, false) => (if_true, if_false, predicate),
            (false, true) => (if_false, if_true, predicate.inverse()),
            _ => return None,
        };
        let (tested, bound, predicate) =
            if it.is_invariant(function, rhs) { (lhs, rhs, predicate) } else { (rhs, lhs, predicate.swapped()) };
        let is_undefined = bound.as_const().is_some_and(|bound| bound.is_undefined(function.context()));
        let (variable, tested) = Induction::under(function, it, tested)?;
        (it.is_invariant(function, bound) && !is_undefined).then_some(Self {
            block,
            stay,
            exit,
            variable,
            tested,
            predicate,
            bound,
        })
    }

    /// How often it stays before it leaves, if that is a constant.
    pub(super) fn stays(self, function: Function<'_>) -> Option<u64> {
        let (start, bound) = (Sum::of(function, self.variable.start), Sum::of(function, self.bound));
        let first = i128::from(start.offset) + i128::from(self.tested.offset);
        let is_in_bounds =
            start.is_in_bounds && bound.is_in_bounds && self.tested.is_in_bounds && self.variable.is_in_bounds;
        let is_signed = match self.predicate {
            _ if start.base != bound.base => return None,
            IntPredicate::Eq | IntPredicate::Ne => false,
            predicate if start.base.is_none() => predicate.is_signed(),
            // Addresses within an object are in the order of their offsets.
            predicate if is_in_bounds && !predicate.is_signed() => true,
            _ => return None,
        };
        count(self.predicate, first, self.variable.step, bound.offset.into(), self.variable.width, is_signed)
    }

    /// Whether the variable moves by one towards the bound, and so cannot pass it.
    pub(super) fn is_unit(self) -> bool {
        use IntPredicate::*;
        matches!((self.predicate, self.variable.step), (Ne | Ult | Slt, 1) | (Ne | Ugt | Sgt, -1))
    }

    /// Whether it cannot stay for ever. A variable that must not wrap would be poison by then.
    pub(super) fn is_finite(self, function: Function<'_>) -> bool {
        self.is_unit()
            || self.variable.flags(function).intersects(Flags::NSW | Flags::NUW | Flags::INBOUNDS)
            || self.stays(function).is_some()
    }
}

/// How many of `first`, `first + step` and so on compare so with a bound before one does not.
fn count(predicate: IntPredicate, first: i128, step: i128, bound: i128, width: u32, is_signed: bool) -> Option<u64> {
    let (first, bound) = (wrapped(first, width, is_signed), wrapped(bound, width, is_signed));
    let (distance, direction) = match predicate.unsigned() {
        IntPredicate::Eq => return Some((first == bound).into()),
        IntPredicate::Ne => {
            let distance = wrapped((bound - first) * step.signum(), width, false);
            return u64::try_from(distance / step.abs()).ok().filter(|_| distance % step == 0);
        }
        IntPredicate::Ult => (bound - first, 1),
        IntPredicate::Ule => (bound - first + 1, 1),
        IntPredicate::Ugt => (first - bound, -1),
        _ => (first - bound + 1, -1),
    };
    if distance <= 0 {
        return Some(0);
    }
    let count = (distance + step.abs() - 1) / step.abs();
    let last = first + count * step;
    u64::try_from(count).ok().filter(|_| step.signum() == direction && wrapped(last, width, is_signed) == last)
}

#[cfg(test)]
mod tests {
    use irtool_ir::ApInt;

    use super::*;

    #[test]
    fn counts_are_those_of_running_the_loop() {
        let mut known = 0;
        for &predicate in IntPredicate::ALL {
            for (first, bound, step) in (0..4096).map(|n| (n % 16, n / 16 % 16, n / 256 - 8)).filter(|it| it.2 != 0) {
                let stays = |trip: &i128| ApInt::new(4, first + trip * step).compare(predicate, &ApInt::new(4, bound));
                if let Some(count) = count(predicate, first, step, bound, 4, predicate.is_signed()) {
                    assert_eq!(count, (0..99).take_while(stays).count() as u64, "{predicate:?} {first} {step} {bound}");
                    known += 1;
                }
            }
        }
        assert!(known > 20_000);
    }
}
