//! Where a program starts, and with what: `main`, its kernels, or each function that a library offers.

use irtool_ir::dwarf::{DW_TAG_class_type, DW_TAG_pointer_type, DW_TAG_reference_type, DW_TAG_structure_type};
use irtool_ir::{Context, Field, Function, MdKind, Metadata};
use smallvec::SmallVec;

use super::executor::Executor;
use super::state::{Entry, State};
use crate::memory::{Globals, Memory, ObjectId};
use crate::program::{Program, Symbol};
use crate::term::{ContextId, Operator, Site, Term, hash, type_width};
use crate::trace::{Action, Trace};

/// A type is looked for under this many typedefs and qualifiers.
const MAX_TYPEDEFS: usize = 16;

/// The trace of a program, from each of its entry points.
pub(crate) fn execute(program: &Program<'_>) -> Trace {
    let mut executor = Executor::new(program);
    if !program.has_collectives() {
        return executor.trace;
    }
    let (main, kernels) = (program.main(), program.kernels());
    let is_library = main.is_none() && kernels.is_empty();
    let memory = match main {
        Some(main) => executor.run_main(main),
        None if is_library => executor.run_library(),
        None => Memory::default(),
    };
    for kernel in kernels {
        executor.next_shape = program.function(kernel).and_then(required_shape);
        executor.start(kernel, Memory::default(), false);
    }
    // Code outside the program may call what it has the address of.
    executor.heap.escapes.let_globals_escape(Globals::All);
    let taken = program.address_taken();
    for &function in program.functions().iter().filter(|function| is_library || taken.contains(function)) {
        if executor.summaries.communicates(function) && !executor.budget.has_run(function) {
            executor.start(function, memory.clone(), false);
        }
    }
    executor.leave_out_taints(&executor.deciding_terms());
    executor.trace.find_loops();
    executor.trace
}

impl Executor<'_, '_> {
    /// Gives the memory at the end.
    fn run_main(&mut self, main: Symbol) -> Memory {
        let mut memory = Memory::default();
        for function in self.program.constructors().into_iter().chain([main]) {
            memory = self.start(function, memory.clone(), true).map_or(memory, |end| end.memory);
        }
        memory
    }

    /// Gives the memory that each function starts with.
    fn run_library(&mut self) -> Memory {
        let (entry_points, mut memory) = (self.program.uncalled(), Memory::default());
        if self.program.functions().len() > 1 {
            for &function in self.program.constructors().iter().chain(&entry_points) {
                self.learn_from(function, &mut memory);
            }
            self.trace.steps.clear();
        }
        for function in entry_points {
            self.start(function, memory.clone(), false);
        }
        memory
    }

    /// Runs an entry point on arguments that all members share. Gives the state in which it returns.
    fn start(&mut self, function: Symbol, memory: Memory, is_serial: bool) -> Option<State> {
        let body = self.program.function(function)?;
        let records = self.records(body);
        let argument = |(position, &ty): (usize, _)| {
            let own = || {
                self.trace.terms.opaque((self.program.name(function), position), type_width(body.context(), ty), &[])
            };
            records.get(position + 1).copied().flatten().unwrap_or_else(own)
        };
        let args = body.arg_types().iter().enumerate().map(argument).collect();
        let guard = self.trace.paths.root(None);
        let state = State { guard, at_barrier: memory.clone(), memory, values: SmallVec::new() };
        let end = self.run(Entry { function, args, state, starts_team: !is_serial });
        if let Some(end) = end.as_ref().filter(|_| is_serial && body.return_type().is_int(body.context())) {
            self.fail_by_status(function, end);
        }
        self.push_step(guard, Action::Exit);
        end
    }

    /// A process that returns anything but zero from `main` ends the job, as one that passes it to `exit` does.
    fn fail_by_status(&mut self, main: Symbol, end: &State) -> Option<()> {
        let context = ContextId(self.trace.contexts.get_index_of(&(None, main))? as u32);
        let site = Site { context, inst: self.program.function(main)?.insts().next()? };
        let terms = &mut self.trace.terms;
        let succeeds = terms.equals(*end.values.first()?, 0);
        let literals = [terms.not(succeeds), succeeds];
        let failing = self.trace.paths.fork(terms, end.guard, site, &literals)[0];
        self.push_step(failing, Action::Abort);
        Some(())
    }

