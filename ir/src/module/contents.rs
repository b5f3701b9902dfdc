//! A module and what it holds.

use std::ops::{Index, IndexMut};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::{
    Body, ComdatKind, Context, DataLayout, Function, Global, GlobalId, GlobalKind, Globals, IdMap, MdData, MdNode,
    Metadata, SourceMap, Symbol, Type, UseListOrder,
};

/// A whole LLVM module. Index it by [`GlobalId`] for a [`Global`]; display it for its text.
#[derive(Clone, Debug)]
pub struct Module {
    pub(super) ctx: Context,
    pub(super) globals: Globals,
    pub(super) bodies: IdMap<GlobalId, Option<Box<Body>>>,
    source_filename: Option<Symbol>,
    source_map: SourceMap,
    triple: Option<Symbol>,
    producer: Option<crate::LlvmVersion>,
    states_data_layout: bool,
    assembly: Vec<Symbol>,
    assembly_targets: Vec<[Symbol; 2]>,
    comdats: IndexMap<Symbol, ComdatKind, FxBuildHasher>,
    kept_nodes: Vec<MdNode>,
    use_list_orders: Vec<UseListOrder>,
    summary_entries: Vec<Symbol>,
    is_edited: bool,
}

impl Default for Module {
    fn default() -> Self {
        Self::new()
    }
}

/// The module as a whole.
impl Module {
    /// An empty module with opaque pointers.
    pub fn new() -> Self {
        Self {
            ctx: Context::new(),
            globals: Globals::default(),
            bodies: IdMap::new(),
            source_filename: None,
            source_map: SourceMap::default(),
            triple: None,
            producer: None,
            states_data_layout: false,
            assembly: Vec::new(),
            assembly_targets: Vec::new(),
            comdats: IndexMap::default(),
            kept_nodes: Vec::new(),
            use_list_orders: Vec::new(),
            summary_entries: Vec::new(),
            is_edited: false,
        }
    }

    /// An empty module whose pointers name their pointee, as they did before LLVM 15.
    pub fn with_typed_pointers() -> Self {
        let mut module = Self::new();
        module.ctx.typed_pointers = true;
        module
    }

    /// Prints unnamed parameters without their numbers, and unnamed blocks with theirs in comments, as LLVM 8 needs.
    pub fn omit_argument_numbers(&mut self) {
        self.ctx.omits_argument_numbers = true;
    }

    /// Prints unnamed parameters and blocks with their numbers, as a new module does.
    #[doc(hidden)]
    pub fn print_argument_numbers(&mut self) {
        self.ctx.omits_argument_numbers = false;
    }

    /// Sets the LLVM whose [spellings](Context::spelling) it is printed in.
    pub fn set_spelling(&mut self, version: crate::LlvmVersion) {
        self.ctx.spelling = version;
    }

    /// The LLVM that wrote the bitcode that it was read from, and whose dialect it is in. Text names none.
    pub fn producer(&self) -> Option<crate::LlvmVersion> {
        self.producer
    }

    /// Sets [`producer`](Self::producer).
    pub fn set_producer(&mut self, version: Option<crate::LlvmVersion>) {
        self.producer = version;
    }

