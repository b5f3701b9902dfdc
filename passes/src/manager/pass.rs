//! What a pass is.

use irtool_ir::{AttrKind, Editor, Function, Module};

use crate::{Analyses, PassContext, PassError};

/// A transformation of a whole module. Every [`FunctionPass`] and [`ParallelPass`] is one.
pub trait ModulePass {
    /// Its name in pipelines, statistics and messages.
    fn name(&self) -> &str;

    /// Transforms a valid module, and returns whether it changed anything.
    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError>;

    /// The pass itself, if it is a [`ParallelPass`]. A pass that only wraps another may pass this on.
    fn as_parallel(&self) -> Option<&dyn ParallelPass> {
        None
    }
}

/// A transformation of one defined function at a time, in the module's order. It may keep state from one function to
/// the next, and add declarations and other globals.
pub trait FunctionPass {
    /// Its name in pipelines, statistics and messages.
    fn name(&self) -> &str;

    /// Transforms a valid function, and returns whether it changed anything.
    fn run_on_function(&mut self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError>;

    /// Whether it runs on `optnone` functions too, as a lowering must and an optimization must not.
    fn is_required(&self) -> bool {
        false
    }

    /// The pass itself, if it is a [`ParallelPass`].
    fn as_parallel(&self) -> Option<&dyn ParallelPass> {
        None
    }
}

/// A [`FunctionPass`] that keeps no state, so that it can work on several functions at once.
///
/// A pipeline takes each function through all the parallel passes that follow one another. They see the globals as
/// they were before the first of them, with what has been added or changed for that function:
/// [`Module::edit_together`] has the rules.
pub trait ParallelPass: Sync {
    /// Its name in pipelines, statistics and messages.
    fn name(&self) -> &str;

    /// Transforms a valid function, and returns whether it changed anything.
    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError>;

    /// Whether it runs on `optnone` functions too, as a lowering must and an optimization must not.
    fn is_required(&self) -> bool {
        false
    }

    /// Asks for the analyses of the module that [`run`](Self::run) will read with
    /// [`prepared`](Analyses::prepared). It is called before any of the passes that follow one another runs.
    fn prepare(&self, _module: &Module, _analyses: &mut Analyses) {}
}

impl<P: ParallelPass> FunctionPass for P {
    fn name(&self) -> &str {
        ParallelPass::name(self)
    }

    fn run_on_function(&mut self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        self.run(editor, cx)
    }

    fn is_required(&self) -> bool {
        ParallelPass::is_required(self)
    }

    fn as_parallel(&self) -> Option<&dyn ParallelPass> {
        Some(self)
    }
}

pub(super) fn is_optnone(function: Function<'_>) -> bool {
    function.global().has_attribute(function.context(), AttrKind::OptimizeNone)
}

impl<P: FunctionPass> ModulePass for P {
    fn name(&self) -> &str {
        FunctionPass::name(self)
    }

    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError> {
        let wanted = module.functions().filter(|&function| self.is_required() || !is_optnone(function));
        let ids: Vec<_> = wanted.map(Function::id).collect();
        if let Some(pass) = FunctionPass::as_parallel(self) {
            pass.prepare(module, cx);
            let changes = cx.edit_functions(module, &ids, |_, editor, cx| {
                let changed = pass.run(editor, cx)?;
                if changed {
                    cx.invalidate(editor.function().id());
                }
                Ok(changed)
            });
            return Ok(changes?.contains(&true));
        }
        let mut changed = false;
        for id in ids {
            if self.run_on_function(&mut module.edit(id), cx)? {
                cx.invalidate(id);
                changed = true;
            }
        }
        Ok(changed)
    }

    fn as_parallel(&self) -> Option<&dyn ParallelPass> {
        FunctionPass::as_parallel(self)
    }
}
