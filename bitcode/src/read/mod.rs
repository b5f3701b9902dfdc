//! From bitcode to the IR.
//!
//! The module's block is outlined first. Types, attributes, the headers of globals and the module's constants then give
//! every number its meaning, in [`Tables`]. After that the bodies and the module's metadata nodes need nothing of each
//! other, and are decoded side by side.

mod attributes;
mod call;
mod constants;
mod expression;
mod function;
mod globals;
mod instruction;
mod lazy;
mod member;
mod metadata;
mod node;
mod outline;
mod types;

use irtool_ir::{Align, ApInt, AttrList, Symbol, Type, Value};
use rustc_hash::FxHashMap;

use crate::MAX_NESTING;
use crate::codes::read_signed;
use crate::error::{Result, ensure, fault};
use crate::stream::Record;
pub use globals::MemberSymbol;
pub use lazy::LazyModule;

/// What the numbers in a module's records stand for.
#[derive(Default)]
struct Tables {
    /// The LLVM whose dialect it is in.
    release: u32,
    /// The size of the module in bits, which bounds what it may expand to.
    bits: u64,
    /// The address space of an `alloca` that names none.
    alloca_space: u32,
    types: Vec<Type>,
    attributes: Vec<AttrList>,
    values: Vec<Typed>,
    metadata: Vec<metadata::Entry>,
    attachment_kinds: FxHashMap<u64, Symbol>,
    bundle_tags: Vec<Symbol>,
    sync_scopes: Vec<Symbol>,
}

#[inline]
fn look_up<T: Copy>(table: &[T], id: u64, what: &str) -> Result<T> {
    usize::try_from(id).ok().and_then(|id| table.get(id)).copied().ok_or_else(|| fault!("{what} {id} is not defined"))
}

/// An entry of a table that is numbered from 1, where 0 is none.
#[inline]
fn look_up_optional<T: Copy>(table: &[T], id: u64, what: &str) -> Result<Option<T>> {
    id.checked_sub(1).map(|id| look_up(table, id, what)).transpose()
}

impl Tables {
    #[inline]
    fn ty(&self, id: u64) -> Result<Type> {
        look_up(&self.types, id, "type")
    }

    #[inline]
    fn attribute_list(&self, id: u64) -> Result<AttrList> {
        Ok(look_up_optional(&self.attributes, id, "attribute list")?.unwrap_or(AttrList::EMPTY))
    }
}

/// A value, with what is asked of it most.
#[derive(Clone, Copy)]
struct Typed {
    value: Value,
    ty: Type,
    extent: Extent,
}

impl Typed {
    #[inline]
    fn new(value: impl Into<Value>, ty: Type) -> Self {
        Self { value: value.into(), ty, extent: Extent::LEAF }
    }
}

/// The depth and the size of a type or a constant when it is spelled out. Bitcode shares parts, so a few records could
/// stand for more text than any disk holds.
#[derive(Clone, Copy)]
struct Extent {
    depth: u32,
    size: u32,
}

impl Extent {
    const LEAF: Self = Self { depth: 0, size: 1 };

    fn add(&mut self, part: Self) {
        *self = Self { depth: self.depth.max(part.depth + 1), size: self.size.saturating_add(part.size) };
    }

    fn check(self, what: &str, max_size: u64) -> Result<Self> {
        ensure!(self.depth <= MAX_NESTING, "{what} nests deeper than the limit of {MAX_NESTING}");
        ensure!(u64::from(self.size) <= max_size && self.size < u32::MAX, "{what} is too large to spell out");
        Ok(self)
    }
}

/// A module's table, and after it a function's own entries.
struct Numbered<'t, T> {
    shared: &'t [T],
    own: Vec<T>,
}

impl<'t, T: Copy> Numbered<'t, T> {
    fn after(shared: &'t [T]) -> Self {
        Self { shared, own: Vec::new() }
    }

    #[inline]
    fn len(&self) -> usize {
        self.shared.len() + self.own.len()
    }

    #[inline(always)]
    fn get(&self, id: u64) -> Option<T> {
        let id = usize::try_from(id).ok()?;
        self.own.get(id.wrapping_sub(self.shared.len())).or_else(|| self.shared.get(id)).copied()
    }
}

/// What is left of the memory that records may ask for by naming a size, which is in proportion to the module.
struct Budget(u64);

impl Budget {
    fn spend(&mut self, amount: u64, what: &str) -> Result<()> {
        self.0 = self.0.checked_sub(amount).ok_or_else(|| fault!("{what} are out of proportion to the module"))?;
        Ok(())
    }
}

#[inline]
fn alignment(code: u64) -> Result<Option<Align>> {
    ensure!(code <= 33, "2 to the power of {} is too large an alignment", code - 1);
    Ok(Align::new(1 << code >> 1))
}

fn address_space(number: u64) -> Result<u32> {
    ensure!(number < 1 << 24, "{number} is too large for an address space");
    Ok(number as u32)
}

fn int_width(bits: u64) -> Result<u32> {
    ensure!((1..=Type::MAX_INT_WIDTH.into()).contains(&bits), "an integer cannot have {bits} bits");
    Ok(bits as u32)
}

/// An integer from its words, the lowest first.
fn wide_int(width: u32, words: &[u64]) -> ApInt {
    let bytes: smallvec::SmallVec<[u8; 32]> = words.iter().flat_map(|&word| read_signed(word).to_le_bytes()).collect();
    ApInt::from_le_bytes(width, &bytes)
}

fn range(width: u32, record: &mut Record<'_>) -> Result<(ApInt, ApInt)> {
    if width <= 64 {
        let [low, high] = record.array()?.map(|bound| ApInt::new(width, read_signed(bound).into()));
        return Ok((low, high));
    }
    let words = record.next()?;
    let low = wide_int(width, record.take(words & 0xffff_ffff)?.rest());
    Ok((low, wide_int(width, record.take(words >> 32)?.rest())))
}
