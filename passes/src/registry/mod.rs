//! Passes by name, and the text that names a pipeline of them.

mod error;
mod params;
mod table;
#[cfg(feature = "pipeline-text")]
mod text;

pub use error::{PipelineError, PipelineErrorKind};
pub use params::Params;
pub use table::Registry;
