//! LLVM's bitstream: nested blocks of records, which are lists of numbers, in layouts that the stream itself defines.

mod bits;
mod cursor;
mod encoder;

pub(crate) use bits::Bits;
pub(crate) use cursor::{Block, Cursor, Entry, Record, Stream};
pub(crate) use encoder::{BitSink, BlockFormat, Encoder};

// What can stand where an abbreviation's id does.
const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// How an abbreviation stores one operand. The first operand is the record's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    /// Always this number, in no bits.
    Literal(u64),
    Fixed(u8),
    /// Chunks of this many bits, the highest of which says that another follows.
    Vbr(u8),
    Char6,
    /// All the remaining operands, each stored as the next one says.
    Array,
    /// Bytes, aligned to 32 bits.
    Blob,
}
