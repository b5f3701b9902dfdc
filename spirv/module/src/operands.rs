//! Ids, and the values that can be written as operands.

use std::fmt;
use std::num::NonZeroU32;

/// The most words that one instruction can have.
pub const MAX_WORDS: usize = 0xFFFF;

/// The name of a result in a module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(NonZeroU32);

impl Id {
    /// Stands in for the result of an instruction that was refused.
    pub(crate) const PLACEHOLDER: Self = Self(NonZeroU32::MAX);

    /// The id with this number; zero is none.
    #[inline]
    pub fn new(number: u32) -> Option<Self> {
        NonZeroU32::new(number).map(Self)
    }

    /// Its number.
    #[inline]
    pub fn get(self) -> u32 {
        self.0.get()
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.get() as usize
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Operands gathered one at a time, for when their number and kinds are not known beforehand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OperandList {
    pub(crate) words: Vec<u32>,
    /// A string held a zero byte, which SPIR-V cannot express.
    pub(crate) has_nul: bool,
}

impl OperandList {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends operands.
    #[inline]
    pub fn push(&mut self, operands: impl Operands) {
        operands.append_to(self);
    }

    /// The words so far.
    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Empties the list, keeping its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.words.clear();
        self.has_nul = false;
    }

    #[inline]
    pub(crate) fn word(&mut self, word: u32) {
        self.words.push(word);
    }

    pub(crate) fn string(&mut self, bytes: &[u8]) {
        self.has_nul |= bytes.contains(&0);
        let (whole, rest) = bytes.as_chunks();
        let mut last = [0; 4];
        last[..rest.len()].copy_from_slice(rest);
        self.words.extend(whole.iter().chain([&last]).map(|&word| u32::from_le_bytes(word)));
    }
}

/// Any number of operands: an id, an enumerant, a number, a string, or an option, tuple, array or slice of operands.
///
/// 32-bit numbers are one word and 64-bit numbers two; `()` is no operand.
pub trait Operands {
    /// Appends the operands' words.
    fn append_to(&self, list: &mut OperandList);
}

/// An enumerant of the kind `K` with its parameters: `Decoration::Restrict` or `(Decoration::Alignment, 4)`.
/// Where the operand is optional, `()` or `None` leaves it out.
pub trait With<K>: Operands {}

impl<K> With<K> for () {}
impl<K, T: With<K>> With<K> for Option<T> {}

macro_rules! operands {
    ($($({$($generics:tt)*})? for $ty:ty: |$this:ident, $list:ident| $body:expr;)*) => {$(
        impl$(<$($generics)*>)? Operands for $ty {
            #[inline]
            fn append_to(&self, $list: &mut OperandList) {
                let $this = self;
                $body
            }
        }
    )*};
}

operands! {
    for (): |_nothing, _list| ();
    for Id: |id, list| list.word(id.get());
    for u32: |number, list| list.word(*number);
    for i32: |number, list| list.word(*number as u32);
    for u64: |number, list| list.push([*number as u32, (number >> 32) as u32]);
    for i64: |number, list| list.push(*number as u64);
    for f32: |number, list| list.word(number.to_bits());
    for f64: |number, list| list.push(number.to_bits());
    for str: |text, list| list.string(text.as_bytes());
    for String: |text, list| list.string(text.as_bytes());
    for OperandList: |other, list| {
        list.words.extend_from_slice(&other.words);
        list.has_nul |= other.has_nul;
    };
    {T: Operands + ?Sized} for &T: |operands, list| T::append_to(operands, list);
    {T: Operands} for Option<T>: |operands, list| if let Some(operands) = operands { list.push(operands) };
    {T: Operands} for [T]: |operands, list| for operand in operands { list.push(operand) };
    {T: Operands} for Vec<T>: |operands, list| list.push(operands.as_slice());
    {T: Operands, const N: usize} for [T; N]: |operands, list| list.push(operands.as_slice());
}

macro_rules! tuples {
    ($(($($part:ident $at:tt),*))*) => {$(
        impl<K: Operands, $($part: Operands),*> Operands for (K, $($part),*) {
            #[inline]
            fn append_to(&self, list: &mut OperandList) {
                self.0.append_to(list);
                $(self.$at.append_to(list);)*
            }
        }

        impl<K: Operands, $($part: Operands),*> With<K> for (K, $($part),*) {}
    )*};
}

tuples! {
    (A 1)
    (A 1, B 2)
    (A 1, B 2, C 3)
    (A 1, B 2, C 3, D 4)
    (A 1, B 2, C 3, D 4, E 5)
    (A 1, B 2, C 3, D 4, E 5, F 6)
    (A 1, B 2, C 3, D 4, E 5, F 6, G 7)
    (A 1, B 2, C 3, D 4, E 5, F 6, G 7, H 8)
    (A 1, B 2, C 3, D 4, E 5, F 6, G 7, H 8, I 9)
    (A 1, B 2, C 3, D 4, E 5, F 6, G 7, H 8, I 9, J 10)
    (A 1, B 2, C 3, D 4, E 5, F 6, G 7, H 8, I 9, J 10, L 11)
}
