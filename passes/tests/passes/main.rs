//! Tests of the pass manager, the analyses, the utilities and the passes.

mod analyses;
mod dot;
mod manager;
mod meaning;
mod memory;
#[cfg(feature = "pipeline-text")]
mod pipeline_text;
mod support;
mod threads;
mod transforms;
mod utilities;
