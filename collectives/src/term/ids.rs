//! The numbers by which terms refer to places in a run.

use irtool_ir::Inst;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub(crate) u32);

        impl $name {
            pub(crate) fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A function, reached by one chain of calls.
    ContextId;
    /// A call of a collective in one context.
    EventId;
    /// A loop in one context. One that is first reached later has a higher number.
    LoopId;
    /// A variable of such a loop.
    CarriedId;
    /// Something that differs between members.
    SourceId;
    /// A call that was not followed.
    SkipId;
}

/// An instruction in one context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site {
    pub(crate) context: ContextId,
    pub(crate) inst: Inst,
}

/// A level of parallelism, whose members run side by side: the processes, or the threads of one team.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Level(u32);

impl Level {
    pub(crate) const PROCESSES: Self = Self(0);
    /// Whichever team is being checked.
    pub(crate) const ANY_TEAM: Self = Self(u32::MAX);

    /// The team that starts by running a context.
    pub(crate) fn team(context: ContextId) -> Self {
        Self(context.0 + 1)
    }
}
