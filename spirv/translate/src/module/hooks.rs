//! The points at which an extension takes part in writing entry points, and in finishing the module.

use irtool_ir::GlobalId;
use irtool_spirv::{ExecutionMode, Id};

use super::ModuleWriter;
use crate::error::Result;
use crate::plan::Activation;

/// What an extension adds to the [`ModuleWriter`], in the manner of [`crate::emit::EmitHooks`].
#[allow(unused_variables)]
pub(crate) trait ModuleHooks: Activation {
    /// Says in another way what an execution mode with these parameters says, and tells whether it did.
    fn replace_execution_mode(&self, t: &mut ModuleWriter<'_>, entry: Id, mode: ExecutionMode, words: &[u32]) -> bool {
        false
    }

    /// Adds execution modes to `entry`, the entry point of a kernel.
    fn execution_modes(&self, t: &mut ModuleWriter<'_>, kernel: GlobalId, entry: Id) -> Result<()> {
        Ok(())
    }

    /// Adds whatever comes after all functions.
    fn finish(&self, t: &mut ModuleWriter<'_>) -> Result<()> {
        Ok(())
    }
}
