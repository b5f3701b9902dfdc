//! Reading and writing through addresses.

use std::ops::Range;
use std::rc::Rc;

use irtool_ir::BinaryOp;
use smallvec::{SmallVec, smallvec};

use super::content::{Content, FAR, Lane, gcd};
use super::memory::ObjectId;
use super::pointers::Pointee;
use super::term::{BLOB, Operator, Term, Terms, width_of};
use super::{Machine, State};

/// An address is traced back through this many terms with the conditions on the way, and beyond that without them.
const MAX_STEPS: usize = 128;
/// A copy to or from an unknown index is made word by word up to this many bytes.
const MAX_WORDWISE: i64 = 256;

/// A place that an address may be.
#[derive(Clone, Copy)]
pub(super) struct Target {
    /// When it is this place.
    pub(super) condition: Term,
    pub(super) base: Term,
    pub(super) offset: i64,
    pub(super) index: Option<Index>,
}

/// The part of an offset that is not constant.
#[derive(Clone, Copy)]
pub(super) struct Index {
    pub(super) bytes: Term,
    /// What the bytes are a multiple of, and the largest element that they step over.
    stride: i64,
    widest: i64,
}

impl Target {
    fn indexed(self, terms: &mut Terms, bytes: Term, stride: i64) -> Self {
        let index = match self.index {
            None => Index { bytes, stride, widest: stride },
            Some(old) => Index {
                bytes: terms.binary(BinaryOp::Add, old.bytes, bytes),
                stride: gcd(old.stride, stride),
                widest: old.widest.max(stride),
            },
        };
        Self { index: Some(index), ..self }
    }

    /// The same place, for a base that is one of the addresses of a pointee.
    fn moved_to(self, terms: &mut Terms, Pointee { base, offset, stride }: Pointee) -> Self {
        let target = Self { base, offset: (self.offset + offset).clamp(-FAR / 4, FAR / 4), ..self };
        if stride == 0 {
            return target;
        }
        let start = terms.offset(base, offset);
        let start = terms.resize(start, terms[self.base].bits, false);
        let moved = terms.binary(BinaryOp::Sub, self.base, start);
        let moved = terms.resize(moved, 64, true);
        target.indexed(terms, moved, stride)
    }

    fn range(self, length: i64) -> Range<i64> {
        self.offset..self.offset + length.clamp(0, FAR / 2)
    }
}

impl Machine<'_, '_> {
    /// The places that an address may be. A constant, such as null, is none.
    pub(super) fn targets(&mut self, address: Term) -> SmallVec<[Target; 2]> {
        let mut open: SmallVec<[Target; 4]> =
            smallvec![Target { condition: Term::TRUE, base: address, offset: 0, index: None }];
        let (mut found, mut steps, mut goes_back) = (SmallVec::<[Target; 2]>::new(), 0, false);
        while let Some(target) = open.pop() {
            steps += 1;
            let terms = &mut self.trace.terms;
            let node = &terms[target.base];
            match (node.operator, &node.operands[..]) {
                (Operator::Constant(_), _) => {}
                _ if steps > MAX_STEPS => {
                    found = self.spread(Target { condition: Term::TRUE, base: address, offset: 0, index: None });
                    break;
                }
                (Operator::Offset(bytes), &[base]) => {
                    open.push(Target {
                        base,
                        offset: target.offset.saturating_add(bytes).clamp(-FAR / 4, FAR / 4),
                        ..target
                    });
                }
                (Operator::Indexed { stride }, &[base, bytes]) => {
                    open.push(Target { base, ..target }.indexed(terms, bytes, stride.into()))
                }
                (operator, &[base]) if operator.keeps_address() => {
                    open.push(Target { base, ..target });
                }
                (Operator::Choice, &[condition, if_true, if_false]) => {
                    for (base, condition) in [(if_false, terms.not(condition)), (if_true, condition)] {
                        let condition = terms.and(target.condition, condition);
                        open.extend((condition != Term::FALSE).then_some(Target { condition, base, ..target }));
                    }
                }
                (Operator::Carried(id), _) => {
                    let (movement, initial) = (self.loops.movement(id, true), self.trace.carried[id.index()].initial);
                    goes_back |= movement.goes_back;
                    if movement.others.is_empty() && is_set(terms, initial) {
                        open.push(
                            target.moved_to(terms, Pointee { base: initial, offset: 0, stride: movement.stride }),
                        );
                    } else {
                        found.extend(self.spread(target));
                    }
                }
                _ => found.push(target),
            }
        }
        if let [only] = &mut found[..] {
            only.condition = Term::TRUE;
        }
        for target in found.iter_mut().filter(|_| goes_back) {
            self.rewind(target);
        }
        found
    }

