//! An optimizer for LLVM IR.
//!
//! ```
//! use irtool_opt::{Level, optimize};
//!
//! let mut module = irtool_parser::parse("
//!     define i32 @answer() {
//!       %slot = alloca i32
//!       store i32 21, ptr %slot
//!       %half = load i32, ptr %slot
//!       %whole = shl i32 %half, 1
//!       ret i32 %whole
//!     }")?;
//! optimize(Level::O2).run(&mut module)?;
//!
//! assert!(module.to_string().contains("ret i32 42"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod analysis;
mod control;
mod ipo;
mod loops;
mod memory;
mod pipeline;
mod reduce;
mod values;

use irtool_passes::{PipelineError, Registry};

pub use control::*;
pub use ipo::*;
pub use loops::*;
pub use memory::*;
pub use pipeline::{Level, optimize};
pub use reduce::reduce;
pub use values::*;

/// Adds the passes of this crate to a registry, and the pipelines `default<O1>` and `default<O2>`.
pub fn register(registry: &mut Registry) {
    control::register(registry);
    ipo::register(registry);
    memory::register(registry);
    loops::register(registry);
    values::register(registry);
    registry.add_pipeline("default", "Optimize: <O1> or <O2>", |params| match (params.flag("O1"), params.flag("O2")) {
        (Some(true), None) => Ok(optimize(Level::O1)),
        (None, Some(true)) => Ok(optimize(Level::O2)),
        _ => Err(PipelineError::new("`default` takes one level: `default<O1>` or `default<O2>`")),
    });
}
