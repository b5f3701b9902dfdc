//! What can go wrong.

use std::fmt;

use irtool_ir::escape::escaped;
use irtool_ir::{LlvmVersion, Place};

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
        Self(Box::new(Fault { message: tidy(message), offset: None }))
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

/// Something in a module that the bitcode of a release cannot say.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}", .0.message, .0.place)]
pub struct WriteError(Box<Refusal>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Refusal {
    message: String,
    place: Place,
    needs: Option<LlvmVersion>,
}

impl WriteError {
    #[cold]
    #[inline(never)]
    pub(crate) fn new(message: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Refusal { message: tidy(message), place: Place::default(), needs: None }))
    }

    pub(crate) fn needing(mut self, version: Option<LlvmVersion>) -> Self {
        self.0.needs = version;
        self
    }

    /// Gives it a place, unless it has a closer one.
    #[cold]
    pub(crate) fn at(mut self, place: impl FnOnce() -> Place) -> Self {
        if self.0.place == Place::default() {
            self.0.place = place();
        }
        self
    }

    /// What cannot be said, without its place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it stands.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// The first release that can say it, if that is a later one.
    pub fn needs(&self) -> Option<LlvmVersion> {
        self.0.needs
    }
}

/// A message may quote the input.
fn tidy(message: fmt::Arguments<'_>) -> String {
    escaped(format_args!("{:.500}", message.to_string())).to_string()
}
