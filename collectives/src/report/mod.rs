//! What a check found, and its forms as text, JSON and SARIF.

mod describe;
mod json;
mod listing;
mod locate;
mod sarif;

use std::fmt;

use irtool_ir::escape::escaped;

pub(crate) use describe::report;
pub(crate) use listing::list;
pub use listing::{CallList, Communicator, ListedCall};
pub(crate) use locate::Locator;

use crate::{Collective, Limit};

/// What members disagree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Which collectives they call, how often, or in what order.
    Sequence,
    /// The root of a collective.
    Root,
    /// The operation of a reduction.
    Operation,
}

impl Rule {
    pub(crate) const ALL: [Self; 3] = [Self::Sequence, Self::Root, Self::Operation];

    /// Its name in reports.
    pub fn id(self) -> &'static str {
        ["collective-mismatch", "root-mismatch", "operation-mismatch"][self as usize]
    }

    /// What it says, in one sentence.
    pub fn description(self) -> &'static str {
        match self {
            Self::Sequence => "All members of a group must call the same collectives in the same order.",
            Self::Root => "All members of a group must name the same root.",
            Self::Operation => "All members of a group must name the same reduction operation.",
        }
    }
}

/// A place in a source file, or in the IR if that has no debug information.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    file: String,
    line: Option<u32>,
    column: Option<u32>,
    function: String,
    directory: Option<String>,
    input: Option<usize>,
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

/// What a note of a finding points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum NoteKind {
    /// The condition on which the members part.
    Condition,
    /// A collective that the first of two members calls.
    FirstSide,
    /// A collective that the second calls.
    SecondSide,
    /// Where the difference between them comes from.
    Origin,
    /// A call on the way to the collective, innermost first.
    Caller,
}

/// A place that helps to understand a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    kind: NoteKind,
    message: String,
    location: Location,
}

impl Note {
    /// What it points at.
    pub fn kind(&self) -> NoteKind {
        self.kind
    }

    /// What happens there.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where that is.
    pub fn location(&self) -> &Location {
        &self.location
    }
}

/// A collective on which two members of its group can disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    rule: Rule,
    collective: &'static Collective,
    message: String,
    location: Location,
    notes: Vec<Note>,
}

impl Finding {
    /// What the members disagree on.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The collective.
    pub fn collective(&self) -> &'static Collective {
        self.collective
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where the collective is called.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The condition, the collectives on each side, the origin of the difference and the call path, in that order.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

/// Writes a line for it and one for each note, as a C compiler does.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: error: {} [{}]", self.location, self.message, self.rule.id())?;
        self.notes.iter().try_for_each(|note| writeln!(f, "{}: note: {}", note.location, note.message))
    }
}

/// A place at which a check left something out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unchecked {
    limit: Limit,
    location: Location,
}

impl Unchecked {
    /// Why it did.
    pub fn limit(&self) -> Limit {
        self.limit
    }

    /// Where that is.
    pub fn location(&self) -> &Location {
        &self.location
    }
}

/// Writes it as a C compiler writes a warning.
impl fmt::Display for Unchecked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: warning: {}", self.location, self.limit.description())
    }
}

/// The result of a check. A program has passed if there are no findings and the check [is complete](Self::is_complete).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    findings: Vec<Finding>,
    unchecked: Vec<Unchecked>,
}

impl Report {
    /// What to tell people of a report that is not [complete](Self::is_complete).
    pub const INCOMPLETE: &str = "some collectives were not checked: the program is beyond the checker's limits";

    /// One finding for each deciding condition, in the order in which the program reaches them.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Each place at which the check left something out. An error may lie there, or follow from there.
    pub fn unchecked(&self) -> &[Unchecked] {
        &self.unchecked
    }

    /// Whether nothing is [unchecked](Self::unchecked).
    pub fn is_complete(&self) -> bool {
        self.unchecked.is_empty()
    }
}

/// Writes the findings, and then a line for each place that is unchecked.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| finding.fmt(f))?;
        self.unchecked.iter().try_for_each(|unchecked| writeln!(f, "{unchecked}"))
    }
}
