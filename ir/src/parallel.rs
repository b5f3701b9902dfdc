//! Work shared between threads, when the `threads` feature is on and there is enough of it.

#![cfg_attr(not(feature = "threads"), allow(unused_variables))]

#[cfg(feature = "threads")]
use rayon::prelude::*;

/// Whether threads save more than they cost on this much work, in instructions and nodes.
#[cfg(feature = "threads")]
fn is_worth_sharing(work: usize) -> bool {
    work >= 4_000 && rayon::current_num_threads() > 1
}

/// The results of two jobs.
pub(crate) fn join<A: Send, B: Send>(
    work: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "threads")]
    if is_worth_sharing(work) {
        return rayon::join(a, b);
    }
    (a(), b())
}

/// The result of `produce` on each item, in order.
pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: usize, produce: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    #[cfg(feature = "threads")]
    if is_worth_sharing(work) {
        return items.par_iter().with_max_len(1).map(produce).collect();
    }
    items.iter().map(produce).collect()
}

/// Runs `produce` on each item, and `consume` on the results in order on the calling thread, until that fails.
/// Only a few results exist at a time.
pub(crate) fn for_each_in_order<T: Sync, R: Send, E>(
    items: &[T],
    work: usize,
    produce: impl Fn(&T) -> R + Sync,
    mut consume: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    #[cfg(feature = "threads")]
    if is_worth_sharing(work) {
        let mut ready = Vec::new();
        for wave in items.chunks(8 * rayon::current_num_threads()) {
            let mut next = Vec::new();
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| wave.par_iter().with_max_len(1).map(&produce).collect_into_vec(&mut next));
                ready.drain(..).try_for_each(&mut consume)
            })?;
            ready = next;
        }
        return ready.into_iter().try_for_each(consume);
    }
    items.iter().try_for_each(|item| consume(produce(item)))
}
