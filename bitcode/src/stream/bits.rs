//! Reading numbers from any bit position, a word at a time.
//!
//! Reading never fails. Past the end it gives zeros, and the caller checks the position once for a whole record.

/// A position that is past the end of any stream, and far from overflowing.
const SPOILED: u64 = u64::MAX / 4;

/// How many bits one load is sure to give.
const PEEKED: u8 = 57;

#[derive(Clone, Copy)]
pub(crate) struct Bits<'a> {
    bytes: &'a [u8],
    pub(crate) position: u64,
}

impl<'a> Bits<'a> {
    pub(crate) fn new(bytes: &'a [u8], position: u64) -> Self {
        Self { bytes, position }
    }

    /// The next [`PEEKED`] bits, or more.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let start = (self.position >> 3) as usize;
        let word = match self.bytes.get(start..start.wrapping_add(8)).and_then(|word| word.first_chunk()) {
            Some(word) => u64::from_le_bytes(*word),
            None => last_word(self.bytes, start),
        };
        word >> (self.position & 7)
    }

    /// A number of at most 32 bits.
    #[inline(always)]
    pub(crate) fn fixed(&mut self, width: u8) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += u64::from(width);
        value
    }

    /// A number in chunks of 2 to 32 bits.
    #[inline(always)]
    pub(crate) fn vbr(&mut self, width: u8) -> u64 {
        let (mut word, more) = (self.peek(), 1 << (width - 1));
        let (mut value, mut shift, mut taken) = (word & (more - 1), width - 1, width);
        while word & more != 0 {
            if taken + width > PEEKED {
                (value, self.position) = self.long_vbr(width);
                return value;
            }
            word >>= width;
            value |= (word & (more - 1)) << shift;
            (shift, taken) = (shift + width - 1, taken + width);
        }
        self.position += u64::from(taken);
        value
    }

    /// The number and the position after it. It takes a copy, so that the caller's position can stay in a register.
    #[inline(never)]
    fn long_vbr(mut self, width: u8) -> (u64, u64) {
        let (mut value, more) = (0, 1 << (width - 1));
        for shift in (0..64).step_by(usize::from(width) - 1) {
            let chunk = self.fixed(width);
            value |= (chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return (value, self.position);
            }
        }
        (0, SPOILED)
    }

    pub(crate) fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

#[cold]
fn last_word(bytes: &[u8], start: usize) -> u64 {
    bytes.get(start..).unwrap_or_default().iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}
