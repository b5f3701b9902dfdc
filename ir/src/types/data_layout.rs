//! The `target datalayout` string.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crate::Align;

/// A `target datalayout` string that is malformed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid data layout: `{part:.40}` {problem}")]
pub struct DataLayoutError {
    part: String,
    problem: DataLayoutErrorKind,
}

/// What sort of [`DataLayoutError`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum DataLayoutErrorKind {
    /// The part is no specification that LLVM has.
    #[error("is not a specification")]
    Unknown,
    /// An `F` is followed by neither `i` nor `n`.
    #[error("needs `i` or `n`")]
    PointerAlignmentRule,
    /// `i8` is aligned to more than a byte.
    #[error("must keep `i8` aligned to one byte")]
    ByteAlignment,
    /// A number is missing or too large.
    #[error("needs a number below 2^24")]
    Number,
    /// A size is zero.
    #[error("needs a number that is not zero")]
    Zero,
    /// An alignment is not a power of two of bytes.
    #[error("needs a power of two of bytes")]
    Alignment,
    /// The alignment is missing.
    #[error("needs an alignment")]
    NoAlignment,
    /// The preferred alignment is below that of the ABI.
    #[error("prefers less than its ABI alignment")]
    PreferredAlignment,
}

impl DataLayoutError {
    /// What sort of error it is.
    pub fn kind(&self) -> DataLayoutErrorKind {
        self.problem
    }
}

#[derive(Clone, Copy, Debug)]
struct PointerRule {
    width: u32,
    index_width: u32,
    align: Align,
}

/// A target's byte order, pointer widths and alignments. [`Type`](crate::Type) has the sizes that follow from it.
#[derive(Clone, Debug)]
pub struct DataLayout {
    text: String,
    big_endian: bool,
    pointers: BTreeMap<u32, PointerRule>,
    ints: BTreeMap<u32, Align>,
    floats: BTreeMap<u32, Align>,
    vectors: BTreeMap<u32, Align>,
    aggregate: Align,
    program_space: u32,
    alloca_space: u32,
    global_space: u32,
    non_integral: Vec<u32>,
    space_names: BTreeMap<String, u32>,
}

impl Default for DataLayout {
    fn default() -> Self {
        let rules = |rules: &[(u32, u64)]| rules.iter().map(|&(bits, bytes)| (bits, Align::at_least(bytes))).collect();
        Self {
            text: String::new(),
            big_endian: false,
            pointers: [(0, PointerRule { width: 64, index_width: 64, align: Align::at_least(8) })].into(),
            ints: rules(&[(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)]),
            floats: BTreeMap::new(),
            vectors: BTreeMap::new(),
            aggregate: Align::ONE,
            program_space: 0,
            alloca_space: 0,
            global_space: 0,
            non_integral: Vec::new(),
            space_names: BTreeMap::new(),
        }
    }
}

impl DataLayout {
    /// The string that it was made from.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether the most significant byte comes first.
    pub fn is_big_endian(&self) -> bool {
        self.big_endian
    }

    /// The bits in a pointer to an address space.
    pub fn pointer_width(&self, space: u32) -> u32 {
        self.pointer(space).width
    }

    /// The bits in which `getelementptr` computes offsets in an address space.
    pub fn index_width(&self, space: u32) -> u32 {
        self.pointer(space).index_width
    }

    /// The address space of functions.
    pub fn program_space(&self) -> u32 {
        self.program_space
    }

    /// The address space of the stack.
    pub fn alloca_space(&self) -> u32 {
        self.alloca_space
    }

    /// The address space in which new global variables belong.
    pub fn global_space(&self) -> u32 {
        self.global_space
    }

    /// The address space that `addrspace("name")` means.
    pub fn named_space(&self, name: &[u8]) -> Option<u32> {
        match name {
            b"A" => Some(self.alloca_space),
            b"G" => Some(self.global_space),
            b"P" => Some(self.program_space),
            _ => self.space_names.get(str::from_utf8(name).ok()?).copied(),
        }
    }

    /// Whether pointers to an address space have no stable integer value.
    pub fn is_non_integral(&self, space: u32) -> bool {
        self.non_integral.contains(&space)
    }

    fn pointer(&self, space: u32) -> PointerRule {
        *self.pointers.get(&space).unwrap_or_else(|| &self.pointers[&0])
    }

    pub(super) fn pointer_align(&self, space: u32) -> Align {
        self.pointer(space).align
    }

    /// An integer with no rule takes that of the next wider one, or of the widest.
    pub(super) fn int_align(&self, bits: u32) -> Align {
        self.ints.range(bits..).next().or(self.ints.last_key_value()).map_or(Align::ONE, |(_, &align)| align)
    }

    pub(super) fn float_align(&self, bits: u32) -> Align {
        self.floats.get(&bits).copied().unwrap_or(Align::at_least(bits.div_ceil(8).into()))
    }

