//! Alignments.

use std::num::NonZeroU8;

/// An alignment in bytes: a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(NonZeroU8);

impl Align {
    /// One byte.
    pub const ONE: Self = Self(NonZeroU8::MIN);

    /// The alignment of this many bytes, if that is a power of two.
    #[inline]
    pub fn new(bytes: u64) -> Option<Self> {
        bytes.is_power_of_two().then(|| Self::from_log2(bytes.trailing_zeros()))
    }

    /// The least alignment of at least this many bytes.
    pub(crate) fn at_least(bytes: u64) -> Self {
        Self::from_log2(bytes.checked_next_power_of_two().map_or(63, u64::trailing_zeros))
    }

    fn from_log2(log2: u32) -> Self {
        Self(NonZeroU8::MIN.saturating_add(log2 as u8))
    }

    /// The number of bytes.
    #[inline]
    pub fn bytes(self) -> u64 {
        1 << (self.0.get() - 1)
    }

    /// The alignment of an address `offset` bytes after one with this alignment.
    #[must_use]
    pub fn at_offset(self, offset: u64) -> Self {
        Self::from_log2((self.bytes() | offset).trailing_zeros())
    }
}
