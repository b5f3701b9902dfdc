//! Walking the records of one block. A block inside it is stepped over by its length, and can be read later or on
//! another thread.

use super::{Bits, CHAR6, DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, FIRST_ABBREVIATION, Operand, UNABBREVIATED};
use crate::ReadError;
use crate::codes::{block, other};
use crate::error::{Result, ensure, fault};

/// A literal takes no bits, so this bounds how many operands a bit of the file can stand for.
const MAX_ABBREVIATION_OPERANDS: u64 = 64;
/// One more than the highest id of a block that is read.
const BLOCK_IDS: usize = 32;

/// A checked layout of records.
#[derive(Clone, Debug)]
struct Abbreviation {
    code: Operand,
    scalars: Box<[Operand]>,
    /// `Blob`, or the element of an array.
    tail: Option<Operand>,
}

/// The bytes from a magic number on, and the abbreviations that all blocks of a kind share.
#[derive(Clone, Debug)]
pub(crate) struct Stream<'a> {
    bytes: &'a [u8],
    /// Where the bytes start in the file.
    offset: usize,
    shared: Vec<Vec<Abbreviation>>,
}

/// The bounds of a block's contents, in bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub(crate) id: u32,
    width: u8,
    start: u64,
    pub(crate) end: u64,
}

impl Block {
    pub(crate) fn bits(self) -> u64 {
        self.end - self.start
    }
}

pub(crate) enum Entry {
    /// A record of this code, whose operands are in the caller's buffer.
    Record(u32),
    Block(Block),
    End,
}

impl<'a> Stream<'a> {
    pub(crate) fn new(bytes: &'a [u8], offset: usize) -> Self {
        Self { bytes, offset, shared: Vec::new() }
    }

    /// The block that starts at a byte of the top level.
    pub(crate) fn top_block(&self, byte: usize) -> Result<Block> {
        let start = byte as u64 * 8;
        let mut cursor = self.enter(Block { id: u32::MAX, width: 2, start, end: self.bytes.len() as u64 * 8 });
        let is_block = cursor.bits.fixed(2) == ENTER_BLOCK;
        if is_block { cursor.block() } else { Err(fault!("a block is expected")) }.map_err(|error| cursor.locate(error))
    }

    pub(crate) fn enter(&self, block: Block) -> Cursor<'_, 'a> {
        Cursor {
            stream: self,
            bits: Bits::new(self.bytes, block.start),
            block,
            shared: self.shared.get(block.id as usize).map_or(&[], |shared| shared),
            own: Vec::new(),
            record_start: block.start,
            blob: &[],
        }
    }

    /// Calls `each` with the code and the operands of every record of a block.
    pub(crate) fn records(&self, block: Block, mut each: impl FnMut(u32, Record<'_>) -> Result<()>) -> Result<()> {
        self.enter(block).records(&mut Vec::new(), |code, record, _| each(code, record))
    }

    /// Takes the shared abbreviations from their block.
    pub(crate) fn read_block_info(&mut self, info: Block) -> Result<()> {
        debug_assert_eq!(info.id, block::INFO);
        let (mut shared, mut operands, mut current) = (vec![Vec::new(); BLOCK_IDS], Vec::new(), None);
        let mut cursor = self.enter(info);
        loop {
            let entry = cursor.next(&mut operands)?;
            if let Some(list) = current.and_then(|id| shared.get_mut(id as usize)) {
                list.append(&mut cursor.own);
            }
            cursor.own.clear();
            match entry {
                Entry::Record(other::SET_BLOCK) => current = operands.first().copied(),
                Entry::End => break,
                _ => {}
            }
        }
        self.shared = shared;
        Ok(())
    }

    /// Gives an error the offset of a bit.
    pub(crate) fn locate(&self, error: ReadError, bit: u64) -> ReadError {
        error.at_byte(self.offset + (bit / 8) as usize)
    }

    /// Gives an error the offset of a block.
    pub(crate) fn locate_in(&self, error: ReadError, block: Block) -> ReadError {
        self.locate(error, block.start)
    }
}

#[derive(Clone)]
pub(crate) struct Cursor<'s, 'a> {
    stream: &'s Stream<'a>,
    bits: Bits<'a>,
    block: Block,
    shared: &'s [Abbreviation],
    own: Vec<Abbreviation>,
    record_start: u64,
    blob: &'a [u8],
}

#[inline(always)]
fn scalar(bits: &mut Bits<'_>, operand: Operand) -> u64 {
    match operand {
        Operand::Literal(value) => value,
        Operand::Fixed(width) => bits.fixed(width),
        Operand::Vbr(width) => bits.vbr(width),
        _ => CHAR6[bits.fixed(6) as usize].into(),
    }
}

impl<'a> Cursor<'_, 'a> {
    /// The position of the last entry, in bits.
    pub(crate) fn record_start(&self) -> u64 {
        self.record_start
    }

