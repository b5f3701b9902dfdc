//! A table that holds each value once, shared between threads.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Table;

const SHARDS: usize = 16;

/// Index entries keep their hash, so that growing never visits the values. Each shard has its own cache line.
#[derive(Default)]
#[repr(align(64))]
struct Shard(Mutex<HashTable<(u32, u32)>>);

impl Shard {
    fn lock(&self) -> MutexGuard<'_, HashTable<(u32, u32)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Interner<T> {
    pub(crate) values: Table<T>,
    shards: Box<[Shard; SHARDS]>,
}

/// Spreads a stored hash over the high and low bits that the hash table reads.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<T> Interner<T> {
    pub(crate) fn new() -> Self {
        Self { values: Table::new(), shards: Box::default() }
    }

    fn shard_of<K: Hash + ?Sized>(&self, key: &K) -> (&Shard, u32) {
        let hash = FxBuildHasher.hash_one(key);
        (&self.shards[(hash >> 40) as usize % SHARDS], hash as u32)
    }

    /// The index of the value that `key` describes, if there is one.
    pub(crate) fn find<K: Hash + ?Sized>(&self, key: &K, matches: impl Fn(&T) -> bool) -> Option<usize> {
        let (shard, hash) = self.shard_of(key);
        let index = shard.lock();
        index.find(widen(hash), |&(h, i)| h == hash && matches(&self.values[i as usize])).map(|&(_, i)| i as usize)
    }

    /// The index of the value that `key` describes, which `make` builds if it is new. `make` must not intern.
    #[inline]
    pub(crate) fn intern_with<K: Hash>(
        &self,
        key: K,
        matches: impl Fn(&T, &K) -> bool,
        make: impl FnOnce(K) -> T,
    ) -> usize {
        let (shard, hash) = self.shard_of(&key);
        let mut index = shard.lock();
        let found = index.find(widen(hash), |&(h, i)| h == hash && matches(&self.values[i as usize], &key));
        if let Some(&(_, i)) = found {
            return i as usize;
        }
        let i = self.values.push(make(key));
        index.insert_unique(widen(hash), (hash, i as u32), |&(h, _)| widen(h));
        i
    }
}

impl<T: Hash + Eq> Interner<T> {
    #[inline]
    pub(crate) fn intern(&self, value: T) -> usize {
        self.intern_with(value, T::eq, |value| value)
    }
}

impl<T: Hash + Eq + Clone> Interner<Box<[T]>> {
    #[inline]
    pub(crate) fn intern_slice(&self, items: &[T]) -> usize {
        self.intern_with(items, |held, items| **held == **items, Box::from)
    }
}

impl<T: Clone> Clone for Interner<T> {
    fn clone(&self) -> Self {
        let shards = std::array::from_fn(|i| Shard(Mutex::new(self.shards[i].lock().clone())));
        Self { values: self.values.clone(), shards: Box::new(shards) }
    }
}