    /// For the result and each argument of a function of a library, the one object that stands for all the structs
    /// of the type that it points to. That is how a rank gets from a constructor to a method. It takes debug
    /// information.
    fn records(&mut self, function: Function<'_>) -> Vec<Option<Term>> {
        let ctx = function.context();
        let signature = function.global().metadata(ctx, "dbg").and_then(|subprogram| subprogram.node(ctx, Field::Type));
        let types = signature
            .map(|signature| signature.list(ctx, Field::Types))
            .filter(|types| types.len() == function.arg_types().len() + 1);
        let mut records = Vec::new();
        for &ty in types.unwrap_or_default() {
            let record = record_key(ctx, ty).map(|key| self.trace.terms.opaque(key, 64, &[]));
            // Two arguments are never the same object.
            records.push(record.filter(|_| !records.iter().skip(1).any(|&earlier| earlier == record)));
        }
        records
    }

    /// Runs a function of a library to see what it leaves for the others, in global variables and in structs.
    fn learn_from(&mut self, function: Symbol, lasting: &mut Memory) -> Option<()> {
        let end = self.start(function, lasting.clone(), false)?;
        let records = self.records(self.program.function(function)?);
        for object in lasting.changes(&end.memory) {
            let base = self.heap.objects.base(object);
            if matches!(self.trace.terms[base].operator, Operator::Symbol(_) | Operator::Allocation(_))
                || records.contains(&Some(base))
            {
                self.keep(lasting, object, &end.memory, object);
            }
        }
        let made = self.access().targets(*end.values.first()?).into_iter().find(|target| target.offset == 0)?;
        let [record, made] = [(*records.first()?)?, made.base].map(|base| self.access().object(base));
        self.keep(lasting, record, &end.memory, made);
        Some(())
    }

    /// Copies what was written to one object to another, but for constants: they may well be overwritten by the time
    /// that another function is called.
    fn keep(&mut self, lasting: &mut Memory, to: ObjectId, memory: &Memory, from: ObjectId) {
        let (terms, untouched) = (&mut self.trace.terms, Memory::default());
        let written = self.heap.objects.content(memory, from);
        for slot in self.heap.objects.content(&untouched, from).changes(terms, written) {
            let value = written.get(terms, slot);
            if terms.as_constant(value).is_none() {
                self.heap.objects.content_mut(lasting, to).set(terms, slot, value);
            }
        }
    }
}

/// What tells the struct or class that a type points to from all others.
fn record_key(ctx: &Context, ty: Metadata) -> Option<u64> {
    let chain = std::iter::successors(ty.as_node(), |node| {
        node.node(ctx, Field::BaseType).filter(|_| node.kind(ctx) == MdKind::DerivedType)
    });
    let chain: Vec<_> = chain.take(MAX_TYPEDEFS).collect();
    let pointers = chain.iter().filter(|node| [DW_TAG_pointer_type, DW_TAG_reference_type].contains(&node.tag(ctx)));
    let record = chain.last().filter(|node| [DW_TAG_structure_type, DW_TAG_class_type].contains(&node.tag(ctx)))?;
    // Open MPI's handles point to structs that are only declared, and two of them may well differ.
    (pointers.count() == 1 && !record.list(ctx, Field::Elements).is_empty())
        .then(|| hash((record.name(ctx), record.line(ctx))))
}

/// The size that a kernel demands of its work-groups.
fn required_shape(kernel: Function<'_>) -> Option<[u64; 3]> {
    let ctx = kernel.context();
    let node = kernel.global().metadata(ctx, "reqd_work_group_size")?;
    Some([0, 1, 2].map(|dimension| node.operand(ctx, dimension).as_u64(ctx).unwrap_or(1)))
}
