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
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::mpsc;

    use super::Batch;

    /// On less work than this, a thread costs more than it saves.
    const LEAST_WORK: usize = 16_000;

    pub(super) fn are_worth_starting<T>(batches: &[Batch<'_, T>]) -> bool {
        let work: usize = batches.iter().map(|batch| batch.work).sum();
        work >= LEAST_WORK && batches.len() > 1 && rayon::current_num_threads() > 1
    }

    /// The calling thread takes batches too, so the work goes on while the others wake, or if they are busy.
    pub(super) fn run<'i, T: Sync, S, R: Send, E>(
        batches: &[Batch<'i, T>],
        backlog: usize,
        new_state: &(dyn Fn() -> S + Sync),
        produce: &(dyn Fn(&mut S, &'i [T]) -> R + Sync),
        receive: &mut dyn FnMut(usize, R) -> Result<(), E>,
    ) -> Result<(), E> {
        let taken = AtomicUsize::new(0);
        let results = || {
            let mut state = None;
            std::iter::from_fn(|| batches.get(taken.fetch_add(1, Ordering::Relaxed)))
                .map(move |batch| (batch.position, produce(state.get_or_insert_with(new_state), batch.items)))
        };
        rayon::in_place_scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(backlog);
            for sender in std::iter::repeat_n(sender, rayon::current_num_threads().min(batches.len()) - 1) {
                scope.spawn(move |_| drop(results().try_for_each(|result| sender.send(result))));
            }
            let with_others = results().flat_map(|own| std::iter::once(own).chain(receiver.try_iter()));
            // Counted, since a job that has not started holds a sender, and may be waiting for this very thread.
            let mut all = with_others.chain(&receiver).take(batches.len());
            all.try_for_each(|(position, result)| receive(position, result))
        })
    }
}
