//! The state of one path, and where it can go.

use std::collections::BTreeMap;

use irtool_ir::Block;
use smallvec::SmallVec;

use crate::memory::Memory;
use crate::program::Symbol;
use crate::term::Term;
use crate::trace::Guard;

/// Where the members of one guard stand.
#[derive(Clone)]
pub(super) struct State {
    pub(super) guard: Guard,
    pub(super) memory: Memory,
    /// The memory as it was at the team's last barrier.
    pub(super) at_barrier: Memory,
    /// What goes along an edge: the inputs of phis, or the result of a call.
    pub(super) values: SmallVec<[Term; 2]>,
}

/// Where an edge leads. A target sorts after all that can lead to it, but for the way back in a loop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Destination {
    /// A block, after its position in reverse post-order.
    Block(usize, Block),
    Return,
    Unwind,
}

/// The paths that wait at each target.
pub(super) type Pending = BTreeMap<Destination, Vec<State>>;

/// A function that is about to run.
pub(super) struct Entry {
    pub(super) function: Symbol,
    pub(super) args: Vec<Term>,
    pub(super) state: State,
    pub(super) starts_team: bool,
}

/// What a call does for the members that reach one of its callees.
pub(super) enum Outcome {
    Returns(State),
    Enters(Entry),
    Stops,
}