    /// Counts a target's index from the start of its array, as an indexed access only reaches what follows its offset.
    fn rewind(&mut self, target: &mut Target) {
        let Some(index) = &mut target.index else { return };
        let elements =
            (target.offset - self.array_start(target.base, target.offset, index.widest)).max(0) / index.stride.max(1);
        let bytes = self.trace.terms.constant(64, (elements * index.stride) as u64);
        index.bytes = self.trace.terms.binary(BinaryOp::Add, index.bytes, bytes);
        target.offset -= elements * index.stride;
    }

    /// The places of a target, found without regard to the conditions under which its base is one or another.
    fn spread(&mut self, target: Target) -> SmallVec<[Target; 2]> {
        let pointees = self.pointees(target.base, None);
        if pointees.is_empty() {
            return smallvec![target];
        }
        let selectors = if pointees.len() == 1 { vec![Term::TRUE] } else { self.selectors(target.base, &pointees) };
        let place = |(pointee, selector)| {
            let condition = self.trace.terms.and(target.condition, selector);
            Target { condition, ..target }.moved_to(&mut self.trace.terms, pointee)
        };
        pointees.into_iter().zip(selectors).map(place).collect()
    }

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
    pub(super) fn update(
        &mut self,
        state: &mut State,
        object: ObjectId,
        condition: Term,
        change: impl FnOnce(&mut Content, &mut Terms),
    ) {
        // An object that is not known may be any whose address went into its own.
        if !self.trace.terms[self.objects.base(object)].operator.is_object() {
            self.trace.inputs(self.objects.base(object)).into_iter().for_each(|input| self.escape(state, input));
        }
        let terms = &mut self.trace.terms;
        let old = (condition != Term::TRUE).then(|| Rc::clone(self.objects.content(&state.memory, object)));
        let content = self.objects.content_mut(&mut state.memory, object);
        change(content, terms);
        if let Some(old) = old {
            *content = content.choose(terms, condition, &old);
        }
        self.budget.spend(content.piece_count() / 16);
    }

    /// The bytes that an access of unknown length at a target may reach.
    pub(super) fn reach(&self, state: &State, object: ObjectId, target: Target) -> Range<i64> {
        self.extent(&state.memory, object, target.offset, FAR)
    }

    /// The array that an indexed access of so many bytes is in, and the field that it reaches in each element.
    fn array(&self, state: &State, object: ObjectId, target: Target, index: Index, size: i64) -> (Range<i64>, Lane) {
        let array = self.extent(&state.memory, object, target.offset, index.widest);
        (array.start..array.end.max(array.start + size), Lane::new(target.offset, index.stride.max(1), size))
    }

    pub(super) fn load(&mut self, state: &State, address: Term, size: i64) -> Term {
        if size == 0 {
            return Term::UNDEFINED;
        }
        self.read_at(address, width_of(size), |this, object, target| {
            let content = this.objects.content(&state.memory, object);
            let value = match target.index {
                None => content.read(&mut this.trace.terms, target.range(size)),
                Some(index) => {
                    let (array, lane) = this.array(state, object, target, index, size);
                    this.budget.spend(content.piece_count() / 4);
                    content.read_indexed(&mut this.trace.terms, array, lane, index.bytes)
                }
            };
            this.as_read(object, target.offset, value)
        })
    }

