//! What a pass is.

use irtool_ir::{AttrKind, Editor, Function, GlobalId, Module};

use super::limit::Limit;
use super::sequence::Sequence;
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

    /// Sets of functions to finish one after another, such as the [levels](crate::CallGraph::levels) of the call graph.
    /// All the parallel passes that follow one another then keep the first such order, and see what they did to earlier
    /// sets. With `None`, all functions are worked on at once.
    fn order(&self, _module: &Module, _analyses: &mut Analyses) -> Option<Vec<Vec<GlobalId>>> {
        None
    }

    /// What a pipeline calls in place of [`run`](Self::run). `module` lacks the bodies that are being edited, so with
    /// an [order](Self::order) it has those of the other sets.
    fn run_in(&self, _module: &Module, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        self.run(editor, cx)
    }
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
        if let Some(pass) = FunctionPass::as_parallel(self) {
            let (mut sequence, mut changed) = (Sequence::default(), false);
            sequence.push(pass);
            let batches = sequence.start(module, cx);
            let result = batches.iter().try_for_each(|ids| {
                let (has_changed, counts) = sequence.run(module, ids, cx, &Limit::default(), false)?;
                cx.add_counts(&counts[0]);
                changed |= has_changed;
                Ok(())
            });
            cx.pin(false);
            return result.map(|()| changed);
        }
        let wanted = module.functions().filter(|&function| self.is_required() || !is_optnone(function));
        let ids: Vec<_> = wanted.map(Function::id).collect();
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
