//! What the verifier finds.

use std::fmt;

use crate::Place;

/// The most errors, and the most warnings, that are kept.
const LIMIT: usize = 100;

/// A broken rule, which does not yet know its place.
#[derive(Clone, Debug)]
pub(super) struct Fault(Box<str>);

pub(super) type Check<T = ()> = Result<T, Fault>;

impl Fault {
    #[cold]
    pub(super) fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string().into())
    }

    pub(super) fn into_message(self) -> String {
        self.0.into()
    }

    /// The same fault, with the subject of its sentence put in front.
    #[cold]
    pub(super) fn after(self, subject: impl fmt::Display) -> Self {
        Self::new(format_args!("{subject} {}", self.0))
    }
}

/// An error or a warning of the verifier.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}{place}")]
pub struct Diagnostic {
    message: String,
    place: Place,
}

impl Diagnostic {
    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where it is.
    pub fn place(&self) -> &Place {
        &self.place
    }
}

/// Why a module is not valid. It displays as its errors, one on each line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyErrors {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl VerifyErrors {
    /// The errors, in the order of the text: at least one, and at most 100.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    /// The warnings, in the order of the text: at most 100.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl fmt::Display for VerifyErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, error) in self.errors.iter().enumerate() {
            write!(f, "{}{error}", if index > 0 { "\n" } else { "" })?;
        }
        Ok(())
    }
}

impl std::error::Error for VerifyErrors {}

#[derive(Default)]
pub(super) struct Report {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

fn keep(list: &mut Vec<Diagnostic>, diagnostic: Diagnostic) {
    if list.len() < LIMIT {
        list.push(diagnostic);
    }
}

impl Report {
    #[cold]
    pub(super) fn error(&mut self, place: Place, message: String) {
        keep(&mut self.errors, Diagnostic { message, place });
    }

    #[cold]
    pub(super) fn warning(&mut self, place: Place, message: String) {
        keep(&mut self.warnings, Diagnostic { message, place });
    }

    pub(super) fn is_full(&self) -> bool {
        self.errors.len() >= LIMIT
    }

    /// Reports any fault, and tells whether there was none.
    #[inline]
    pub(super) fn check(&mut self, place: impl FnOnce() -> Place, check: Check) -> bool {
        let Err(Fault(message)) = check else { return true };
        if !self.is_full() {
            self.error(place(), message.into());
        }
        false
    }

    pub(super) fn append(&mut self, later: Self) {
        later.errors.into_iter().for_each(|error| keep(&mut self.errors, error));
        later.warnings.into_iter().for_each(|warning| self.warning(warning.place, warning.message));
    }

    pub(super) fn finish(self) -> Result<Vec<Diagnostic>, VerifyErrors> {
        let Self { mut errors, mut warnings } = self;
        for list in [&mut errors, &mut warnings] {
            list.sort_by_key(|diagnostic| diagnostic.place.pos().map_or(usize::MAX, |pos| pos.offset()));
        }
        if errors.is_empty() { Ok(warnings) } else { Err(VerifyErrors { errors, warnings }) }
    }
}
