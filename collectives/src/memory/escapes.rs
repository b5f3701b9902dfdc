//! The objects that may be written in ways that the run does not see.
//!
//! A constant that is read from one is [unproved](Operator::Unproved): it is taken as the likely value, but no code is
//! dead because of it. An object escapes for the rest of the run, on all paths, so that this costs each term one visit.
//! Whatever is read from an object that a skipped call may have written is [tainted](Operator::Tainted).

use rustc_hash::FxHashSet;

use super::heap::{Accessor, Globals};
use super::snapshot::{Memory, ObjectId};
use crate::term::{Operator, SkipId, Term};

impl Accessor<'_, '_, '_> {
    /// Lets each object escape whose address is in a term, or can be reached from there.
    pub(crate) fn escape(&mut self, memory: &Memory, term: Term) {
        let mut open = vec![term];
        while let Some(term) = open.pop() {
            if self.trace.terms[term].bits == 1 || !self.heap.escapes.let_object_escape(term) {
                continue;
            }
            // Unseen code may call a function whose address it has.
            if matches!(self.trace.terms[term].operator, Operator::Symbol(symbol) if self.program.function(symbol).is_some())
            {
                self.heap.escapes.let_globals_escape(Globals::All);
            }
            self.push_reachable(memory, term, &mut open);
        }
    }

    /// Taints each object whose address is in some terms, or can be reached from there.
    pub(crate) fn taint(&mut self, memory: &Memory, mut open: Vec<Term>, by: SkipId) {
        // An object that was tainted before may hold other addresses by now.
        let mut seen = FxHashSet::default();
        while let Some(term) = open.pop() {
            self.meter.spend(1);
            let node = &self.trace.terms[term];
            if node.bits != 1
                && (self.heap.escapes.taint(&self.trace.terms, term, by)
                    | (node.operator.is_object() && seen.insert(term)))
            {
                self.push_reachable(memory, term, &mut open);
            }
        }
    }

    /// Adds the terms that a term is made of, and those that the object at its address holds.
    fn push_reachable(&mut self, memory: &Memory, term: Term, open: &mut Vec<Term>) {
        let is_object = self.trace.terms[term].operator.is_object();
        if let Some(object) = if is_object { Some(self.object(term)) } else { self.heap.objects.find(term) } {
            open.extend(self.heap.objects.content(memory, object).terms());
        }
        open.extend(self.trace.inputs(term));
    }

    /// The skipped call that may have written to the object at an address.
    pub(super) fn taint_of(&self, base: Term) -> Option<SkipId> {
        self.heap.escapes.tainted.get(&base).copied().filter(|_| self.is_writable(base))
    }

    pub(super) fn has_escaped(&self, base: Term) -> bool {
        let Operator::Symbol(symbol) = self.trace.terms[base].operator else {
            return self.heap.escapes.escaped.contains(&base);
        };
        let global = self.program.global(symbol);
        let needed = if global.linkage().is_local() { Globals::All } else { Globals::Exported };
        self.is_writable(base)
            && (self.heap.escapes.globals >= needed
                || self.heap.escapes.escaped.contains(&base)
                || global.is_externally_initialized())
    }

    /// A value that was read at an offset of an object, as far as it can be trusted.
    pub(crate) fn as_read(&mut self, object: ObjectId, offset: i64, value: Term) -> Term {
        let base = self.heap.objects.base(object);
        if let Some(by) = self.taint_of(base) {
            return self.trace.terms.tainted(by, value);
        } else if self.trace.terms.as_constant(value).is_none() {
            return value;
        } else if self.has_escaped(base) {
            return self.trace.terms.unproved((object, offset), value);
        }
        self.heap.escapes.trusted.insert(base);
        value
    }
}
