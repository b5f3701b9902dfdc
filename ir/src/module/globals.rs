//! The table of a module's globals, with their names and order.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::draft::Draft;
use crate::{ConstKind, Context, Global, GlobalId, GlobalKind, Intrinsic, MdNode, Metadata, Symbol, Type};

pub(super) type NamedMetadata = IndexMap<Symbol, Vec<MdNode>, FxBuildHasher>;

/// The globals of a module. Index it by [`GlobalId`].
#[derive(Clone, Debug, Default)]
pub struct Globals {
    table: Arc<Table>,
    /// While functions are [edited together](crate::Module::edit_together), they share the table and change this.
    draft: Option<Draft>,
}

#[derive(Clone, Debug, Default)]
struct Table {
    all: Vec<Global>,
    /// Removed globals stay here, so that removing costs nothing.
    order: Vec<GlobalId>,
    /// Where each global is in `order`, by its index.
    positions: Vec<u32>,
    by_name: FxHashMap<Symbol, GlobalId>,
    last_suffix: u32,
    /// It is kept here because the module's flags say how its globals are linked.
    named_metadata: NamedMetadata,
}

impl Globals {
    /// The ids of the globals, in order.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = GlobalId> + Clone {
        self.table.order.iter().copied().filter(|&id| self.table.all[id.index()].is_present).chain(self.drafted_ids())
    }

    fn drafted_ids(&self) -> impl DoubleEndedIterator<Item = GlobalId> + Clone {
        let touched = self.draft.iter().flat_map(|draft| draft.headers.keys().copied());
        touched.filter(|id| id.index() >= self.table.all.len())
    }

    /// The globals, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (GlobalId, &Global)> + Clone {
        self.ids().map(|id| (id, &self[id]))
    }

    #[inline]
    fn drafted(&self, id: GlobalId) -> Option<&Global> {
        self.draft.as_ref()?.headers.get(&id)
    }

    /// Whether a global has not been removed.
    #[inline]
    pub fn contains(&self, id: GlobalId) -> bool {
        self.table.all.get(id.index()).or_else(|| self.drafted(id)).is_some_and(|global| global.is_present)
    }

    /// The number of globals ever added, removed ones too: one more than the highest index.
    pub fn capacity(&self) -> usize {
        self.drafted_ids().map(|id| id.index() + 1).max().unwrap_or(self.table.all.len())
    }

    /// The global with this name, given without `@`.
    pub fn find(&self, ctx: &Context, name: impl AsRef<[u8]>) -> Option<GlobalId> {
        self.find_symbol(ctx.find_symbol(name)?)
    }

    fn find_symbol(&self, name: Symbol) -> Option<GlobalId> {
        let shared = self.table.by_name.get(&name).copied();
        let Some(draft) = &self.draft else { return shared };
        draft.names.get(&name).copied().or(shared).filter(|&id| self[id].name == Some(name))
    }

    /// Adds a global after the others. An empty name leaves it numbered; one that is taken gets a suffix.
    pub fn add(&mut self, ctx: &Context, name: impl AsRef<[u8]>, mut global: Global) -> GlobalId {
        let name = name.as_ref();
        let is_free = self.draft.is_some() && !name.is_empty() && self.find(ctx, name).is_none();
        let id = match &mut self.draft {
            Some(draft) => draft.reserve(is_free.then(|| ctx.symbol(name)), &global),
            None => GlobalId::at(self.table.all.len()),
        };
        let pointer = ctx.pointer_to(global.value_type(), global.address_space());
        global.address = ctx.constant(pointer, ConstKind::Global(id));
        (global.name, global.has_body, global.is_present) = (None, false, true);
        self.insert(id, global);
        self.rename(ctx, id, name);
        id
    }

    /// Puts a global with no name after the others. Any ids that it skips stand for removed globals until they are used.
    pub(super) fn insert(&mut self, id: GlobalId, global: Global) {
        if let Some(draft) = &mut self.draft {
            draft.headers.insert(id, global);
            return;
        }
        let table = Arc::make_mut(&mut self.table);
        let len = table.all.len().max(id.index() + 1);
        table.all.resize_with(len, || Global::new(GlobalKind::Variable, Type::I8, 0));
        table.positions.resize(len, 0);
        (table.all[id.index()], table.positions[id.index()]) = (global, table.order.len() as u32);
        table.order.push(id);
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

    /// The names that are this table's or this draft's to give, and the last suffix that it gave.
    fn names_mut(&mut self) -> (&mut FxHashMap<Symbol, GlobalId>, &mut u32) {
        match &mut self.draft {
            Some(draft) => (&mut draft.names, &mut draft.last_suffix),
            None => {
                let table = Arc::make_mut(&mut self.table);
                (&mut table.by_name, &mut table.last_suffix)
            }
        }
    }

    /// Renames a global. An empty name leaves it numbered; one that is taken gets a suffix.
    pub fn rename(&mut self, ctx: &Context, id: GlobalId, name: impl AsRef<[u8]>) {
        let (name, global) = (name.as_ref(), &mut self[id]);
        global.intrinsic = Intrinsic::from_function_name(name).filter(|_| global.is_function());
        if let Some(old) = global.name.take() {
            self.names_mut().0.remove(&old);
        }
        if name.is_empty() {
            return;
        }
        let mut symbol = ctx.symbol(name);
        while self.find_symbol(symbol).is_some() {
            let (_, suffix) = self.names_mut();
            *suffix += 1;
            symbol = ctx.symbol([name, format!(".{suffix}").as_bytes()].concat());
        }
        self.names_mut().0.insert(symbol, id);
        self[id].name = Some(symbol);
    }

    /// Puts the globals in the order of a key, and keeps the order of those with equal keys. Where functions are
    /// [edited together](crate::Module::edit_together), this orders only the globals that one editor added.
    pub fn sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(GlobalId, &Global) -> K) {
        if let Some(draft) = &mut self.draft {
            return draft.headers.sort_by_cached_key(|&id, global| key(id, global));
        }
        let table = Arc::make_mut(&mut self.table);
        table.order.sort_by_cached_key(|&id| key(id, &table.all[id.index()]));
        for (position, id) in table.order.iter().enumerate() {
            table.positions[id.index()] = position as u32;
        }
    }

    pub(super) fn named_metadata(&self) -> &NamedMetadata {
        &self.table.named_metadata
    }

    pub(super) fn named_metadata_mut(&mut self) -> &mut NamedMetadata {
        &mut Arc::make_mut(&mut self.table).named_metadata
    }

    pub(super) fn module_flag(&self, ctx: &Context, key: &str) -> Option<Metadata> {
        let key = Metadata::from(ctx.find_symbol(key)?);
        let flags = self.named_metadata().get(&ctx.find_symbol("llvm.module.flags")?)?;
        Some(flags.iter().find(|flag| flag.operand(ctx, 1) == key)?.operand(ctx, 2))
    }

    /// The same globals, with any changes going to `draft`.
    pub(super) fn with_draft(&self, draft: Draft) -> Self {
        Self { table: self.table.clone(), draft: Some(draft) }
    }

    pub(super) fn into_draft(self) -> Option<Draft> {
        self.draft
    }

    /// Removes `old`, and adds a global with its name and its position.
    pub(super) fn replace(&mut self, ctx: &Context, old: GlobalId, global: Global) -> GlobalId {
        self.remove(old);
        let new = self.add(ctx, self[old].name.unwrap_or(Symbol::EMPTY).text(ctx), global);
        let table = Arc::make_mut(&mut self.table);
        table.order.swap(table.positions[old.index()] as usize, table.positions[new.index()] as usize);
        table.positions.swap(old.index(), new.index());
        new
    }

    /// Frees the name, and keeps the data for messages about anything that still refers to the global.
    pub(super) fn remove(&mut self, id: GlobalId) {
        if let Some(name) = self[id].name.filter(|_| self.contains(id)) {
            self.names_mut().0.remove(&name);
        }
        self[id].is_present = false;
    }
}

impl Index<GlobalId> for Globals {
    type Output = Global;

    #[inline]
    fn index(&self, id: GlobalId) -> &Global {
        self.drafted(id).unwrap_or_else(|| &self.table.all[id.index()])
    }
}

impl IndexMut<GlobalId> for Globals {
    #[inline]
    fn index_mut(&mut self, id: GlobalId) -> &mut Global {
        match &mut self.draft {
            Some(draft) => draft.headers.entry(id).or_insert_with(|| self.table.all[id.index()].clone()),
            None => &mut Arc::make_mut(&mut self.table).all[id.index()],
        }
    }
}
