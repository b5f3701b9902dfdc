//! Why a module cannot be taken to a dialect.

use irtool_ir::{BuildError, Place};
use irtool_legalize::LegalizeError;

pub(super) type Result<T> = std::result::Result<T, DialectError>;

/// A construct that the release cannot say.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}", .0.message, .0.place)]
pub struct DialectError(Box<Details>);

/// What sort of [`DialectError`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DialectErrorKind {
    /// The release has nothing with the same meaning.
    Unsupported,
    /// What would stand for the construct cannot be built where it is.
    Rewrite,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: DialectErrorKind,
    message: String,
    place: Place,
}

impl DialectError {
    pub(super) fn new(kind: DialectErrorKind, message: impl std::fmt::Display, place: Place) -> Self {
        Self(Box::new(Details { kind, message: message.to_string(), place }))
    }

    /// What sort of error it is.
    pub fn kind(&self) -> DialectErrorKind {
        self.0.kind
    }

    /// What the construct is.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it is.
    pub fn place(&self) -> &Place {
        &self.0.place
    }
}

impl From<BuildError> for DialectError {
    fn from(error: BuildError) -> Self {
        Self::new(DialectErrorKind::Rewrite, error.message(), error.place().clone())
    }
}

impl From<LegalizeError> for DialectError {
    fn from(error: LegalizeError) -> Self {
        Self::new(DialectErrorKind::Rewrite, error.message(), error.place().clone())
    }
}
