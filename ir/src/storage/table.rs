//! An append-only table that grows through `&self`, so that references into it outlive later additions.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::parallel;

/// Each doubling of the table is cut into this many (as a power of two) chunks, which bounds the unused tail.
const STEP_BITS: u32 = 2;
/// The smallest chunks hold this many (as a power of two) entries.
const FIRST_BITS: u32 = 5;
const CHUNKS: usize = ((32 - FIRST_BITS) << STEP_BITS) as usize;

/// The first entries, which are the most used, are found with no arithmetic.
const HEAD: usize = 1 << (FIRST_BITS + STEP_BITS);

type Chunk<T> = OnceLock<Box<[OnceLock<T>]>>;

pub(crate) struct Table<T> {
    head: Box<[OnceLock<T>; HEAD]>,
    chunks: Box<[Chunk<T>; CHUNKS]>,
    len: AtomicUsize,
}

/// The chunk of an index past the head, the offset in it, and the chunk's size: the exponent and mantissa of a small float.
#[inline]
fn locate(index: usize) -> (usize, usize, usize) {
    let size_bits = (index | HEAD).ilog2() - STEP_BITS;
    let chunk = (((size_bits - FIRST_BITS) as usize) << STEP_BITS) + (index >> size_bits);
    (chunk, index & ((1 << size_bits) - 1), 1 << size_bits)
}

impl<T> Table<T> {
    pub(crate) fn new() -> Self {
        let head = Box::new([const { OnceLock::new() }; HEAD]);
        Self { head, chunks: Box::new([const { OnceLock::new() }; CHUNKS]), len: AtomicUsize::new(0) }
    }

    pub(crate) fn len(&self) -> usize {
        self.len.load(Ordering::Relaxed)
    }

    /// Sets `count` entries aside, to be filled later, and returns the index of the first.
    pub(crate) fn reserve(&self, count: usize) -> usize {
        self.len.fetch_add(count, Ordering::Relaxed)
    }

    /// Fills a reserved entry. Returns false, and changes nothing, if it is full already.
    pub(crate) fn fill(&self, index: usize, value: T) -> bool {
        if index < HEAD {
            return self.head[index].set(value).is_ok();
        }
        self.chunk_of(index)[locate(index).1].set(value).is_ok()
    }

    fn chunk_of(&self, index: usize) -> &[OnceLock<T>] {
        let (chunk, _, size) = locate(index);
        self.chunks[chunk].get_or_init(|| (0..size).map(|_| OnceLock::new()).collect())
    }

    /// Makes the chunks of some entries side by side. Threads that fill neighbours would each wait for the first.
    pub(crate) fn allocate(&self, entries: Range<usize>)
    where
        T: Send + Sync,
    {
        let next = |&index: &usize| Some(index - locate(index).1 + locate(index).2);
        let starts =
            std::iter::successors(Some(entries.start.max(HEAD)), next).take_while(|&index| index < entries.end);
        let make = |_: &mut (), starts: &[usize]| starts.iter().for_each(|&index| _ = self.chunk_of(index));
        parallel::map(&Vec::from_iter(starts), |&index| locate(index).2 / 4, || (), make);
    }

    pub(crate) fn push(&self, value: T) -> usize {
        let index = self.reserve(1);
        self.fill(index, value);
        index
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        if index < HEAD {
            return self.head[index].get();
        }
        let (chunk, offset, _) = locate(index);
        self.chunks.get(chunk)?.get()?.get(offset)?.get()
    }

    pub(crate) fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        if index < HEAD {
            return self.head[index].get_mut();
        }
        let (chunk, offset, _) = locate(index);
        self.chunks.get_mut(chunk)?.get_mut()?.get_mut(offset)?.get_mut()
    }
}

impl<T> std::ops::Index<usize> for Table<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        self.get(index).expect("an id of another module")
    }
}

impl<T: Clone> Clone for Table<T> {
    fn clone(&self) -> Self {
        Self { head: self.head.clone(), chunks: self.chunks.clone(), len: AtomicUsize::new(self.len()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_keep_their_values_as_the_table_grows() {
        let table = Table::new();
        let first = &table[table.push(0)];
        (1..10_000).for_each(|n| assert_eq!(table.push(n), n));
        assert_eq!(*first, 0);
        assert!((0..10_000).all(|n| table[n] == n));
        assert_eq!(table.get(10_000), None);
        assert!(locate(u32::MAX as usize).0 < CHUNKS);
    }
}
