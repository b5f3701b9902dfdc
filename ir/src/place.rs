//! Where something stands in the text that it was read from.

use std::fmt;
use std::num::NonZeroU32;

use bstr::ByteSlice;

/// A byte offset into the source text. What was built in memory has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourcePos(NonZeroU32);

impl SourcePos {
    /// The position of this byte. Offsets past 4 GiB saturate.
    #[inline]
    pub fn new(offset: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(u32::try_from(offset).unwrap_or(u32::MAX)))
    }

    /// The byte offset.
    #[inline]
    pub fn offset(self) -> usize {
        (self.0.get() - 1) as usize
    }

    /// The line and the column in `text`, both from 1. Columns count characters, and a byte-order mark is none.
    pub fn line_and_column(self, text: impl AsRef<[u8]>) -> (usize, usize) {
        let text = text.as_ref();
        let before = &text[..self.offset().min(text.len())];
        let before = before.strip_prefix("\u{feff}".as_bytes()).unwrap_or(before);
        let line = before.rsplit_str("\n").next().unwrap_or_default();
        (before.find_iter("\n").count() + 1, line.chars().count() + 1)
    }
}

/// The place that an error is about: a position in the text, and the function or other global around it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pos: Option<SourcePos>,
    global: Option<Box<str>>,
}

impl Place {
    /// A place outside any global.
    pub fn new(pos: Option<SourcePos>) -> Self {
        Self { pos, global: None }
    }

    /// The same place, inside the global of this name (given without `@`).
    #[must_use]
    pub fn in_global(self, name: impl fmt::Display) -> Self {
        Self { global: Some(name.to_string().into()), ..self }
    }

    /// The position in the source text.
    pub fn pos(&self) -> Option<SourcePos> {
        self.pos
    }

    /// The name of the global, without `@`.
    pub fn global(&self) -> Option<&str> {
        self.global.as_deref()
    }
}

/// Writes ` (in @name)`, to follow a message, or nothing outside a global.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.global() {
            Some(name) => write!(f, " (in @{})", crate::escape::escaped(format_args!("{name:.200}"))),
            None => Ok(()),
        }
    }
}
