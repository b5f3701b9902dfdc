//! Work shared between threads, when the `threads` feature is on and there is enough of it.
//!
//! Work is counted in instructions, or in what takes about as long. Items are cut into batches that do not depend on
//! the number of threads, so neither does a result, as long as a thread's state holds nothing but caches.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::convert::Infallible;

/// The work in a batch.
const BATCH_WORK: usize = 1000;
/// How many results of [`for_each_in_order`] may wait for the calling thread.
const BACKLOG: usize = 32;

/// The result of `produce` on each batch of `items`, in order. Each thread has a state of its own.
pub fn map<'i, T: Sync, S, R: Send>(
    items: &'i [T],
    work_of: impl Fn(&T) -> usize,
    new_state: impl Fn() -> S + Sync,
    produce: impl Fn(&mut S, &'i [T]) -> R + Sync,
) -> Vec<R> {
    let mut batches = batches(items, work_of);
    // A long batch that started late would keep the other threads waiting.
    batches.sort_by_key(|batch| Reverse(batch.work / (4 * BATCH_WORK)));
    let mut results: Vec<_> = batches.iter().map(|_| None).collect();
    let Ok(()) = run::<_, _, _, Infallible>(&batches, batches.len(), new_state, produce, |position, result| {
        results[position] = Some(result);
        Ok(())
    });
    results.into_iter().flatten().collect()
}

/// As [`map`], but `consume` takes the results on the calling thread as they come, until it fails.
pub fn for_each_in_order<'i, T: Sync, S, R: Send, E>(
    items: &'i [T],
    work_of: impl Fn(&T) -> usize,
    new_state: impl Fn() -> S + Sync,
    produce: impl Fn(&mut S, &'i [T]) -> R + Sync,
    mut consume: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let (mut early, mut next) = (BTreeMap::new(), 0);
    run(&batches(items, work_of), BACKLOG, new_state, produce, |position, result| {
        early.insert(position, result);
        while let Some(result) = early.remove(&next) {
            consume(result)?;
            next += 1;
        }
        Ok(())
    })
}

struct Batch<'i, T> {
    position: usize,
    items: &'i [T],
    work: usize,
}

fn batches<T>(items: &[T], work_of: impl Fn(&T) -> usize) -> Vec<Batch<'_, T>> {
    let (mut batches, mut start, mut work) = (Vec::new(), 0, 0);
    for (index, item) in items.iter().enumerate() {
        work += work_of(item);
        if work >= BATCH_WORK || index + 1 == items.len() {
            batches.push(Batch { position: batches.len(), items: &items[start..=index], work });
            (start, work) = (index + 1, 0);
        }
    }
    batches
}

/// Gives `receive` the position and the result of each batch, in any order.
#[cfg_attr(not(feature = "threads"), expect(unused_variables))]
fn run<'i, T: Sync, S, R: Send, E>(
    batches: &[Batch<'i, T>],
    backlog: usize,
    new_state: impl Fn() -> S + Sync,
    produce: impl Fn(&mut S, &'i [T]) -> R + Sync,
    mut receive: impl FnMut(usize, R) -> Result<(), E>,
) -> Result<(), E> {
    #[cfg(feature = "threads")]
    if threads::are_worth_starting(batches) {
        return threads::run(batches, backlog, &new_state, &produce, &mut receive);
    }
    let mut state = new_state();
    batches.iter().try_for_each(|batch| receive(batch.position, produce(&mut state, batch.items)))
}

#[cfg(feature = "threads")]
mod threads {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::Relaxed;
    use std::sync::mpsc;

    use super::Batch;

    /// On less work than this, waking a thread costs more than it saves.
    const LEAST_WORK: usize = 2_000;

    pub(super) fn are_worth_starting<T>(batches: &[Batch<'_, T>]) -> bool {
        let work: usize = batches.iter().map(|batch| batch.work).sum();
        work >= LEAST_WORK && batches.len() > 1 && rayon::current_num_threads() > 1
    }

    /// The calling thread takes batches too, so the work goes on while the others wake, or if they are busy.
    ///
    /// A helper never waits, since `receive` may need its thread. When the backlog is full it ends, and is started again.
    pub(super) fn run<'i, T: Sync, S, R: Send, E>(
        batches: &[Batch<'i, T>],
        backlog: usize,
        new_state: &(dyn Fn() -> S + Sync),
        produce: &(dyn Fn(&mut S, &'i [T]) -> R + Sync),
        receive: &mut dyn FnMut(usize, R) -> Result<(), E>,
    ) -> Result<(), E> {
        let [taken, received] = &[0; 2].map(AtomicUsize::new);
        let idle_helpers = &AtomicUsize::new(rayon::current_num_threads().min(batches.len()) - 1);
        let may_take = || taken.load(Relaxed) < batches.len().min(received.load(Relaxed) + backlog);
        let next_result = |state: &mut Option<S>| {
            let batch = batches.get(taken.fetch_add(1, Relaxed))?;
            Some((batch.position, produce(state.get_or_insert_with(new_state), batch.items)))
        };
        let help = |sender: mpsc::Sender<_>| {
            let mut state = None;
            while may_take() && next_result(&mut state).is_some_and(|result| sender.send(result).is_ok()) {}
            idle_helpers.fetch_add(1, Relaxed);
        };
        rayon::in_place_scope(|scope| {
            let ((sender, receiver), mut state) = (mpsc::channel(), None);
            loop {
                if may_take() {
                    for sender in std::iter::repeat_n(sender.clone(), idle_helpers.swap(0, Relaxed)) {
                        scope.spawn(move |_| help(sender));
                    }
                }
                let Some((position, result)) = receiver.try_recv().ok().or_else(|| next_result(&mut state)) else {
                    break;
                };
                received.fetch_add(1, Relaxed);
                receive(position, result)?;
            }
            // Without this sender, a helper's panic ends the wait. It is counted too, since a helper that has not
            // started holds a sender, and may be waiting for this very thread.
            drop(sender);
            let mut rest = receiver.iter().take(batches.len() - received.load(Relaxed));
            rest.try_for_each(|(position, result)| receive(position, result))
        })
    }
}

#[cfg(all(test, feature = "threads"))]
mod tests {
    #[test]
    fn the_consumer_may_use_the_pool() {
        let (items, mut seen) = (Vec::from_iter(0..200), Vec::new());
        let consume = |first| {
            rayon::broadcast(|_| ());
            seen.push(first);
            Ok::<(), ()>(())
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        pool.install(|| super::for_each_in_order(&items, |_| super::BATCH_WORK, || (), |(), batch| batch[0], consume))
            .unwrap();
        assert_eq!(seen, items);
    }
}
