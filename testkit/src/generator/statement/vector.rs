//! Statements that take vectors and aggregates apart and put them together.

use irtool_ir::{Intrinsic, Type};

use crate::generator::function::Writer;
use crate::generator::types::{members, width};
use crate::generator::{Built, Feature};

#[rustfmt::skip]
const INT_REDUCTIONS: &[Intrinsic] = {
    use Intrinsic::*;
    &[
        VectorReduceAdd, VectorReduceMul, VectorReduceAnd, VectorReduceOr, VectorReduceXor,
        VectorReduceSmin, VectorReduceSmax, VectorReduceUmin, VectorReduceUmax,
    ]
};

#[rustfmt::skip]
const FLOAT_REDUCTIONS: &[Intrinsic] = {
    use Intrinsic::*;
    &[VectorReduceFadd, VectorReduceFmul, VectorReduceFmin, VectorReduceFmax, VectorReduceFminimum, VectorReduceFmaximum]
};

impl Writer<'_, '_> {
    pub(super) fn lane_operation(&mut self) -> Built<()> {
        let (ctx, rng) = (self.ctx, &self.rng);
        let element = if rng.one_in(8) { self.type_pool.pointer(ctx, rng) } else { self.type_pool.number(rng) };
        let len = self.type_pool.lanes(rng);
        let ty = ctx.vector_type(element, len);
        let vector = self.value(ty)?;
        let result = match self.rng.below(4) {
            0 => {
                let index = self.index(len.into())?;
                self.b.extract_element(vector, index)?
            }
            1 => {
                let (scalar, index) = (self.value(element)?, self.index(len.into())?);
                self.b.insert_element(vector, scalar, index)?
            }
            _ => {
                // One lane of the mask may be poison, and is then filled in.
                let (other, new_len) = (self.value(ty)?, self.type_pool.lanes(&self.rng));
                let hole = self.rng.between(0, 3 * new_len);
                let mask: Vec<_> =
                    (0..new_len).map(|lane| (lane != hole).then(|| self.rng.between(0, 2 * len - 1))).collect();
                let mut shuffled = self.b.shuffle(vector, other, mask)?;
                if hole < new_len {
                    let scalar = self.value(element)?;
                    shuffled = self.b.insert_element(shuffled, scalar, self.int(Type::I32, hole))?;
                }
                shuffled
            }
        };
        self.keep(result)
    }

    /// A `bitcast` between a vector of integers, often a mask, and an integer or a vector of another length.
    pub(super) fn vector_bitcast(&mut self) -> Built<()> {
        let ctx = self.ctx;
        let element = if self.rng.one_in(3) { Type::I1 } else { self.type_pool.int(&self.rng) };
        let len = self.type_pool.lanes(&self.rng);
        let bits = len * width(ctx, element);
        let is_allowed = |width: u32| match width {
            1 | 8 | 16 | 32 | 64 => true,
            ..=128 => self.has(Feature::OddIntegers),
            _ => width <= 300 && self.has(Feature::HugeIntegers),
        };
        // LLVM 22 folds such a cast of a constant wrongly unless one length divides the other.
        let nests = |other: u32| other != len && other.max(len).is_multiple_of(other.min(len));
        let lengths = (1..=17).filter(|&other| nests(other) && bits.is_multiple_of(other) && is_allowed(bits / other));
        let other = match self.rng.choose(lengths) {
            Some(1) => ctx.int_type(bits),
            Some(len) => ctx.vector_type(ctx.int_type(bits / len), len),
            None => return self.lane_operation(),
        };
        let vector = ctx.vector_type(element, len);
        let (from, to) = if self.rng.one_in(2) { (vector, other) } else { (other, vector) };
        let value = self.value(from)?;
        let result = self.b.bitcast(value, to)?;
        self.keep(result)
    }

    pub(super) fn reduction(&mut self) -> Built<()> {
        use Intrinsic::*;
        let element = self.type_pool.number(&self.rng);
        let ty = self.ctx.vector_type(element, self.type_pool.lanes(&self.rng));
        let intrinsic = self.rng.pick(if element.is_float() { FLOAT_REDUCTIONS } else { INT_REDUCTIONS });
        let mut args = vec![self.value(ty)?];
        if matches!(intrinsic, VectorReduceFadd | VectorReduceFmul) {
            args.insert(0, self.value(element)?);
        }
        let mut result = self.b.call_intrinsic(intrinsic, &[ty], element, &args)?;
        if matches!(intrinsic, VectorReduceFmin | VectorReduceFmax) {
            result = self.without_zero_sign(result)?;
        }
        self.keep(result)
    }

    /// An `extractvalue` or an `insertvalue`, at any depth.
    pub(super) fn member_operation(&mut self) -> Built<()> {
        let mut ty = self.type_pool.aggregate(&self.rng);
        let aggregate = self.value(ty)?;
        let mut path = Vec::new();
        while ty.is_aggregate(self.ctx) && (path.is_empty() || !self.rng.one_in(3)) {
            let Some((index, member)) = self.rng.choose(members(self.ctx, ty)) else { break };
            path.push(index);
            ty = member;
        }
        let result = match self.rng.one_in(2) {
            _ if path.is_empty() => aggregate,
            true => self.b.extract_value(aggregate, &path)?,
            false => {
                let member = self.value(ty)?;
                self.b.insert_value(aggregate, member, &path)?
            }
        };
        self.keep(result)
    }
}
