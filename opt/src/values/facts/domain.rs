//! What is known of one integer: its bits, and its bounds both as unsigned and as signed.
//!
//! Each of the three sharpens the others. A fact holds of a value unless the value is poison.

use irtool_ir::IntPredicate;

/// A set that is sure to hold the value of an integer of 1 to 64 bits, or of each lane of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    width: u32,
    pub(super) zeros: u64,
    pub(super) ones: u64,
    unsigned: (u64, u64),
    signed: (i64, i64),
}

/// The lowest `bits` bits.
pub(super) fn mask(bits: u32) -> u64 {
    u64::MAX.unbounded_shr(64 - bits.min(64))
}

pub(super) fn sign_extend(value: u64, width: u32) -> i64 {
    (value << (64 - width)).cast_signed() >> (64 - width)
}

impl Facts {
    /// The widest integer that there are facts about.
    pub const MAX_WIDTH: u32 = 64;

    /// Any number.
    pub fn unknown(width: u32) -> Self {
        let max = mask(width - 1).cast_signed();
        Self { width, zeros: 0, ones: 0, unsigned: (0, mask(width)), signed: (!max, max) }
    }

    /// One number, wrapped to the width.
    pub fn constant(width: u32, value: u64) -> Self {
        let (value, signed) = (value & mask(width), sign_extend(value, width));
        Self { width, zeros: !value & mask(width), ones: value, unsigned: (value, value), signed: (signed, signed) }
    }

    pub(crate) fn truth(holds: Option<bool>) -> Self {
        holds.map_or(Self::unknown(1), |holds| Self::constant(1, holds.into()))
    }

    /// The numbers with these bits clear and set.
    pub fn with_bits(width: u32, zeros: u64, ones: u64) -> Self {
        Self { zeros: zeros & mask(width), ones: ones & mask(width), ..Self::unknown(width) }.sharpened()
    }

    /// The numbers from `low` to `high`, each wrapped to the width.
    pub fn between(width: u32, low: i128, high: i128) -> Self {
        let mut facts = Self::unknown(width);
        if high.checked_sub(low).is_none_or(|span| !(0..mask(width).into()).contains(&span)) {
            return facts;
        }
        let unsigned = (low as u64 & mask(width), high as u64 & mask(width));
        let signed = (sign_extend(unsigned.0, width), sign_extend(unsigned.1, width));
        if unsigned.0 <= unsigned.1 {
            facts.unsigned = unsigned;
        }
        if signed.0 <= signed.1 {
            facts.signed = signed;
        }
        facts.sharpened()
    }

    /// The number of bits.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Whether a number may be the value.
    pub fn contains(&self, value: u64) -> bool {
        (value & self.zeros == 0 && !value & self.ones == 0)
            && (self.unsigned.0..=self.unsigned.1).contains(&value)
            && (self.signed.0..=self.signed.1).contains(&sign_extend(value, self.width))
    }

    /// The value, if there is only one.
    pub fn as_constant(&self) -> Option<u64> {
        (self.unsigned.0 == self.unsigned.1).then_some(self.unsigned.0)
    }

    /// The least and the greatest value.
    pub fn bounds(&self, signed: bool) -> (i128, i128) {
        if signed {
            (self.signed.0.into(), self.signed.1.into())
        } else {
            (self.unsigned.0.into(), self.unsigned.1.into())
        }
    }

    /// The bounds of the type.
    pub(crate) fn limits(&self, signed: bool) -> (i128, i128) {
        Self::unknown(self.width).bounds(signed)
    }

    pub(crate) fn is_non_negative(&self) -> bool {
        self.signed.0 >= 0
    }

