//! How a schema describes the records that hold a specialised node in bitcode.
//!
//! A record starts with a header, whose lowest bit says that the node is distinct. Its slots follow.

use crate::{Field, MdKind};

/// How a slot holds its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// As the field's form suggests: a number, or a reference that counts from 1, where 0 is none.
    Usual,
    /// A number, although the field could be metadata.
    Number,
    /// A reference that counts from 0.
    Direct,
    /// A reference if the header has this bit, and otherwise a number.
    ReferenceIf(u64),
    /// One more than the number, or 0 for none.
    PlusOne,
    /// The number, or this for none.
    Unless(u64),
    /// A signed number, rotated so that its sign is the lowest bit, and inverted if it is negative.
    Rotated,
    /// Some bits of the last slot that has no field, or of the header. It takes no operand.
    Bits {
        /// The position of the lowest.
        shift: u8,
        /// How many there are.
        width: u8,
    },
    /// The words of an integer, to the end of the record. Its width is in the last slot that has no field.
    Words,
    /// An operand with the number of words above the width of an integer, and then those words.
    CountedWords,
    /// A language; or, with the highest bit set, the field after it.
    Language,
}

/// One operand of a record.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    field: Option<Field>,
    encoding: Encoding,
    first: u8,
    last: u8,
    is_shared: bool,
    is_always_printed: bool,
}

impl Slot {
    pub(super) const fn new(field: Option<Field>) -> Self {
        Self { field, encoding: Encoding::Usual, first: 0, last: u8::MAX, is_shared: false, is_always_printed: false }
    }

    /// Releases before this one end the record sooner. It is needed where the field's own release is not stated.
    pub(super) const fn since(self, first: u8) -> Self {
        Self { first, ..self }
    }

    /// Other releases have another field in this operand.
    pub(super) const fn only(self, first: u8, last: u8) -> Self {
        Self { first, last, is_shared: true, ..self }
    }

    pub(super) const fn always(self) -> Self {
        Self { is_always_printed: true, ..self }
    }

    pub(super) const fn by(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    pub(super) const fn bits(self, shift: u8, width: u8) -> Self {
        self.by(Encoding::Bits { shift, width })
    }

    /// Its field, unless it is unused or holds parts of others.
    #[inline]
    pub fn field(&self) -> Option<Field> {
        self.field
    }

    /// How it holds its field.
    #[inline]
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// Whether LLVM prints the field even if it has its default.
    #[inline]
    pub fn is_always_printed(&self) -> bool {
        self.is_always_printed
    }

    /// Whether a release writes it, if that release has its field.
    #[inline]
    pub fn is_written_by(&self, release: u32) -> bool {
        (self.first.into()..=self.last.into()).contains(&release)
    }

    /// Whether a record that is long enough has it. Only the release tells apart the fields that share an operand.
    #[inline]
    pub fn is_read_by(&self, release: u32) -> bool {
        !self.is_shared || self.is_written_by(release)
    }
}

/// One of the records that a kind of node has had.
#[derive(Clone, Copy, Debug)]
pub struct RecordLayout {
    since: u8,
    header: u8,
    length: u8,
    slots: &'static [Slot],
}

impl RecordLayout {
    pub(super) const fn new(since: u8, slots: &'static [Slot]) -> Self {
        Self { since, header: 0, length: 0, slots }
    }

    /// These bits of the header tell it from older layouts.
    pub(super) const fn marked(self, header: u8) -> Self {
        Self { header, ..self }
    }

    /// A length of at least this tells it from older layouts.
    pub(super) const fn length(self, length: u8) -> Self {
        Self { length, ..self }
    }

    /// The first release that writes it.
    pub fn since(&self) -> u32 {
        self.since.into()
    }

    /// The bits that its header always has.
    pub fn header(&self) -> u64 {
        self.header.into()
    }

    /// Whether a record has this layout, if it has no newer one.
    #[inline]
    pub fn matches(&self, header: u64, length: usize) -> bool {
        header & self.header() == self.header() && length >= self.length.into()
    }

    /// What follows the header.
    #[inline]
    pub fn slots(&self) -> &'static [Slot] {
        self.slots
    }
}

impl MdKind {
    /// The code of its records in bitcode.
    #[inline]
    pub fn code(self) -> u32 {
        super::schema::RECORDS[self as usize].0
    }

    /// The kind whose records have this code.
    #[inline]
    pub fn from_code(code: u32) -> Option<Self> {
        super::schema::RECORDS.iter().position(|record| record.0 == code).map(|index| Self::ALL[index])
    }

    /// The layouts of its records, the newest first.
    #[inline]
    pub fn layouts(self) -> &'static [RecordLayout] {
        super::schema::RECORDS[self as usize].1
    }
}
