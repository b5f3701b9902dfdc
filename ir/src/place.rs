//! Where something stands in the text that it was read from.

use std::fmt;
use std::num::NonZeroU32;

use bstr::ByteSlice;

/// A byte offset into the source. What was built in memory has none.
///
/// The files of a linked module lie end to end, and its [`SourceMap`] says which one a position is in.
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

    /// The position so many bytes on, if there is room for it.
    #[inline]
    pub(crate) fn shifted(self, bytes: usize) -> Option<Self> {
        self.0.checked_add(u32::try_from(bytes).ok()?).map(Self)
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

/// One of the files that a module was linked from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    name: Box<str>,
    start: usize,
    len: usize,
}

impl SourceFile {
    /// The name that the linker was given for it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The offset of its first byte among all the files.
    pub fn start(&self) -> usize {
        self.start
    }

    /// The position that stands for the file as a whole, for what has no better one.
    pub fn whole(&self) -> Option<SourcePos> {
        SourcePos::new(0).shifted(self.start.saturating_add(self.len))
    }
}

/// The files that a module was linked from. That of a module that was not linked is empty.
///
/// Their positions are laid end to end, so a position is still four bytes. What lies past 4 GiB in all has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    files: Vec<SourceFile>,
}

impl SourceMap {
    /// The files, in order.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// The offset at which the next file starts.
    pub fn end(&self) -> usize {
        self.files.last().map_or(0, |last| last.start.saturating_add(last.len).saturating_add(1))
    }

    /// Adds a file whose positions are all below `len`.
    pub fn push(&mut self, name: &str, len: usize) {
        self.files.push(SourceFile { name: name.into(), start: self.end(), len });
    }

    /// Adds all the files of another module.
    pub fn append(&mut self, other: &Self) {
        other.files.iter().for_each(|file| self.push(&file.name, file.len));
    }

    /// The file that a position is in, and the position within that file, unless it stands for the whole.
    pub fn locate(&self, pos: SourcePos) -> Option<(&SourceFile, Option<SourcePos>)> {
        let file = self.files[..self.files.partition_point(|file| file.start <= pos.offset())].last()?;
        let offset = pos.offset() - file.start;
        Some((file, (offset < file.len).then(|| SourcePos::new(offset))))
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
