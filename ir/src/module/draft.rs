//! Editing several functions at once.
//!
//! Each editor owns its body, and has a draft of the globals: it reads the module's table, and keeps what it adds or
//! changes to itself. The drafts are merged in the order of the functions, so the result does not depend on timing.
//! Only the ids of new globals do, since they are handed out as they are asked for.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Body, BuildError, BuildErrorKind, Context, Global, GlobalId, Globals, Module, Place, Symbol, Type};

/// The ids that the drafts of one module have taken.
#[derive(Debug)]
struct Reservations {
    next: usize,
    /// Editors that declare the same function get the same id.
    functions: FxHashMap<(Symbol, Type, u32), GlobalId>,
}

/// What one editor has done to the globals.
#[derive(Clone, Debug)]
pub(super) struct Draft {
    reservations: Arc<Mutex<Reservations>>,
    /// The headers that it has added or changed.
    pub(super) headers: IndexMap<GlobalId, Global, FxBuildHasher>,
    pub(super) names: FxHashMap<Symbol, GlobalId>,
    pub(super) last_suffix: u32,
}

impl Draft {
    /// The id for a new global. `name` is the one that it will have, if that is free.
    pub(super) fn reserve(&mut self, name: Option<Symbol>, global: &Global) -> GlobalId {
        let Reservations { next, functions } = &mut *self.reservations.lock().unwrap_or_else(PoisonError::into_inner);
        let mut fresh = || GlobalId::at(std::mem::replace(next, *next + 1));
        match name.filter(|_| global.is_function()) {
            Some(name) => *functions.entry((name, global.value_type(), global.address_space())).or_insert_with(fresh),
            None => fresh(),
        }
    }
}

/// Takes in what an editor did. A name that other modules see cannot be given a suffix, so a clash is an error.
fn merge(ctx: &Context, globals: &mut Globals, old_count: usize, draft: Draft) -> Result<(), BuildError> {
    let mut result = Ok(());
    for (id, mut header) in draft.headers {
        let (name, is_local) = (header.name, header.linkage().is_local());
        if id.index() < old_count {
            header.name = globals[id].name;
            globals[id] = header;
        } else if globals.contains(id) {
            continue;
        } else {
            header.name = None;
            globals.insert(id, header);
        }
        if globals[id].name != name {
            let text = name.unwrap_or(Symbol::EMPTY).text(ctx);
            globals.rename(ctx, id, text);
            if globals[id].name != name && !is_local {
                let message = format_args!("functions that were edited together each added another `@{text:.200}`");
                result =
                    result.and(Err(BuildError::new(message, Place::default()).of_kind(BuildErrorKind::Redefinition)));
            }
        }
    }
    result
}

impl Module {
    /// The work of [`edit_together`](Self::edit_together), with the parts of each editor.
    pub(crate) fn open_together<R>(
        &mut self,
        ids: &[GlobalId],
        edit: impl FnOnce(&Self, Vec<(GlobalId, &mut Globals, &mut Body)>) -> R,
    ) -> Result<R, BuildError> {
        if !ids.is_empty() {
            self.mark_edited();
        }
        let (old_count, structs) = (self.globals.capacity(), self.ctx.identified_structs.len());
        let empty = Draft {
            reservations: Arc::new(Mutex::new(Reservations { next: old_count, functions: FxHashMap::default() })),
            headers: IndexMap::default(),
            names: FxHashMap::default(),
            last_suffix: 0,
        };
        let open = |&id: &GlobalId| Some((id, self.bodies[id].take()?, self.globals.with_draft(empty.clone())));
        let mut opened: Vec<(GlobalId, Box<Body>, Globals)> = ids.iter().filter_map(open).collect();
        let is_complete = opened.len() == ids.len();
        let parts = opened.iter_mut().map(|(id, body, globals)| (*id, globals, &mut **body));
        let result = is_complete.then(|| edit(self, parts.collect()));

        // Every draft lets go of the table first, or changing it would copy it.
        let mut drafts = Vec::new();
        for (id, body, globals) in opened {
            self.bodies[id] = Some(body);
            drafts.extend(globals.into_draft().filter(|draft| !draft.headers.is_empty()));
        }
        let merged = drafts.into_iter().map(|draft| merge(&self.ctx, &mut self.globals, old_count, draft));
        merged.fold(Ok(()), Result::and)?;
        let refuse = |message| BuildError::new(message, Place::default());
        if self.ctx.identified_structs.len() != structs {
            return Err(refuse("identified structs cannot be made while functions are edited together"));
        }
        result.ok_or_else(|| refuse("the functions to edit together must be defined, and differ"))
    }
}
