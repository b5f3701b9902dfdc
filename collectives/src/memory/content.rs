//! The contents of one object, field by field.

use std::ops::Range;

use irtool_ir::IntPredicate;

use crate::term::{BLOB, Operator, Term, Terms, width_of};

/// No object reaches this far from its address.
pub(crate) const FAR: i64 = 1 << 40;
/// An object of more pieces than this is no longer told apart by field.
const MAX_PIECES: usize = 1024;
/// An indexed read tells this many pieces apart by their index.
const MAX_CHOICES: usize = 32;
const MAX_LANES: usize = 64;

/// The same field of every element of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lane {
    stride: i64,
    /// The offset of one of the fields.
    phase: i64,
    size: i64,
}

impl Lane {
    pub(crate) fn new(offset: i64, stride: i64, size: i64) -> Self {
        Self { stride, phase: offset.rem_euclid(stride), size }
    }

    /// The offsets of the first and the last of its fields that overlap a range.
    fn within(self, range: &Range<i64>) -> Option<(i64, i64)> {
        let from = range.start - self.size + 1;
        let first = from + (self.phase - from).rem_euclid(self.stride);
        let last = range.end - 1 - (range.end - 1 - self.phase).rem_euclid(self.stride);
        (first <= last).then_some((first, last))
    }

    fn meets(self, other: Self) -> bool {
        let common = Self::new(self.phase, gcd(self.stride, other.stride), self.size);
        common.within(&(other.phase..other.phase + other.size)).is_some()
    }
}

pub(super) fn gcd(mut one: i64, mut other: i64) -> i64 {
    while other != 0 {
        (one, other) = (other, one % other);
    }
    one
}

#[derive(Clone, PartialEq)]
struct Piece {
    range: Range<i64>,
    term: Term,
    /// What was written over it at unknown indices.
    lanes: Vec<(Lane, Term)>,
}

impl Piece {
    fn len(&self) -> i64 {
        self.range.end - self.range.start
    }

    fn lane(&self, lane: Lane) -> Term {
        self.lanes.iter().find(|entry| entry.0 == lane).map_or(Term::ZEROS, |entry| entry.1)
    }

    fn set_lane(&mut self, terms: &mut Terms, lane: Lane, term: Term) {
        match self.lanes.iter_mut().find(|entry| entry.0 == lane) {
            Some(entry) => entry.1 = term,
            None => self.lanes.push((lane, term)),
        }
        if self.lanes.len() > MAX_LANES {
            (self.term, self.lanes) = (self.value(terms), Vec::new());
        }
    }

    /// The part of it that lies in a range.
    fn clipped(&self, terms: &mut Terms, range: &Range<i64>) -> Self {
        let range = self.range.start.max(range.start)..self.range.end.min(range.end);
        let term = terms.part(self.term, range.start - self.range.start, range.end - range.start);
        let lanes = self.lanes.iter().copied().filter(|(lane, _)| lane.within(&range).is_some()).collect();
        Self { range, term, lanes }
    }

    /// All of it as one term.
    fn value(&self, terms: &mut Terms) -> Term {
        if self.lanes.is_empty() {
            return self.term;
        }
        let operands: Vec<_> = self.lanes.iter().map(|entry| entry.1).chain([self.term]).collect();
        terms.opaque(("overwritten", self.range.start), width_of(self.len()), &operands)
    }
}

/// A part of an object that a loop may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot {
    /// First, so that whole ranges sort before the lanes over them.
    lane: Option<Lane>,
    start: i64,
    end: i64,
}

/// Pieces in order, which cover every offset.
#[derive(Clone, PartialEq)]
pub(crate) struct Content {
    pieces: Vec<Piece>,
}

impl Content {
    /// An object that holds a blob from offset zero on.
    pub(crate) fn new(terms: &mut Terms, blob: Term) -> Self {
        Self { pieces: vec![Piece { range: -FAR..FAR, term: terms.part(blob, -FAR, 2 * FAR), lanes: Vec::new() }] }
    }

    pub(crate) fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    /// Every term that it holds.
    pub(crate) fn terms(&self) -> impl Iterator<Item = Term> {
        self.pieces.iter().flat_map(|piece| piece.lanes.iter().map(|entry| entry.1).chain([piece.term]))
    }

    fn overlapping(&self, range: &Range<i64>) -> Range<usize> {
        let first = self.pieces.partition_point(|piece| piece.range.end <= range.start);
        first..self.pieces.partition_point(|piece| piece.range.start < range.end).max(first)
    }

