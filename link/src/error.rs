//! What can go wrong, and where.

use std::fmt::Display;

use irtool_ir::Place;
use irtool_ir::escape::escaped;

pub(crate) type Result<T, E = LinkError> = std::result::Result<T, E>;

/// A place in one of the linker's inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    file: Box<str>,
    place: Place,
}

impl Origin {
    pub(crate) fn new(file: &str, place: Place) -> Self {
        Self { file: file.into(), place }
    }

    /// The name that the input was given. That of a member of an archive is `library(member)`.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The place in that file.
    pub fn place(&self) -> &Place {
        &self.place
    }
}

/// What a [`LinkError`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LinkErrorKind {
    /// A library cannot be read.
    Unreadable,
    /// What is needed of a library does not verify.
    Invalid,
    /// An input cannot be brought to the dialect of the newest.
    Dialect,
    /// A symbol has two definitions, and neither gives way.
    DuplicateSymbol,
    /// Two comdats of one name break their rule of selection.
    Comdat,
    /// Two appending variables cannot be joined.
    Appending,
    /// Two module flags cannot be merged, or one lacks its required value.
    ModuleFlag,
    /// The triples or the data layouts differ. This is only ever a warning.
    Target,
}

/// Why modules cannot be linked, or a warning about how they were.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {message}{}", escaped(self.files()), self.origin().place())]
pub struct LinkError {
    kind: LinkErrorKind,
    message: String,
    origins: Box<(Origin, Option<Origin>)>,
}

impl LinkError {
    pub(crate) fn new(kind: LinkErrorKind, message: impl Display, origin: Origin) -> Self {
        Self { kind, message: escaped(message).to_string(), origins: Box::new((origin, None)) }
    }

    pub(crate) fn clash(kind: LinkErrorKind, message: impl Display, earlier: Origin, later: Origin) -> Self {
        Self { kind, message: escaped(message).to_string(), origins: Box::new((later, Some(earlier))) }
    }

    /// What it is about.
    pub fn kind(&self) -> LinkErrorKind {
        self.kind
    }

    /// What is wrong, without the places.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where it is. Of two things that clash, this is the later.
    pub fn origin(&self) -> &Origin {
        &self.origins.0
    }

    /// The earlier of two things that clash.
    pub fn earlier(&self) -> Option<&Origin> {
        self.origins.1.as_ref()
    }

    fn files(&self) -> String {
        Vec::from_iter(self.earlier().into_iter().chain([self.origin()]).map(Origin::file)).join(" and ")
    }
}
