//! The rows of the generated tables, and how they are looked up.

use std::fmt;
use std::ops::Range;

use crate::grammar::generated::tables::{
    BY_NAME, CAPABILITY_LISTS, ENTRIES, EXTENSION_LISTS, KINDS, LAST_OPCODE, OPCODES, OPERANDS, REQUIREMENTS, TEXT,
};
use crate::{Capability, Extension, Version};

/// Unpacks `start << 8 | length`, which is how rows refer to runs in other tables.
#[inline]
fn span(packed: u32) -> Range<usize> {
    let start = (packed >> 8) as usize;
    start..start + (packed & 0xFF) as usize
}

/// An opcode, an enumerant or an extended instruction.
pub struct Entry {
    value: u32,
    name: u32,
    operands: u32,
    requirement: u16,
    flags: u8,
    least_words: u8,
}

impl Entry {
    const HAS_TYPE: u8 = 1;
    const HAS_RESULT: u8 = 2;
    const FIXED_LENGTH: u8 = 4;
    const ONLY_IDS: u8 = 8;
    const DECLARATION: u8 = 16;
    const SUPPLEMENTARY: u8 = 32;

    #[inline]
    pub(crate) fn of_opcode(opcode: u16) -> Option<&'static Entry> {
        static POSITIONS: [u16; LAST_OPCODE + 1] = {
            let (mut positions, mut at) = ([u16::MAX; LAST_OPCODE + 1], 0);
            while at < OPCODES.entries.end {
                positions[ENTRIES[at as usize].value as usize] = at;
                at += 1;
            }
            positions
        };
        ENTRIES.get(usize::from(*POSITIONS.get(usize::from(opcode))?))
    }

    /// The number that stands for it in a module.
    #[inline]
    pub const fn value(&self) -> u32 {
        self.value
    }

    /// Its name; an opcode's is without `Op`.
    pub fn name(&self) -> &'static str {
        &TEXT[span(self.name)]
    }

    /// An instruction's operands, with its result type and result, or an enumerant's parameters.
    #[inline]
    pub fn operands(&self) -> &'static [OperandSpec] {
        &OPERANDS[span(self.operands)]
    }

    /// The operands after the result type and the result.
    #[inline]
    pub fn inputs(&self) -> &'static [OperandSpec] {
        &self.operands()[self.output_count()..]
    }

    /// Whether the instruction has a result type.
    #[inline]
    pub const fn has_result_type(&self) -> bool {
        self.flags & Self::HAS_TYPE != 0
    }

    /// Whether the instruction has a result.
    #[inline]
    pub const fn has_result(&self) -> bool {
        self.flags & Self::HAS_RESULT != 0
    }

    /// The capabilities of which any one enables it. For a capability, those that it implies.
    pub fn capabilities(&self) -> &'static [Capability] {
        &CAPABILITY_LISTS[span(self.requirement().capabilities)]
    }

    /// The extensions of which any one provides it.
    pub fn extensions(&self) -> &'static [Extension] {
        &EXTENSION_LISTS[span(self.requirement().extensions)]
    }

    /// The first version that has it without an extension.
    pub fn version(&self) -> Option<Version> {
        self.requirement().version
    }

    /// The last version that has it, if it was removed.
    pub fn last_version(&self) -> Option<Version> {
        self.requirement().last_version
    }

    /// Whether it comes from this project's supplementary grammar, so that SPIRV-Tools may not know it.
    pub fn is_supplementary(&self) -> bool {
        self.flags & Self::SUPPLEMENTARY != 0
    }

    fn requirement(&self) -> &'static rows::Requirement {
        &REQUIREMENTS[usize::from(self.requirement)]
    }

    /// Its position among all entries, which is below `ENTRIES.len()`.
    #[inline]
    pub(crate) fn index(&'static self) -> usize {
        (std::ptr::from_ref(self).addr() - ENTRIES.as_ptr().addr()) / size_of::<Entry>()
    }

    #[inline]
    pub(crate) const fn output_count(&self) -> usize {
        self.has_result_type() as usize + self.has_result() as usize
    }

    /// Whether the instruction is a type, a constant or something else that stands outside functions.
    #[inline]
    pub(crate) const fn is_declaration(&self) -> bool {
        self.flags & Self::DECLARATION != 0
    }

    #[inline]
    pub(crate) fn has_only_ids(&self) -> bool {
        self.flags & Self::ONLY_IDS != 0
    }

    /// The fewest words that can follow the opcode.
    #[inline]
    pub(crate) const fn least_words(&self) -> usize {
        self.least_words as usize
    }

    /// Whether so many words can follow the opcode: a quick test that does not look at their values.
    #[inline]
    pub(crate) const fn admits_length(&self, words: usize) -> bool {
        let least = self.least_words();
        words == least || words > least && self.flags & Self::FIXED_LENGTH == 0
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The opcodes, the enumerants of one kind, or the instructions of one extended set.
#[derive(Debug)]
pub struct Table {
    name: u32,
    entries: Range<u16>,
    names: Range<u16>,
}

impl Table {
    /// The name of the kind or the set.
    pub fn name(&self) -> &'static str {
        &TEXT[span(self.name)]
    }

    /// Every entry, in order of value.
    #[inline]
    pub fn entries(&self) -> &'static [Entry] {
        &ENTRIES[self.entries.start.into()..self.entries.end.into()]
    }

    /// The entry with this number.
    #[inline]
    pub fn by_value(&self, value: u32) -> Option<&'static Entry> {
        let entries = self.entries();
        let direct = entries.get(value as usize).filter(|entry| entry.value == value);
        direct.or_else(|| Some(&entries[entries.binary_search_by_key(&value, Entry::value).ok()?]))
    }

    /// The entry with this name or alias.
    pub fn by_name(&self, name: &str) -> Option<&'static Entry> {
        let names = &BY_NAME[self.names.start.into()..self.names.end.into()];
        let at = names.binary_search_by(|row| TEXT.as_bytes()[span(row.0)].cmp(name.as_bytes())).ok()?;
        Some(&ENTRIES[usize::from(names[at].1)])
    }

    pub(crate) fn format(&self, value: u32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.by_value(value) {
            Some(entry) => f.write_str(entry.name()),
            None => write!(f, "{}({value})", self.name()),
        }
    }
}

