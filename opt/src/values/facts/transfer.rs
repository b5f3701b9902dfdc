//! From facts about the operands of an operation to facts about its result.

use irtool_ir::{BinaryOp, CastOp, Flags, IntPredicate, Intrinsic};

use super::domain::{Facts, mask, sign_extend};
use crate::values::operation::Operation;

/// The flag that rules out signed overflow, or unsigned.
pub(crate) fn no_wrap(signed: bool) -> Flags {
    if signed { Flags::NSW } else { Flags::NUW }
}

/// The least and the greatest that a function takes at the corners of two ranges.
fn at_corners(a: (i128, i128), b: (i128, i128), function: fn(i128, i128) -> i128) -> (i128, i128) {
    let corners = [function(a.0, b.0), function(a.0, b.1), function(a.1, b.0), function(a.1, b.1)];
    corners.into_iter().fold((i128::MAX, i128::MIN), |(low, high), corner| (low.min(corner), high.max(corner)))
}

impl Facts {
    /// The amounts of a shift that is not poison.
    fn amounts(&self) -> (i128, i128) {
        let ((low, high), most) = (self.bounds(false), i128::from(self.width() - 1));
        (low.min(most), high.min(most))
    }

    /// The bounds of `add`, `sub`, `mul` or `shl` before the result is wrapped.
    fn exact_bounds(&self, op: BinaryOp, other: &Self, signed: bool) -> (i128, i128) {
        let (a, b) = (self.bounds(signed), other.bounds(signed));
        match op {
            BinaryOp::Add => (a.0 + b.0, a.1 + b.1),
            BinaryOp::Sub => (a.0 - b.1, a.1 - b.0),
            BinaryOp::Shl => at_corners(a, other.amounts(), |value, amount| value << amount),
            // Beyond what fits, the low bits are not known.
            _ if a.1.checked_mul(b.1).is_none() => (0, i128::MAX),
            _ => at_corners(a, b, i128::saturating_mul),
        }
    }

    /// Whether `add`, `sub`, `mul` or `shl` overflows, if that is known.
    pub fn overflows(&self, op: BinaryOp, other: &Self, signed: bool) -> Option<bool> {
        let ((low, high), (min, max)) = (self.exact_bounds(op, other, signed), self.limits(signed));
        if min <= low && high <= max { Some(false) } else { (high < min || max < low).then_some(true) }
    }

    /// The bounds of a result, read both ways. A flag cuts off what would wrap.
    fn wrapped(width: u32, flags: Flags, exact: impl Fn(bool) -> (i128, i128)) -> Self {
        let [unsigned, signed] = [false, true].map(|signed| {
            let ((low, high), (min, max)) = (exact(signed), Self::unknown(width).bounds(signed));
            let (low, high) = if flags.contains(no_wrap(signed)) { (low.max(min), high.min(max)) } else { (low, high) };
            Self::between(width, low, high)
        });
        unsigned.and(&signed)
    }

    /// The bits that `add`, `sub`, `mul` or `shl` is sure to clear and to set.
    fn arithmetic_bits(&self, op: BinaryOp, other: &Self) -> (u64, u64) {
        let known = mask(((self.zeros | self.ones) & (other.zeros | other.ones)).trailing_ones());
        let low_bits = |value: u64| (!value & known, value & known);
        match (op, other.amounts()) {
            (BinaryOp::Add, _) => low_bits(self.ones.wrapping_add(other.ones)),
            (BinaryOp::Sub, _) => low_bits(self.ones.wrapping_sub(other.ones)),
            (BinaryOp::Mul, _) => (mask(self.trailing_zeros() + other.trailing_zeros()), 0),
            (_, (low, high)) if low == high => (self.zeros << low | mask(low as u32), self.ones << low),
            (_, (low, _)) => (mask(self.trailing_zeros() + low as u32), 0),
        }
    }

