//! The first pass over a module: its own records, and where its blocks are.

use std::ops::Range;

use crate::Member;
use crate::codes::{block, module};
use crate::error::{Result, fault};
use crate::stream::{Block, Cursor, Entry, Record, Stream};

/// Records that are kept to be read again.
#[derive(Default)]
pub(super) struct Records {
    operands: Vec<u64>,
    /// The code, the position in bits and the operands of each.
    list: Vec<(u32, u64, Range<usize>)>,
}

impl Records {
    pub(super) fn clear(&mut self) {
        self.operands.clear();
        self.list.clear();
    }

    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    /// Keeps the record that `cursor` has just read.
    pub(super) fn push(&mut self, code: u32, record: Record<'_>, cursor: &Cursor<'_, '_>) {
        let start = self.operands.len();
        self.operands.extend_from_slice(record.rest());
        self.list.push((code, cursor.record_start(), start..self.operands.len()));
    }

    /// The code, the operands and the position of one.
    pub(super) fn get(&self, index: usize) -> (u32, Record<'_>, u64) {
        let (code, position, range) = self.list[index].clone();
        (code, Record::new(&self.operands[range]), position)
    }

    pub(super) fn codes(&self) -> impl Iterator<Item = u32> {
        self.list.iter().map(|record| record.0)
    }

    pub(super) fn each(&self, stream: &Stream<'_>, mut each: impl FnMut(u32, Record<'_>) -> Result<()>) -> Result<()> {
        (0..self.len())
            .map(|index| self.get(index))
            .try_for_each(|(code, record, position)| each(code, record).map_err(|error| stream.locate(error, position)))
    }
}

pub(super) struct Outline<'a> {
    pub(super) stream: Stream<'a>,
    pub(super) records: Records,
    blocks: Vec<Block>,
    pub(super) bodies: Vec<Block>,
}

impl<'a> Outline<'a> {
    pub(super) fn of(member: &Member<'a>) -> Result<Self> {
        let mut outline =
            Self { stream: member.stream.clone(), records: Records::default(), blocks: Vec::new(), bodies: Vec::new() };
        let (mut cursor, mut operands) = (member.stream.enter(member.block), Vec::new());
        let (mut version, mut has_constants) = (0, false);
        loop {
            match cursor.next(&mut operands)? {
                Entry::Record(module::VERSION) => version = Record::new(&operands).or_zero(),
                // The names of globals have been in a string table since LLVM 5.
                Entry::Record(_) | Entry::End if version != 2 => {
                    return Err(cursor.locate(fault!("the module is in version {version} of the format, and not 2")));
                }
                Entry::Record(module::VARIABLE | module::FUNCTION | module::ALIAS | module::IFUNC) if has_constants => {
                    return Err(cursor.locate(fault!("a global comes after the module's constants")));
                }
                Entry::Record(code) => outline.records.push(code, Record::new(&operands), &cursor),
                Entry::Block(found) => match found.id {
                    block::INFO => outline.stream.read_block_info(found)?,
                    block::FUNCTION => outline.bodies.push(found),
                    id => {
                        has_constants |= id == block::CONSTANTS;
                        outline.blocks.push(found);
                    }
                },
                Entry::End => return Ok(outline),
            }
        }
    }

    pub(super) fn blocks(&self, id: u32) -> impl Iterator<Item = Block> {
        self.blocks.iter().copied().filter(move |block| block.id == id)
    }

    /// Calls `each` with the records of all the blocks of one kind.
    pub(super) fn records_in(&self, id: u32, mut each: impl FnMut(u32, Record<'_>) -> Result<()>) -> Result<()> {
        self.blocks(id).try_for_each(|block| self.stream.records(block, &mut each))
    }
}
