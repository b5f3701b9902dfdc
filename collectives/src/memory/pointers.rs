//! Which objects a pointer may lead into when a loop changes it.
//!
//! A pointer that only steps through an array stays in the object where it starts. Any other, as in a walk along a
//! list or a swap of two buffers, may be in each object that some iteration leaves it in.

use indexmap::IndexMap;
use indexmap::map::Entry;
use irtool_ir::{BinaryOp, IntPredicate};
use rustc_hash::FxBuildHasher;

use super::content::{FAR, gcd};
use super::heap::{Accessor, Pointee};
use crate::term::{CarriedId, LoopId, Operator, Term, hash};

/// The sample addresses of two objects are further apart than this.
const OBJECT_SPAN: u64 = 1 << 20;

impl Accessor<'_, '_, '_> {
    /// Where an address may be, whatever the conditions. The variables of loops up to `outer` are not looked into.
    pub(crate) fn pointees(&mut self, address: Term, outer: Option<LoopId>) -> Vec<Pointee> {
        let (mut seen, mut bases) = (IndexMap::<Term, Pointee, FxBuildHasher>::default(), Vec::new());
        let mut open = vec![Pointee { base: address, offset: 0, stride: 0 }];
        while let Some(next) = open.pop() {
            self.meter.spend(1);
            let (at, is_first) = match seen.entry(next.base) {
                Entry::Vacant(entry) => (*entry.insert(next), true),
                Entry::Occupied(mut entry) => match entry.get_mut().join(next) {
                    true => (*entry.get(), false),
                    false => continue,
                },
            };
            let mut follow = |base, offset: i64, stride| {
                let offset = at.offset.saturating_add(offset).clamp(-FAR / 4, FAR / 4);
                open.push(Pointee { base, offset, stride: gcd(at.stride, stride) })
            };
            let (terms, mut is_base) = (&self.trace.terms, false);
            match (terms[at.base].operator, &terms[at.base].operands[..]) {
                (Operator::Constant(_), _) => {}
                (Operator::Offset(bytes), &[base]) => follow(base, bytes, 0),
                (Operator::Indexed { stride }, &[base, _]) => follow(base, 0, stride.into()),
                (operator, &[base]) if operator.keeps_address() => follow(base, 0, 0),
                (Operator::Choice, &[_, if_true, if_false]) => {
                    [if_false, if_true].into_iter().for_each(|base| follow(base, 0, 0))
                }
                (Operator::Carried(id), _) if Some(self.trace.carried[id.index()].owner) > outer => {
                    let movement = self.heap.pointers.movement(id, outer.is_none());
                    for other in &movement.others {
                        is_base |= other.base == at.base;
                        follow(other.base, other.offset, gcd(other.stride, movement.stride));
                    }
                    follow(self.trace.carried[id.index()].initial, 0, movement.stride);
                }
                _ => is_base = !terms.is_undefined(at.base),
            }
            bases.extend((is_base && is_first).then_some(at.base));
        }
        bases.iter().map(|base| seen[base]).collect()
    }

    /// Adds what a variable's next value shows to how it moves. Says whether an access has relied on less.
    pub(crate) fn learn_movement(&mut self, id: CarriedId, variable: Term) -> bool {
        let (carried, mut movement) = (self.trace.carried[id.index()], self.heap.pointers.movement(id, false).clone());
        for mut pointee in self.pointees(carried.next, Some(carried.owner)) {
            let operator = self.trace.terms[pointee.base].operator;
            if pointee.base == variable {
                movement.stride = gcd(movement.stride, gcd(pointee.offset.abs(), pointee.stride));
                movement.goes_back |= pointee.offset < 0;
                continue;
            } else if !operator.is_object() && !matches!(operator, Operator::Carried(_)) && pointee.base > variable {
                // Each run of the loop would find one more link of a chain in unknown memory.
                pointee = Pointee { base: variable, offset: 0, stride: 0 };
            }
            match movement.others.iter_mut().find(|other| other.base == pointee.base) {
                Some(other) => _ = other.join(pointee),
                None => movement.others.push(pointee),
            }
        }
        self.heap.pointers.set_movement(id, movement)
    }

    /// For each of some pointees, when an address is there. Where its value does not tell, any one of them is taken.
    pub(crate) fn selectors(&mut self, address: Term, pointees: &[Pointee]) -> Vec<Term> {
        let terms = &mut self.trace.terms;
        let wide = terms.resize(address, 64, false);
        let is_at = |pointee: &Pointee| {
            let start = terms.offset(pointee.base, pointee.offset);
            let [start, base] = [start, pointee.base].map(|term| terms.resize(term, 64, false));
            if pointee.base == address {
                Term::FALSE
            } else if terms[pointee.base].operator.is_object() {
                let (offset, span) = (terms.binary(BinaryOp::Sub, wide, base), terms.constant(64, OBJECT_SPAN));
                terms.compare(IntPredicate::Ult, offset, span)
            } else {
                terms.compare(IntPredicate::Eq, wide, start)
            }
        };
        let exact: Vec<_> = pointees.iter().map(is_at).collect();
        let is_known = terms.any(&exact);
        let random = terms.make(Operator::Opaque { key: hash("pointee"), is_small: false }, 64, &[address]);
        let (is_unknown, count) = (terms.not(is_known), terms.constant(64, pointees.len() as u64));
        let drawn = terms.binary(BinaryOp::URem, random, count);
        let selector = |(exact, number)| {
            let is_drawn = terms.equals(drawn, number);
            let is_taken = terms.and(is_unknown, is_drawn);
            terms.or(exact, is_taken)
        };
        exact.into_iter().zip(0..).map(selector).collect()
    }
}
