//! The error of a pass that cannot go on.

use std::error::Error;
use std::fmt;

use irtool_ir::{BuildError, BuildErrorKind, Place};

/// Why a pass stopped, and where. The module may be left half changed.
#[derive(Debug)]
pub struct PassError(Box<Details>);

#[derive(Debug)]
struct Details {
    message: String,
    place: Place,
    pass: Option<String>,
    cause: Option<Box<dyn Error + Send + Sync>>,
}

/// What sort of [`PassError`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PassErrorKind {
    /// The pass cannot do its work on this module.
    Refused,
    /// One of its edits failed.
    Edit(BuildErrorKind),
}

impl PassError {
    /// An error at a place, such as [`Instruction::place`](irtool_ir::Instruction::place).
    pub fn new(message: impl fmt::Display, place: Place) -> Self {
        Self(Box::new(Details { message: message.to_string(), place, pass: None, cause: None }))
    }

    /// The same error, keeping a typed one as its [`source`](Error::source).
    #[must_use]
    pub fn with_source(mut self, cause: impl Error + Send + Sync + 'static) -> Self {
        self.0.cause = Some(Box::new(cause));
        self
    }

    pub(super) fn in_pass(mut self, name: &str) -> Self {
        self.0.pass.get_or_insert_with(|| name.to_owned());
        self
    }

    /// What sort of error it is.
    pub fn kind(&self) -> PassErrorKind {
        let edit = self.0.cause.as_ref().and_then(|cause| cause.downcast_ref::<BuildError>());
        edit.map_or(PassErrorKind::Refused, |error| PassErrorKind::Edit(error.kind()))
    }

    /// What was wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it was wrong.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// The name of the pass, if a [`Pipeline`](crate::Pipeline) ran it.
    pub fn pass(&self) -> Option<&str> {
        self.0.pass.as_deref()
    }
}

impl From<BuildError> for PassError {
    fn from(error: BuildError) -> Self {
        Self::new(error.message(), error.place().clone()).with_source(error)
    }
}

impl fmt::Display for PassError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(pass) = self.pass() {
            write!(f, "{pass}: ")?;
        }
        write!(f, "{}{}", self.message(), self.place())
    }
}

impl Error for PassError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.0.cause.as_deref().map(|cause| cause as _)
    }
}
