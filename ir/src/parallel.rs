//! Rayon's parallel loops where the `threads` feature is on and the work repays waking a thread, and plain loops elsewhere.
//!
//! Work is counted in instructions, or in what takes about as long. Items are cut into batches that do not depend on
//! the number of threads, and results come back in the order of the items. So a result does not depend on the number
//! of threads either, as long as a thread's state holds nothing but caches.
//!
//! ```
//! use irtool_ir::parallel;
//!
//! let numbers = Vec::from_iter(0..10_000u64);
//! let sums = parallel::map(&numbers, |_| 1, || (), |(), batch| batch.iter().sum::<u64>());
//! assert_eq!(sums.iter().sum::<u64>(), 49_995_000);
//! ```

/// The work in a batch. One batch alone wakes no thread, since that costs more than it saves.
const BATCH_WORK: usize = 1000;

/// The result of `produce` on each batch of `items`, in order. Each thread has a state of its own.
pub fn map<'i, T: Sync, S, R: Send>(
    items: &'i [T],
    work_of: impl Fn(&T) -> usize,
    new_state: impl Fn() -> S + Sync,
    produce: impl Fn(&mut S, &'i [T]) -> R + Sync,
) -> Vec<R> {
    let mut rest = items;
    let cut = |(length, work)| Some((rest.split_off(..length)?, work));
    map_batches(batch_sizes(items, work_of).into_iter().filter_map(cut).collect(), &new_state, &produce)
}

/// As [`map`], but `produce` may change the items.
pub fn map_mut<'i, T: Send, S, R: Send>(
    mut items: &'i mut [T],
    work_of: impl Fn(&T) -> usize,
    new_state: impl Fn() -> S + Sync,
    produce: impl Fn(&mut S, &'i mut [T]) -> R + Sync,
) -> Vec<R> {
    let sizes = batch_sizes(items, work_of);
    let cut = |(length, work)| Some((items.split_off_mut(..length)?, work));
    map_batches(sizes.into_iter().filter_map(cut).collect(), &new_state, &produce)
}

/// The result of `produce` on each item, in order. `work` is that of them all.
#[cfg_attr(not(feature = "threads"), expect(unused_variables))]
pub fn map_each<T: Send, R: Send>(items: Vec<T>, work: usize, produce: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    #[cfg(feature = "threads")]
    if items.len() > 1 && repays_threads(work) {
        use rayon::prelude::*;
        // Items differ widely in size, so any one of them may be worth stealing.
        return items.into_par_iter().with_max_len(1).map(produce).collect();
    }
    items.into_iter().map(produce).collect()
}

/// Gives `consume` the result of `produce` on each batch and the work in it, in order and on the calling thread. Only a few
/// results wait at a time.
pub fn stream<'i, T: Sync, R: Send, E>(
    items: &'i [T],
    work_of: impl Fn(&T) -> usize,
    produce: impl Fn(&'i [T], usize) -> R + Sync,
    mut consume: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let (mut rest, sizes) = (items, batch_sizes(items, work_of));
    let mut batches = sizes.iter().filter_map(|&(length, work)| Some((rest.split_off(..length)?, work)));
    #[cfg(feature = "threads")]
    if sizes.len() > 1 && repays_threads(sizes.iter().map(|(_, work)| work).sum()) {
        let produce = &produce;
        return rayon::in_place_scope_fifo(|scope| {
            let mut started = batches.map(|(batch, work)| {
                let (sender, receiver) = std::sync::mpsc::sync_channel(1);
                scope.spawn_fifo(move |_| _ = sender.send(produce(batch, work)));
                receiver
            });
            let mut waiting =
                std::collections::VecDeque::from_iter(started.by_ref().take(6 * rayon::current_num_threads()));
            while let Some(receiver) = waiting.pop_front() {
                let mut result = receiver.try_recv().ok();
                while result.is_none() && rayon::yield_now() == Some(rayon::Yield::Executed) {
                    result = receiver.try_recv().ok();
                }
                waiting.extend(started.next());
                result.or_else(|| receiver.recv().ok()).map_or(Ok(()), &mut consume)?;
            }
            Ok(())
        });
    }
    batches.try_for_each(|(batch, work)| consume(produce(batch, work)))
}

