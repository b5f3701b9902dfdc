//! Where each member is, and which collectives wait for more of them.

use std::ops::Range;
use std::rc::Rc;

use irtool_ir::IntPredicate;
use rustc_hash::FxHashSet;

use crate::decide::evaluate::{Evaluator, Group};
use crate::decide::region::StepIndex;
use crate::rule::Rule;
use crate::term::{EventId, LoopId};
use crate::trace::Guard;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Absent,
    Running,
    Waiting,
    Ended,
}

/// Where one member is.
#[derive(Clone)]
pub(crate) struct Cursor {
    pub(super) status: Status,
    pub(crate) step: usize,
    pub(crate) loops: Vec<Running>,
    /// The step of each collective that it has called.
    pub(crate) history: Vec<usize>,
    /// The last of them, with its group.
    pub(crate) last: Option<(EventId, Rc<Group>)>,
}

/// A loop that a member is in.
#[derive(Clone)]
pub(crate) struct Running {
    pub(crate) id: LoopId,
    pub(crate) iteration: u64,
    /// How many collectives the member had called before it.
    pub(super) calls_before: usize,
    /// How far apart the sides of each of its tests were in the iteration before.
    pub(super) gaps: Vec<(IntPredicate, i128)>,
}

/// One member's part in a collective.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub(crate) member: usize,
    pub(crate) event: EventId,
    /// If set, it stands for so many more iterations of the loop around the event.
    pub(crate) iterations: Option<u64>,
    pub(crate) root: Option<i64>,
    pub(crate) operation: Option<u64>,
    pub(crate) sent: Option<u64>,
}

/// A collective that some of its group have called.
pub(super) struct OpenCollective {
    pub(super) group: Rc<Group>,
    pub(super) arrivals: Vec<Arrival>,
}

/// Two members that do not agree, of which the first has made a call.
pub(crate) struct Conflict {
    pub(crate) rule: Rule,
    /// Each pair that shows it.
    pub(crate) pairs: Vec<[usize; 2]>,
    pub(crate) group: Rc<Group>,
}

/// Why a simulation stopped before all members were in step again.
pub(crate) enum Stop {
    Conflict(Conflict),
    /// The job ended, or the configuration is of no use.
    Inconclusive,
    /// A limit kept the members from being followed further.
    CutShort,
}

pub(crate) struct Simulation<'p, 's, 'a> {
    pub(crate) evaluator: &'p mut Evaluator<'s, 'a>,
    pub(crate) step_index: &'p StepIndex,
    pub(crate) cursors: Vec<Cursor>,
    /// The guards that hold for all members present.
    pub(super) known: FxHashSet<Guard>,
    pub(super) open: Vec<OpenCollective>,
    /// Members pause before this step.
    pub(crate) end: usize,
    /// Whether calls are passed over if it is not known who else must make them.
    pub(crate) ignores_guessed_groups: bool,
    /// Whether a loop was left early, knowing how many iterations remained, or without knowing.
    pub(crate) has_skipped: bool,
    pub(super) has_guessed: bool,
}

impl<'p, 's, 'a> Simulation<'p, 's, 'a> {
    pub(crate) fn new(
        evaluator: &'p mut Evaluator<'s, 'a>,
        step_index: &'p StepIndex,
        steps: Range<usize>,
        present: &[bool],
        known: &[Guard],
    ) -> Self {
        let cursor = |&is_present| {
            let status = if is_present { Status::Running } else { Status::Absent };
            Cursor { status, step: steps.start, loops: Vec::new(), history: Vec::new(), last: None }
        };
        let (cursors, known) = (present.iter().map(cursor).collect(), known.iter().copied().collect());
        Self {
            evaluator,
            step_index,
            cursors,
            known,
            open: Vec::new(),
            end: steps.end,
            ignores_guessed_groups: false,
            has_skipped: false,
            has_guessed: false,
        }
    }
}
