//! Integers of any width, with LLVM's arithmetic.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, ToPrimitive};

use crate::{BinaryOp, IntPredicate};

/// The value read as signed, so that small negative numbers stay small at any width.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Signed64 {
    Small(i64),
    Big(Box<BigInt>),
}

/// A two's-complement integer of a fixed width. Arithmetic wraps, and takes the width of its left operand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ApInt {
    width: u32,
    value: Signed64,
}

impl ApInt {
    /// `value`, truncated or sign-extended to `width` bits.
    #[inline]
    pub fn new(width: u32, value: i128) -> Self {
        let spare = 128 - width.clamp(1, 128);
        let value = (value << spare) >> spare;
        let value = i64::try_from(value).map_or_else(|_| Signed64::Big(Box::new(value.into())), Signed64::Small);
        Self { width, value }
    }

    /// `value`, truncated or zero-extended to `width` bits.
    pub fn from_unsigned(width: u32, value: u128) -> Self {
        i128::try_from(value).map_or_else(|_| Self::from_big(width, value.into()), |value| Self::new(width, value))
    }

    /// The number that `digits` spell in `radix`, with an optional `-`, wrapped to `width` bits.
    pub fn parse(width: u32, digits: &[u8], radix: u32) -> Option<Self> {
        (2..=36).contains(&radix).then(|| BigInt::parse_bytes(digits, radix))?.map(|big| Self::from_big(width, big))
    }

    /// The number in these little-endian bytes, truncated or zero-extended to `width` bits.
    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> Self {
        match bytes.len() {
            0..16 => Self::new(width, bytes.iter().rev().fold(0, |value, &byte| value << 8 | i128::from(byte))),
            _ => Self::from_big(width, BigUint::from_bytes_le(bytes).into()),
        }
    }

    /// The least signed number of a width.
    pub fn signed_min(width: u32) -> Self {
        Self::new(width, 1).shl(width.saturating_sub(1))
    }

    /// The greatest signed number of a width.
    pub fn signed_max(width: u32) -> Self {
        Self::signed_min(width).not()
    }

    fn from_big(width: u32, mut value: BigInt) -> Self {
        if value.bits() >= u64::from(width) {
            let modulus = BigInt::one() << width;
            value &= &modulus - 1;
            if value.bit(u64::from(width.saturating_sub(1))) {
                value -= modulus;
            }
        }
        Self { width, value: value.to_i64().map_or_else(|| Signed64::Big(Box::new(value)), Signed64::Small) }
    }

    fn signed(&self) -> BigInt {
        match &self.value {
            Signed64::Small(value) => (*value).into(),
            Signed64::Big(value) => (**value).clone(),
        }
    }

    fn unsigned(&self) -> BigInt {
        if self.is_negative() { self.signed() + (BigInt::one() << self.width) } else { self.signed() }
    }

