//! Runs a program once, on terms in place of values, to get its [`Trace`].
//!
//! Both sides of a branch are run and merged where they meet, a loop's body is run for any one round, and a call is
//! run in its own context. So a term says exactly how a value follows from the ranks, wherever that is simple.

mod access;
mod budget;
mod calls;
mod content;
mod control;
mod entry_points;
mod escapes;
mod fold;
mod library;
mod loops;
mod memory;
mod objects;
mod paths;
mod pointers;
mod recursion;
mod term;
mod trace;
mod values;

use std::rc::Rc;

use irtool_ir::{Const, IdMap, Inst};
use irtool_passes::Analyses;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use budget::Budget;
use calls::Frame;
pub(crate) use entry_points::execute;
use escapes::Escapes;
pub(crate) use fold::{apply, bytes_from, holds};
pub(crate) use library::{COMM_NULL, COMM_SELF, COMM_WORLD, Model, SUB_GROUP_SIZE, UNDEFINED_COLOUR, reduce};
use loops::LoopTable;
use memory::Memory;
use objects::Objects;
pub(crate) use paths::{Fork, Guard};
pub(crate) use term::{BLOB, Operator, Term, hash, sign_extend, truncate};
pub(crate) use trace::{Action, Axis, CarriedId, Event, EventId, Gap, LoopId, Membership, Site, Trace};

use crate::Limit;
use crate::program::{Outline, Program, Symbol};

/// Where the members of one guard stand.
#[derive(Clone)]
struct State {
    guard: Guard,
    memory: Memory,
    /// The memory as it was at the team's last barrier.
    published: Memory,
    /// What goes along an edge: the inputs of phis, or the result of a call.
    values: SmallVec<[Term; 2]>,
}

struct Machine<'p, 'm> {
    program: &'p Program<'m>,
    trace: Trace,
    stack: Vec<Frame<'m>>,
    /// The places on the stack of each function's frames.
    active: FxHashMap<Symbol, SmallVec<[usize; 2]>>,
    outlines: FxHashMap<Symbol, Rc<Outline>>,
    /// The analyses, and the term of each constant, of each module.
    analyses: Vec<Analyses>,
    constants: Vec<IdMap<Const, Option<Term>>>,
    objects: Objects,
    escapes: Escapes,
    loops: LoopTable,
    budget: Budget,
    /// The extent in each dimension of each Cartesian communicator.
    grids: FxHashMap<Term, Vec<Term>>,
    /// The memory of each window.
    windows: FxHashMap<Term, Term>,
    /// The address, length and width of what each persistent collective delivers to all.
    persistent: FxHashMap<EventId, (Term, Option<i64>, u8)>,
    /// The size that the next team was asked to have, and that all were.
    next_shape: Option<[u64; 3]>,
    usual_shape: Option<[u64; 3]>,
    /// Whether the program starts at `main`, so that its variables have their initial values.
    is_whole: bool,
    /// Whether the instructions being run are in a critical section.
    is_critical: bool,
}

impl<'p, 'm> Machine<'p, 'm> {
    fn new(program: &'p Program<'m>) -> Self {
        Self {
            program,
            trace: Trace::new(),
            stack: Vec::new(),
            active: FxHashMap::default(),
            outlines: FxHashMap::default(),
            analyses: (0..program.unit_count()).map(|_| Analyses::new()).collect(),
            constants: vec![IdMap::new(); program.unit_count()],
            objects: Objects::default(),
            escapes: Escapes::default(),
            loops: LoopTable::default(),
            budget: Budget::new(program),
            grids: FxHashMap::default(),
            windows: FxHashMap::default(),
            persistent: FxHashMap::default(),
            next_shape: None,
            usual_shape: None,
            is_whole: program.main().is_some(),
            is_critical: false,
        }
    }

    fn frame(&self) -> &Frame<'m> {
        self.stack.last().expect("instructions only run in a frame")
    }

    fn frame_mut(&mut self) -> &mut Frame<'m> {
        self.stack.last_mut().expect("instructions only run in a frame")
    }

    fn site(&self, inst: Inst) -> Site {
        Site { context: self.frame().context, inst }
    }

    fn push_step(&mut self, guard: Guard, action: Action) {
        self.trace.steps.push(trace::Step { guard, action });
    }

    /// Notes that something at an instruction of the current frame is not checked.
    fn leave_out(&mut self, limit: Limit, inst: Inst) {
        self.trace.gaps.insert(Gap { limit, site: self.site(inst) });
    }

    /// Ends a path with a last step.
    fn stop(&mut self, state: State, action: Action) {
        let (paths, steps) = (&mut self.trace.paths, self.trace.steps.len() + 1);
        if let Some(parent) = paths[state.guard].parent.filter(|_| paths[state.guard].fork.is_some()) {
            paths.forbid(&self.trace.terms, parent, steps, paths[state.guard].literal);
        }
        paths.close(state.guard);
        self.push_step(state.guard, action);
    }
}
