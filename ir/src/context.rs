//! The tables that all of a module's functions share.

use std::fmt;
use std::sync::OnceLock;

use bstr::BStr;

use crate::storage::{Interner, Table};
use crate::types::{Generation, TypeEntry};
use crate::{AttrSet, Attribute, CallInfo, ConstKind, DataLayout, LlvmVersion, MdData, Type};

define_id! {
    /// An interned string of bytes: a name, a section, a metadata string.
    Symbol
}

impl Symbol {
    /// The empty string.
    pub const EMPTY: Self = Self::at(0);

    /// Its bytes, which compare with `str` and display as text.
    #[inline]
    pub fn text(self, ctx: &Context) -> &BStr {
        BStr::new(&ctx.symbols.values[self.index()])
    }

    /// Its text, if that is UTF-8.
    pub fn as_str(self, ctx: &Context) -> Option<&str> {
        std::str::from_utf8(self.text(ctx)).ok()
    }
}

/// A module's types, constants, strings, attributes and metadata nodes.
///
/// They are made through `&self`, so a pass can make a type while it edits a body, and threads can share one
/// context. Ids are handed out in the order asked for, which threads make arbitrary: never let output depend on it.
#[derive(Clone)]
pub struct Context {
    pub(crate) symbols: Interner<Box<[u8]>>,
    pub(crate) types: Interner<TypeEntry>,
    pub(crate) identified_structs: Table<Type>,
    pub(crate) struct_generation: Generation,
    pub(crate) constants: Interner<(Type, ConstKind)>,
    pub(crate) attr_sets: Interner<Box<[Attribute]>>,
    pub(crate) attr_lists: Interner<Box<[AttrSet]>>,
    pub(crate) call_sigs: Interner<CallInfo>,
    pub(crate) index_lists: Interner<Box<[u32]>>,
    pub(crate) nodes: Table<MdData>,
    pub(crate) data_layout: DataLayout,
    pub(crate) typed_pointers: bool,
    pub(crate) omits_argument_numbers: bool,
    pub(crate) spelling: LlvmVersion,
    /// Set when the first byte type is made.
    pub(crate) byte_types: OnceLock<()>,
}

impl Context {
    pub(crate) fn new() -> Self {
        let ctx = Self {
            symbols: Interner::new(),
            types: Interner::new(),
            identified_structs: Table::new(),
            struct_generation: Generation::new(1),
            constants: Interner::new(),
            attr_sets: Interner::new(),
            attr_lists: Interner::new(),
            call_sigs: Interner::new(),
            index_lists: Interner::new(),
            nodes: Table::new(),
            data_layout: DataLayout::default(),
            typed_pointers: false,
            omits_argument_numbers: false,
            spelling: LlvmVersion::OLDEST,
            byte_types: OnceLock::new(),
        };
        // These take the ids that their associated constants name.
        ctx.symbols.intern_slice(&[]);
        ctx.attr_sets.intern_slice(&[]);
        ctx.attr_lists.intern_slice(&[]);
        ctx.intern_common_types();
        ctx.intern_common_constants();
        ctx
    }

    /// The symbol for some bytes.
    pub fn symbol(&self, text: impl AsRef<[u8]>) -> Symbol {
        Symbol::at(self.symbols.intern_slice(text.as_ref()))
    }

    /// The symbol for some bytes, if anything has used them.
    pub fn find_symbol(&self, text: impl AsRef<[u8]>) -> Option<Symbol> {
        let text = text.as_ref();
        self.symbols.find(text, |held| **held == *text).map(Symbol::at)
    }

    /// The target's sizes and alignments: those that the module states, or else those that
    /// [follow from its triple](DataLayout::of_triple), or else LLVM's defaults.
    #[inline]
    pub fn data_layout(&self) -> &DataLayout {
        &self.data_layout
    }

    /// Whether pointers name their pointee, as they did before LLVM 15.
    #[inline]
    pub fn has_typed_pointers(&self) -> bool {
        self.typed_pointers
    }

    /// Whether unnamed parameters are printed without their numbers, as they were before LLVM 10.
    pub fn omits_argument_numbers(&self) -> bool {
        self.omits_argument_numbers
    }

    /// The oldest LLVM that reads the way in which the module spells things that have several spellings, as floats do.
    #[inline]
    pub fn spelling(&self) -> LlvmVersion {
        self.spelling
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}
