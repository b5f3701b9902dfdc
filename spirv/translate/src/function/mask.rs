//! Masks whose bits have parameters, such as loop controls and memory operands.

use std::marker::PhantomData;

use irtool_spirv::{MemoryAccess, OperandList, Operands, With};

/// A mask of the kind `K`. Bits may be set in any order; their parameters come out in the right one.
pub(crate) struct Mask<K> {
    bits: u32,
    /// Each word, with the bit that it belongs to.
    parameters: Vec<(u32, u32)>,
    kind: PhantomData<K>,
}

impl<K: Into<u32>> Mask<K> {
    pub(crate) fn new() -> Self {
        Self { bits: 0, parameters: Vec::new(), kind: PhantomData }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.bits == 0
    }

    /// Sets a bit, unless it is set already.
    pub(crate) fn set(&mut self, bit: K, parameters: &[u32]) {
        let bit = bit.into();
        if self.bits & bit == 0 {
            self.bits |= bit;
            let at = self.parameters.partition_point(|&(earlier, _)| earlier < bit);
            self.parameters.splice(at..at, parameters.iter().map(|&word| (bit, word)));
        }
    }
}

/// An empty mask is no operand at all.
impl<K> Operands for Mask<K> {
    fn append_to(&self, list: &mut OperandList) {
        if self.bits != 0 {
            list.push(self.bits);
            self.parameters.iter().for_each(|&(_, word)| list.push(word));
        }
    }
}

impl<K> With<K> for Mask<K> {}

/// The memory operands of a load, a store or a copy. Nearly all have an alignment and no more, which needs no list.
pub(crate) struct MemoryOperands {
    pub(crate) alignment: Option<u32>,
    /// The other bits. Those that have parameters are all above `Aligned`.
    pub(crate) rest: Mask<MemoryAccess>,
}

impl Operands for MemoryOperands {
    #[inline(always)]
    fn append_to(&self, list: &mut OperandList) {
        let Some(alignment) = self.alignment else { return list.push(&self.rest) };
        list.push((self.rest.bits | MemoryAccess::Aligned.0, alignment));
        for &(_, word) in &self.rest.parameters {
            list.push(word);
        }
    }
}

impl With<MemoryAccess> for MemoryOperands {}
