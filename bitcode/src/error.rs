//! What can go wrong.

use std::fmt;

use irtool_ir::escape::escaped;

pub(crate) type Result<T, E = ReadError> = std::result::Result<T, E>;

/// Bitcode that is damaged, or that no LLVM from 7 to 22 writes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} (at byte {})", .0.message, self.offset())]
pub struct ReadError(Box<Fault>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Fault {
    message: String,
    offset: Option<usize>,
}

/// A [`ReadError`] that gets its offset on its way up.
macro_rules! fault {
    ($($message:tt)*) => { $crate::ReadError::new(format_args!($($message)*)) };
}

/// Returns a fault unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::fault!($($message)*));
        }
    };
}

pub(crate) use {ensure, fault};

impl ReadError {
    #[cold]
    #[inline(never)]
    pub(crate) fn new(message: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Fault {
            message: escaped(format_args!("{:.500}", message.to_string())).to_string(),
            offset: None,
        }))
    }

    /// Gives it an offset, unless it has a closer one.
    #[cold]
    pub(crate) fn at_byte(mut self, offset: usize) -> Self {
        self.0.offset.get_or_insert(offset);
        self
    }

    /// Adds to the message.
    #[cold]
    pub(crate) fn noting(mut self, note: impl fmt::Display) -> Self {
        self.0.message += &escaped(note).to_string();
        self
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The offset, from the start of the file, of the byte in which the faulty record or block starts.
    pub fn offset(&self) -> usize {
        self.0.offset.unwrap_or(0)
    }
}
