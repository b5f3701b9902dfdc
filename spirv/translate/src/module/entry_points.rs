//! Entry points and their execution modes.

use std::cell::LazyCell;

use irtool_ir::{Function, GlobalId, Metadata, Type};
use irtool_spirv::{ExecutionMode, Id, Op, OperandList, Operands};

use super::ModuleWriter;
use crate::error::{Error, Result};
use crate::opencl::{EXECUTION_MODEL, FLOAT_MODES, HINTS, SIZES, vector_type_hint};
use crate::options::FpContract;
use crate::plan::{Plan, callee};

/// What `!RegisterAllocMode` holds for each number of threads on an execution unit.
const THREADS_PER_UNIT: [u32; 3] = [0, 8, 4];

impl ModuleWriter<'_> {
    /// Makes the constructors and destructors of globals entry points, which the runtime runs by their execution modes.
    pub(super) fn declare_structors(&mut self) -> Result<()> {
        for (name, mode) in
            [("llvm.global_ctors", ExecutionMode::Initializer), ("llvm.global_dtors", ExecutionMode::Finalizer)]
        {
            let list = self.module.find_global(name).and_then(|list| self.module[list].initializer());
            for row in list.map_or(&[][..], |list| list.operands(self.ctx)) {
                let function =
                    row.member(self.ctx, 1).and_then(|it| it.strip_pointer_casts(self.ctx).as_global(self.ctx));
                let Some(function) =
                    function.filter(|&it| !self.settings.keeps_structor_lists() || self.entry_point(it).is_some())
                else {
                    continue;
                };
                let is_defined = !self.module[function].is_declaration();
                let Some((_, header)) = self.emit.functions.to_mut()[function].as_mut().filter(|_| is_defined) else {
                    let place = self.module[function].place(self.ctx);
                    return Err(
                        Error::unsupported(format_args!("a function of `@{name}` that is not defined here")).at(place)
                    );
                };
                let entry = *header.entry.get_or_insert_with(|| self.emit.out.id());
                self.out.execution_mode(entry, mode);
            }
        }
        Ok(())
    }

    pub(super) fn declare_entry_point(&mut self, id: GlobalId) -> Result<()> {
        let Some(entry) = self.entry_point(id) else { return Ok(()) };
        let (ctx, kernel) = (self.ctx, &self.module[id]);
        if kernel.value_type().as_function(ctx).is_some_and(|ty| ty.result() != Type::VOID) {
            return Err(Error::unsupported("a kernel that returns a value"));
        }
        if kernel.name().is_none() {
            return Err(Error::unsupported("an entry point with no name"));
        }
        self.emit.out.entry_point(EXECUTION_MODEL, entry, self.public_name(id)?, &[]);

        for (kind, mode, count) in SIZES {
            let Some(node) = kernel.metadata(ctx, kind) else { continue };
            let sizes =
                Vec::from_iter((0..count).map(|at| node.operand(ctx, at).as_u64(ctx).map_or(1, |it| it as u32)));
            if mode == ExecutionMode::LocalSize && sizes.contains(&0) {
                return Err(Error::unsupported(format_args!("a size of zero in `!{kind}`")));
            }
            self.execution_mode(entry, mode, sizes);
        }
        let hinted = kernel.metadata(ctx, "vec_type_hint").and_then(|node| node.operand(ctx, 0).as_const());
        if let Some(hint) = hinted.and_then(|value| vector_type_hint(ctx, value.ty(ctx))) {
            self.execution_mode(entry, ExecutionMode::VecTypeHint, hint);
        }
        let may_contract = match self.settings.options.fp_contract {
            FpContract::On => !self.plan.facts(id).forbids_contraction,
            FpContract::Off => false,
            FpContract::Fast => true,
        };
        if !may_contract {
            self.execution_mode(entry, ExecutionMode::ContractionOff, ());
        }
        let mode = kernel.metadata(ctx, "RegisterAllocMode").and_then(|node| node.operand(ctx, 0).as_u64(ctx));
        if let Some(threads) = mode.and_then(|mode| THREADS_PER_UNIT.get(mode as usize)) {
            self.user_semantic(entry, &format!("num-thread-per-eu {threads}"));
        }
        self.hooks.iter().try_for_each(|hooks| hooks.execution_modes(self, id, entry))
    }

    /// Adds an execution mode that the kernel implies, unless `!spirv.ExecutionMode` states it.
    pub(crate) fn execution_mode(&mut self, entry: Id, mode: ExecutionMode, parameters: impl Operands) {
        if !self.stated_modes.contains(&(entry, mode)) {
            let mut list = OperandList::new();
            list.push(parameters);
            self.add_execution_mode(entry, mode, &list);
        }
    }

    fn add_execution_mode(&mut self, entry: Id, mode: ExecutionMode, parameters: &OperandList) {
        if !self.hooks.iter().any(|hooks| hooks.replace_execution_mode(self, entry, mode, parameters.words())) {
            self.out.execution_mode(entry, (mode, parameters));
        }
    }

    /// Applies `!spirv.ExecutionMode`, whose nodes hold a kernel, a mode and its parameters.
    ///
    /// Compilers write it without knowing the options, so a mode of an extension that is off is left out where no
    /// result can show that.
    pub(super) fn explicit_execution_modes(&mut self) -> Result<()> {
        let (module, plan) = (self.module, self.plan);
        let uses_floats = LazyCell::new(|| module.functions().any(|function| may_use_floats(plan, function)));
        for node in self.module.named_metadata("spirv.ExecutionMode") {
            let [function, mode, parameters @ ..] = node.operands(self.ctx) else { continue };
            let function = function.as_const().and_then(|it| it.strip_pointer_casts(self.ctx).as_global(self.ctx));
            let Some((function, entry)) = function.and_then(|id| Some((id, self.entry_point(id)?))) else { continue };
            let added = self.explicit_execution_mode(entry, *mode, parameters, || *uses_floats);
            added.map_err(|error| error.at(self.module[function].place(self.ctx)))?;
        }
        Ok(())
    }

    fn explicit_execution_mode(
        &mut self,
        entry: Id,
        mode: Metadata,
        parameters: &[Metadata],
        uses_floats: impl Fn() -> bool,
    ) -> Result<()> {
        let mode = ExecutionMode(mode.as_u64(self.ctx).map_or(u32::MAX, |mode| mode as u32));
        let grammar = mode.entry().ok_or_else(|| Error::new(format_args!("unknown execution mode {}", mode.0)))?;
        if !self.settings.provides(Some(grammar)) {
            let width = parameters.first().and_then(|width| width.as_u64(self.ctx)).unwrap_or(0);
            let is_unseen = |row: &(_, &[u64])| row.0 == mode && (row.1.contains(&width) || !uses_floats());
            if mode == ExecutionMode::FPFastMathDefault {
                // OpenCL takes no other liberty by default.
                self.execution_mode(entry, ExecutionMode::ContractionOff, ());
                return Ok(());
            } else if HINTS.contains(&mode) || FLOAT_MODES.iter().any(is_unseen) {
                return Ok(());
            }
        }
        // If the options do not allow it, inference says which would.
        self.stated_modes.insert((entry, mode));
        match self.parameters(grammar, parameters)? {
            (parameters, true) => _ = self.out.emit_void(Op::ExecutionModeId, (entry, mode, parameters)),
            (parameters, false) => self.add_execution_mode(entry, mode, &parameters),
        }
        Ok(())
    }

    /// Adds an execution mode that is only a hint, if the options allow it.
    pub(crate) fn mode_hint(&mut self, entry: Id, mode: ExecutionMode, parameters: impl Operands) {
        if self.settings.provides(mode.entry()) {
            self.execution_mode(entry, mode, parameters);
        }
    }
}

/// Whether a function has a float anywhere, or calls something that is not in the module.
fn may_use_floats(plan: &Plan<'_>, function: Function<'_>) -> bool {
    let is_float = |ty: Type| ty.scalar(function.context()).is_float();
    let is_known = |id: GlobalId| plan.facts(id).is_builtin || !function.globals()[id].is_declaration();
    function.instructions().any(|inst| {
        is_float(inst.ty())
            || inst.operands().iter().any(|&operand| is_float(function.type_of(operand)))
            || inst.as_call().is_some_and(|call| !callee(call).is_some_and(is_known))
    })
}