    fn binary(&self, op: BinaryOp, flags: Flags, other: &Self) -> Self {
        use BinaryOp::*;
        let width = self.width();
        let (between, bits) =
            (|(low, high)| Self::between(width, low, high), |zeros, ones| Self::with_bits(width, zeros, ones));
        let (a, b) = (self.bounds(false), other.bounds(false));
        match op {
            Add | Sub | Mul | Shl => {
                let (zeros, ones) = self.arithmetic_bits(op, other);
                let bounds = Self::wrapped(width, flags, |signed| self.exact_bounds(op, other, signed));
                if zeros | ones == 0 { bounds } else { bounds.and(&bits(zeros, ones)) }
            }
            And => bits(self.zeros | other.zeros, self.ones & other.ones).and(&between((0, a.1.min(b.1)))),
            Or => {
                let bounds = between((a.0.max(b.0), (a.1 + b.1).min(mask(width).into())));
                bits(self.zeros & other.zeros, self.ones | other.ones).and(&bounds)
            }
            Xor => {
                let same = self.zeros & other.zeros | self.ones & other.ones;
                bits(same, self.zeros & other.ones | self.ones & other.zeros)
            }
            LShr | AShr => {
                let (low, high) = other.amounts();
                let bounds = between(at_corners(self.bounds(op == AShr), (low, high), |value, amount| value >> amount));
                let shift = |bits: u64| if op == AShr { (sign_extend(bits, width) >> low) as u64 } else { bits >> low };
                if low == high { bounds.and(&bits(shift(self.zeros), shift(self.ones))) } else { bounds }
            }
            UDiv => between((a.0 / b.1.max(1), a.1 / b.0.max(1))),
            URem => between((0, a.1.min(b.1 - 1))),
            SDiv if other.bounds(true).0 > 0 => {
                between(at_corners(self.bounds(true), other.bounds(true), |a, b| a / b))
            }
            SRem => {
                let ((low, high), divisor) = (self.bounds(true), other.bounds(true));
                let most = divisor.0.abs().max(divisor.1.abs()) - 1;
                between((low.min(0).max(-most), high.max(0).min(most)))
            }
            _ => Self::unknown(width),
        }
    }

    fn intrinsic(intrinsic: Intrinsic, width: u32, operands: &[Self]) -> Self {
        use Intrinsic::*;
        let between = |(low, high)| Self::between(width, low, high);
        let is_signed = matches!(intrinsic, Smax | Smin);
        match (intrinsic, operands) {
            (Smax | Umax, [a, b]) => {
                between(at_corners(a.bounds(is_signed), b.bounds(is_signed), i128::max)).and(&a.or(b))
            }
            (Smin | Umin, [a, b]) => {
                between(at_corners(a.bounds(is_signed), b.bounds(is_signed), i128::min)).and(&a.or(b))
            }
            (UsubSat, [a, b]) => between(at_corners(a.bounds(false), b.bounds(false), |a, b| (a - b).max(0))),
            (Abs, [a]) => between((0, a.bounds(true).0.abs().max(a.bounds(true).1.abs()))),
            (Ctlz, [a]) => {
                let zeros = |value: i128| i128::from(value.leading_zeros() - (128 - width));
                between((zeros(a.bounds(false).1), zeros(a.bounds(false).0)))
            }
            (Cttz, [a]) => between((0, (width - u32::from(!a.contains(0))).into())),
            (Ctpop, [a]) => between((a.ones.count_ones().into(), (width - a.zeros.count_ones()).into())),
            (Scmp | Ucmp, _) => between((-1, 1)),
            _ => Self::unknown(width),
        }
    }

    /// What is known of the result of an operation, which has `width` bits.
    pub fn of(operation: Operation, flags: Flags, width: u32, operands: &[Self]) -> Self {
        match (operation, operands) {
            (Operation::Binary(op), [a, b]) => a.binary(op, flags, b),
            (Operation::ICmp(predicate), [a, b]) => Self::truth(a.compare(predicate, b)),
            (Operation::Overflows(op, signed), [a, b]) => Self::truth(a.overflows(op, b, signed)),
            (Operation::Select, [condition, a, b]) => {
                match condition.compare(IntPredicate::Eq, &Self::constant(1, 1)) {
                    Some(holds) => *if holds { a } else { b },
                    None => a.or(b),
                }
            }
            (Operation::Cast(CastOp::ZExt | CastOp::SExt), [a]) => {
                let (low, high) = a.bounds(operation == Operation::Cast(CastOp::SExt) || flags.contains(Flags::NNEG));
                let low = if flags.contains(Flags::NNEG) { low.max(0) } else { low };
                Self::between(width, low, high).and(&Self::with_bits(width, a.zeros, a.ones))
            }
            (Operation::Cast(CastOp::Trunc), [a]) => {
                Self::wrapped(width, flags, |signed| a.bounds(signed)).and(&Self::with_bits(width, a.zeros, a.ones))
            }
            (Operation::Cast(CastOp::PtrToInt | CastOp::IntToPtr), [a]) if a.width() == width => *a,
            (Operation::Call(intrinsic), _) => Self::intrinsic(intrinsic, width, operands),
            _ => Self::unknown(width),
        }
    }
}
