//! The values that a program computes.

use std::fmt;
use std::sync::Arc;

use irtool_ir::{ApInt, BinaryOp, Context, Type, TypeKind};

use super::{Fault, Result};

/// How deep types and constants may nest, which bounds all recursion over them.
pub(super) const MAX_NESTING: u32 = 128;
/// The greatest [weight](Val::weight) of one value. Objects in memory may be larger.
const MAX_WEIGHT: u64 = 1 << 20;

/// A value at run time. It has no type of its own: integers, floats and pointers are all bits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Val {
    /// The result of a `void` function; also a token or metadata.
    Void,
    /// An integer, the bits of a float, or the address in a pointer.
    Bits(ApInt),
    /// A scalar of which some or all bits are `undef`.
    Partial(Arc<Partial>),
    /// A scalar that is poison. A poison vector or aggregate has this in each member.
    Poison,
    /// The lanes of a vector, or the members of an array or a struct.
    Members(Arc<[Val]>),
}

/// A scalar with undefined bits, such as one loaded from memory that was never written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partial {
    bits: ApInt,
    undefined: ApInt,
    /// Which of the undefined bits are poison, in a value of a byte type.
    pub(super) poison: Option<ApInt>,
}

impl Partial {
    /// The defined bits, with zeros for the others.
    pub fn bits(&self) -> &ApInt {
        &self.bits
    }

    /// The mask of the undefined bits.
    pub fn undefined(&self) -> &ApInt {
        &self.undefined
    }
}

/// An integer operation that has a result for these operands.
pub(super) fn total(op: BinaryOp, lhs: &ApInt, rhs: &ApInt) -> ApInt {
    lhs.binary(op, rhs).expect("the operation is total")
}

impl Val {
    /// An integer or an address, truncated or sign-extended to `width` bits.
    pub fn int(width: u32, value: i128) -> Self {
        Self::Bits(ApInt::new(width, value))
    }

    /// `undef` of a type.
    pub fn undef(ctx: &Context, ty: Type) -> Result<Self> {
        Self::filled(ctx, ty, &Self::undefined_bits)
    }

    /// `poison` of a type.
    pub fn poison(ctx: &Context, ty: Type) -> Result<Self> {
        Self::filled(ctx, ty, &|_| Self::Poison)
    }

    /// `zeroinitializer` of a type.
    pub fn zero(ctx: &Context, ty: Type) -> Result<Self> {
        Self::filled(ctx, ty, &|width| Self::int(width, 0))
    }

    /// The bits of a scalar, if all are defined.
    #[inline]
    pub fn as_bits(&self) -> Option<&ApInt> {
        match self {
            Self::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    /// A defined scalar read as signed, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.as_bits()?.to_i64()
    }

    /// A defined scalar read as unsigned, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.as_bits()?.to_u64()
    }

    /// A defined scalar of 32 bits, read as a `float`.
    pub fn to_f32(&self) -> Option<f32> {
        let bits = self.as_bits().filter(|bits| bits.width() == 32)?;
        Some(f32::from_bits(bits.to_u64()? as u32))
    }

    /// A defined scalar of 64 bits, read as a `double`.
    pub fn to_f64(&self) -> Option<f64> {
        let bits = self.as_bits().filter(|bits| bits.width() == 64)?;
        Some(f64::from_bits(bits.to_u64()?))
    }

    /// The lanes or the members; none for a scalar.
    pub fn members(&self) -> &[Val] {
        match self {
            Self::Members(members) => members,
            _ => &[],
        }
    }

    /// Whether no part of it is poison or undefined.
    pub fn is_defined(&self) -> bool {
        !matches!(self, Self::Poison | Self::Partial(_)) && self.members().iter().all(Self::is_defined)
    }

