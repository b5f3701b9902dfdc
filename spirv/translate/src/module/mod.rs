//! The writer of the module: the order of the steps, entry points, and what is checked at the end.

mod entry_points;
mod functions;
mod hooks;

use std::ops::{Deref, DerefMut};

use irtool_ir::{GlobalId, Place};
use irtool_spirv::{Decoration as D, ExecutionMode, Id, InferError, Instruction, Location, Op, Renumbering, Section};
use rustc_hash::FxHashSet;

pub(crate) use hooks::ModuleHooks;

use crate::emit::{Emitter, Origins};
use crate::error::{self, Error, Result};
use crate::function::Shared;

/// Writes all that stands outside functions. It is an [`Emitter`] too.
pub(crate) struct ModuleWriter<'m> {
    pub(crate) emit: Emitter<'m>,
    hooks: &'m [&'m dyn ModuleHooks],
    /// The execution modes that metadata spells out, by entry point.
    pub(crate) stated_modes: FxHashSet<(Id, ExecutionMode)>,
    /// For each run of functions, where its ids come from.
    runs: Vec<(Origins, Renumbering)>,
}

impl<'m> Deref for ModuleWriter<'m> {
    type Target = Emitter<'m>;

    fn deref(&self) -> &Emitter<'m> {
        &self.emit
    }
}

impl DerefMut for ModuleWriter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.emit
    }
}

impl<'m> ModuleWriter<'m> {
    pub(crate) fn new(emit: Emitter<'m>, hooks: &'m [&'m dyn ModuleHooks]) -> Self {
        Self { emit, hooks, stated_modes: FxHashSet::default(), runs: Vec::new() }
    }

    /// Writes the whole module. `shared` is for the writers of functions, and gets the debug information here.
    pub(crate) fn write(mut self, shared: Shared<'_>) -> Result<()> {
        self.for_each_global(|t, id| t.declare_function(id))?;
        self.declare_structors()?;
        self.for_each_global(|t, id| t.declare_variable(id))?;
        let debug_info = self.describe_module()?;
        self.define_functions(Shared { debug_info: debug_info.as_ref(), ..shared })?;
        self.explicit_execution_modes()?;
        self.for_each_global(Self::declare_entry_point)?;
        self.global_annotations()?;
        self.hooks.iter().try_for_each(|hooks| hooks.finish(&mut self))?;
        self.check_shader_rules()?;
        self.checkpoint()?;
        self.emit.out.infer(&self.emit.settings.target).map_err(|cause| self.refusal(&cause))?;
        self.out.complete_interfaces();
        Ok(())
    }

    fn for_each_global(&mut self, mut step: impl FnMut(&mut Self, GlobalId) -> Result<()>) -> Result<()> {
        for (id, global) in self.module.globals().iter() {
            self.emit.origins.enter_global(self.emit.out.bound(), Some(id));
            step(self, id).and_then(|()| self.checkpoint()).map_err(|error| error.at(global.place(self.ctx)))?;
        }
        self.emit.origins.enter_global(self.emit.out.bound(), None);
        Ok(())
    }

    /// The global or the instruction that an id was made for.
    fn place_of(&self, id: Id) -> Option<Place> {
        match self.runs.iter().find_map(|(origins, numbers)| Some((origins, numbers.original(id)?))) {
            Some((origins, id)) => origins.place_of(self.module, id),
            None => self.origins.place_of(self.module, id),
        }
    }

    /// The error for an instruction that the options do not allow.
    fn refusal(&self, cause: &InferError) -> Error {
        let function = match cause.site().location() {
            Location::Function(id, _) => Some(id),
            _ => None,
        };
        let place = cause.site().id().or(function).and_then(|id| self.place_of(id));
        error::from_inference(cause).at(place.unwrap_or_default())
    }

    /// `Shader` brings rules that the code of kernels does not follow.
    fn check_shader_rules(&self) -> Result<()> {
        let Some(decoration) = self.shader_decoration else { return Ok(()) };
        let refusal = |what| {
            let needs = format_args!("the decoration {decoration} needs the capability Shader");
            Error::new(format_args!("{needs}, which a kernel's module cannot have with {what}"))
        };
        let branches = |it: Instruction<'_>| matches!(it.op(), Op::Branch | Op::BranchConditional | Op::Switch);
        if let Some(function) = self.out.functions().find(|function| function.instructions().any(branches)) {
            return Err(refusal("branches").at(self.place_of(function.id()).unwrap_or_default()));
        }
        let is_rounding = |it: Instruction<'_>| it.op() == Op::Decorate && it.input(1) == Some(D::FPRoundingMode.0);
        if self.out.section(Section::Decorations).any(is_rounding) { Err(refusal("rounding modes")) } else { Ok(()) }
    }

    /// Applies the entries of `@llvm.global.annotations`.
    fn global_annotations(&mut self) -> Result<()> {
        let Some(variable) = self.module.find_global("llvm.global.annotations") else { return Ok(()) };
        let variable = &self.module[variable];
        for entry in variable.initializer().map_or(&[][..], |entries| entries.operands(self.ctx)) {
            let &[pointer, text, ref rest @ ..] = entry.operands(self.ctx) else { continue };
            let global = pointer.strip_pointer_casts(self.ctx).as_global(self.ctx);
            if let Some(target) = global.and_then(|global| self.global_id(global)) {
                let arguments = rest.get(2).map(|&arguments| arguments.into());
                let annotated = self.annotate(target, text.into(), arguments);
                annotated.map_err(|error| error.at(variable.place(self.ctx)))?;
            }
        }
        Ok(())
    }
}
