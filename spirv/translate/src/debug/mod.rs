//! Debug information, as `OpenCL.DebugInfo.100` or `NonSemantic.Shader.DebugInfo`.
//!
//! Everything that stands outside functions (sources, types, scopes, variables) is written first, and leaves a
//! [`DebugInfo`] that no longer changes. Function bodies then only look ids up in it.
//!
//! What a set cannot say, or what is malformed, is left out: only its size can stop a translation.

#![allow(non_upper_case_globals)]

mod arrays;
mod body;
mod composites;
mod emit;
mod expressions;
mod flags;
mod scopes;
mod sources;
mod types;
mod units;
mod variables;
mod walk;

use std::collections::VecDeque;

pub(crate) use body::Tracker;
pub(crate) use emit::{MAX_OPERANDS, string};
use emit::{Op, Operands, Set, SetWriter};
use expressions::Expression;
use irtool_ir::{Context, Function, GlobalId, IdMap, MdKind, MdNode, Module, Place};
use irtool_spirv::{Extension, Id};
use rustc_hash::{FxHashMap, FxHashSet};
use sources::Source;
use walk::{Entry, Later, MAX_WORK, Progress, Step};

use crate::emit::Emitter;
use crate::error::{Error, Result};

/// The ids of a module's debug information.
pub(crate) struct DebugInfo {
    set: Set,
    /// Whether expressions may use operations that the set does not list.
    extra_operations: bool,
    nodes: IdMap<MdNode, Progress>,
    /// By `DIFile`.
    sources: FxHashMap<MdNode, Source>,
    expressions: FxHashMap<Expression, Id>,
}

/// Writes the debug information that stands outside functions.
struct Describer<'m, 'o> {
    ctx: &'m Context,
    module: &'m Module,
    writer: SetWriter<'o>,
    info: DebugInfo,
    /// The compile unit that is being described, to which belongs whatever has no other scope.
    unit: MdNode,
    /// Whether `SPV_INTEL_debug_module` is allowed.
    has_intel_modules: bool,
    steps: Vec<Step>,
    later: VecDeque<Later>,
    /// By subprogram: the `OpFunction` that it describes, and whether that is a kernel.
    functions: FxHashMap<MdNode, (Id, bool)>,
    /// By global variable: the `OpVariable` that it is attached to, and its expression.
    storage: FxHashMap<MdNode, (Option<Id>, Option<MdNode>)>,
    /// What stands in for a node: the declaration of a struct that is under way, or the namespace of a module.
    stand_ins: FxHashMap<MdNode, Entry>,
    /// The typedef whose name an unnamed type takes.
    lent_names: FxHashMap<MdNode, MdNode>,
    /// By the `OpString` of their path.
    sources_by_path: FxHashMap<Id, Source>,
    /// The paths of the files whose text lacks some line or column that is referred to. Found when first needed.
    outgrown_files: Option<FxHashSet<Vec<u8>>>,
}

impl Emitter<'_> {
    /// Writes the debug information that stands outside functions, if there is any. Globals have their ids by now.
    pub(crate) fn describe_module(&mut self) -> Result<Option<DebugInfo>> {
        let (module, ctx, options) = (self.module, self.ctx, self.settings.options);
        let units = module.named_metadata("llvm.dbg.cu").iter().copied();
        let units: Vec<MdNode> = units.filter(|unit| unit.kind(ctx) == MdKind::CompileUnit).collect();
        let Some(&unit) = units.first() else { return Ok(None) };
        let mut ids = IdMap::new();
        module.globals().ids().for_each(|global| ids[global] = self.global_id(global));
        let set = Set::new(options.debug_info_version, self.out);
        let info = DebugInfo {
            set,
            extra_operations: options.extra_diexpressions || set.is_200(),
            nodes: IdMap::new(),
            sources: FxHashMap::default(),
            expressions: FxHashMap::default(),
        };
        let mut describer = Describer {
            ctx,
            module,
            writer: SetWriter::new(self.out, set),
            info,
            unit,
            has_intel_modules: self.settings.allows(Extension::SPV_INTEL_debug_module),
            steps: Vec::new(),
            later: VecDeque::new(),
            functions: FxHashMap::default(),
            storage: FxHashMap::default(),
            stand_ins: FxHashMap::default(),
            lent_names: FxHashMap::default(),
            sources_by_path: FxHashMap::default(),
            outgrown_files: None,
        };
        describer.describe_all(&units, &ids);
        if !describer.may_go_on() {
            let error = Error::unsupported(format_args!("debug information of over {MAX_WORK} operands"));
            return Err(error.at(Place::new(unit.data(ctx).pos())));
        }
        Ok(Some(describer.info))
    }
}

impl Describer<'_, '_> {
    fn describe_all(&mut self, units: &[MdNode], ids: &IdMap<GlobalId, Option<Id>>) {
        let (module, ctx) = (self.module, self.ctx);
        let variables = self.find_storage(units, ids);
        let functions = || module.functions().filter_map(|function| Some((function, ids[function.id()]?)));
        for (function, id) in functions() {
            let is_kernel = irtool_conventions::is_kernel(function.context(), function.global());
            if let Some(subprogram) = function.global().metadata(ctx, "dbg") {
                self.functions.entry(subprogram).or_insert((id, is_kernel));
            }
        }

        units.iter().for_each(|&unit| self.describe(unit));
        self.build_identity(units);
        functions().for_each(|(function, _)| self.describe_body(function));
        for (unit, variable) in variables {
            self.unit = unit;
            self.describe_global_variable(variable);
        }
        for &unit in units {
            self.unit = unit;
            self.unit_contents(unit);
        }
    }

    /// Describes all that a function's instructions refer to.
    fn describe_body(&mut self, function: Function<'_>) {
        let ctx = self.ctx;
        if let Some(subprogram) = function.global().metadata(ctx, "dbg") {
            self.enter_unit_of(subprogram);
            self.describe(subprogram);
        }
        let mut last = (None, None);
        for inst in function.instructions() {
            let Some(location) = inst.location() else { continue };
            let (scope, inlined_at) = (location.scope(ctx), location.inlined_at(ctx));
            if std::mem::replace(&mut last, (scope, inlined_at)) != (scope, inlined_at) {
                self.describe(scope);
                self.describe(inlined_at);
                self.source(location);
            }
            if let Some(record) = inst.as_debug_use() {
                self.describe(record.subject());
                record.expression().and_then(|expression| self.expression(expression));
            }
        }
    }

    fn set(&self) -> Set {
        self.info.set
    }

    fn emit(&mut self, op: Op, operands: Operands<'_>) -> Option<Entry> {
        let id = self.writer.emit(op, operands);
        Some(Entry { id, op, basic: (op == Op::DebugTypeBasic).then_some(id) })
    }
}

impl DebugInfo {
    /// The id of a node, if it is described by one of these instructions.
    fn id_if(&self, node: Option<MdNode>, ops: &[Op]) -> Option<Id> {
        self.nodes[node?].entry.filter(|entry| ops.contains(&entry.op)).map(|entry| entry.id)
    }
}
