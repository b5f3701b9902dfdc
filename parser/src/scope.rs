//! The tables that give names their meaning.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use irtool_ir::{AttrSet, Const, GlobalId, LlvmVersion, MdNode, Symbol, Type};
use rustc_hash::FxHashMap;

use crate::decode::Name;
use crate::lexer::Token;

/// A map that is an array for as long as its keys are dense.
pub(crate) struct NumberMap<T> {
    dense: Vec<Option<T>>,
    sparse: FxHashMap<u32, T>,
    len: usize,
    /// How far the array may reach beyond twice the number of keys.
    slack: usize,
}

impl<T> Default for NumberMap<T> {
    fn default() -> Self {
        Self { dense: Vec::new(), sparse: FxHashMap::default(), len: 0, slack: 1024 }
    }
}

impl<T: Copy> NumberMap<T> {
    /// Makes room for the numbers below `count`.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.dense.reserve(count);
    }

    #[inline]
    pub(crate) fn get(&self, number: u32) -> Option<T> {
        match self.dense.get(number as usize) {
            Some(&Some(value)) => Some(value),
            _ if self.sparse.is_empty() => None,
            _ => self.sparse.get(&number).copied(),
        }
    }

    /// Returns the value that it replaces.
    #[inline(always)]
    pub(crate) fn insert(&mut self, number: u32, value: T) -> Option<T> {
        self.len += 1;
        if number as usize == self.dense.len() && self.sparse.is_empty() {
            self.dense.push(Some(value));
            return None;
        }
        match self.dense.get_mut(number as usize) {
            Some(slot) if self.sparse.is_empty() => slot.replace(value),
            _ => self.grow_and_insert(number, value),
        }
    }

    fn grow_and_insert(&mut self, number: u32, value: T) -> Option<T> {
        let (old, index) = (self.get(number), number as usize);
        if index < 2 * self.len + self.slack {
            self.dense.resize(self.dense.len().max(index + 1), None);
            self.dense[index] = Some(value);
        } else {
            self.sparse.insert(number, value);
        }
        old
    }
}

/// A map from the names and numbers after one sigil.
pub(crate) struct NameMap<'a, T> {
    numbered: NumberMap<T>,
    named: FxHashMap<Cow<'a, [u8]>, T>,
}

impl<T> Default for NameMap<'_, T> {
    fn default() -> Self {
        Self { numbered: NumberMap::default(), named: FxHashMap::default() }
    }
}

impl<'a, T: Copy> NameMap<'a, T> {
    #[inline(always)]
    pub(crate) fn get(&self, name: &Name<'_>) -> Option<T> {
        match name {
            Name::Number(number) => self.numbered.get(*number),
            Name::Text(text) => self.named.get(&**text).copied(),
        }
    }

    /// Returns the value that it replaces.
    #[inline(always)]
    pub(crate) fn insert(&mut self, name: Name<'a>, value: T) -> Option<T> {
        match name {
            Name::Number(number) => self.numbered.insert(number, value),
            Name::Text(text) => match self.named.entry(text) {
                Entry::Occupied(mut entry) => Some(entry.insert(value)),
                Entry::Vacant(entry) => {
                    entry.insert(value);
                    None
                }
            },
        }
    }

    /// Empties it, at a cost that follows what it holds and not the most that it ever held.
    /// Numbers up to `expected` will be kept in the array, in whatever order they come.
    pub(crate) fn reset(&mut self, expected: usize) {
        let held = self.named.len();
        self.named.clear();
        self.named.shrink_to(4 * held + 256);
        self.numbered.dense.clear();
        self.numbered.sparse = FxHashMap::default();
        (self.numbered.len, self.numbered.slack) = (0, expected);
    }
}

/// Hands out the numbers of the things that have no name. They may skip, but never go back.
#[derive(Default)]
pub(crate) struct Numbering {
    next: u64,
}

impl Numbering {
    /// The name of a definition at `token`, which gets the next number if it has neither a name nor a number.
    #[inline(always)]
    pub(crate) fn assign<'a>(&mut self, name: Option<Name<'a>>, token: Token) -> crate::error::Result<Name<'a>> {
        let number = match name {
            Some(Name::Text(text)) if !text.is_empty() => return Ok(Name::Text(text)),
            Some(Name::Number(number)) => number,
            _ => u32::try_from(self.next).map_err(|_| token.error("this needs a number that is too large"))?,
        };
        if u64::from(number) < self.next {
            return Err(token.error(format!("expected the number {} or a greater one, found {number}", self.next)));
        }
        self.next = u64::from(number) + 1;
        Ok(Name::Number(number))
    }
}

/// What `%name` stands for as a type.
#[derive(Clone, Copy)]
pub(crate) struct NamedType {
    pub(crate) ty: Type,
    /// How deeply an alias nests, and the length of its text with aliases expanded. Both are zero for a struct.
    pub(crate) height: u32,
    pub(crate) size: usize,
}

/// The address of a global, and the type of that.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub(crate) value: Const,
    pub(crate) ty: Type,
}

/// The names that hold throughout a module.
#[derive(Default)]
pub(crate) struct Scope<'a> {
    pub(crate) types: NameMap<'a, NamedType>,
    pub(crate) globals: NameMap<'a, Address>,
    pub(crate) comdats: NameMap<'a, Symbol>,
    pub(crate) groups: NumberMap<AttrSet>,
    pub(crate) nodes: NumberMap<MdNode>,
    /// The intrinsics that are called and never declared, by name and function type.
    pub(crate) implicit: FxHashMap<(Symbol, Type), Address>,
    /// Whether the text is taken to be as LLVM prints it. Any error then leads to a second read, which assumes nothing.
    pub(crate) is_first_try: bool,
}

/// A block that is named from outside its function.
pub(crate) struct BlockUse {
    pub(crate) function: GlobalId,
    pub(crate) label: Token,
    pub(crate) purpose: BlockPurpose,
}

pub(crate) enum BlockPurpose {
    /// A `blockaddress` with this key.
    Address(Symbol),
    /// A `uselistorder_bb` with this permutation.
    Order(Vec<u32>),
}

/// A call of an intrinsic that has no declaration.
pub(crate) struct ImplicitCall {
    pub(crate) name: Symbol,
    pub(crate) ty: Type,
    pub(crate) token: Token,
}

/// What cannot be settled until every function has been read.
#[derive(Default)]
pub(crate) struct Deferred {
    pub(crate) blocks: Vec<BlockUse>,
    pub(crate) intrinsics: Vec<ImplicitCall>,
    /// The oldest LLVM that reads the spellings which were met.
    pub(crate) spelling: LlvmVersion,
}
