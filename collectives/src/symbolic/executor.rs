//! The state of a symbolic run, and the steps that all rules are made of.

use std::rc::Rc;

use indexmap::IndexSet;
use irtool_ir::{Inst, Instruction, Op, Value, ValueKind};
use irtool_passes::Analyses;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::budget::Budget;
use super::frame::{Frame, LoopTable};
use super::state::State;
use crate::limit::{Limit, Meter};
use crate::memory::{Accessor, Heap, ObjectId};
use crate::program::{FunctionInfo, IndirectCallees, Program, Summaries, Symbol};
use crate::term::{EventId, Operator, Site, SourceId, Term, type_width};
use crate::trace::{Action, Gap, Guard, Source, Step, Trace};

/// The files above this one add its rules, and each calls only those below it: `merge`, `control` and `sharing`, then
/// `models`, `recursion` and `skipped`, then `instructions` and `calls`, `blocks`, `loops`, `run` and `entry_points`.
pub(super) struct Executor<'p, 'm> {
    pub(super) program: &'p Program<'m>,
    pub(super) summaries: Summaries<'p, 'm>,
    pub(super) indirect_callees: IndirectCallees,
    pub(super) trace: Trace,
    pub(super) stack: Vec<Frame<'m>>,
    /// The places on the stack of each function's frames.
    pub(super) active: FxHashMap<Symbol, SmallVec<[usize; 2]>>,
    pub(super) infos: FxHashMap<Symbol, Rc<FunctionInfo>>,
    /// The analyses of each module.
    pub(super) analyses: Vec<Analyses>,
    pub(super) heap: Heap<'p, 'm>,
    pub(super) loops: LoopTable,
    pub(super) budget: Budget,
    /// The calls without collectives that were not followed, and all that those may call.
    pub(super) skipped: IndexSet<Gap, FxBuildHasher>,
    pub(super) skipped_functions: FxHashSet<Symbol>,
    pub(super) meter: Meter,
    /// The extent in each dimension of each Cartesian communicator.
    pub(super) grids: FxHashMap<Term, Vec<Term>>,
    /// The memory of each window.
    pub(super) windows: FxHashMap<Term, Term>,
    /// The address, length and width of what each persistent collective delivers to all.
    pub(super) persistent: FxHashMap<EventId, (Term, Option<i64>, u8)>,
    /// The size that the next team was asked to have, and that all were.
    pub(super) next_shape: Option<[u64; 3]>,
    pub(super) usual_shape: Option<[u64; 3]>,

    /// Whether the instructions being run are in a critical section.
    pub(super) is_critical: bool,
}

impl<'p, 'm> Executor<'p, 'm> {
    pub(super) fn new(program: &'p Program<'m>) -> Self {
        let summaries = Summaries::new(program);
        Self {
            program,
            indirect_callees: IndirectCallees::new(program, &summaries),
            summaries,
            trace: Trace::new(),
            stack: Vec::new(),
            active: FxHashMap::default(),
            infos: FxHashMap::default(),
            analyses: (0..program.unit_count()).map(|_| Analyses::new()).collect(),
            heap: Heap::new(program),
            loops: LoopTable::default(),
            budget: Budget::new(program),
            skipped: IndexSet::default(),
            skipped_functions: FxHashSet::default(),
            meter: Meter::default(),
            grids: FxHashMap::default(),
            windows: FxHashMap::default(),
            persistent: FxHashMap::default(),
            next_shape: None,
            usual_shape: None,

            is_critical: false,
        }
    }

