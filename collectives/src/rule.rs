//! The rules that a program can break.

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
