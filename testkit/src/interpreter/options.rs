//! The budgets, the memory model and the external functions of a run.

use std::fmt;
use std::sync::Arc;

use super::{ExternalCall, Fault, Val};

/// Which pointers reach which objects. The address spaces are OpenCL's: 0 private, 1 global, 2 constant, 3 local and
/// 4 generic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MemoryModel {
    /// A pointer reaches only objects of its own address space, unless it is generic. Addresses use 47 bits.
    #[default]
    Separate,
    /// What Intel's GenX back end assumes: a global pointer also reaches private objects, and only the low 32 bits
    /// of a local pointer count.
    GenX,
    /// Any pointer reaches any object, as on a CPU.
    Flat,
}

pub(super) type External = dyn Fn(&mut ExternalCall<'_, '_>) -> Result<Val, Fault> + Send + Sync;

/// How an [`Interpreter`](crate::Interpreter) runs.
#[derive(Clone)]
#[must_use]
pub struct RunOptions {
    pub(super) steps: u64,
    pub(super) memory: u64,
    pub(super) model: MemoryModel,
    externals: Vec<(String, Arc<External>)>,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self { steps: 10_000_000, memory: 64 << 20, model: MemoryModel::default(), externals: Vec::new() }
            .external("__to_private", |call| call.pointer_if_in_result_space())
            .external("__to_global", |call| call.pointer_if_in_result_space())
            .external("__to_local", |call| call.pointer_if_in_result_space())
    }
}

impl RunOptions {
    /// Sets the number of instructions that one call may execute; ten million by default. Work on many bytes or
    /// lanes counts as many steps.
    pub fn with_step_budget(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Sets the number of bytes that live objects and call frames may take; 64 MiB by default.
    pub fn with_memory_budget(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Sets which pointers reach which objects.
    pub fn with_memory_model(self, model: MemoryModel) -> Self {
        Self { model, ..self }
    }

    /// Defines a function that modules only declare. A `name` that ends in `*` matches any ending, as overloads
    /// need. Of several that match, the last one given is called. OpenCL's `to_private`, `to_global` and
    /// `to_local` are defined from the start.
    ///
    /// ```
    /// # use irtool_testkit::{RunOptions, Val};
    /// let options = RunOptions::default().external("_Z13get_global_id*", |_| Ok(Val::int(64, 0)));
    /// ```
    pub fn external(
        mut self,
        name: impl Into<String>,
        function: impl Fn(&mut ExternalCall<'_, '_>) -> Result<Val, Fault> + Send + Sync + 'static,
    ) -> Self {
        self.externals.push((name.into(), Arc::new(function)));
        self
    }

    pub(crate) fn with_more_steps(self, steps: u64) -> Self {
        Self { steps: self.steps.saturating_add(steps), ..self }
    }

    pub(super) fn find_external(&self, name: &[u8]) -> Option<&External> {
        let matches = |pattern: &str| match pattern.strip_suffix('*') {
            Some(prefix) => name.starts_with(prefix.as_bytes()),
            None => name == pattern.as_bytes(),
        };
        self.externals.iter().rfind(|(pattern, _)| matches(pattern)).map(|(_, function)| &**function)
    }
}

impl fmt::Debug for RunOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunOptions")
            .field("steps", &self.steps)
            .field("memory", &self.memory)
            .field("model", &self.model)
            .finish_non_exhaustive()
    }
}
