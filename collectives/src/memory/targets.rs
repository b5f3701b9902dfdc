//! The places that an address may be, each with its condition.

use std::ops::Range;

use irtool_ir::BinaryOp;
use smallvec::{SmallVec, smallvec};

use super::content::{FAR, gcd};
use super::heap::{Accessor, Pointee};
use crate::term::{Operator, Term, Terms};

/// An address is traced back through this many terms with the conditions on the way, and beyond that without them.
const MAX_STEPS: usize = 128;

/// A place that an address may be.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    /// When it is this place.
    pub(crate) condition: Term,
    pub(crate) base: Term,
    pub(crate) offset: i64,
    pub(crate) index: Option<Index>,
}

/// The part of an offset that is not constant.
#[derive(Clone, Copy)]
pub(crate) struct Index {
    pub(crate) bytes: Term,
    /// What the bytes are a multiple of, and the largest element that they step over.
    pub(super) stride: i64,
    pub(super) widest: i64,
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

    pub(super) fn range(self, length: i64) -> Range<i64> {
        self.offset..self.offset + length.clamp(0, FAR / 2)
    }
}

impl Accessor<'_, '_, '_> {
    /// The places that an address may be. A constant, such as null, is none.
    pub(crate) fn targets(&mut self, address: Term) -> SmallVec<[Target; 2]> {
        let mut open: SmallVec<[Target; 4]> =
            smallvec![Target { condition: Term::TRUE, base: address, offset: 0, index: None }];
        let (mut found, mut steps, mut goes_back) = (SmallVec::<[Target; 2]>::new(), 0, false);
        let mut taint = None;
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
                    if let Operator::Tainted(by) = operator {
                        taint = Some(by);
                    }
                    open.push(Target { base, ..target });
                }
                (Operator::Choice, &[condition, if_true, if_false]) => {
                    for (base, condition) in [(if_false, terms.not(condition)), (if_true, condition)] {
                        let condition = terms.and(target.condition, condition);
                        open.extend((condition != Term::FALSE).then_some(Target { condition, base, ..target }));
                    }
                }
                (Operator::Carried(id), _) => {
                    let (movement, initial) =
                        (self.heap.pointers.movement(id, true), self.trace.carried[id.index()].initial);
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
        for (target, by) in found.iter().zip(taint.iter().cycle()) {
            self.heap.escapes.taint(&self.trace.terms, target.base, *by);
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
}

/// Whether a pointer was given an address.
fn is_set(terms: &Terms, pointer: Term) -> bool {
    terms.as_constant(pointer).is_none() && !terms.is_undefined(pointer)
}
