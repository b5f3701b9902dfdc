//! Runs a program once, on terms in place of values, to get its [`Trace`].
//!
//! Both sides of a branch are run and merged where they meet, a loop's body is run for any one round, and a call is
//! run in its own context. So a term says exactly how a value follows from the ranks, wherever that is simple.

mod access;
mod calls;
mod content;
mod control;
mod fold;
mod library;
mod loops;
mod memory;
mod objects;
mod paths;
mod term;
mod trace;
mod values;

use std::rc::Rc;

use irtool_ir::{Const, IdMap, Inst};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use calls::{Budget, Entry, Frame};
pub(crate) use fold::{apply, bytes_from, holds};
pub(crate) use library::{COMM_NULL, COMM_SELF, COMM_WORLD, Model, SUB_GROUP_SIZE, UNDEFINED_COLOUR};
use loops::LoopTable;
use memory::Memory;
use objects::Objects;
pub(crate) use paths::{Fork, Guard};
pub(crate) use term::{BLOB, Operator, Term, hash, sign_extend, truncate};
pub(crate) use trace::{Action, Axis, CarriedId, Event, EventId, LoopId, Membership, Site, Trace};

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
    constants: Vec<IdMap<Const, Option<Term>>>,
    objects: Objects,
    loops: LoopTable,
    budget: Budget,
    /// The extent in each dimension of each Cartesian communicator.
    grids: FxHashMap<Term, Vec<Term>>,
    /// Whether the program starts at `main`, so that its variables have their initial values.
    is_whole: bool,
    /// Whether the instructions being run are in a critical section.
    is_critical: bool,
}

/// The trace of a program, from each of its entry points.
pub(crate) fn execute(program: &Program<'_>) -> Trace {
    let (main, kernels) = (program.main(), program.kernels());
    let mut machine = Machine {
        program,
        trace: Trace::new(),
        stack: Vec::new(),
        active: FxHashMap::default(),
        outlines: FxHashMap::default(),
        constants: vec![IdMap::new(); program.unit_count()],
        objects: Objects::default(),
        loops: LoopTable::default(),
        budget: Budget::new(program),
        grids: FxHashMap::default(),
        is_whole: main.is_some(),
        is_critical: false,
    };
    if !program.has_collectives() {
        return machine.trace;
    }
    let is_library = main.is_none() && kernels.is_empty();
    let mut memory = Memory::default();
    if is_library {
        let entry_points = program.uncalled();
        if program.functions().len() > 1 {
            program
                .constructors()
                .iter()
                .chain(&entry_points)
                .for_each(|&function| machine.learn_globals(function, &mut memory));
            machine.trace.steps.clear();
        }
        for function in entry_points {
            machine.start(function, memory.clone(), false);
        }
    } else if let Some(main) = main {
        for function in program.constructors().into_iter().chain([main]) {
            memory = machine.start(function, memory.clone(), true).unwrap_or(memory);
        }
    }
    for kernel in kernels {
        machine.start(kernel, Memory::default(), false);
    }
    // Code outside the program may call what it has the address of.
    let taken = program.address_taken();
    for &function in program.functions().iter().filter(|function| is_library || taken.contains(function)) {
        if program.communicates(function) && !machine.budget.has_run(function) {
            machine.start(function, memory.clone(), false);
        }
    }
    machine.trace.find_loops();
    machine.trace
}

impl<'m> Machine<'_, 'm> {
    /// Runs an entry point on arguments that all members share. Gives the memory at its end, if it returns.
    fn start(&mut self, function: Symbol, memory: Memory, is_serial: bool) -> Option<Memory> {
        let body = self.program.function(function)?;
        let key = self.program.name(function);
        let argument =
            |(position, &ty)| self.trace.terms.opaque((key, position), values::width(body.context(), ty), &[]);
        let args = body.arg_types().iter().enumerate().map(argument).collect();
        let guard = self.trace.paths.root(None);
        let state = State { guard, published: memory.clone(), memory, values: SmallVec::new() };
        let end = self.run(Entry { function, args, state, starts_team: !is_serial });
        self.push_step(guard, Action::Exit);
        end.map(|state| state.memory)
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