    /// The width in bits.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The value read as signed, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.value {
            Signed64::Small(value) => Some(value),
            Signed64::Big(_) => None,
        }
    }

    /// The value read as unsigned, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.value {
            &Signed64::Small(value) if value >= 0 => Some(value as u64),
            &Signed64::Small(value) => (self.width <= 64).then(|| value as u64 & u64::MAX >> (64 - self.width.max(1))),
            Signed64::Big(_) => self.unsigned().to_u64(),
        }
    }

    /// The value read as signed, if it fits.
    pub fn to_i128(&self) -> Option<i128> {
        self.to_i64().map(i128::from).or_else(|| self.signed().to_i128())
    }

    /// The value read as unsigned, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        self.to_u64().map(u128::from).or_else(|| self.unsigned().to_u128())
    }

    /// Its little-endian bytes, with zeros above the width.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        let mut bytes = match self.to_u64() {
            Some(value) => value.to_le_bytes().to_vec(),
            None => self.unsigned().magnitude().to_bytes_le(),
        };
        bytes.resize(self.width.div_ceil(8) as usize, 0);
        bytes
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }

    /// Whether every bit is set.
    pub fn is_all_ones(&self) -> bool {
        self.to_i64() == Some(-1)
    }

    /// Whether the top bit is set.
    pub fn is_negative(&self) -> bool {
        match &self.value {
            Signed64::Small(value) => *value < 0,
            Signed64::Big(value) => value.is_negative(),
        }
    }

    /// Whether a bit is set. Bits above the width repeat the top one.
    pub fn bit(&self, index: u32) -> bool {
        match &self.value {
            Signed64::Small(value) => value >> index.min(63) & 1 != 0,
            Signed64::Big(value) => value.bit(index.into()),
        }
    }

    /// The number of bits that are set.
    pub fn count_ones(&self) -> u32 {
        self.to_u64().map_or_else(|| self.unsigned().magnitude().count_ones() as u32, u64::count_ones)
    }

    /// The number of clear bits above the highest that is set.
    pub fn leading_zeros(&self) -> u32 {
        self.width - self.to_u64().map_or_else(|| self.unsigned().bits() as u32, |value| 64 - value.leading_zeros())
    }

    /// The number of clear bits below the lowest that is set.
    pub fn trailing_zeros(&self) -> u32 {
        self.signed().trailing_zeros().map_or(self.width, |zeros| zeros as u32)
    }

    /// Sign-extended or truncated to `width` bits.
    #[must_use]
    pub fn sext_or_trunc(&self, width: u32) -> Self {
        self.to_i64().map_or_else(|| Self::from_big(width, self.signed()), |value| Self::new(width, value.into()))
    }

    /// Zero-extended or truncated to `width` bits.
    #[must_use]
    pub fn zext_or_trunc(&self, width: u32) -> Self {
        self.to_u64().map_or_else(|| Self::from_big(width, self.unsigned()), |value| Self::new(width, value.into()))
    }

    /// Every bit flipped.
    #[must_use]
    pub fn not(&self) -> Self {
        self.to_i64().map_or_else(|| Self::from_big(self.width, !self.signed()), |v| Self::new(self.width, (!v).into()))
    }

    /// Shifted left. Shifting by the width or more gives zero.
    #[must_use]
    pub fn shl(&self, amount: u32) -> Self {
        match self.to_i64() {
            Some(value) if amount < 64 => Self::new(self.width, i128::from(value) << amount),
            _ => Self::from_big(self.width, self.signed() << amount.min(self.width)),
        }
    }

    /// Shifted right, filling with zeros.
    #[must_use]
    pub fn lshr(&self, amount: u32) -> Self {
        match self.to_u64() {
            Some(value) => Self::new(self.width, i128::from(value) >> amount.min(64)),
            None => Self::from_big(self.width, self.unsigned() >> amount),
        }
    }

    /// Shifted right, filling with the top bit.
    #[must_use]
    pub fn ashr(&self, amount: u32) -> Self {
        match self.to_i64() {
            Some(value) => Self::new(self.width, (value >> amount.min(63)).into()),
            None => Self::from_big(self.width, self.signed() >> amount),
        }
    }

    /// The result of an integer operation without flags. It is `None` for a float operation, a shift by the width
    /// or more, a division by zero, and a signed division that overflows.
    pub fn binary(&self, op: BinaryOp, rhs: &Self) -> Option<Self> {
        use BinaryOp::*;
        macro_rules! apply {
            ($operator:tt, $small:ident, $big:ident) => {
                match (self.$small(), rhs.$small()) {
                    (Some(a), Some(b)) => Self::new(self.width, i128::from(a) $operator i128::from(b)),
                    _ => Self::from_big(self.width, self.$big() $operator rhs.$big()),
                }
            };
        }
        let amount = || rhs.to_u64().filter(|&amount| amount < self.width.into()).map(|amount| amount as u32);
        Some(match op {
            UDiv | URem | SDiv | SRem if rhs.is_zero() => return None,
            SDiv | SRem if rhs.is_all_ones() && *self == Self::signed_min(self.width) => return None,
            Add => apply!(+, to_i64, signed),
            Sub => apply!(-, to_i64, signed),
            Mul => apply!(*, to_i64, signed),
            And => apply!(&, to_i64, signed),
            Or => apply!(|, to_i64, signed),
            Xor => apply!(^, to_i64, signed),
            SDiv => apply!(/, to_i64, signed),
            SRem => apply!(%, to_i64, signed),
            UDiv => apply!(/, to_u64, unsigned),
            URem => apply!(%, to_u64, unsigned),
            Shl => self.shl(amount()?),
            LShr => self.lshr(amount()?),
            AShr => self.ashr(amount()?),
            FAdd | FSub | FMul | FDiv | FRem => return None,
        })
    }

    /// Whether `add`, `sub`, `mul` or `shl` gives a result that differs from the exact one, read as signed or not.
    pub fn overflows(&self, op: BinaryOp, rhs: &Self, signed: bool) -> bool {
        let widen = |value: &Self| match signed {
            true => value.sext_or_trunc(2 * self.width + 1),
            false => value.zext_or_trunc(2 * self.width + 1),
        };
        self.binary(op, rhs).map(|wrapped| widen(&wrapped)) != widen(self).binary(op, &widen(rhs))
    }

    /// The result of `icmp`.
    pub fn compare(&self, predicate: IntPredicate, rhs: &Self) -> bool {
        use IntPredicate::*;
        let signed = match (self.to_i64(), rhs.to_i64()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => self.signed().cmp(&rhs.signed()),
        };
        let flipped = !predicate.is_signed() && self.is_negative() != rhs.is_negative();
        let order = if flipped { signed.reverse() } else { signed };
        match predicate {
            Eq => order == Ordering::Equal,
            Ne => order != Ordering::Equal,
            Ugt | Sgt => order.is_gt(),
            Uge | Sge => order.is_ge(),
            Ult | Slt => order.is_lt(),
            Ule | Sle => order.is_le(),
        }
    }

    /// The value read as unsigned, in decimal.
    pub fn to_unsigned_string(&self) -> String {
        self.unsigned().to_string()
    }
}

/// The value read as signed, in decimal.
impl fmt::Display for ApInt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Signed64::Small(value) => value.fmt(f),
            Signed64::Big(value) => value.fmt(f),
        }
    }
}