    /// The bytes of the last record that had any.
    pub(crate) fn blob(&self) -> &'a [u8] {
        self.blob
    }

    pub(crate) fn bits_left(&self) -> u64 {
        self.block.end.saturating_sub(self.bits.position)
    }

    /// Gives an error the offset of the last entry.
    pub(crate) fn locate(&self, error: ReadError) -> ReadError {
        self.stream.locate(error, self.record_start)
    }

    /// Calls `each` with every record up to the end of the block, and steps over the blocks in it.
    #[inline]
    pub(crate) fn records(
        &mut self,
        operands: &mut Vec<u64>,
        mut each: impl FnMut(u32, Record<'_>, &Self) -> Result<()>,
    ) -> Result<()> {
        loop {
            match self.next(operands)? {
                Entry::Record(code) => each(code, Record::new(operands), self).map_err(|error| self.locate(error))?,
                Entry::Block(_) => {}
                Entry::End => return Ok(()),
            }
        }
    }

    /// Reads once more a record that this cursor has passed, and gives its code.
    pub(crate) fn record_at(&mut self, position: u64, operands: &mut Vec<u64>) -> Result<u32> {
        self.bits.position = position;
        match self.next(operands)? {
            Entry::Record(code) => Ok(code),
            _ => Err(self.locate(fault!("a record is expected"))),
        }
    }

    #[inline]
    pub(crate) fn next(&mut self, operands: &mut Vec<u64>) -> Result<Entry> {
        loop {
            self.record_start = self.bits.position;
            let entry = match self.bits.fixed(self.block.width) {
                id @ UNABBREVIATED.. => self.record(id, operands).map(Entry::Record),
                ENTER_BLOCK => self.block().map(Entry::Block),
                DEFINE_ABBREVIATION => match self.define_abbreviation() {
                    Ok(()) => continue,
                    Err(error) => Err(error),
                },
                END_BLOCK => self.end(),
            };
            return entry.map_err(|error| self.locate(error));
        }
    }

    fn end(&mut self) -> Result<Entry> {
        self.bits.align();
        ensure!(self.bits.position == self.block.end, "a block does not end where its length says");
        Ok(Entry::End)
    }

    fn block(&mut self) -> Result<Block> {
        let (id, width) = (self.bits.vbr(8), self.bits.vbr(4));
        self.bits.align();
        let words = self.bits.fixed(32);
        let (start, end) = (self.bits.position, self.bits.position + 32 * words);
        ensure!(end <= self.block.end, "a block is cut short");
        ensure!((2..=32).contains(&width), "a block has abbreviation ids of {width} bits");
        self.bits.position = end;
        Ok(Block { id: u32::try_from(id).unwrap_or(u32::MAX), width: width as u8, start, end })
    }

    #[inline(always)]
    fn record(&mut self, id: u64, operands: &mut Vec<u64>) -> Result<u32> {
        let (mut bits, end) = (self.bits, self.block.end);
        operands.clear();
        let (code, tail) = if id == UNABBREVIATED {
            (bits.vbr(6), Some(Operand::Vbr(6)))
        } else {
            let index = (id - FIRST_ABBREVIATION) as usize;
            let abbreviation = self.shared.get(index).or_else(|| self.own.get(index - self.shared.len()));
            let abbreviation = abbreviation.ok_or_else(|| fault!("abbreviation {id} is not defined"))?;
            let code = scalar(&mut bits, abbreviation.code);
            operands.extend(abbreviation.scalars.iter().map(|&operand| scalar(&mut bits, operand)));
            (code, abbreviation.tail)
        };
        if let Some(element) = tail {
            let count = bits.vbr(6);
            ensure!(count <= end.saturating_sub(bits.position), "a record is cut short");
            let count = count as usize;
            match element {
                Operand::Vbr(6) => operands.extend((0..count).map(|_| bits.vbr(6))),
                Operand::Fixed(width) => operands.extend((0..count).map(|_| bits.fixed(width))),
                Operand::Blob => {
                    bits.align();
                    let rest = self.stream.bytes.get((bits.position / 8) as usize..);
                    self.blob = rest.and_then(|rest| rest.get(..count)).unwrap_or_default();
                    bits.position += 8 * count as u64;
                    bits.align();
                }
                _ => operands.extend((0..count).map(|_| scalar(&mut bits, element))),
            }
        }
        ensure!(bits.position <= end, "a record is cut short");
        self.bits.position = bits.position;
        Ok(u32::try_from(code).unwrap_or(u32::MAX))
    }

    fn define_abbreviation(&mut self) -> Result<()> {
        use Operand::*;
        let count = self.bits.vbr(5);
        ensure!(count <= MAX_ABBREVIATION_OPERANDS, "an abbreviation has {count} operands");
        let operands = (0..count).map(|_| self.abbreviation_operand()).collect::<Result<Vec<_>>>()?;
        ensure!(self.bits.position <= self.block.end, "an abbreviation is cut short");
        let (scalars, tail) = match operands[..] {
            [ref scalars @ .., Array, element @ (Fixed(_) | Vbr(_) | Char6)] => (scalars, Some(element)),
            [ref scalars @ .., Blob] => (scalars, Some(Blob)),
            ref scalars => (scalars, None),
        };
        let is_sound = !scalars.is_empty() && !scalars.iter().any(|operand| matches!(operand, Array | Blob));
        ensure!(is_sound, "an abbreviation has no code, or an array or a blob before its end");
        self.own.push(Abbreviation { code: scalars[0], scalars: scalars[1..].into(), tail });
        Ok(())
    }

    fn abbreviation_operand(&mut self) -> Result<Operand> {
        if self.bits.fixed(1) == 1 {
            return Ok(Operand::Literal(self.bits.vbr(8)));
        }
        Ok(match self.bits.fixed(3) {
            encoding @ (1 | 2) => match (encoding, self.bits.vbr(5)) {
                (_, 0) => Operand::Literal(0),
                (1, width @ ..=32) => Operand::Fixed(width as u8),
                (_, width @ 2..=32) => Operand::Vbr(width as u8),
                (_, width) => return Err(fault!("an abbreviation has an operand of {width} bits")),
            },
            3 => Operand::Array,
            4 => Operand::Char6,
            5 => Operand::Blob,
            encoding => return Err(fault!("{encoding} is not the code of an abbreviation's operand")),
        })
    }
}

