//! What a pass is.

use irtool_ir::{AttrKind, Editor, Module};

use crate::{PassContext, PassError};

/// A transformation of a whole module. Every [`FunctionPass`] is one.
pub trait ModulePass {
    /// Its name in pipelines, statistics and messages.
    fn name(&self) -> &str;

    /// Transforms a valid module, and returns whether it changed anything.
    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError>;
}

/// A transformation of one defined function at a time. It may add declarations and other globals.
pub trait FunctionPass {
    /// Its name in pipelines, statistics and messages.
    fn name(&self) -> &str;

    /// Transforms a valid function, and returns whether it changed anything.
    fn run_on_function(&mut self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError>;

    /// Whether it runs on `optnone` functions too, as a lowering must and an optimization must not.
    fn is_required(&self) -> bool {
        false
    }
}

impl<P: FunctionPass> ModulePass for P {
    fn name(&self) -> &str {
        FunctionPass::name(self)
    }

    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError> {
        let mut changed = false;
        for id in module.function_ids() {
            let is_skipped = !self.is_required() && module[id].has_attribute(module.context(), AttrKind::OptimizeNone);
            if !is_skipped && self.run_on_function(&mut module.edit(id), cx)? {
                cx.invalidate(id);
                changed = true;
            }
        }
        Ok(changed)
    }
}
