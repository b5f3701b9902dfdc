//! The random choices within one statement.

use std::cell::Cell;

/// A SplitMix64 generator. It advances through `&self`, so that a choice can be made in the middle of any expression.
#[derive(Debug)]
pub(super) struct Rng(Cell<u64>);

impl Rng {
    pub(super) fn new(seed: u64) -> Self {
        Self(Cell::new(seed))
    }

    pub(super) fn word(&self) -> u64 {
        self.0.set(self.0.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mix = |word: u64, shift: u32| word ^ word >> shift;
        let word = mix(self.0.get(), 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mix(mix(word, 27).wrapping_mul(0x94d0_49bb_1331_11eb), 31)
    }

    /// A number below `limit`, which is not zero.
    pub(super) fn below(&self, limit: u64) -> u64 {
        self.word() % limit
    }

    pub(super) fn between(&self, least: u32, most: u32) -> u32 {
        least + self.below(u64::from(most - least) + 1) as u32
    }

    pub(super) fn one_in(&self, outcomes: u64) -> bool {
        self.below(outcomes) == 0
    }

    /// One of some items, of which there is at least one.
    pub(super) fn pick<T: Copy>(&self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }

    /// One of the items, if there are any.
    pub(super) fn choose<T: Copy>(&self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<T> = items.into_iter().collect();
        (!items.is_empty()).then(|| self.pick(&items))
    }
}
