//! Small tables in front of the context's interners, which spare a thread their locks and allocations.

use std::hash::{BuildHasher, Hash};

use irtool_ir::{AttrSet, CallSig, Const, MdNode, Symbol, Type};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Remembers one value in each of `SLOTS` places, which a key's hash chooses among.
pub(crate) struct Cache<K, V, const SLOTS: usize> {
    /// Empty until it is first used.
    slots: Vec<Option<(K, V)>>,
}

impl<K, V, const SLOTS: usize> Default for Cache<K, V, SLOTS> {
    fn default() -> Self {
        Self { slots: Vec::new() }
    }
}

impl<K: Copy + Eq + Hash, V: Copy, const SLOTS: usize> Cache<K, V, SLOTS> {
    #[inline]
    pub(crate) fn get_or(&mut self, key: K, make: impl FnOnce() -> V) -> V {
        if self.slots.is_empty() {
            self.slots = vec![None; SLOTS];
        }
        match &mut self.slots[FxBuildHasher.hash_one(key) as usize % SLOTS] {
            Some((held, value)) if *held == key => *value,
            slot => slot.insert((key, make())).1,
        }
    }
}

/// The caches of one parser. Those keyed by bytes are keyed by source text.
#[derive(Default)]
pub(crate) struct Caches<'a> {
    pub(crate) symbols: Cache<&'a [u8], Symbol, 256>,
    pub(crate) types: Cache<&'a [u8], Type, 256>,
    pub(crate) attributes: Cache<&'a [u8], AttrSet, 256>,
    pub(crate) integers: Cache<(Type, i64), Const, 1024>,
    /// Floats, and the constants that are one keyword.
    pub(crate) scalars: Cache<(Type, &'a [u8]), Const, 256>,
    pub(crate) empty_expression: Option<MdNode>,
    /// By the indexes of all that a call's signature is made of.
    pub(crate) signatures: FxHashMap<Box<[u32]>, CallSig>,
}