    /// Its types, constants, strings, attributes and metadata nodes.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.ctx
    }

    /// The `target datalayout`, if the module states one. [`Context::data_layout`] is the one that holds.
    pub fn stated_data_layout(&self) -> Option<&DataLayout> {
        self.states_data_layout.then_some(&self.ctx.data_layout)
    }

    /// States the target's sizes and alignments. The empty layout states nothing, and leaves them to the triple.
    pub fn set_data_layout(&mut self, data_layout: DataLayout) {
        self.states_data_layout = !data_layout.as_str().is_empty();
        let implied = if self.states_data_layout { None } else { DataLayout::of_triple(self.triple()) };
        self.ctx.data_layout = implied.unwrap_or(data_layout);
        self.ctx.forget_layouts();
    }

    /// Removes the identified structs that `keep` refuses, which nothing may use any more, and frees their names.
    pub fn retain_structs(&mut self, mut keep: impl FnMut(Type) -> bool) {
        let kept = crate::storage::Table::new();
        for ty in self.ctx.identified_structs().filter(|&ty| keep(ty)) {
            kept.push(ty);
        }
        self.ctx.identified_structs = kept;
    }

    /// The `source_filename`.
    pub fn source_filename(&self) -> Option<&bstr::BStr> {
        self.source_filename.map(|name| name.text(&self.ctx))
    }

    /// Sets [`source_filename`](Self::source_filename).
    pub fn set_source_filename(&mut self, name: impl AsRef<[u8]>) {
        self.source_filename = Some(self.ctx.symbol(name));
    }

    /// The files that it was linked from, which say where a source position is.
    pub fn source_map(&self) -> &SourceMap {
        &self.source_map
    }

    /// Sets [`source_map`](Self::source_map).
    pub fn set_source_map(&mut self, source_map: SourceMap) {
        self.source_map = source_map;
    }

    /// The `target triple`; empty if there is none.
    pub fn triple(&self) -> &bstr::BStr {
        self.triple.unwrap_or(Symbol::EMPTY).text(&self.ctx)
    }

    /// Sets [`triple`](Self::triple), and with it the data layout of a module that states none.
    pub fn set_triple(&mut self, triple: impl AsRef<[u8]>) {
        self.triple = Some(self.ctx.symbol(triple));
        if !self.states_data_layout {
            self.set_data_layout(DataLayout::default());
        }
    }

    /// The lines of `module asm`.
    pub fn assembly(&self) -> &[Symbol] {
        &self.assembly
    }

    /// Adds a line of `module asm`.
    pub fn push_assembly(&mut self, line: impl AsRef<[u8]>) {
        self.push_assembly_for(line, [Symbol::EMPTY; 2]);
    }

    /// The `target_features` and the `target_cpu` of each line of `module asm`. One that is not given is empty.
    pub fn assembly_targets(&self) -> &[[Symbol; 2]] {
        &self.assembly_targets
    }

    /// Adds a line of `module asm`, with its `target_features` and its `target_cpu`.
    pub fn push_assembly_for(&mut self, line: impl AsRef<[u8]>, target: [Symbol; 2]) {
        self.assembly.push(self.ctx.symbol(line));
        self.assembly_targets.push(target);
    }

    /// Makes every line of `module asm` one for the module's own target.
    pub fn clear_assembly_targets(&mut self) {
        self.assembly_targets.fill([Symbol::EMPTY; 2]);
    }

    /// Each comdat's name and selection kind, in order.
    pub fn comdats(&self) -> impl Iterator<Item = (Symbol, ComdatKind)> {
        self.comdats.iter().map(|(&name, &kind)| (name, kind))
    }

    /// The selection kind of the comdat of this name.
    pub fn comdat(&self, name: Symbol) -> Option<ComdatKind> {
        self.comdats.get(&name).copied()
    }

    /// Defines a comdat. Returns whether it is new.
    pub fn add_comdat(&mut self, name: Symbol, kind: ComdatKind) -> bool {
        self.comdats.insert(name, kind).is_none()
    }

    /// Removes the comdats that `keep` refuses.
    pub fn retain_comdats(&mut self, mut keep: impl FnMut(Symbol) -> bool) {
        self.comdats.retain(|&name, _| keep(name));
    }

    /// The module's `uselistorder` directives, which hold until it is edited.
    pub fn use_list_orders(&self) -> &[UseListOrder] {
        if self.is_edited { &[] } else { &self.use_list_orders }
    }

    /// The summary entries (`^0 = ...`), as they were written, which hold until the module is edited.
    pub fn summary_entries(&self) -> &[Symbol] {
        if self.is_edited { &[] } else { &self.summary_entries }
    }

    /// The nodes that the source defined, which are printed even if nothing uses them, until the module is edited.
    pub fn source_nodes(&self) -> &[MdNode] {
        if self.is_edited { &[] } else { &self.kept_nodes }
    }

    /// Ends a reader's work, with what holds only until the module is edited: its [`source_nodes`](Self::source_nodes),
    /// its `uselistorder` directives, and the entries of its ThinLTO summary.
    pub fn mark_as_read(&mut self, nodes: Vec<MdNode>, orders: Vec<UseListOrder>, summary_entries: Vec<Symbol>) {
        (self.kept_nodes, self.use_list_orders, self.summary_entries) = (nodes, orders, summary_entries);
        self.is_edited = false;
    }

    /// Whether anything may have changed since [`mark_as_read`](Self::mark_as_read).
    pub(crate) fn is_edited(&self) -> bool {
        self.is_edited
    }

    pub(super) fn mark_edited(&mut self) {
        self.is_edited = true;
    }
}

/// Globals and functions.
impl Module {
    /// Its globals.
    #[inline]
    pub fn globals(&self) -> &Globals {
        &self.globals
    }

    /// Its globals, to change.
    pub fn globals_mut(&mut self) -> &mut Globals {
        self.context_and_globals_mut().1
    }

    /// Its globals, to change, with the context that adding and renaming them needs.
    pub fn context_and_globals_mut(&mut self) -> (&Context, &mut Globals) {
        self.mark_edited();
        (&self.ctx, &mut self.globals)
    }

    /// The global with this name, given without `@`.
    pub fn find_global(&self, name: impl AsRef<[u8]>) -> Option<GlobalId> {
        self.globals.find(&self.ctx, name)
    }

    /// Adds a global. An empty name leaves it numbered; one that is taken gets a suffix.
    pub fn add_global(&mut self, name: impl AsRef<[u8]>, global: Global) -> GlobalId {
        self.globals.add(&self.ctx, name, global)
    }

    /// Declares a function of type `ty`. [Editing](Self::edit) it makes it a definition.
    pub fn add_function(&mut self, name: impl AsRef<[u8]>, ty: Type) -> GlobalId {
        self.add_global(name, Global::new(GlobalKind::Function, ty, self.ctx.data_layout().program_space()))
    }

    /// Declares a variable. An [initializer](Global::set_initializer) makes it a definition.
    pub fn add_variable(&mut self, name: impl AsRef<[u8]>, ty: Type, address_space: u32) -> GlobalId {
        self.add_global(name, Global::new(GlobalKind::Variable, ty, address_space))
    }

