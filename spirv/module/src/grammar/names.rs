//! Opcodes, extensions, extended instruction sets and versions.

use std::fmt;

use super::{Entry, Table};
use crate::grammar::generated::tables::{EXTENSION_COUNT, EXTENSIONS, OPCODES, SETS};
use crate::{OperandList, Operands};

/// An opcode, known to the grammar or not.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Op(pub u16);

impl Op {
    /// The grammar's table of opcodes.
    pub fn table() -> &'static Table {
        &OPCODES
    }

    /// The opcode with this name or alias, written without `Op`: `IAdd`.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(Self(OPCODES.by_name(name)?.value() as u16))
    }

    /// What the grammar says of this opcode.
    #[inline]
    pub fn entry(self) -> Option<&'static Entry> {
        Entry::of_opcode(self.0)
    }

    /// Whether it ends a block.
    #[inline]
    pub const fn is_terminator(self) -> bool {
        matches!(
            self,
            Op::Branch
                | Op::BranchConditional
                | Op::Switch
                | Op::Kill
                | Op::Return
                | Op::ReturnValue
                | Op::Unreachable
                | Op::TerminateInvocation
                | Op::IgnoreIntersectionKHR
                | Op::TerminateRayKHR
                | Op::EmitMeshTasksEXT
                | Op::AbortKHR
        )
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entry() {
            Some(entry) => write!(f, "Op{}", entry.name()),
            None => write!(f, "opcode {}", self.0),
        }
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An extension that the grammar knows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Extension(pub(crate) u16);

impl Extension {
    /// Every extension, in order of name.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..EXTENSION_COUNT as u16).map(Self)
    }

    /// The extension with this name, such as `SPV_KHR_linkonce_odr`.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(Self(EXTENSIONS.by_name(name)?.value() as u16))
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        EXTENSIONS.entries()[usize::from(self.0)].name()
    }
}

impl fmt::Display for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// An extended instruction set that the grammar knows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ExtInstSet(pub(crate) u8);

impl ExtInstSet {
    /// Every set.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..SETS.len() as u8).map(Self)
    }

    /// The set that is imported under this name.
    pub fn from_name(name: &str) -> Option<Self> {
        // This set's name ends with its revision, and revisions only add to it.
        if name.starts_with("NonSemantic.ClspvReflection.") {
            return Some(Self::ClspvReflection);
        }
        Self::all().find(|set| set.name() == name)
    }

    /// The name that imports it, such as `OpenCL.std`.
    pub fn name(self) -> &'static str {
        self.table().name()
    }

    /// Its instructions.
    #[inline]
    pub fn table(self) -> &'static Table {
        &SETS[usize::from(self.0)]
    }

    /// Whether consumers may ignore it. Every operand of such a set is an id.
    pub fn is_non_semantic(self) -> bool {
        self.name().starts_with("NonSemantic.")
    }
}

impl fmt::Debug for ExtInstSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    major: u8,
    minor: u8,
}

impl Version {
    /// SPIR-V 1.0.
    pub const V1_0: Self = Self::new(1, 0);
    /// SPIR-V 1.1.
    pub const V1_1: Self = Self::new(1, 1);
    /// SPIR-V 1.2.
    pub const V1_2: Self = Self::new(1, 2);
    /// SPIR-V 1.3.
    pub const V1_3: Self = Self::new(1, 3);
    /// SPIR-V 1.4.
    pub const V1_4: Self = Self::new(1, 4);
    /// SPIR-V 1.5.
    pub const V1_5: Self = Self::new(1, 5);
    /// SPIR-V 1.6.
    pub const V1_6: Self = Self::new(1, 6);
    /// The newest version that the grammar describes.
    pub const LATEST: Self = Self::V1_6;

    /// The version `major.minor`.
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    /// Reads a version from `1.0` to [`Version::LATEST`].
    pub fn from_name(name: &str) -> Option<Self> {
        let (major, minor) = name.split_once('.')?;
        Some(Self::new(major.parse().ok()?, minor.parse().ok()?)).filter(|v| (Self::V1_0..=Self::LATEST).contains(v))
    }

    /// The number before the dot.
    pub const fn major(self) -> u8 {
        self.major
    }

    /// The number after the dot.
    pub const fn minor(self) -> u8 {
        self.minor
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl Operands for Op {
    #[inline]
    fn append_to(&self, list: &mut OperandList) {
        list.word(self.0.into());
    }
}
