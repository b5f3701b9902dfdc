//! Passes, the pipelines that run them, and what they share while they run.

mod cache;
mod context;
mod error;
mod limit;
mod pass;
mod pipeline;
mod sequence;

pub use cache::{Analyses, FunctionAnalysis, ModuleAnalysis};
pub use context::{PassContext, Statistics};
pub use error::{PassError, PassErrorKind};
pub use limit::Transformation;
pub use pass::{FunctionPass, ModulePass, ParallelPass};
pub use pipeline::{PassEvent, Pipeline};