    /// Its text as a value of type `ty`: integers in signed decimal, pointers in hexadecimal.
    pub fn display<'a>(&'a self, ctx: &'a Context, ty: Type) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| self.write(f, ctx, ty))
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, ctx: &Context, ty: Type) -> fmt::Result {
        match (self, ty.kind(ctx)) {
            (Self::Void, _) => f.write_str("void"),
            (Self::Poison, _) => f.write_str("poison"),
            (Self::Partial(_), _) => f.write_str("undef"),
            (Self::Bits(bits), TypeKind::Float(kind)) => {
                write!(f, "{:?}", kind.bits_to_f64(bits.to_u128().unwrap_or(0)))
            }
            (Self::Bits(bits), TypeKind::Pointer { .. }) => write!(f, "{:#x}", bits.to_u128().unwrap_or(0)),
            (Self::Bits(bits), _) => write!(f, "{bits}"),
            (Self::Members(members), kind) => {
                let (open, close) = match kind {
                    TypeKind::Vector { .. } => ("<", ">"),
                    TypeKind::Array { .. } => ("[", "]"),
                    _ => ("{", "}"),
                };
                f.write_str(open)?;
                for (index, member) in (0..).zip(members.iter()) {
                    f.write_str(if index == 0 { "" } else { ", " })?;
                    member.write(f, ctx, ty.member(ctx, index).unwrap_or(ty))?;
                }
                f.write_str(close)
            }
        }
    }

    /// The number of its members at all depths, with a wide integer counting once for each 64 bits.
    pub(super) fn weight(&self) -> u64 {
        match self {
            Self::Bits(bits) => bits.width().div_ceil(64).into(),
            Self::Partial(partial) => partial.bits.width().div_ceil(64).into(),
            _ => 1 + self.members().iter().map(Self::weight).sum::<u64>(),
        }
    }

    /// One lane of a vector. A scalar stands for itself in every lane.
    #[inline]
    pub(super) fn lane(&self, lane: usize) -> &Val {
        match self {
            Self::Members(lanes) if lane < lanes.len() => &lanes[lane],
            _ => self,
        }
    }

    pub(super) fn partial(bits: ApInt, undefined: ApInt) -> Self {
        Self::partly_poison(bits, undefined, None)
    }

    /// `poison` is some of the `undefined` bits.
    pub(super) fn partly_poison(bits: ApInt, undefined: ApInt, poison: Option<ApInt>) -> Self {
        if undefined.is_zero() {
            return Self::Bits(bits);
        }
        Self::Partial(Arc::new(Partial { bits: total(BinaryOp::And, &bits, &undefined.not()), undefined, poison }))
    }

    pub(super) fn undefined_bits(width: u32) -> Self {
        Self::partial(ApInt::new(width, 0), ApInt::new(width, -1))
    }

    /// The defined bits and the mask of the undefined ones, of a scalar that is not poison.
    pub(crate) fn split(&self) -> Option<(ApInt, ApInt)> {
        match self {
            Self::Bits(bits) => Some((bits.clone(), ApInt::new(bits.width(), 0))),
            Self::Partial(partial) => Some((partial.bits.clone(), partial.undefined.clone())),
            _ => None,
        }
    }

    /// The bits of a value that is used as `role`, for which it must be defined.
    pub(super) fn require(&self, role: &'static str) -> Result<&ApInt> {
        self.as_bits().ok_or(Fault::UndefinedValue(role))
    }

    /// As [`require`](Self::require), saturating.
    pub(super) fn require_u64(&self, role: &'static str) -> Result<u64> {
        Ok(self.require(role)?.to_u64().unwrap_or(u64::MAX))
    }

    /// Whether it has the members and the widths of a type.
    pub(super) fn suits(&self, ctx: &Context, ty: Type) -> bool {
        let is_scalar = |width: u32| ty.member_count(ctx).is_none() && ty.size_in_bits(ctx) == Some(width.into());
        match self {
            Self::Void => !ty.is_sized(ctx),
            Self::Bits(bits) => is_scalar(bits.width()),
            Self::Partial(partial) => is_scalar(partial.bits.width()),
            Self::Poison => ty.member_count(ctx).is_none(),
            Self::Members(members) => {
                let suits =
                    |(index, member): (u64, &Val)| ty.member(ctx, index).is_some_and(|ty| member.suits(ctx, ty));
                ty.member_count(ctx) == Some(members.len() as u64) && (0..).zip(members.iter()).all(suits)
            }
        }
    }

    fn filled(ctx: &Context, ty: Type, scalar: &dyn Fn(u32) -> Val) -> Result<Self> {
        fn fill(ctx: &Context, ty: Type, scalar: &dyn Fn(u32) -> Val) -> Val {
            match ty.member_count(ctx) {
                Some(count) => (0..count).filter_map(|i| ty.member(ctx, i)).map(|ty| fill(ctx, ty, scalar)).collect(),
                None => ty.size_in_bits(ctx).map_or(Val::Void, |width| scalar(width as u32)),
            }
        }
        check_limits(ctx, ty)?;
        Ok(fill(ctx, ty, scalar))
    }
}

/// The width of a scalar, or of each lane of a vector.
pub(super) fn lane_width(ctx: &Context, ty: Type) -> u32 {
    match *ty.kind(ctx) {
        TypeKind::Int(width) => width,
        _ => ty.scalar(ctx).size_in_bits(ctx).unwrap_or(0) as u32,
    }
}

/// Refuses a type whose values the interpreter does not hold.
pub(super) fn check_limits(ctx: &Context, ty: Type) -> Result<()> {
    fn count(ctx: &Context, ty: Type, depth: u32) -> Option<u64> {
        let inner = |member| count(ctx, member, depth.checked_sub(1)?);
        let within = |count: u64| (count <= MAX_WEIGHT).then_some(count);
        match ty.kind(ctx) {
            TypeKind::Vector { scalable: true, .. } => None,
            &TypeKind::Int(width) | &TypeKind::Byte(width) => Some(width.div_ceil(64).into()),
            &TypeKind::Vector { element, len, .. } => within(inner(element)? * u64::from(len) + 1),
            &TypeKind::Array { element, len } => within(inner(element)?.checked_mul(len)?.checked_add(1)?),
            TypeKind::Struct(ty) => ty.fields().iter().try_fold(1, |sum, &field| within(sum + inner(field)?)),
            _ => Some(1),
        }
    }
    match count(ctx, ty, MAX_NESTING) {
        Some(_) => Ok(()),
        None if ty.is_scalable(ctx) => Err(Fault::Unsupported("scalable vectors".into())),
        None => Err(Fault::Unsupported(format!("a value of over {MAX_WEIGHT} words or {MAX_NESTING} levels"))),
    }
}

impl From<ApInt> for Val {
    fn from(bits: ApInt) -> Self {
        Self::Bits(bits)
    }
}

macro_rules! from_primitives {
    ($($primitive:ty, $width:literal, |$value:ident| $bits:expr;)*) => {$(
        impl From<$primitive> for Val {
            fn from($value: $primitive) -> Self {
                Self::int($width, $bits.into())
            }
        }
    )*};
}

from_primitives! {
    bool, 1, |value| value;
    i8, 8, |value| value;
    i16, 16, |value| value;
    i32, 32, |value| value;
    i64, 64, |value| value;
    u8, 8, |value| value;
    u16, 16, |value| value;
    u32, 32, |value| value;
    u64, 64, |value| value;
    f32, 32, |value| value.to_bits();
    f64, 64, |value| value.to_bits();
}

/// A vector, an array or a struct of these members.
impl FromIterator<Val> for Val {
    fn from_iter<I: IntoIterator<Item = Val>>(members: I) -> Self {
        Self::Members(members.into_iter().collect())
    }
}
