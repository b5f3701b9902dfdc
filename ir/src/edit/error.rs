//! The error of an edit that would make a function invalid.

use std::fmt::Display;

use crate::{Editor, Inst, Place, SourcePos};

/// An instruction that cannot be built, or an edit that cannot be made, as it was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}", .0.message, .0.place)]
pub struct BuildError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    place: Place,
}

impl BuildError {
    #[cold]
    pub(crate) fn new(message: impl Display, place: Place) -> Self {
        Self(Box::new(Details { message: message.to_string(), place }))
    }

    /// What was wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The function, and the position of the instruction that the edit was made at.
    pub fn place(&self) -> &Place {
        &self.0.place
    }
}

/// Errors.
impl Editor<'_> {
    /// An error at the place of an instruction.
    pub fn error_at(&self, inst: Inst, message: impl Display) -> BuildError {
        self.error_at_pos(self.pos(inst), message)
    }

    #[cold]
    pub(crate) fn error_at_pos(&self, pos: Option<SourcePos>, message: impl Display) -> BuildError {
        BuildError::new(message, self.function().global().place_at(self.context(), pos))
    }
}