    /// Renames a global. An empty name leaves it numbered; one that is taken gets a suffix.
    pub fn rename_global(&mut self, id: GlobalId, name: impl AsRef<[u8]>) {
        self.globals.rename(&self.ctx, id, name);
    }

    /// Removes a global that no instruction or initializer uses. Metadata that refers to it reads as `null`.
    pub fn remove_global(&mut self, id: GlobalId) {
        self.set_body(id, None);
        self.globals.remove(id);
    }

    /// The function with this id, if it is defined.
    #[inline]
    pub fn function(&self, id: GlobalId) -> Option<Function<'_>> {
        let body = self.bodies[id].as_deref()?;
        Some(Function { ctx: &self.ctx, globals: &self.globals, body, id })
    }

    /// The function with this name, if it is defined.
    pub fn find_function(&self, name: impl AsRef<[u8]>) -> Option<Function<'_>> {
        self.function(self.find_global(name)?)
    }

    /// The defined functions, in order.
    pub fn functions(&self) -> impl DoubleEndedIterator<Item = Function<'_>> + Clone {
        self.globals.ids().filter_map(|id| self.function(id))
    }

    /// The ids of the defined functions, in order, to go through while editing them.
    pub fn function_ids(&self) -> Vec<GlobalId> {
        self.functions().map(Function::id).collect()
    }

    /// About how many instructions a global is worth, for [sharing work](crate::parallel) between threads.
    pub fn work_in(&self, id: GlobalId) -> usize {
        4 + self.function(id).map_or(0, |function| function.inst_capacity())
    }

    /// Gives a function a body, or with `None` makes it a declaration. Returns the body that it had.
    pub fn set_body(&mut self, id: GlobalId, body: Option<Body>) -> Option<Body> {
        self[id].has_body = body.is_some();
        std::mem::replace(&mut self.bodies[id], body.map(Box::new)).map(|body| *body)
    }

    /// The parts of the editor that [`edit`](Self::edit) gives.
    pub(crate) fn open(&mut self, id: GlobalId) -> (&Context, &mut Globals, &mut Body) {
        self[id].has_body = true;
        let params = self.globals[id].value_type().as_function(&self.ctx).map_or(&[][..], |ty| ty.params());
        let body = self.bodies[id].get_or_insert_with(|| Box::new(Body::new(params)));
        (&self.ctx, &mut self.globals, body)
    }
}

/// Named metadata.
impl Module {
    /// Each `!name = !{...}`, in order.
    pub fn all_named_metadata(&self) -> impl Iterator<Item = (Symbol, &[MdNode])> {
        self.globals.named_metadata().iter().map(|(&name, nodes)| (name, &nodes[..]))
    }

    /// The nodes of `!name`; none if the module lacks it.
    pub fn named_metadata(&self, name: impl AsRef<[u8]>) -> &[MdNode] {
        self.ctx.find_symbol(name).and_then(|name| self.globals.named_metadata().get(&name)).map_or(&[], |nodes| nodes)
    }

    /// The nodes of `!name`, to change. It is added if the module lacks it.
    pub fn named_metadata_mut(&mut self, name: impl AsRef<[u8]>) -> &mut Vec<MdNode> {
        self.mark_edited();
        self.globals.named_metadata_mut().entry(self.ctx.symbol(name)).or_default()
    }

    /// Removes `!name`. Returns whether the module had it.
    pub fn remove_named_metadata(&mut self, name: impl AsRef<[u8]>) -> bool {
        self.mark_edited();
        self.ctx.find_symbol(name).and_then(|name| self.globals.named_metadata_mut().shift_remove(&name)).is_some()
    }

    /// The value of the entry of `!llvm.module.flags` with this key.
    pub fn module_flag(&self, key: &str) -> Option<Metadata> {
        self.globals.module_flag(&self.ctx, key)
    }

    /// Adds an entry to `!llvm.module.flags`. `behavior` is LLVM's number for how linking merges it: 1 is `Error`,
    /// 2 is `Warning`, 7 is `Max`.
    pub fn add_module_flag(&mut self, behavior: u32, key: &str, value: impl Into<Metadata>) {
        let behavior = self.ctx.const_int(Type::I32, behavior.into());
        let flag = self.ctx.md_tuple(&[behavior.into(), self.ctx.symbol(key).into(), value.into()]);
        self.named_metadata_mut("llvm.module.flags").push(flag);
    }

    /// The contents of a defined node, to change for all that refer to it.
    pub fn node_mut(&mut self, node: MdNode) -> Option<&mut MdData> {
        self.mark_edited();
        self.ctx.nodes.get_mut(node.index())
    }
}

impl Index<GlobalId> for Module {
    type Output = Global;

    #[inline]
    fn index(&self, id: GlobalId) -> &Global {
        &self.globals[id]
    }
}

impl IndexMut<GlobalId> for Module {
    #[inline]
    fn index_mut(&mut self, id: GlobalId) -> &mut Global {
        self.mark_edited();
        &mut self.globals[id]
    }
}
