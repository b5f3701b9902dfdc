//! Why something cannot be made legal.

use irtool_ir::{BuildError, Place};

use super::Feature;

pub(super) type Result<T> = std::result::Result<T, LegalizeError>;

/// A construct that has no legal form on the target.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}", .0.message, .0.place)]
pub struct LegalizeError(Box<Details>);

/// What kind of [`LegalizeError`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LegalizeErrorKind {
    /// No step can rewrite the construct. [`LegalizeError::feature`] says whether a target could take it as it is.
    Unsupported,
    /// A type or a constant is past one of the limits on size.
    Limit,
    /// The builder refused a rewrite, as it may in a module that does not verify.
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: LegalizeErrorKind,
    message: String,
    place: Place,
    feature: Option<Feature>,
}

impl LegalizeError {
    pub(super) fn new(message: impl std::fmt::Display, place: Place, feature: Option<Feature>) -> Self {
        Self(Box::new(Details { kind: LegalizeErrorKind::Unsupported, message: message.to_string(), place, feature }))
    }

    pub(super) fn with_kind(mut self, kind: LegalizeErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Its kind.
    pub fn kind(&self) -> LegalizeErrorKind {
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

    /// The feature with which the target would take it as it is.
    pub fn feature(&self) -> Option<Feature> {
        self.0.feature
    }
}

impl From<BuildError> for LegalizeError {
    fn from(error: BuildError) -> Self {
        Self::new(error.message(), error.place().clone(), None).with_kind(LegalizeErrorKind::Invalid)
    }
}
