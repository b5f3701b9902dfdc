//! The table of a module's globals, with their names and order.

use std::ops::{Index, IndexMut};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{ConstKind, Context, Global, GlobalId, GlobalKind, Intrinsic, MdNode, Metadata, Symbol, Type};

/// The globals of a module. Index it by [`GlobalId`].
#[derive(Clone, Debug, Default)]
pub struct Globals {
    all: Vec<Global>,
    /// Removed globals stay here, so that removing costs nothing.
    order: Vec<GlobalId>,
    /// Where each global is in `order`, by its index.
    positions: Vec<u32>,
    by_name: FxHashMap<Symbol, GlobalId>,
    last_suffix: u32,
    /// It is kept here because the module's flags say how its globals are linked.
    pub(super) named_metadata: IndexMap<Symbol, Vec<MdNode>, FxBuildHasher>,
}

impl Globals {
    /// The ids of the globals, in order.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = GlobalId> + Clone {
        self.order.iter().copied().filter(|&id| self.contains(id))
    }

    /// The globals, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (GlobalId, &Global)> + Clone {
        self.ids().map(|id| (id, &self[id]))
    }

    /// Whether a global has not been removed.
    #[inline]
    pub fn contains(&self, id: GlobalId) -> bool {
        self.all.get(id.index()).is_some_and(|global| global.is_present)
    }

    /// The number of globals ever added, removed ones too: one more than the highest index.
    pub fn capacity(&self) -> usize {
        self.all.len()
    }

    /// The global with this name, given without `@`.
    pub fn find(&self, ctx: &Context, name: impl AsRef<[u8]>) -> Option<GlobalId> {
        self.by_name.get(&ctx.find_symbol(name)?).copied()
    }

    /// Adds a global after the others. An empty name leaves it numbered; one that is taken gets a suffix.
    pub fn add(&mut self, ctx: &Context, name: impl AsRef<[u8]>, mut global: Global) -> GlobalId {
        let id = GlobalId::at(self.all.len());
        let pointer = ctx.pointer_to(global.value_type(), global.address_space());
        global.address = ctx.constant(pointer, ConstKind::Global(id));
        (global.name, global.has_body, global.is_present) = (None, false, true);
        self.all.push(global);
        self.positions.push(self.order.len() as u32);
        self.order.push(id);
        self.rename(ctx, id, name);
        id
    }

    /// The global of this name, declared as a function of type `ty` if there is none. Returns whether it is new.
    pub fn declare_function(&mut self, ctx: &Context, name: impl AsRef<[u8]>, ty: Type) -> (GlobalId, bool) {
        match self.find(ctx, &name) {
            Some(id) => (id, false),
            None => {
                (self.add(ctx, name, Global::new(GlobalKind::Function, ty, ctx.data_layout().program_space())), true)
            }
        }
    }

    /// Renames a global. An empty name leaves it numbered; one that is taken gets a suffix.
    pub fn rename(&mut self, ctx: &Context, id: GlobalId, name: impl AsRef<[u8]>) {
        let name = name.as_ref();
        if let Some(old) = self[id].name.take() {
            self.by_name.remove(&old);
        }
        self[id].intrinsic = Intrinsic::from_function_name(name).filter(|_| self[id].is_function());
        if name.is_empty() {
            return;
        }
        let mut symbol = ctx.symbol(name);
        while self.by_name.contains_key(&symbol) {
            self.last_suffix += 1;
            symbol = ctx.symbol([name, format!(".{}", self.last_suffix).as_bytes()].concat());
        }
        self.by_name.insert(symbol, id);
        self[id].name = Some(symbol);
    }

    /// Puts the globals in the order of a key, and keeps the order of those with equal keys.
    pub fn sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(GlobalId, &Global) -> K) {
        self.order.sort_by_cached_key(|&id| key(id, &self.all[id.index()]));
        for (position, id) in self.order.iter().enumerate() {
            self.positions[id.index()] = position as u32;
        }
    }

    pub(super) fn named_metadata(&self, ctx: &Context, name: impl AsRef<[u8]>) -> &[MdNode] {
        ctx.find_symbol(name).and_then(|name| self.named_metadata.get(&name)).map_or(&[], |nodes| nodes)
    }

    pub(super) fn module_flag(&self, ctx: &Context, key: &str) -> Option<Metadata> {
        let key = Metadata::from(ctx.find_symbol(key)?);
        let flag = self.named_metadata(ctx, "llvm.module.flags").iter().find(|flag| flag.operand(ctx, 1) == key)?;
        Some(flag.operand(ctx, 2))
    }

    /// Removes `old`, and adds a global with its name and its position.
    pub(super) fn replace(&mut self, ctx: &Context, old: GlobalId, global: Global) -> GlobalId {
        self.remove(old);
        let new = self.add(ctx, self[old].name.unwrap_or(Symbol::EMPTY).text(ctx), global);
        self.order.swap(self.positions[old.index()] as usize, self.positions[new.index()] as usize);
        self.positions.swap(old.index(), new.index());
        new
    }

    /// Frees the name, and keeps the data for messages about anything that still refers to the global.
    pub(super) fn remove(&mut self, id: GlobalId) {
        if let Some(name) = self[id].name.filter(|_| self.contains(id)) {
            self.by_name.remove(&name);
        }
        self[id].is_present = false;
    }
}

impl Index<GlobalId> for Globals {
    type Output = Global;

    #[inline]
    fn index(&self, id: GlobalId) -> &Global {
        &self.all[id.index()]
    }
}

impl IndexMut<GlobalId> for Globals {
    #[inline]
    fn index_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.all[id.index()]
    }
}
