//! Work shared between threads, when the `threads` feature is on and there is enough of it.

/// Below this many instructions and nodes, starting threads costs more than it saves.
#[cfg(feature = "threads")]
const LEAST_SHARED_WORK: usize = 6_000;

/// Runs `produce` on each item, and `consume` on the results in order on the calling thread, until that fails.
/// Only a few results exist at a time. `work` is the total, in instructions and nodes.
pub(crate) fn for_each_in_order<T: Sync, R: Send, E>(
    items: &[T],
    work: usize,
    produce: impl Fn(&T) -> R + Sync,
    mut consume: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    #[cfg(feature = "threads")]
    if work >= LEAST_SHARED_WORK && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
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
    let _ = work;
    items.iter().try_for_each(|item| consume(produce(item)))
}
