//! The objects that may be written in ways that the run does not see.
//!
//! A constant that is read from one is [unproved](Operator::Unproved): it is taken as the likely value, but no code is
//! dead because of it. An object escapes for the rest of the run, on all paths, so that this costs each term one visit.

use super::heap::{Accessor, Globals};
use super::snapshot::{Memory, ObjectId};
use crate::term::{Operator, Term};

impl Accessor<'_, '_, '_> {
    /// Lets each object escape whose address is in a term, or can be reached from there.
    pub(crate) fn escape(&mut self, memory: &Memory, term: Term) {
        let mut open = vec![term];
        while let Some(term) = open.pop() {
            if self.trace.terms[term].bits == 1 || !self.heap.escapes.let_object_escape(term) {
                continue;
            }
            match self.trace.terms[term].operator {
                // Unseen code may call it.
                Operator::Symbol(symbol) if self.program.function(symbol).is_some() => {
                    self.heap.escapes.let_globals_escape(Globals::All)
                }
                operator if operator.is_object() => {
                    let object = self.object(term);
                    open.extend(self.heap.objects.content(memory, object).terms());
                }
                _ => open.extend(self.trace.inputs(term)),
            }
        }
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
    pub(super) fn as_read(&mut self, object: ObjectId, offset: i64, value: Term) -> Term {
        let base = self.heap.objects.base(object);
        if self.trace.terms.as_constant(value).is_none() {
            return value;
        } else if self.has_escaped(base) {
            return self.trace.terms.unproved((object, offset), value);
        }
        self.heap.escapes.trusted.insert(base);
        value
    }
}
