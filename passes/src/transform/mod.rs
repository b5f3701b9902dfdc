//! The optimizing passes.

mod constant_fold;
mod dce;
mod global_dce;
mod inline;
mod internalize;
mod mem2reg;
mod simplify_cfg;
mod strip_debug;

pub use constant_fold::ConstantFold;
pub use dce::Dce;
pub use global_dce::GlobalDce;
pub use inline::{Inline, InlineError, InlineRequest, InlineSummary, inline_call};
pub use internalize::Internalize;
pub use mem2reg::{Mem2Reg, is_promotable, promote_allocas};
pub use simplify_cfg::{SimplifyCfg, remove_unreachable_blocks};
pub use strip_debug::StripDebug;

use crate::Registry;

pub(crate) fn register(registry: &mut Registry) {
    registry
        .add("constant-fold", "Compute the instructions whose operands are constants", |_| Ok(ConstantFold::default()))
        .add("dce", "Erase the instructions that nothing with an effect needs", |_| Ok(Dce))
        .add("globaldce", "Remove the globals that nothing visible needs", |_| Ok(GlobalDce::default()))
        .add("inline", "Inline small, alwaysinline and once-called functions; <threshold=N> sets the size", |params| {
            let pass = Inline::default();
            Ok(match params.value("threshold")? {
                Some(instructions) => pass.with_threshold(instructions),
                None => pass,
            })
        })
        .add("internalize", "Make all definitions local, but for kernels and the names in <keep=a,b>", |params| {
            let names = params.value::<String>("keep")?.unwrap_or_default();
            Ok(Internalize::default().keeping(names.split(',').map(str::trim).filter(|name| !name.is_empty())))
        })
        .add("mem2reg", "Turn the allocas that are only loaded and stored into SSA values", |_| Ok(Mem2Reg))
        .add("simplifycfg", "Fold branches, and remove unreachable, empty and chained blocks", |_| {
            Ok(SimplifyCfg::default())
        })
        .add("strip-debug", "Remove all debug information", |_| Ok(StripDebug::default()));
}
