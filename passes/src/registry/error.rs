//! The error of a pipeline that cannot be made.

use std::fmt;
use std::ops::Range;

/// A pipeline's text is malformed, or names a pass or a parameter that doesn't exist.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct PipelineError {
    kind: PipelineErrorKind,
    message: String,
    span: Option<Range<usize>>,
}

/// What sort of [`PipelineError`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PipelineErrorKind {
    /// The text is not a pipeline.
    Syntax,
    /// No pass has the name.
    UnknownPass,
    /// A pass does not take a parameter, or its value.
    Parameter,
}

impl PipelineError {
    /// An error, for a pass to refuse its parameters with.
    pub fn new(message: impl fmt::Display) -> Self {
        Self::of_kind(PipelineErrorKind::Parameter, message)
    }

    pub(super) fn of_kind(kind: PipelineErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string(), span: None }
    }

    /// What sort of error it is.
    pub fn kind(&self) -> PipelineErrorKind {
        self.kind
    }

    /// The bytes of the pipeline's text that it is about.
    pub fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    #[cfg(feature = "pipeline-text")]
    pub(super) fn at(self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self }
    }
}

/// The known name that is most like a mistyped one, if any is much like it.
pub(super) fn nearest<'k>(name: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    let name = name.chars().take(64).collect::<String>().to_lowercase();
    let scored = known.map(|known| (strsim::jaro_winkler(&name, known), known));
    scored.filter(|&(score, _)| score >= 0.75).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, known)| known)
}
