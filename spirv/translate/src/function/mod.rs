//! The writer of functions, and what it knows of blocks, memory and atomics. [`crate::body`] drives it.

mod atomics;
mod control;
mod hooks;
mod loops;
mod lowering;
mod mask;
mod memory;
mod specialized_arrays;

use std::ops::{Deref, DerefMut};

use irtool_ir::{Block, Function, GlobalId, IdMap, Inst, MdNode, Value, ValueKind};
use irtool_passes::Analyses;
use irtool_spirv::{Id, Op, OperandList};
use rustc_hash::FxHashMap;

pub(crate) use hooks::FunctionHooks;
pub(crate) use lowering::{BuiltinHooks, Candidate, ConstrainedForm, IntrinsicForm, Lowering};
pub(crate) use mask::Mask;

use crate::debug::{DebugInfo, Tracker};
use crate::emit::Emitter;
use crate::error::{Error, Result};

/// What the writers of functions share, beside the plan.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'m> {
    pub(crate) hooks: &'m [&'m dyn FunctionHooks],
    pub(crate) builtins: &'m FxHashMap<GlobalId, Lowering>,
    pub(crate) debug_info: Option<&'m DebugInfo>,
}

/// Writes a run of functions, one after another. It is an [`Emitter`] too.
pub(crate) struct FunctionWriter<'m> {
    pub(crate) emit: Emitter<'m>,
    pub(crate) shared: Shared<'m>,
    pub(crate) state: State<'m>,
    /// These two keep their memory from one function to the next.
    labels: IdMap<Block, Option<Id>>,
    phis: control::Phis,
}

/// What is remembered while one function is written.
#[derive(Default)]
pub(crate) struct State<'m> {
    result_type: Option<Id>,
    loops: loops::Loops,
    analyses: Analyses,
    variable_count: u32,
    pub(crate) debug: Option<Tracker<'m>>,
    /// The block and the operands of each `OpSampledImage` that a call stands for.
    pub(crate) sampled_images: FxHashMap<Id, (Option<Id>, OperandList)>,
    /// The ids that instructions have been promised before their turn.
    pub(crate) promised: FxHashMap<Inst, Id>,
    /// An instruction whose result is a cast, and the operation under that, which takes its decorations.
    pub(crate) operation: Option<(Inst, Id)>,
    /// The alias domains, scopes and lists that have been declared. They say nothing of the accesses in another function.
    pub(crate) alias_scopes: FxHashMap<(Op, MdNode), Id>,
    /// The arrays that the members of each `!llvm.index.group` index, if a loop has asked.
    pub(crate) index_groups: Option<FxHashMap<MdNode, Vec<Value>>>,
}

impl<'m> Deref for FunctionWriter<'m> {
    type Target = Emitter<'m>;

    #[inline]
    fn deref(&self) -> &Emitter<'m> {
        &self.emit
    }
}

impl DerefMut for FunctionWriter<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.emit
    }
}

impl<'m> FunctionWriter<'m> {
    pub(crate) fn new(emit: Emitter<'m>, shared: Shared<'m>) -> Self {
        Self { emit, shared, state: State::default(), labels: IdMap::new(), phis: control::Phis::default() }
    }

    /// Starts on the body of a function whose parameters have been added.
    pub(crate) fn begin_body(&mut self, function: Function<'m>, args: Vec<Id>, result_type: Id) {
        let Emitter { locals, out, plan, .. } = &mut self.emit;
        (locals.function, locals.args, locals.emits_code) = (Some(function), args, true);
        locals.pointees = Some(&plan.facts(function.id()).pointees);
        locals.values.clear();
        locals.values.resize(function.inst_capacity(), None);
        locals.passed_over.clear();
        locals.annotated.clear();
        self.state = State { result_type: Some(result_type), ..State::default() };
        self.labels.clear();
        function.blocks().for_each(|block| self.labels[block] = Some(out.id()));
        self.phis.prepare(function);
        self.find_loops(function);
    }

    pub(crate) fn end_body(&mut self) {
        self.complete_phis();
        self.complete_loops();
        (self.emit.locals.function, self.emit.locals.emits_code) = (None, false);
    }

    /// The id of a pointer for an operand that may refer forwards, whether or not it has been translated.
    pub(crate) fn future_value(&mut self, value: Value) -> Result<Id> {
        match value.kind() {
            ValueKind::Inst(inst) if self.locals.passed_over.contains_key(&inst) => Err(self.missing(value)),
            ValueKind::Inst(inst) if self.known_value(value).is_none() && !self.is_builtin_address(value) => {
                Ok(*self.state.promised.entry(inst).or_insert_with(|| self.emit.out.id()))
            }
            _ => self.outside_code(|t| t.value(value)),
        }
    }

    pub(crate) fn label(&self, block: Block) -> Result<Id> {
        self.labels[block].ok_or_else(|| Error::new("a branch leads to a block that is not in the function"))
    }
}
