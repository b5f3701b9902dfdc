//! The operands of metadata nodes, packed into four bytes.

use std::fmt;

use crate::{ApInt, Const, Context, MdNode, Symbol};

const INDEX_BITS: u32 = 29;
const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;

/// One operand of a metadata node.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Metadata(u32);

/// A [`Metadata`] operand, unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MetadataKind {
    /// A field of a specialised node that was not written.
    Absent,
    /// `null`
    Null,
    /// `!0`
    Node(MdNode),
    /// `!"text"`, or the string in a field.
    String(Symbol),
    /// A typed constant, such as `i32 1` or `ptr @global`.
    Const(Const),
    /// A small number in a field: a line, a tag, a set of flags.
    Int(u32),
    /// A number in a field that is negative or large, held as an integer constant and read as signed.
    WideInt(Const),
}

impl Metadata {
    /// A field that was not written.
    pub const ABSENT: Self = Self(0);
    /// `null`
    pub const NULL: Self = Self(1);

    #[inline]
    fn pack(tag: u32, index: usize) -> Self {
        Self(tag << INDEX_BITS | index as u32)
    }

    /// The number in a field of a specialised node.
    #[inline]
    pub fn int(ctx: &Context, value: i128) -> Self {
        match u32::try_from(value) {
            Ok(small @ 0..=INDEX_MASK) => Self::pack(4, small as usize),
            _ => Self::wide_int(ctx, ApInt::new(128, value)),
        }
    }

    /// A number of any size in a field of a specialised node.
    pub fn wide_int(ctx: &Context, value: ApInt) -> Self {
        Self::pack(5, ctx.const_ap_int(value).index())
    }

    /// What it is.
    #[inline]
    pub fn kind(self) -> MetadataKind {
        let index = (self.0 & INDEX_MASK) as usize;
        match self.0 >> INDEX_BITS {
            1 => MetadataKind::Node(MdNode::at(index)),
            2 => MetadataKind::String(Symbol::at(index)),
            3 => MetadataKind::Const(Const::at(index)),
            4 => MetadataKind::Int(index as u32),
            5 => MetadataKind::WideInt(Const::at(index)),
            _ if index == 0 => MetadataKind::Absent,
            _ => MetadataKind::Null,
        }
    }

    /// The node, if it is one.
    #[inline]
    pub fn as_node(self) -> Option<MdNode> {
        match self.kind() {
            MetadataKind::Node(node) => Some(node),
            _ => None,
        }
    }

    /// The string, if it is one.
    #[inline]
    pub fn as_string(self) -> Option<Symbol> {
        match self.kind() {
            MetadataKind::String(text) => Some(text),
            _ => None,
        }
    }

    /// The typed constant, if it is one.
    #[inline]
    pub fn as_const(self) -> Option<Const> {
        match self.kind() {
            MetadataKind::Const(value) => Some(value),
            _ => None,
        }
    }

    /// The number in a field, or an integer constant read as unsigned, if it fits.
    #[inline]
    pub fn as_u64(self, ctx: &Context) -> Option<u64> {
        match self.kind() {
            MetadataKind::Int(value) => Some(value.into()),
            MetadataKind::Const(value) | MetadataKind::WideInt(value) => value.as_u64(ctx),
            _ => None,
        }
    }

    /// The number in a field, or an integer constant read as signed, if it fits.
    pub fn as_i64(self, ctx: &Context) -> Option<i64> {
        match self.kind() {
            MetadataKind::Int(value) => Some(value.into()),
            MetadataKind::Const(value) | MetadataKind::WideInt(value) => value.as_i64(ctx),
            _ => None,
        }
    }
}

impl From<MdNode> for Metadata {
    #[inline]
    fn from(node: MdNode) -> Self {
        Self::pack(1, node.index())
    }
}

/// A node, or a field that is not written.
impl From<Option<MdNode>> for Metadata {
    #[inline]
    fn from(node: Option<MdNode>) -> Self {
        node.map_or(Self::ABSENT, Self::from)
    }
}

/// `true` or `false` in a field.
impl From<bool> for Metadata {
    #[inline]
    fn from(value: bool) -> Self {
        Self::pack(4, value.into())
    }
}

impl From<Symbol> for Metadata {
    #[inline]
    fn from(text: Symbol) -> Self {
        Self::pack(2, text.index())
    }
}

impl From<Const> for Metadata {
    #[inline]
    fn from(value: Const) -> Self {
        Self::pack(3, value.index())
    }
}

impl fmt::Debug for Metadata {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}
