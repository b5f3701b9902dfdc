//! Work shared between threads, when the `threads` feature is on and there is enough of it.

pub(crate) use irtool_ir::parallel::map_each as map;
use irtool_ir::{Function, Module};

/// The result of `produce` on each defined function, in order.
pub(crate) fn map_functions<R: Send>(module: &Module, produce: impl Fn(Function<'_>) -> R + Send + Sync) -> Vec<R> {
    let functions: Vec<Function<'_>> = module.functions().collect();
    let work = functions.iter().map(|function| function.inst_capacity()).sum();
    map(functions, work, produce)
}