    pub(super) fn vector_align(&self, bits: u64) -> Align {
        let rule = u32::try_from(bits).ok().and_then(|bits| self.vectors.get(&bits));
        rule.copied().unwrap_or(Align::at_least(bits.div_ceil(8)))
    }

    pub(super) fn aggregate_align(&self) -> Align {
        self.aggregate
    }

    fn apply(&mut self, part: &str) -> Result<(), DataLayoutErrorKind> {
        let (letter, rest) = part.split_at_checked(1).ok_or(DataLayoutErrorKind::Unknown)?;
        let fields: Vec<&str> = rest.split(':').collect();
        match (letter, &fields[..]) {
            ("e" | "E", [""]) => self.big_endian = letter == "E",
            ("m", ["", "e" | "l" | "o" | "m" | "x" | "w" | "a"]) | ("s", _) => {}
            ("P", [space]) => self.program_space = number(space)?,
            ("A", [space]) => self.alloca_space = number(space)?,
            ("G", [space]) => self.global_space = number(space)?,
            ("S", [bits]) => drop(alignment(bits, true)?),
            ("F", [rule]) => {
                _ = alignment(rule.strip_prefix(['i', 'n']).ok_or(DataLayoutErrorKind::PointerAlignmentRule)?, true)?
            }
            ("n", ["i", spaces @ ..]) => {
                for space in spaces {
                    self.non_integral.push(size(space)?);
                }
            }
            ("n", widths) => widths.iter().try_for_each(|width| size(width).map(drop))?,
            ("a", ["" | "0", aligns @ ..]) => self.aggregate = abi_alignment(aligns, true)?,
            ("i", ["8", abi, ..]) if *abi != "8" => return Err(DataLayoutErrorKind::ByteAlignment),
            ("i", [bits, aligns @ ..]) => drop(self.ints.insert(size(bits)?, abi_alignment(aligns, false)?)),
            ("f", [bits, aligns @ ..]) => drop(self.floats.insert(size(bits)?, abi_alignment(aligns, false)?)),
            ("v", [bits, aligns @ ..]) => drop(self.vectors.insert(size(bits)?, abi_alignment(aligns, false)?)),
            ("p", [space, width, rest @ ..]) if rest.len() <= 3 => self.add_pointer(space, width, rest)?,
            _ => return Err(DataLayoutErrorKind::Unknown),
        }
        Ok(())
    }

    fn add_pointer(&mut self, space: &str, width: &str, rest: &[&str]) -> Result<(), DataLayoutErrorKind> {
        let digits = space.trim_start_matches(['u', 'e']);
        let is_non_integral = digits.len() < space.len();
        let (digits, name) = digits.split_once('(').unwrap_or((digits, ""));
        let space = if digits.is_empty() { 0 } else { number(digits)? };
        self.space_names.extend(name.strip_suffix(')').map(|name| (name.to_owned(), space)));
        let width = size(width)?;
        let index_width = rest.get(2).map_or(Ok(width), |bits| size(bits))?;
        let align = abi_alignment(&rest[..rest.len().min(2)], false)?;
        self.pointers.insert(space, PointerRule { width, index_width, align });
        self.non_integral.extend(is_non_integral.then_some(space));
        Ok(())
    }
}

fn number(text: &str) -> Result<u32, DataLayoutErrorKind> {
    let value = text.parse().ok().filter(|&value| value < 1 << 24 && !text.starts_with('+'));
    value.ok_or(DataLayoutErrorKind::Number)
}

fn size(text: &str) -> Result<u32, DataLayoutErrorKind> {
    Some(number(text)?).filter(|&bits| bits != 0).ok_or(DataLayoutErrorKind::Zero)
}

fn alignment(text: &str, may_be_zero: bool) -> Result<Align, DataLayoutErrorKind> {
    match number(text)? {
        0 if may_be_zero => Ok(Align::ONE),
        bits => Align::new(u64::from(bits / 8)).filter(|_| bits % 8 == 0).ok_or(DataLayoutErrorKind::Alignment),
    }
}

/// Checks `abi[:preferred]`, and gives the first.
fn abi_alignment(fields: &[&str], may_be_zero: bool) -> Result<Align, DataLayoutErrorKind> {
    // Up to LLVM 19, any further fields were ignored.
    let [abi, ..] = fields else { return Err(DataLayoutErrorKind::NoAlignment) };
    let abi = alignment(abi, may_be_zero)?;
    match fields.get(1) {
        Some(preferred) if alignment(preferred, may_be_zero)? < abi => Err(DataLayoutErrorKind::PreferredAlignment),
        _ => Ok(abi),
    }
}

impl FromStr for DataLayout {
    type Err = DataLayoutError;

    fn from_str(text: &str) -> Result<Self, DataLayoutError> {
        let mut layout = Self { text: text.to_owned(), ..Self::default() };
        for part in text.split('-').filter(|_| !text.is_empty()) {
            layout.apply(part).map_err(|problem| DataLayoutError { part: part.to_owned(), problem })?;
        }
        Ok(layout)
    }
}

impl fmt::Display for DataLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
