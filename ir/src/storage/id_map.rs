//! Dense side tables keyed by id.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// An index into one of the IR's arenas.
pub trait Id: Copy {
    /// Its position in its arena.
    fn index(self) -> usize;
    /// The id at a position that [`index`](Self::index) gave.
    fn from_index(index: usize) -> Self;
}

/// A value for every id: the default, until it is written. It takes memory up to the highest id written.
///
/// ```
/// # use irtool_ir::{IdMap, Type};
/// let mut counts = IdMap::<Type, u32>::new();
/// counts[Type::I32] += 1;
/// assert_eq!((counts[Type::I32], counts[Type::I64]), (1, 0));
/// ```
#[derive(Clone, Debug)]
pub struct IdMap<K, V> {
    values: Vec<V>,
    default: V,
    key: PhantomData<K>,
}

impl<K: Id, V: Clone + Default> IdMap<K, V> {
    /// A map in which every id has `V::default()`.
    pub fn new() -> Self {
        Self::with_default(V::default())
    }
}

impl<K: Id, V: Clone> IdMap<K, V> {
    /// A map in which every id has `default`.
    pub fn with_default(default: V) -> Self {
        Self { values: Vec::new(), default, key: PhantomData }
    }

    /// Gives every id the default again, and keeps the memory.
    pub fn clear(&mut self) {
        self.values.clear();
    }

    /// Every id up to the highest that was written, with its value.
    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.values.iter().enumerate().map(|(index, value)| (K::from_index(index), value))
    }
}

impl<K: Id, V: Clone + Default> Default for IdMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Id, V> Index<K> for IdMap<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        self.values.get(key.index()).unwrap_or(&self.default)
    }
}

impl<K: Id, V: Clone> IndexMut<K> for IdMap<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        if key.index() >= self.values.len() {
            self.values.resize(key.index() + 1, self.default.clone());
        }
        &mut self.values[key.index()]
    }
}