/// The operands of a record that are yet to be taken.
#[derive(Clone, Copy)]
pub(crate) struct Record<'r>(&'r [u64]);

#[cold]
fn too_short() -> ReadError {
    fault!("a record has too few operands")
}

impl<'r> Record<'r> {
    #[inline]
    pub(crate) fn new(operands: &'r [u64]) -> Self {
        Self(operands)
    }

    #[inline]
    pub(crate) fn rest(&self) -> &'r [u64] {
        self.0
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(crate) fn optional(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    /// An operand that older releases lack.
    #[inline]
    pub(crate) fn or_zero(&mut self) -> u64 {
        self.optional().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn next(&mut self) -> Result<u64> {
        self.optional().ok_or_else(too_short)
    }

    #[inline]
    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u64; N]> {
        let (first, rest) = self.0.split_first_chunk().ok_or_else(too_short)?;
        self.0 = rest;
        Ok(*first)
    }

    pub(crate) fn take(&mut self, count: u64) -> Result<Self> {
        usize::try_from(count).ok().and_then(|count| self.0.split_off(..count)).map(Self).ok_or_else(too_short)
    }

    /// The remaining operands, as characters.
    pub(crate) fn text(&self) -> smallvec::SmallVec<[u8; 64]> {
        self.0.iter().map(|&character| character as u8).collect()
    }
}