    fn slice(&self, terms: &mut Terms, range: &Range<i64>) -> Vec<Piece> {
        self.pieces[self.overlapping(range)].iter().map(|piece| piece.clipped(terms, range)).collect()
    }

    /// Makes pieces begin at both ends of a range, and says which lie in it.
    fn isolate(&mut self, terms: &mut Terms, range: &Range<i64>) -> Range<usize> {
        for at in [range.start, range.end] {
            let index = self.pieces.partition_point(|piece| piece.range.end <= at);
            if let Some(piece) = self.pieces.get(index).filter(|piece| piece.range.start < at) {
                let halves = [piece.clipped(terms, &(-FAR..at)), piece.clipped(terms, &(at..FAR))];
                self.pieces.splice(index..=index, halves);
            }
        }
        self.overlapping(range)
    }

    fn replace(&mut self, terms: &mut Terms, range: &Range<i64>, pieces: impl IntoIterator<Item = Piece>) {
        let old = self.isolate(terms, range);
        self.pieces.splice(old, pieces);
        if self.pieces.len() > MAX_PIECES {
            let all = self.read(terms, -FAR..FAR);
            *self = Self::new(terms, all);
        }
    }

    /// The range and the value of each piece in a range.
    pub(crate) fn values(&self, terms: &mut Terms, range: Range<i64>) -> Vec<(Range<i64>, Term)> {
        self.slice(terms, &range).into_iter().map(|piece| (piece.range.clone(), piece.value(terms))).collect()
    }

    pub(crate) fn read(&self, terms: &mut Terms, range: Range<i64>) -> Term {
        if let [piece] = &self.pieces[self.overlapping(&range)] {
            return piece.clipped(terms, &range).value(terms);
        }
        let field = |(part, value): (Range<i64>, Term)| (part.start - range.start, part.end - part.start, value);
        let fields: Vec<_> = self.values(terms, range.clone()).into_iter().map(field).collect();
        terms.pack(range.end - range.start, &fields)
    }

    pub(crate) fn write(&mut self, terms: &mut Terms, range: Range<i64>, term: Term) {
        if range.is_empty() {
            return;
        }
        self.replace(terms, &range, [Piece { range: range.clone(), term, lanes: Vec::new() }]);
        for (offset, size, field) in terms.fields(term).collect::<Vec<_>>() {
            self.write(terms, range.start + offset..range.end.min(range.start + offset + size), field);
        }
    }

    /// Writes the bytes of another object, from an offset on, over a range.
    pub(crate) fn copy(&mut self, terms: &mut Terms, range: Range<i64>, from: &Self, offset: i64) {
        let shift = range.start - offset;
        let mut pieces = from.slice(terms, &(offset..range.end - shift));
        for piece in &mut pieces {
            piece.range = piece.range.start + shift..piece.range.end + shift;
            piece.lanes.iter_mut().for_each(|(lane, _)| *lane = Lane::new(lane.phase + shift, lane.stride, lane.size));
        }
        if let Some(end) = pieces.last().map(|piece| piece.range.end) {
            self.replace(terms, &(range.start..end), pieces);
        }
    }

    /// What is `index` bytes into an array, at one of the fields of a lane.
    pub(super) fn read_indexed(&self, terms: &mut Terms, array: Range<i64>, lane: Lane, index: Term) -> Term {
        let (bits, position) = (width_of(lane.size), terms.offset(index, array.start));
        let mut candidates = Vec::new();
        for piece in self.slice(terms, &array) {
            let Some((first, last)) = lane.within(&piece.range) else { continue };
            let written = piece.lanes.iter().filter(|entry| entry.0.meets(lane)).map(|entry| entry.1);
            let operands: Vec<_> = [piece.term, index].into_iter().chain(written).collect();
            let value = if first == last {
                self.read(terms, first..first + lane.size)
            } else if operands.len() == 2 && terms.as_constant(piece.term) == Some(0) {
                terms.constant(bits, 0)
            } else {
                let unknown = terms.opaque(("element", lane.phase), bits, &operands);
                match operands[2..] {
                    [writes] if writes == piece.lane(lane) => terms.element_of(writes, position, unknown),
                    _ => unknown,
                }
            };
            candidates.push((last - array.start, value));
        }
        candidates.dedup_by(|later, earlier| {
            let is_same = later.1 == earlier.1;
            earlier.0 = if is_same { later.0 } else { earlier.0 };
            is_same
        });
        if candidates.len() > MAX_CHOICES || candidates.is_empty() {
            let operands: Vec<_> = candidates.iter().map(|candidate| candidate.1).chain([index]).collect();
            return terms.opaque("element", bits, &operands);
        }
        let chain = candidates.into_iter().rev().reduce(|(_, later), (last, value)| {
            let last_index = terms.constant(64, last as u64);
            let is_here = terms.compare(IntPredicate::Sle, index, last_index);
            (last, terms.choice(is_here, value, later))
        });
        chain.map_or(Term::UNDEFINED, |(_, value)| value)
    }

