//! Writing blocks and records. A record takes the first of its block's abbreviations that can hold it.

use super::{CHAR6, DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, FIRST_ABBREVIATION, Operand, UNABBREVIATED};
use crate::codes::{block, other};

/// The code of each character in [`CHAR6`], and 64 for any other.
const CHAR6_CODES: [u8; 256] = {
    let (mut codes, mut code) = ([64; 256], 0);
    while code < 64 {
        codes[CHAR6[code] as usize] = code as u8;
        code += 1;
    }
    codes
};

/// A kind of block, with its abbreviations.
pub(crate) struct BlockFormat {
    id: u32,
    /// The bits of an abbreviation's id.
    width: u8,
    abbreviations: Vec<(u32, Vec<Operand>)>,
    /// For each code, where its abbreviations start.
    first: Vec<u8>,
}

impl BlockFormat {
    /// Abbreviations for one code stand together.
    pub(crate) fn new(id: u32, abbreviations: &[(u32, &[Operand])]) -> Self {
        let width = (FIRST_ABBREVIATION as usize + abbreviations.len()).next_power_of_two().ilog2() as u8;
        let codes = 0..abbreviations.iter().map(|row| row.0 + 1).max().unwrap_or(0);
        let first = codes.map(|code| abbreviations.iter().take_while(|row| row.0 != code).count() as u8).collect();
        Self { id, width, first, abbreviations: abbreviations.iter().map(|row| (row.0, row.1.to_vec())).collect() }
    }
}

#[inline(always)]
fn holds(operand: Operand, value: u64) -> bool {
    match operand {
        Operand::Vbr(_) => true,
        Operand::Fixed(width) => value >> width == 0,
        Operand::Literal(literal) => value == literal,
        Operand::Char6 => CHAR6_CODES.get(value as usize).is_some_and(|&code| code < 64),
        Operand::Array | Operand::Blob => false,
    }
}

/// The scalars of an abbreviation, and the element of its array.
#[inline(always)]
fn split(abbreviation: &[Operand]) -> (&[Operand], Option<Operand>) {
    match *abbreviation {
        [ref scalars @ .., Operand::Array, element] => (scalars, Some(element)),
        ref scalars => (scalars, None),
    }
}

#[inline(always)]
fn fits(abbreviation: &[Operand], operands: &[u64]) -> bool {
    let (scalars, element) = split(abbreviation);
    let Some((head, tail)) = operands.split_at_checked(scalars.len()) else { return false };
    element.map_or(tail.is_empty(), |element| tail.iter().all(|&value| holds(element, value)))
        && scalars.iter().zip(head).all(|(&operand, &value)| holds(operand, value))
}

/// Bits, gathered into whole words.
#[derive(Default)]
pub(crate) struct BitSink {
    bytes: Vec<u8>,
    /// Fewer than 32 bits that are not in `bytes` yet.
    pending: u64,
    pending_bits: u8,
}

impl BitSink {
    /// A number that fits in `width` bits, at most 32.
    #[inline(always)]
    fn fixed(&mut self, value: u64, width: u8) {
        self.pending |= value << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    #[inline(always)]
    pub(crate) fn vbr(&mut self, mut value: u64, width: u8) {
        let (more, mut chunks, mut bits) = (1 << (width - 1), 0, 0);
        while value >= more {
            chunks |= (value & (more - 1) | more) << bits;
            (value, bits) = (value >> (width - 1), bits + width);
            if bits + width > 32 {
                self.fixed(std::mem::take(&mut chunks), std::mem::take(&mut bits));
            }
        }
        self.fixed(chunks | value << bits, bits + width);
    }

    #[inline(always)]
    fn scalar(&mut self, operand: Operand, value: u64) {
        match operand {
            Operand::Vbr(width) => self.vbr(value, width),
            Operand::Fixed(width) => self.fixed(value, width),
            Operand::Char6 => self.fixed(CHAR6_CODES[value as u8 as usize].into(), 6),
            _ => {}
        }
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }

    /// The bytes, with zeros up to a whole word.
    pub(crate) fn into_bytes(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }
}

/// A stream, or a run of the entries of one of its blocks.
pub(crate) struct Encoder<'f> {
    sink: BitSink,
    format: &'f BlockFormat,
    /// The blocks around the current one, each with the offset at which the next inner one's contents start.
    outer: Vec<(&'f BlockFormat, usize)>,
}

impl<'f> Encoder<'f> {
    /// Starts at a whole word, inside a block of this format.
    pub(crate) fn inside(format: &'f BlockFormat) -> Self {
        Self { sink: BitSink::default(), format, outer: Vec::new() }
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.sink.into_bytes()
    }

    pub(crate) fn reserve(&mut self, bytes: usize) {
        self.sink.bytes.reserve(bytes);
    }

    /// Adds whole words at a whole word.
    pub(crate) fn words(&mut self, bytes: &[u8]) {
        debug_assert!(self.sink.pending_bits == 0 && bytes.len().is_multiple_of(4));
        self.sink.bytes.extend_from_slice(bytes);
    }

