//! Why something cannot be made legal.

use irtool_ir::{BuildError, Place};

use super::Feature;

pub(super) type Result<T> = std::result::Result<T, LegalizeError>;

/// A construct that has no legal form on the target.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}", .0.message, .0.place)]
pub struct LegalizeError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    place: Place,
    feature: Option<Feature>,
}

impl LegalizeError {
    pub(super) fn new(message: impl std::fmt::Display, place: Place, feature: Option<Feature>) -> Self {
        Self(Box::new(Details { message: message.to_string(), place, feature }))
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
        Self::new(error.message(), error.place().clone(), None)
    }
}