    pub(super) fn frame(&self) -> &Frame<'m> {
        self.stack.last().expect("instructions only run in a frame")
    }

    pub(super) fn frame_mut(&mut self) -> &mut Frame<'m> {
        self.stack.last_mut().expect("instructions only run in a frame")
    }

    pub(super) fn site(&self, inst: Inst) -> Site {
        Site { context: self.frame().context, inst }
    }

    pub(super) fn push_step(&mut self, guard: Guard, action: Action) {
        self.trace.steps.push(Step { guard, action });
    }

    /// Notes that something at an instruction of the current frame is not checked.
    pub(super) fn leave_out(&mut self, limit: Limit, inst: Inst) {
        self.trace.gaps.insert(Gap { limit, site: self.site(inst) });
    }

    /// Ends a path with a last step.
    pub(super) fn stop(&mut self, state: State, action: Action) {
        let (paths, steps) = (&mut self.trace.paths, self.trace.steps.len() + 1);
        if let Some(parent) = paths[state.guard].parent.filter(|_| paths[state.guard].fork.is_some()) {
            paths.forbid(&self.trace.terms, parent, steps, paths[state.guard].literal);
        }
        paths.close(state.guard);
        self.push_step(state.guard, action);
    }

    /// The work that has been done.
    pub(super) fn work(&self) -> usize {
        self.meter.spent() + self.trace.terms.work()
    }

    pub(super) fn value(&mut self, value: Value) -> Term {
        let (frame, unit) = (self.frame(), self.frame().symbol.unit);
        match value.kind() {
            ValueKind::Inst(inst) => frame.values[inst.index()],
            ValueKind::Arg(arg) => frame.args.get(arg.index()).copied().unwrap_or(Term::UNDEFINED),
            ValueKind::Const(constant) => self.heap.constants.term(&mut self.trace.terms, unit, constant),
            _ => Term::UNDEFINED,
        }
    }

    pub(super) fn access(&mut self) -> Accessor<'_, 'p, 'm> {
        Accessor { program: self.program, heap: &mut self.heap, trace: &mut self.trace, meter: &mut self.meter }
    }

    pub(super) fn load(&mut self, state: &State, address: Term, size: i64) -> Term {
        self.access().load(&state.memory, address, size)
    }

    pub(super) fn store(&mut self, state: &mut State, address: Term, size: i64, value: Term) {
        self.access().store(&mut state.memory, address, size, value)
    }

    /// The address and the object that an instruction allocates, not yet written.
    pub(super) fn allocate(&mut self, inst: Instruction<'m>, state: &mut State) -> (Term, ObjectId) {
        let bits = if inst.ty().is_pointer(inst.context()) { type_width(inst.context(), inst.ty()) } else { 64 };
        let address = self.trace.terms.make(Operator::Allocation(self.site(inst.id())), bits, &[]);
        let object = self.access().object(address);
        state.memory.reset(object);
        // One object stands for those of all iterations, which may hold something else than the latest.
        if self.loops.innermost().is_some() && !matches!(inst.op(), Op::Alloca { .. }) {
            self.heap.escapes.let_object_escape(address);
        }
        (address, object)
    }

    /// An output of an instruction that differs between threads, and perhaps between processes.
    pub(super) fn varying(
        &mut self,
        inst: Instruction<'m>,
        output: usize,
        by_process: bool,
        bits: u8,
        otherwise: Option<Term>,
    ) -> Term {
        let within = self.loops.innermost();
        let source =
            Source { site: self.site(inst.id()), output: output as u32, by_process, team: self.frame().team, within };
        let id = SourceId(self.trace.sources.insert_full(source).0 as u32);
        self.trace.terms.make_in_loop(Operator::Varying(id), bits, otherwise.as_slice(), within)
    }

    /// Where the type of the exception in flight is kept.
    pub(super) fn exception_type_address(&mut self) -> Term {
        self.trace.terms.opaque("exception", 64, &[])
    }

    /// Whether a rank or another source of differences goes into a term.
    pub(super) fn may_differ(&mut self, term: Term) -> bool {
        self.find_in(term, |operator| matches!(operator, Operator::Index { .. } | Operator::Varying(_))).is_some()
    }

    /// The first operator of some sort that goes into a term.
    pub(super) fn find_in(&mut self, term: Term, is_wanted: impl Fn(Operator) -> bool) -> Option<Operator> {
        let mut found = None;
        self.trace.walk(&[term], usize::MAX, |term| {
            self.meter.spend(1);
            found = found.or(Some(self.trace.terms[term].operator).filter(|&operator| is_wanted(operator)));
            found.is_none()
        });
        found
    }
}
