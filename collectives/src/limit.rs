//! The reasons for which a check may leave something out, and the count of its work.

/// Why some code was not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// The work for the whole program was used up.
    Work,
    /// A call was not followed, to save work.
    Call,
    /// A recursion went on changing things.
    Recursion,
    /// A loop went on changing more variables.
    Loop,
    /// An indirect call has too many possible callees.
    Callee,
    /// Control leaves by `longjmp`.
    Jump,
    /// It is not known which persistent collectives are started.
    Request,
    /// The simulation of a condition did not get to its end.
    Simulation,
}

impl Limit {
    /// Its name in reports.
    pub fn id(self) -> &'static str {
        self.row().0
    }

    /// What was left out, in one line.
    pub fn description(self) -> &'static str {
        self.row().1
    }

    fn row(self) -> (&'static str, &'static str) {
        match self {
            Self::Work => ("work", "the limit on the work was reached here, and the rest was not checked"),
            Self::Call => ("call", "this call was not followed, to save work"),
            Self::Recursion => ("recursion", "this recursion was not followed to its end"),
            Self::Loop => ("loop", "not all that this loop changes was followed"),
            Self::Callee => ("callee", "not all that this call may reach was followed"),
            Self::Jump => ("jump", "this jump was not followed"),
            Self::Request => ("request", "it is not known which collectives this starts"),
            Self::Simulation => ("simulation", "members may part here, and were not followed until they meet again"),
        }
    }
}

/// Counts the instructions and the pieces of memory that a run has gone through.
#[derive(Default)]
pub(crate) struct Meter(usize);

impl Meter {
    pub(crate) fn spend(&mut self, work: usize) {
        self.0 += work;
    }

    pub(crate) fn spent(&self) -> usize {
        self.0
    }
}
