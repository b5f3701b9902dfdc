//! Places in a program, as people are shown them.

use std::fmt;

use irtool_ir::escape::escaped;

/// A place in a source file, or in the IR if that has no debug information.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub(super) file: String,
    pub(super) line: Option<u32>,
    pub(super) column: Option<u32>,
    pub(super) function: String,
    pub(super) directory: Option<String>,
    pub(super) input: Option<usize>,
}

impl Location {
    /// The source file as the compiler was given it, or the name of the input.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The folder that the compiler ran in, which a relative [`file`](Self::file) starts from.
    pub fn directory(&self) -> Option<&str> {
        self.directory.as_deref()
    }

    /// Which input it is in, if it is a place in the IR.
    pub fn input(&self) -> Option<usize> {
        self.input
    }

    /// The line, from 1. IR that was not given with its text has none.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// The column, from 1.
    pub fn column(&self) -> Option<u32> {
        self.column
    }

    /// The name of the function.
    pub fn function(&self) -> &str {
        &self.function
    }
}

/// Writes `file:line:column`, as far as they are known.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", escaped(&self.file))?;
        self.line.iter().chain(&self.column).try_for_each(|number| write!(f, ":{number}"))
    }
}
