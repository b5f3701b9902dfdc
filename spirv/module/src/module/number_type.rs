//! Integer and floating-point types, which decide how literal numbers are laid out.

use std::fmt;

use crate::{FPEncoding, Instruction, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberType {
    Int { width: u32, signed: bool },
    Float { width: u32, encoding: Option<FPEncoding> },
}

impl NumberType {
    pub(crate) const WORD: Self = Self::Int { width: 32, signed: false };
    pub(crate) const FLOAT: Self = Self::Float { width: 32, encoding: None };

    pub(crate) fn declared_by(instruction: Instruction<'_>) -> Option<Self> {
        let (width, second) = (instruction.input(0)?, instruction.input(1));
        match instruction.op() {
            Op::TypeInt => Some(Self::Int { width, signed: second? != 0 }),
            Op::TypeFloat => Some(Self::Float { width, encoding: second.map(FPEncoding) }),
            _ => None,
        }
    }

    pub(crate) fn width(self) -> u32 {
        let (Self::Int { width, .. } | Self::Float { width, .. }) = self;
        width
    }

    pub(crate) fn words(self) -> usize {
        self.width().div_ceil(32).max(1) as usize
    }

    /// `bits` with those above the type's width set as a literal must have them: to the sign, or else to zero.
    pub(crate) fn extend(self, bits: u64) -> u64 {
        let unused = 64 - self.width().clamp(1, 64);
        match self {
            Self::Int { signed: true, .. } => ((bits << unused) as i64 >> unused) as u64,
            _ => bits << unused >> unused,
        }
    }
}

impl fmt::Display for NumberType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self {
            Self::Int { signed: true, .. } => "a signed integer",
            Self::Int { .. } => "an unsigned integer",
            Self::Float { .. } => "a float",
        };
        write!(f, "{kind} of {} bits", self.width())
    }
}