/// The results of both closures. `here` runs on the calling thread, and `beside`, which is `work` long, on any.
#[cfg_attr(not(feature = "threads"), expect(unused_variables))]
pub fn join<A, B: Send>(work: usize, here: impl FnOnce() -> A, beside: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(feature = "threads")]
    if repays_threads(work) {
        let mut second = None;
        let first = rayon::in_place_scope(|scope| {
            scope.spawn(|_| second = Some(beside()));
            here()
        });
        return (first, second.expect("a scope ends after its tasks"));
    }
    (here(), beside())
}

/// The length and the work of each batch.
fn batch_sizes<T>(items: &[T], work_of: impl Fn(&T) -> usize) -> Vec<(usize, usize)> {
    let (mut sizes, mut start, mut work) = (Vec::new(), 0, 0);
    for (end, item) in (1..).zip(items) {
        work += work_of(item);
        if work >= BATCH_WORK || end == items.len() {
            sizes.push((end - start, work));
            (start, work) = (end, 0);
        }
    }
    sizes
}

#[cfg(feature = "threads")]
fn repays_threads(work: usize) -> bool {
    work >= 2 * BATCH_WORK && rayon::current_num_threads() > 1
}

fn map_batches<B: Send, S, R: Send>(
    batches: Vec<(B, usize)>,
    new_state: &(dyn Fn() -> S + Sync),
    produce: &(dyn Fn(&mut S, B) -> R + Sync),
) -> Vec<R> {
    #[cfg(feature = "threads")]
    if batches.len() > 1 && repays_threads(batches.iter().map(|(_, work)| work).sum()) {
        use rayon::iter::{ParallelBridge, ParallelIterator};

        let mut results = Vec::from_iter(batches.iter().map(|_| None));
        // A long batch that started late would keep the other threads waiting.
        let (long, short): (Vec<_>, Vec<_>) =
            batches.into_iter().zip(&mut results).partition(|((_, work), _)| *work >= 4 * BATCH_WORK);
        // A bridge makes one state for each thread, where an indexed iterator makes one each time that it is split.
        long.into_iter().chain(short).par_bridge().for_each_init(
            || None,
            |state, ((batch, _), result)| *result = Some(produce(state.get_or_insert_with(new_state), batch)),
        );
        return results.into_iter().flatten().collect();
    }
    let mut state = None;
    batches.into_iter().map(|(batch, _)| produce(state.get_or_insert_with(new_state), batch)).collect()
}

#[cfg(all(test, feature = "threads"))]
mod tests {
    use super::*;

    #[test]
    fn batches_and_their_order_are_the_same_on_any_number_of_threads() {
        let on = |threads| {
            let mut items = Vec::from_iter(0..500);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let work_of = |&item: &usize| if item % 97 == 0 { 9 * BATCH_WORK } else { item };
            let batches = pool.install(|| {
                let add_one = |_: &mut (), batch: &mut [usize]| batch.iter_mut().for_each(|item| *item += 1);
                map_mut(&mut items, work_of, || (), add_one);
                map(&items, work_of, || (), |(), batch| batch.to_vec())
            });
            assert_eq!(batches.concat(), Vec::from_iter(1..=500));
            batches
        };
        assert_eq!(on(1), on(3));
    }

    #[test]
    fn little_work_stays_on_the_calling_thread() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        pool.install(|| {
            let thread = || std::thread::current().id();
            assert_eq!(map(&[(); 1999], |()| 1, || (), |(), _| thread()), [thread(); 2]);
            assert_eq!(join(1999, thread, thread), (thread(), thread()));
        });
    }
}