/// One operand of an instruction, or one parameter of an enumerant.
#[derive(Clone, Copy, Debug)]
pub struct OperandSpec {
    name: u32,
    kind: OperandKind,
    quantifier: Quantifier,
}

impl OperandSpec {
    /// What the specification calls it; may be empty.
    pub fn name(&self) -> &'static str {
        &TEXT[span(self.name)]
    }

    /// What it holds.
    #[inline]
    pub fn kind(&self) -> OperandKind {
        self.kind
    }

    /// How often it occurs.
    #[inline]
    pub fn quantifier(&self) -> Quantifier {
        self.quantifier
    }
}

/// How often an operand occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    /// Exactly once.
    One,
    /// Once or not at all.
    Optional,
    /// Any number of times.
    Any,
}

/// The families of operand kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Category {
    /// An id.
    Id,
    /// A number or a string.
    Literal,
    /// One enumerant, followed by its parameters.
    ValueEnum,
    /// A mask, followed by the parameters of its bits from the lowest up.
    BitEnum,
    /// A pair of operands.
    Composite,
}

/// What an operand holds, such as `IdRef`, `LiteralString` or `StorageClass`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OperandKind(pub(crate) u8);

impl OperandKind {
    /// The family that it belongs to.
    #[inline]
    pub fn category(self) -> Category {
        KINDS[usize::from(self.0)].1
    }

    /// Its name and its enumerants, if it has any.
    #[inline]
    pub fn table(self) -> &'static Table {
        &KINDS[usize::from(self.0)].0
    }

    /// The halves of a pair; empty for other kinds.
    pub fn parts(self) -> &'static [OperandSpec] {
        &OPERANDS[span(KINDS[usize::from(self.0)].2)]
    }

    /// The enumerants that `word` stands for: one, or one for each bit of a mask. `None` is one that the grammar lacks.
    #[inline]
    pub fn enumerants(self, word: u32) -> impl Iterator<Item = Option<&'static Entry>> {
        let is_mask = self.category() == Category::BitEnum;
        let mut rest = Some(word).filter(|&word| word != 0 || !is_mask);
        std::iter::from_fn(move || {
            let word = rest?;
            let value = if is_mask { word & word.wrapping_neg() } else { word };
            rest = Some(word ^ value).filter(|&bits| bits != 0);
            Some(self.table().by_value(value))
        })
    }
}

impl fmt::Debug for OperandKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.table().name())
    }
}

/// The constructors that the generated tables call.
pub(crate) mod rows {
    use super::{Entry, OperandKind, OperandSpec, Quantifier, Table, Version};

    pub(crate) struct Requirement {
        pub(super) capabilities: u32,
        pub(super) extensions: u32,
        pub(super) version: Option<Version>,
        pub(super) last_version: Option<Version>,
    }

    pub(crate) const fn entry(value: u32, name: u32, operands: u32, requirement: u16, flags: u8, least: u8) -> Entry {
        Entry { value, name, operands, requirement, flags, least_words: least }
    }

    pub(crate) const fn operand(name: u32, kind: u8, quantifier: Quantifier) -> OperandSpec {
        OperandSpec { name, kind: OperandKind(kind), quantifier }
    }

    pub(crate) const fn requirement(
        capabilities: u32,
        extensions: u32,
        version: Option<Version>,
        last_version: Option<Version>,
    ) -> Requirement {
        Requirement { capabilities, extensions, version, last_version }
    }

    pub(crate) const fn table(name: u32, first: u16, end: u16, first_name: u16, end_name: u16) -> Table {
        Table { name, entries: first..end, names: first_name..end_name }
    }
}
