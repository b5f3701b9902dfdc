//! What went wrong, and where.

use std::fmt;
use std::ops::Range;

use bstr::ByteSlice;
use irtool_ir::escape::escaped;
use irtool_ir::{Place, SourcePos};

pub(crate) type Result<T, E = ParseError> = std::result::Result<T, E>;

/// Text that is not LLVM IR. It displays as `line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {}", .0.line, .0.column, .0.message)]
pub struct ParseError(Box<Details>);

/// What sort of [`ParseError`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// The input is not text in UTF-8: it may be bitcode, SPIR-V or UTF-16.
    Encoding,
    /// A token stands where the grammar has no place for it.
    Syntax,
    /// A name is used and never defined.
    Undefined,
    /// A name is defined twice.
    Redefinition,
    /// A value or a type does not fit where it stands.
    Type,
    /// The text is over one of the stated limits, such as [`MAX_NESTING`](crate::MAX_NESTING).
    Limit,
    /// It breaks another rule of LLVM, such as the range of a number.
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ParseErrorKind,
    message: String,
    span: Range<usize>,
    line: usize,
    column: usize,
}

impl ParseError {
    #[cold]
    pub(crate) fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), span, line: 0, column: 0, kind: ParseErrorKind::Invalid }))
    }

    /// Counts the lines before it, which is done only for the one error that is reported.
    pub(crate) fn located_in(mut self, text: &[u8]) -> Self {
        (self.0.line, self.0.column) = SourcePos::new(self.0.span.start).line_and_column(text);
        // Such a character cuts a word short, and may not be visible.
        let is_word = text.get(self.span()).is_some_and(|word| !word.is_empty() && word.is_ascii());
        if let Some(next) = text.get(self.0.span.end..).filter(|_| is_word).and_then(non_ascii) {
            self.0.message += &format!("; it is followed by {next}");
        }
        self
    }

    pub(crate) fn of_kind(mut self, kind: ParseErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Whether it is the use of a name with no definition, which another error may well have caused.
    pub(crate) fn is_about_undefined_name(&self) -> bool {
        self.0.kind == ParseErrorKind::Undefined
    }

    /// What sort of error it is.
    pub fn kind(&self) -> ParseErrorKind {
        self.0.kind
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
        let rank = |error: &ParseError| (error.is_about_undefined_name(), error.0.span.start);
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
    let mut chars = text.chars();
    let shown: String = chars.by_ref().take(LONGEST).collect();
    format!("`{}{}`", escaped(shown), if chars.next().is_some() { "..." } else { "" })
}

/// A description of the character that some text starts with, unless that is ASCII.
pub(crate) fn non_ascii(text: &[u8]) -> Option<String> {
    let byte = text.first().filter(|byte| !byte.is_ascii())?;
    let Some(c) = bstr::decode_utf8(text).0 else { return Some(format!("the byte 0x{byte:02X}")) };
    let name = match c {
        '\u{a0}' | '\u{202f}' => "a no-break space".to_owned(),
        '\u{feff}' => "a byte-order mark".to_owned(),
        _ if c.is_whitespace() => "a space that is not ASCII".to_owned(),
        _ if c.escape_debug().len() > 1 => "an invisible character".to_owned(),
        _ => format!("the non-ASCII character `{c}`"),
    };
    Some(format!("{name} (U+{:04X})", u32::from(c)))
}
