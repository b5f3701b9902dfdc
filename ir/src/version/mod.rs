//! The releases of LLVM.

use std::fmt;

/// A major release of LLVM, from 7 to 23.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LlvmVersion(u8);

impl LlvmVersion {
    /// The oldest release whose IR is known.
    pub const OLDEST: Self = Self(7);
    /// The newest release whose IR is known.
    pub const NEWEST: Self = Self(23);
    /// The first release whose pointers are opaque unless it is told otherwise.
    pub const V15: Self = Self(15);
    /// The first release that declares the intrinsics which a text calls and does not declare.
    pub const V18: Self = Self(18);
    /// The release that brought the byte type, and floats that are written `f0x3F800000` or `+inf`.
    pub const V23: Self = Self(23);

    /// The release with this number, if it is a known one.
    pub fn new(number: u32) -> Option<Self> {
        u8::try_from(number).ok().map(Self).filter(|version| (Self::OLDEST..=Self::NEWEST).contains(version))
    }

    /// The release with a number from a table.
    pub(crate) const fn at(number: u8) -> Self {
        Self(number)
    }

    /// Its number.
    pub fn number(self) -> u32 {
        self.0.into()
    }
}

impl Default for LlvmVersion {
    fn default() -> Self {
        Self::OLDEST
    }
}

impl fmt::Display for LlvmVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LLVM {}", self.0)
    }
}