    /// Adds entries that were written apart. If they hold a block or a blob, this must be at a whole word.
    pub(crate) fn append(&mut self, other: &Self) {
        match self.sink.pending_bits {
            0 => self.words(&other.sink.bytes),
            _ => other
                .sink
                .bytes
                .as_chunks()
                .0
                .iter()
                .for_each(|&word| self.sink.fixed(u32::from_le_bytes(word).into(), 32)),
        }
        self.sink.fixed(other.sink.pending, other.sink.pending_bits);
    }

    /// Starts a block. Its abbreviations must be [shared](Self::block_info), or be [defined](Self::define) next.
    pub(crate) fn enter(&mut self, format: &'f BlockFormat) {
        self.sink.fixed(ENTER_BLOCK, self.format.width);
        self.sink.vbr(format.id.into(), 8);
        self.sink.vbr(format.width.into(), 4);
        self.sink.align();
        self.sink.fixed(0, 32);
        self.outer.push((std::mem::replace(&mut self.format, format), self.sink.bytes.len()));
    }

    pub(crate) fn exit(&mut self) {
        self.sink.fixed(END_BLOCK, self.format.width);
        self.sink.align();
        if let Some((format, start)) = self.outer.pop() {
            let words = ((self.sink.bytes.len() - start) / 4) as u32;
            self.sink.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
            self.format = format;
        }
    }

    /// Defines the abbreviations of these formats for all their blocks. `info` is the format of the block that does so.
    pub(crate) fn block_info(&mut self, info: &'f BlockFormat, formats: &[&BlockFormat]) {
        debug_assert_eq!(info.id, block::INFO);
        self.enter(info);
        for format in formats {
            self.record(other::SET_BLOCK, &[format.id.into()]);
            self.define(format);
        }
        self.exit();
    }

    pub(crate) fn define(&mut self, format: &BlockFormat) {
        let sink = &mut self.sink;
        for (code, operands) in &format.abbreviations {
            sink.fixed(DEFINE_ABBREVIATION, self.format.width);
            sink.vbr(1 + operands.len() as u64, 5);
            for operand in [Operand::Literal((*code).into())].iter().chain(operands) {
                // The lowest bit says that it is a literal, and otherwise the next three what it is.
                let (head, head_bits, argument) = match *operand {
                    Operand::Literal(value) => (1, 1, Some((value, 8))),
                    Operand::Fixed(width) => (1 << 1, 4, Some((width.into(), 5))),
                    Operand::Vbr(width) => (2 << 1, 4, Some((width.into(), 5))),
                    Operand::Array => (3 << 1, 4, None),
                    Operand::Char6 => (4 << 1, 4, None),
                    Operand::Blob => (5 << 1, 4, None),
                };
                sink.fixed(head, head_bits);
                argument.into_iter().for_each(|(value, width)| sink.vbr(value, width));
            }
        }
    }

    fn abbreviations(&self, code: u32) -> impl Iterator<Item = (u64, &'f [Operand])> + use<'f> {
        let all = &self.format.abbreviations;
        let first = self.format.first.get(code as usize).map_or(all.len(), |&first| first.into());
        let rows = all[first..].iter().take_while(move |row| row.0 == code);
        (FIRST_ABBREVIATION + first as u64..).zip(rows.map(|row| &row.1[..]))
    }

    pub(crate) fn record(&mut self, code: u32, operands: &[u64]) {
        let found = self.abbreviations(code).find(|(_, abbreviation)| fits(abbreviation, operands));
        let sink = &mut self.sink;
        let Some((id, abbreviation)) = found else {
            sink.fixed(UNABBREVIATED, self.format.width);
            sink.vbr(code.into(), 6);
            sink.vbr(operands.len() as u64, 6);
            return operands.iter().for_each(|&value| sink.vbr(value, 6));
        };
        sink.fixed(id, self.format.width);
        let (scalars, element) = split(abbreviation);
        scalars.iter().zip(operands).for_each(|(&operand, &value)| sink.scalar(operand, value));
        if let Some(element) = element {
            sink.vbr((operands.len() - scalars.len()) as u64, 6);
            operands[scalars.len()..].iter().for_each(|&value| sink.scalar(element, value));
        }
    }

    /// A record of some numbers, and then the characters of a text.
    pub(crate) fn text(&mut self, code: u32, head: &[u64], text: &[u8]) {
        let operands = head.iter().copied().chain(text.iter().map(|&character| character.into()));
        self.record(code, &operands.collect::<smallvec::SmallVec<[u64; 64]>>());
    }

    /// A record that ends in a blob, by the first abbreviation for its code.
    pub(crate) fn blob(&mut self, code: u32, head: &[u64], blob: &[u8]) {
        let Some((id, abbreviation)) = self.abbreviations(code).next() else { return };
        self.sink.fixed(id, self.format.width);
        abbreviation.iter().zip(head).for_each(|(&operand, &value)| self.sink.scalar(operand, value));
        self.sink.vbr(blob.len() as u64, 6);
        self.sink.align();
        self.sink.bytes.extend_from_slice(blob);
        self.sink.bytes.resize(self.sink.bytes.len().next_multiple_of(4), 0);
    }
}
