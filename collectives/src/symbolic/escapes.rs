//! The objects that may be written in ways that the run does not see.
//!
//! A constant that is read from one is [unproved](Operator::Unproved): it is taken as the likely value, but no code is
//! dead because of it. An object escapes for the rest of the run, on all paths, so that this costs each term one visit.

use rustc_hash::FxHashSet;

use super::memory::ObjectId;
use super::term::{Operator, Term};
use super::{Machine, State};

/// Which global variables unseen code may have written.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Globals {
    #[default]
    None,
    Exported,
    All,
}

#[derive(Default)]
pub(super) struct Escapes {
    globals: Globals,
    /// The terms in which every address has escaped.
    escaped: FxHashSet<Term>,
    /// The objects from which a constant was read as proved.
    trusted: FxHashSet<Term>,
    /// How often such trust may have turned out wrong. A loop in which it does is run again.
    revisions: usize,
}

impl Escapes {
    pub(super) fn revisions(&self) -> usize {
        self.revisions
    }

    pub(super) fn let_globals_escape(&mut self, globals: Globals) {
        self.revisions += usize::from(globals > self.globals);
        self.globals = self.globals.max(globals);
    }

    /// Lets the object at an address escape, but none that it points to.
    pub(super) fn let_object_escape(&mut self, base: Term) -> bool {
        self.revisions += usize::from(self.trusted.remove(&base));
        self.escaped.insert(base)
    }
}

impl Machine<'_, '_> {
    /// Lets each object escape whose address is in a term, or can be reached from there.
    pub(super) fn escape(&mut self, state: &State, term: Term) {
        let mut open = vec![term];
        while let Some(term) = open.pop() {
            if self.trace.terms[term].bits == 1 || !self.escapes.let_object_escape(term) {
                continue;
            }
            match self.trace.terms[term].operator {
                // Unseen code may call it.
                Operator::Symbol(symbol) if self.program.function(symbol).is_some() => {
                    self.escapes.let_globals_escape(Globals::All)
                }
                operator if operator.is_object() => {
                    let object = self.object(term);
                    open.extend(self.objects.content(&state.memory, object).terms());
                }
                _ => open.extend(self.trace.inputs(term)),
            }
        }
    }

    pub(super) fn has_escaped(&self, base: Term) -> bool {
        let Operator::Symbol(symbol) = self.trace.terms[base].operator else {
            return self.escapes.escaped.contains(&base);
        };
        let global = self.program.global(symbol);
        let needed = if global.linkage().is_local() { Globals::All } else { Globals::Exported };
        self.is_writable(base)
            && (self.escapes.globals >= needed
                || self.escapes.escaped.contains(&base)
                || global.is_externally_initialized())
    }

    /// A value that was read at an offset of an object, as far as it can be trusted.
    pub(super) fn as_read(&mut self, object: ObjectId, offset: i64, value: Term) -> Term {
        let base = self.objects.base(object);
        if self.trace.terms.as_constant(value).is_none() {
            return value;
        } else if self.has_escaped(base) {
            return self.trace.terms.unproved((object, offset), value);
        }
        self.escapes.trusted.insert(base);
        value
    }
}