    /// All that a function may read at an address, as one term.
    pub(super) fn load_all(&mut self, state: &State, address: Term) -> Term {
        self.read_at(address, BLOB, |this, object, target| {
            let range = this.reach(state, object, target);
            let value = this.objects.content(&state.memory, object).read(&mut this.trace.terms, range);
            let operands: SmallVec<[_; 2]> = target.index.map(|index| index.bytes).into_iter().chain([value]).collect();
            this.trace.terms.opaque("contents", BLOB, &operands)
        })
    }

    pub(super) fn store(&mut self, state: &mut State, address: Term, size: i64, value: Term) {
        self.fill(state, address, Some(size), value, Term::TRUE);
    }

    /// Writes so many bytes, or as many as the array or field holds, if a condition holds.
    pub(super) fn fill(&mut self, state: &mut State, address: Term, length: Option<i64>, value: Term, condition: Term) {
        for target in self.targets(address).into_iter().filter(|_| length.is_none_or(|length| length > 0)) {
            let (object, condition) = (self.object(target.base), self.trace.terms.and(condition, target.condition));
            let Some(index) = target.index else {
                let range = length.map_or_else(|| self.reach(state, object, target), |length| target.range(length));
                let value = self.trace.terms.part(value, 0, range.end - range.start);
                self.update(state, object, condition, |content, terms| content.write(terms, range, value));
                continue;
            };
            let mut fields: SmallVec<[_; 2]> = self.trace.terms.fields(value).collect();
            if fields.is_empty() {
                fields.push((0, length.map_or(index.stride, |length| length.min(index.stride)), value));
            }
            for (offset, size, value) in fields.into_iter().filter(|field| field.1 > 0) {
                let (array, lane) =
                    self.array(state, object, Target { offset: target.offset + offset, ..target }, index, size);
                let value = self.trace.terms.part(value, 0, size);
                self.update(state, object, condition, |content, terms| {
                    content.write_indexed(terms, array, lane, index.bytes, value)
                });
            }
        }
    }

    /// Writes what is the same on all members. Where it is unclear how much is written, that is taken to be all that
    /// could be, as the rest of a buffer is seldom read.
    pub(super) fn fill_uniformly(&mut self, state: &mut State, address: Term, length: Option<i64>, value: Term) {
        for target in self.targets(address) {
            let object = self.object(target.base);
            let range = match (length, target.index) {
                (Some(length), None) => target.range(length),
                _ if target.offset == 0 && !self.has_declared_type(target.base) => 0..FAR,
                _ => self.reach(state, object, target),
            };
            let value = self.trace.terms.part(value, 0, range.end - range.start);
            self.update(state, object, target.condition, |content, terms| content.write(terms, range, value));
        }
    }

    /// Copies so many bytes, or as many as the source holds.
    pub(super) fn copy(&mut self, state: &mut State, to: Term, from: Term, length: Option<i64>) {
        match (&self.targets(to)[..], &self.targets(from)[..], length) {
            (&[to @ Target { index: None, .. }], &[from @ Target { index: None, .. }], _) => {
                let [destination, source] = [to, from].map(|target| self.object(target.base));
                let room = |object, target: Target| self.reach(state, object, target).end - target.offset;
                let range = to.range(length.unwrap_or_else(|| room(destination, to).min(room(source, from))));
                if self.has_escaped(from.base) {
                    self.escapes.let_object_escape(to.base);
                }
                let source = Rc::clone(self.objects.content(&state.memory, source));
                self.update(state, destination, Term::TRUE, |content, terms| {
                    content.copy(terms, range, &source, from.offset)
                });
            }
            (_, _, Some(length @ ..=MAX_WORDWISE)) => {
                for offset in (0..length).step_by(4) {
                    let [to, from] = [to, from].map(|address| self.trace.terms.offset(address, offset));
                    let word = self.load(state, from, 4.min(length - offset));
                    self.store(state, to, 4.min(length - offset), word);
                }
            }
            _ => {
                let all = self.load_all(state, from);
                self.fill(state, to, length, all, Term::TRUE);
            }
        }
    }
}

/// Whether a pointer was given an address.
fn is_set(terms: &Terms, pointer: Term) -> bool {
    terms.as_constant(pointer).is_none() && !terms.is_undefined(pointer)
}