    pub(crate) fn trailing_zeros(&self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// What is known of `x`, if this is `x & mask`.
    pub(crate) fn under_mask(&self, mask: &Self) -> Self {
        let at_least = Self::between(self.width, self.bounds(false).0, self.limits(false).1);
        Self::with_bits(self.width, self.zeros & mask.ones, self.ones).and(&at_least)
    }

    /// Lets bits and bounds narrow each other. Only poison has facts that contradict, and it is given none.
    fn sharpened(self) -> Self {
        let (all, top) = (mask(self.width), mask(self.width - 1));
        let (low, high) = (self.unsigned.0.max(self.ones), self.unsigned.1.min(!self.zeros & all));
        // In each half, the signed and the unsigned order are the same.
        let half = |sign: u64, from: i64, to: i64| {
            let low = low.max(from.cast_unsigned() & all).max(self.ones | sign);
            let high = high.min(to.cast_unsigned() & all).min(!self.zeros & top | sign);
            (from <= to && low <= high).then_some((low, high))
        };
        let positive = half(0, self.signed.0.max(0), self.signed.1);
        let negative = half(top + 1, self.signed.0, self.signed.1.min(-1));
        let (Some(first), Some(last)) = (positive.or(negative), negative.or(positive)) else {
            return Self::unknown(self.width);
        };
        let common = all & !mask(64 - (first.0 ^ last.1).leading_zeros());
        let (zeros, ones) = (self.zeros | !first.0 & common, self.ones | first.0 & common);
        let signed = (sign_extend(last.0, self.width), sign_extend(first.1, self.width));
        let facts = Self { width: self.width, zeros, ones, unsigned: (first.0, last.1), signed };
        if zeros & ones == 0 { facts } else { Self::unknown(self.width) }
    }

    /// What is known if both hold.
    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        let unsigned = (self.unsigned.0.max(other.unsigned.0), self.unsigned.1.min(other.unsigned.1));
        let signed = (self.signed.0.max(other.signed.0), self.signed.1.min(other.signed.1));
        let both = Self { zeros: self.zeros | other.zeros, ones: self.ones | other.ones, unsigned, signed, ..*self };
        if both == *self || both == *other { both } else { both.sharpened() }
    }

    /// What is known if either holds.
    #[must_use]
    pub fn or(&self, other: &Self) -> Self {
        let unsigned = (self.unsigned.0.min(other.unsigned.0), self.unsigned.1.max(other.unsigned.1));
        let signed = (self.signed.0.min(other.signed.0), self.signed.1.max(other.signed.1));
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones, unsigned, signed, ..*self }
    }

    /// The result of `icmp`, if it is known.
    pub fn compare(&self, predicate: IntPredicate, other: &Self) -> Option<bool> {
        use IntPredicate::*;
        let (ours, theirs) = (self.bounds(predicate.is_signed()), other.bounds(predicate.is_signed()));
        match predicate.unsigned() {
            Eq if self.as_constant().is_some() && ours == theirs => Some(true),
            Eq => {
                let is_apart = |signed| {
                    self.bounds(signed).1 < other.bounds(signed).0 || other.bounds(signed).1 < self.bounds(signed).0
                };
                (self.zeros & other.ones | self.ones & other.zeros != 0 || is_apart(false) || is_apart(true))
                    .then_some(false)
            }
            Ult if ours.1 < theirs.0 => Some(true),
            Ult => (ours.0 >= theirs.1).then_some(false),
            Ugt => other.compare(predicate.swapped(), self),
            _ => self.compare(predicate.inverse(), other).map(|holds| !holds),
        }
    }

    /// What is known once `icmp` of it and another value is true.
    #[must_use]
    pub fn given(&self, predicate: IntPredicate, other: &Self) -> Self {
        use IntPredicate::*;
        let (limits, theirs) = (self.limits(predicate.is_signed()), other.bounds(predicate.is_signed()));
        let within = |facts: &Self, low, high| facts.and(&Self::between(self.width, low, high));
        match predicate.unsigned() {
            Eq => self.and(other),
            Ne if other.as_constant().is_some() => [false, true].into_iter().fold(*self, |facts, signed| {
                let ((low, high), value) = (facts.bounds(signed), other.bounds(signed).0);
                within(&facts, low + i128::from(low == value), high - i128::from(high == value))
            }),
            Ult => within(self, limits.0, theirs.1 - 1),
            Ule => within(self, limits.0, theirs.1),
            Ugt => within(self, theirs.0 + 1, limits.1),
            Uge => within(self, theirs.0, limits.1),
            _ => *self,
        }
    }
}
