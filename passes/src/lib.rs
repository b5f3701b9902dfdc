//! A pass manager, analyses and transforms for LLVM IR.
//!
//! A [`Pipeline`] runs passes: those of this crate, and any [`ParallelPass`], [`FunctionPass`] or [`ModulePass`] of
//! yours. With the feature `threads`, it works on functions side by side, on rayon's current pool. A pass asks
//! its [`PassContext`] for analyses, which are cached until they are stale. A [`Registry`] makes pipelines from names.
//!
//! | For | See |
//! |---|---|
//! | optimizing | [`Mem2Reg`], [`ConstantFold`], [`SimplifyCfg`], [`Dce`], [`GlobalDce`], [`Inline`], [`StripDebug`] |
//! | analyses | [`PostDomTree`], [`Frontiers`], [`ControlDependence`], [`LoopForest`], [`CallGraph`], and the IR's own [`Cfg`](irtool_ir::Cfg) and [`DomTree`](irtool_ir::DomTree) |
//! | memory | [`UnderlyingObject`], [`Escapes`], [`AliasAnalysis`] |
//! | edits to build on | [`SsaUpdater`], [`promote_allocas`], [`split_alloca`], [`clone_function`], [`inline_call`], [`fold_constants`] |
//! | drawing | [`write_dot`] |
//!
//! ```
//! use irtool_passes::{ConstantFold, Mem2Reg, Pipeline};
//!
//! let mut module = irtool_parser::parse("
//!     define i32 @answer() {
//!       %slot = alloca i32
//!       store i32 21, ptr %slot
//!       %half = load i32, ptr %slot
//!       %whole = shl i32 %half, 1
//!       ret i32 %whole
//!     }")?;
//! let statistics = Pipeline::new().then(Mem2Reg).then(ConstantFold::default()).run(&mut module)?;
//!
//! assert!(module.to_string().contains("{\n  ret i32 42\n}"));
//! assert_eq!(statistics.get("mem2reg", "allocas promoted"), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod analysis;
mod dot;
mod evaluate;
mod manager;
mod registry;
mod threads;
mod transform;
mod utility;

pub use analysis::*;
pub use dot::write_dot;
pub use evaluate::*;
pub use manager::*;
pub use registry::*;
pub use transform::*;
pub use utility::*;

/// Adds the passes of this crate to a registry.
fn register_passes(registry: &mut Registry) {
    transform::register(registry);
}
