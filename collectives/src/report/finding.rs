//! Findings and reports, and their form as text.

use std::fmt;

use super::location::Location;
use crate::limit::Limit;
use crate::registry::Collective;
use crate::rule::Rule;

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
    pub(super) kind: NoteKind,
    pub(super) message: String,
    pub(super) location: Location,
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
    pub(super) rule: Rule,
    pub(super) collective: &'static Collective,
    pub(super) message: String,
    pub(super) location: Location,
    pub(super) notes: Vec<Note>,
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
    pub(super) limit: Limit,
    pub(super) location: Location,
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
    pub(super) findings: Vec<Finding>,
    pub(super) unchecked: Vec<Unchecked>,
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
