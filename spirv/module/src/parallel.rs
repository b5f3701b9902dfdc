//! Rayon's parallel map where the `threads` feature is on, and a plain one elsewhere.

/// The result of `each` for every item, in order. One item alone wakes no thread.
pub(crate) fn map<T: Send, R: Send>(items: Vec<T>, each: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    #[cfg(feature = "threads")]
    if items.len() > 1 {
        use rayon::prelude::*;
        return items.into_par_iter().with_max_len(1).map(each).collect();
    }
    items.into_iter().map(each).collect()
}