    /// Writes `index` bytes into an array, at one of the fields of a lane.
    pub(super) fn write_indexed(&mut self, terms: &mut Terms, array: Range<i64>, lane: Lane, index: Term, value: Term) {
        let (mut single, position) = (Vec::new(), terms.offset(index, array.start));
        let pieces = self.isolate(terms, &array);
        for piece in &mut self.pieces[pieces] {
            match lane.within(&piece.range) {
                Some((first, last)) if first == last => single.push(first),
                Some(_) => {
                    let written = terms.make(Operator::Written, BLOB, &[piece.lane(lane), position, value]);
                    piece.set_lane(terms, lane, written);
                }
                None => {}
            }
        }
        single.dedup();
        for offset in single {
            let (is_here, old) =
                (terms.equals(index, offset - array.start), self.read(terms, offset..offset + lane.size));
            let new = terms.choice(is_here, value, old);
            self.write(terms, offset..offset + lane.size, new);
        }
    }

    /// Where an array that starts at an offset is likely to end, when the object's type is not known: at the first
    /// field that was written on its own after a stretch that was not.
    pub(super) fn likely_array_end(&self, offset: i64) -> i64 {
        let pieces = self.pieces[self.overlapping(&(offset..FAR))].iter();
        let mut later = pieces.skip_while(|piece| piece.range.end - piece.range.start.max(offset) <= 8);
        later.find(|piece| piece.len() <= 8).map_or(FAR, |piece| piece.range.start)
    }

    /// The pieces of two objects side by side, cut wherever either is.
    fn aligned(&self, terms: &mut Terms, other: &Self) -> Vec<[Piece; 2]> {
        let (mut pairs, mut left, mut right) = (Vec::new(), 0, 0);
        while let (Some(one), Some(another)) = (self.pieces.get(left), other.pieces.get(right)) {
            pairs.push(match one == another {
                true => [one.clone(), another.clone()],
                false => [one.clipped(terms, &another.range), another.clipped(terms, &one.range)],
            });
            left += usize::from(one.range.end <= another.range.end);
            right += usize::from(another.range.end <= one.range.end);
        }
        pairs
    }

    /// Its own contents where a condition holds, and another's where it doesn't.
    pub(crate) fn choose(&self, terms: &mut Terms, condition: Term, other: &Self) -> Self {
        let pairs = self.aligned(terms, other).into_iter();
        let pieces = pairs.map(|[mut one, another]| {
            one.term = terms.choice(condition, one.term, another.term);
            let only_other = another.lanes.iter().filter(|entry| one.lane(entry.0) == Term::ZEROS);
            for lane in one.lanes.iter().chain(only_other).map(|entry| entry.0).collect::<Vec<_>>() {
                let term = terms.choice(condition, one.lane(lane), another.lane(lane));
                one.set_lane(terms, lane, term);
            }
            one
        });
        Self { pieces: pieces.collect() }
    }

    /// Where a later version of the object differs from this one.
    pub(crate) fn changes(&self, terms: &mut Terms, later: &Self) -> Vec<Slot> {
        let mut slots = Vec::new();
        for [old, new] in self.aligned(terms, later) {
            let slot = |lane| Slot { lane, start: new.range.start, end: new.range.end };
            slots.extend((old.term != new.term).then(|| slot(None)));
            slots.extend(
                new.lanes.iter().filter(|&&(lane, term)| old.lane(lane) != term).map(|entry| slot(Some(entry.0))),
            );
        }
        slots
    }

    pub(crate) fn get(&self, terms: &mut Terms, slot: Slot) -> Term {
        let Some(lane) = slot.lane else { return self.read(terms, slot.start..slot.end) };
        match self.pieces[self.overlapping(&(slot.start..slot.end))]
            .iter()
            .map(|piece| piece.lane(lane))
            .collect::<Vec<_>>()[..]
        {
            [only] => only,
            ref several => terms.opaque("lanes", BLOB, several),
        }
    }

    pub(crate) fn set(&mut self, terms: &mut Terms, slot: Slot, term: Term) {
        let Some(lane) = slot.lane else { return self.write(terms, slot.start..slot.end, term) };
        let pieces = self.isolate(terms, &(slot.start..slot.end));
        self.pieces[pieces].iter_mut().for_each(|piece| piece.set_lane(terms, lane, term));
    }
}
