//! Work shared between threads, when the `threads` feature is on and there is enough of it.

use irtool_ir::{Function, Module};

/// On fewer instructions than this, waking a thread costs more than it saves.
#[cfg(feature = "threads")]
const LEAST_WORK: usize = 2_000;

/// The result of `produce` on each item, in order. `work` is about how many instructions that goes through in all.
#[cfg_attr(not(feature = "threads"), expect(unused_variables))]
pub(crate) fn map<T: Send, R: Send>(items: Vec<T>, work: usize, produce: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    #[cfg(feature = "threads")]
    if work >= LEAST_WORK && items.len() > 1 {
        use rayon::prelude::*;
        // Functions differ widely in size, so any one of them may be worth stealing.
        return items.into_par_iter().with_max_len(1).map(produce).collect();
    }
    items.into_iter().map(produce).collect()
}

/// The result of `produce` on each defined function, in order.
pub(crate) fn map_functions<R: Send>(module: &Module, produce: impl Fn(Function<'_>) -> R + Send + Sync) -> Vec<R> {
    let functions: Vec<Function<'_>> = module.functions().collect();
    let work = functions.iter().map(|function| function.inst_capacity()).sum();
    map(functions, work, produce)
}
