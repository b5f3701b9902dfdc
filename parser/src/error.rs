//! What went wrong, and where.

use std::fmt;
use std::ops::Range;

use bstr::ByteSlice;
use irtool_ir::{Place, SourcePos};

pub(crate) type Result<T, E = ParseError> = std::result::Result<T, E>;

/// Text that is not LLVM IR. It displays as `line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {}", .0.line, .0.column, .0.message)]
pub struct ParseError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    span: Range<usize>,
    line: usize,
    column: usize,
    is_undefined_name: bool,
}

impl ParseError {
    #[cold]
    pub(crate) fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), span, line: 0, column: 0, is_undefined_name: false }))
    }

    /// Counts the lines before it, which is done only for the one error that is reported.
    pub(crate) fn located_in(mut self, text: &[u8]) -> Self {
        (self.0.line, self.0.column) = SourcePos::new(self.0.span.start).line_and_column(text);
        self
    }

    /// Marks it as the use of a name with no definition, which another error may well have caused.
    pub(crate) fn about_undefined_name(mut self) -> Self {
        self.0.is_undefined_name = true;
        self
    }

    pub(crate) fn is_about_undefined_name(&self) -> bool {
        self.0.is_undefined_name
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The bytes of the text that it is about.
    pub fn span(&self) -> Range<usize> {
        self.0.span.clone()
    }

    /// Where it starts, in the form that the other crates' errors have.
    pub fn place(&self) -> Place {
        Place::new(Some(SourcePos::new(self.0.span.start)))
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The column at which it starts, in characters from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }
}

/// Keeps the error to report among several: the first in the text, and an undefined name only for want of another.
#[derive(Default)]
pub(crate) struct FirstError(Option<ParseError>);

impl FirstError {
    pub(crate) fn note(&mut self, error: ParseError) {
        let rank = |error: &ParseError| (error.0.is_undefined_name, error.0.span.start);
        if self.0.as_ref().is_none_or(|held| rank(&error) < rank(held)) {
            self.0 = Some(error);
        }
    }

    /// The value, unless there is an error to note.
    pub(crate) fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.note(error)).ok()
    }

    pub(crate) fn into_result(self) -> Result<()> {
        self.0.map_or(Ok(()), Err)
    }
}

/// Some source text in backquotes, cut short and with control characters escaped.
pub(crate) fn quote(text: &[u8]) -> impl fmt::Display {
    const LONGEST: usize = 100;
    fmt::from_fn(move |f| {
        let mut chars = text.chars();
        f.write_str("`")?;
        for c in chars.by_ref().take(LONGEST) {
            if c.is_control() { write!(f, "{}", c.escape_default())? } else { write!(f, "{c}")? }
        }
        f.write_str(if chars.next().is_some() { "...`" } else { "`" })
    })
}
