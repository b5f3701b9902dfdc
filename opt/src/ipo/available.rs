//! `elim-avail-extern`: drops the bodies that were only there to be inlined.

use irtool_conventions::Numbering;
use irtool_ir::{Function, GlobalId, GlobalKind, Linkage, Module};
use irtool_passes::{ModulePass, PassContext, PassError};

/// Turns `available_externally` functions into declarations. On a GPU they stay, since often nothing is linked later.
#[derive(Clone, Copy, Debug, Default)]
pub struct DropAvailableExternally;

impl ModulePass for DropAvailableExternally {
    fn name(&self) -> &str {
        "elim-avail-extern"
    }

    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError> {
        let available = module.globals().iter().filter(|(_, global)| global.linkage() == Linkage::AvailableExternally);
        // An alias must lead to a definition.
        let has_alias = available.clone().any(|(_, global)| global.kind() == GlobalKind::Alias);
        if has_alias || Numbering::of_triple(module.triple()).is_some() {
            return Ok(false);
        }
        let functions = available.filter_map(|(id, _)| module.function(id));
        let ids: Vec<GlobalId> =
            functions.filter(|function| !function.has_addressed_blocks()).map(Function::id).collect();
        for &id in &ids {
            module.set_body(id, None);
            let global = &mut module[id];
            global
                .set_linkage(Linkage::External)
                .set_comdat(None)
                .set_personality(None)
                .set_prefix(None)
                .set_prologue(None);
            global.attachments_mut().clear();
        }
        cx.count("bodies dropped", ids.len());
        Ok(!ids.is_empty())
    }
}
