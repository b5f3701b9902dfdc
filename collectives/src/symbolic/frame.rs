//! The calls and the loops that are being run.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use irtool_ir::{Block, Function, Inst};
use rustc_hash::FxBuildHasher;

use super::state::{Destination, Entry, Pending, State};
use crate::memory::{Memory, ObjectId, Slot};
use crate::program::{FunctionInfo, Symbol};
use crate::term::{CarriedId, ContextId, Level, LoopId, Term};

pub(super) struct Frame<'m> {
    pub(super) symbol: Symbol,
    pub(super) function: Function<'m>,
    pub(super) info: Rc<FunctionInfo>,
    pub(super) context: ContextId,
    pub(super) team: Level,
    /// Whether it is known to be outside any parallel region.
    pub(super) is_serial: bool,
    pub(super) starts_team: bool,
    /// Whether a caller would catch an exception.
    pub(super) is_guarded: bool,
    /// The work that had been done when it began, and when the outermost call began that reaches no collective.
    pub(super) work_before: usize,
    pub(super) collective_free_since: Option<usize>,
    pub(super) args: Vec<Term>,
    pub(super) memory_at_entry: Memory,
    pub(super) values: Vec<Term>,
    pub(super) locals: Vec<ObjectId>,
    pub(super) block: Option<Block>,
    pub(super) pending: Pending,
    /// The loops being run, outermost first.
    pub(super) iterations: Vec<Iteration>,
    pub(super) call: Option<OpenCall>,
}

/// A call whose callees have not all been run.
pub(super) struct OpenCall {
    pub(super) inst: Inst,
    pub(super) waiting: Vec<Entry>,
    pub(super) returned: Vec<State>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Variable {
    Phi(usize),
    Memory(ObjectId, Slot),
}

/// What is known of a loop from the times that it was run before.
#[derive(Default)]
pub(super) struct History {
    pub(super) changed: BTreeSet<Variable>,
    pub(super) reruns: u32,
    /// Whether no path has left it. Its tests are then taken as unproved, as it is more likely that a write was missed.
    pub(super) seems_endless: bool,
}

#[derive(Default)]
pub(super) struct LoopTable {
    pub(super) histories: IndexMap<(ContextId, Block), History, FxBuildHasher>,
    /// The carried variables, in the order of their ids.
    pub(super) variables: IndexSet<(LoopId, Variable), FxBuildHasher>,
    /// The loops being run, outermost first.
    pub(super) running: Vec<LoopId>,
}

impl LoopTable {
    pub(super) fn innermost(&self) -> Option<LoopId> {
        self.running.last().copied()
    }
}

/// One run of a loop's body.
pub(super) struct Iteration {
    pub(super) id: LoopId,
    pub(super) header: Block,
    pub(super) entry: State,
    pub(super) memory_at_header: Memory,
    pub(super) first_step: usize,
    pub(super) work_before: usize,
    /// The revisions of what has escaped, when it began.
    pub(super) revisions: usize,
    pub(super) variables: Vec<(CarriedId, Variable, Term)>,
    pub(super) pending: Pending,
    pub(super) latches: Vec<State>,
    pub(super) exits: Pending,
    /// The way out that the loop's own test takes, rather than a `break`.
    pub(super) regular_exit: Option<Destination>,
}

impl Iteration {
    pub(super) fn receive(&mut self, info: &FunctionInfo, from: Option<Block>, target: Destination, state: State) {
        let this = info.loops.innermost(self.header);
        match target {
            Destination::Block(_, block) if block == self.header => self.latches.push(state),
            Destination::Block(_, block) if this.is_some_and(|this| this.contains(block)) => {
                self.pending.entry(target).or_default().push(state)
            }
            _ => {
                let is_test = |from| {
                    from == self.header || info.cfg.successors(from).iter().take(2).any(|&next| next == self.header)
                };
                if target != Destination::Unwind && from.is_some_and(is_test) {
                    self.regular_exit = Some(target);
                }
                self.exits.entry(target).or_default().push(state);
            }
        }
    }
}
