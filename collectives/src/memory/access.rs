//! Reading and writing through addresses.

use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::content::{Content, FAR, Lane};
use super::heap::Accessor;
use super::snapshot::{Memory, ObjectId};
use super::targets::{Index, Target};
use crate::term::{BLOB, Term, Terms, width_of};

/// A copy to or from an unknown index is made word by word up to this many bytes.
const MAX_WORDWISE: i64 = 256;

impl Accessor<'_, '_, '_> {
    /// What `read` gives at whichever place an address is.
    fn read_at(&mut self, address: Term, bits: u8, mut read: impl FnMut(&mut Self, ObjectId, Target) -> Term) -> Term {
        let mut value = None;
        for target in self.targets(address).into_iter().rev() {
            let object = self.object(target.base);
            let here = read(self, object, target);
            value = Some(value.map_or(here, |elsewhere| self.trace.terms.choice(target.condition, here, elsewhere)));
        }
        value.unwrap_or_else(|| self.trace.terms.opaque("memory", bits, &[address]))
    }

    /// Changes an object for the members for which a condition holds.
    pub(crate) fn update(
        &mut self,
        memory: &mut Memory,
        object: ObjectId,
        condition: Term,
        change: impl FnOnce(&mut Content, &mut Terms),
    ) {
        let terms = &mut self.trace.terms;
        let old = (condition != Term::TRUE).then(|| Rc::clone(self.heap.objects.content(memory, object)));
        let content = self.heap.objects.content_mut(memory, object);
        change(content, terms);
        if let Some(old) = old {
            *content = content.choose(terms, condition, &old);
        }
        self.meter.spend(content.piece_count() / 16);
        // An object that is not known may be any whose address went into its own, and unseen code may read it.
        let base = self.heap.objects.base(object);
        if !terms[base].operator.is_object() {
            let is_address = |&term: &Term| terms[terms.split_offset(term).0].operator.is_object();
            let stored: SmallVec<[_; 4]> =
                self.heap.objects.content(memory, object).terms().filter(is_address).collect();
            self.trace.inputs(base).into_iter().chain(stored).for_each(|term| self.escape(memory, term));
        }
    }

    /// The bytes that an access of unknown length at a target may reach.
    pub(crate) fn reach(&self, memory: &Memory, object: ObjectId, target: Target) -> Range<i64> {
        self.extent(memory, object, target.offset, FAR)
    }

    /// The array that an indexed access of so many bytes is in, and the field that it reaches in each element.
    fn array(&self, memory: &Memory, object: ObjectId, target: Target, index: Index, size: i64) -> (Range<i64>, Lane) {
        let array = self.extent(memory, object, target.offset, index.widest);
        (array.start..array.end.max(array.start + size), Lane::new(target.offset, index.stride.max(1), size))
    }

    pub(crate) fn load(&mut self, memory: &Memory, address: Term, size: i64) -> Term {
        if size == 0 {
            return Term::UNDEFINED;
        }
        self.read_at(address, width_of(size), |this, object, target| {
            let content = this.heap.objects.content(memory, object);
            let value = match target.index {
                None => content.read(&mut this.trace.terms, target.range(size)),
                Some(index) => {
                    let (array, lane) = this.array(memory, object, target, index, size);
                    this.meter.spend(content.piece_count() / 4);
                    content.read_indexed(&mut this.trace.terms, array, lane, index.bytes)
                }
            };
            this.as_read(object, target.offset, value)
        })
    }

    /// All that a function may read at an address, as one term.
    pub(crate) fn load_all(&mut self, memory: &Memory, address: Term) -> Term {
        self.read_at(address, BLOB, |this, object, target| {
            let range = this.reach(memory, object, target);
            let value = this.heap.objects.content(memory, object).read(&mut this.trace.terms, range);
            let value = this.taint_of(target.base).map_or(value, |by| this.trace.terms.tainted(by, value));
            let operands: SmallVec<[_; 2]> = target.index.map(|index| index.bytes).into_iter().chain([value]).collect();
            this.trace.terms.opaque("contents", BLOB, &operands)
        })
    }

    pub(crate) fn store(&mut self, memory: &mut Memory, address: Term, size: i64, value: Term) {
        self.fill(memory, address, Some(size), value, Term::TRUE);
    }

    /// Writes so many bytes, or as many as the array or field holds, if a condition holds.
    pub(crate) fn fill(
        &mut self,
        memory: &mut Memory,
        address: Term,
        length: Option<i64>,
        value: Term,
        condition: Term,
    ) {
        for target in self.targets(address).into_iter().filter(|_| length.is_none_or(|length| length > 0)) {
            let (object, condition) = (self.object(target.base), self.trace.terms.and(condition, target.condition));
            let Some(index) = target.index else {
                let range = length.map_or_else(|| self.reach(memory, object, target), |length| target.range(length));
                let value = self.trace.terms.part(value, 0, range.end - range.start);
                self.update(memory, object, condition, |content, terms| content.write(terms, range, value));
                continue;
            };
            let mut fields: SmallVec<[_; 2]> = self.trace.terms.fields(value).collect();
            if fields.is_empty() {
                fields.push((0, length.map_or(index.stride, |length| length.min(index.stride)), value));
            }
            for (offset, size, value) in fields.into_iter().filter(|field| field.1 > 0) {
                let (array, lane) =
                    self.array(memory, object, Target { offset: target.offset + offset, ..target }, index, size);
                let value = self.trace.terms.part(value, 0, size);
                self.update(memory, object, condition, |content, terms| {
                    content.write_indexed(terms, array, lane, index.bytes, value)
                });
            }
        }
    }

    /// Writes what is the same on all members. Where it is unclear how much is written, that is taken to be all that
    /// could be, as the rest of a buffer is seldom read.
    pub(crate) fn fill_uniformly(&mut self, memory: &mut Memory, address: Term, length: Option<i64>, value: Term) {
        for target in self.targets(address) {
            let object = self.object(target.base);
            let range = match (length, target.index) {
                (Some(length), None) => target.range(length),
                _ if target.offset == 0 && !self.has_declared_type(target.base) => 0..FAR,
                _ => self.reach(memory, object, target),
            };
            let value = self.trace.terms.part(value, 0, range.end - range.start);
            self.update(memory, object, target.condition, |content, terms| content.write(terms, range, value));
        }
    }

    /// Copies so many bytes, or as many as the source holds.
    pub(crate) fn copy(&mut self, memory: &mut Memory, to: Term, from: Term, length: Option<i64>) {
        match (&self.targets(to)[..], &self.targets(from)[..], length) {
            (&[to @ Target { index: None, .. }], &[from @ Target { index: None, .. }], _) => {
                let [destination, source] = [to, from].map(|target| self.object(target.base));
                let room = |object, target: Target| self.reach(memory, object, target).end - target.offset;
                let range = to.range(length.unwrap_or_else(|| room(destination, to).min(room(source, from))));
                if let Some(by) = self.taint_of(from.base) {
                    self.heap.escapes.taint(&self.trace.terms, to.base, by);
                } else if self.has_escaped(from.base) {
                    self.heap.escapes.let_object_escape(to.base);
                }
                let source = Rc::clone(self.heap.objects.content(memory, source));
                self.update(memory, destination, Term::TRUE, |content, terms| {
                    content.copy(terms, range, &source, from.offset)
                });
            }
            (_, _, Some(length @ ..=MAX_WORDWISE)) => {
                for offset in (0..length).step_by(4) {
                    let [to, from] = [to, from].map(|address| self.trace.terms.offset(address, offset));
                    let word = self.load(memory, from, 4.min(length - offset));
                    self.store(memory, to, 4.min(length - offset), word);
                }
            }
            _ => {
                let all = self.load_all(memory, from);
                self.fill(memory, to, length, all, Term::TRUE);
            }
        }
    }
}
