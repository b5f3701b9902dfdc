//! Which objects a pointer may lead into when a loop changes it.
//!
//! A pointer that only steps through an array stays in the object where it starts. Any other, as in a walk along a
//! list or a swap of two buffers, may be in each object that some round leaves it in.

use indexmap::IndexMap;
use indexmap::map::Entry;
use irtool_ir::{BinaryOp, IntPredicate};
use rustc_hash::FxBuildHasher;

use super::Machine;
use super::content::{FAR, gcd};
use super::term::{Operator, Term, hash};
use super::trace::{CarriedId, LoopId};

/// The sample addresses of two objects are further apart than this.
const OBJECT_SPAN: u64 = 1 << 20;

/// The addresses `base + offset + n * stride`, for any `n`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pointee {
    pub(super) base: Term,
    pub(super) offset: i64,
    pub(super) stride: i64,
}

impl Pointee {
    /// Takes in more addresses from the same base, and says whether any of them is new.
    fn join(&mut self, other: Self) -> bool {
        let old = self.stride;
        self.stride = gcd(gcd(old, other.stride), (self.offset - other.offset).abs());
        self.stride != old
    }
}

/// What the rounds of a loop do to one of its variables, if that is a pointer.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Movement {
    /// What its steps within an object are a multiple of. Zero if it takes none.
    pub(super) stride: i64,
    pub(super) goes_back: bool,
    /// Where else it may be put. The variable itself stands for the objects that cannot be named.
    pub(super) others: Vec<Pointee>,
}

impl Machine<'_, '_> {
    /// Where an address may be, whatever the conditions. The variables of loops up to `outer` are not looked into.
    pub(super) fn pointees(&mut self, address: Term, outer: Option<LoopId>) -> Vec<Pointee> {
        let (mut seen, mut bases) = (IndexMap::<Term, Pointee, FxBuildHasher>::default(), Vec::new());
        let mut open = vec![Pointee { base: address, offset: 0, stride: 0 }];
        while let Some(next) = open.pop() {
            self.budget.spend(1);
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
                    let movement = self.loops.movement(id, outer.is_none());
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

    /// What was known of how a variable moves, and what its value in the next round adds to that.
    pub(super) fn movement_after_round(&mut self, id: CarriedId, variable: Term) -> Movement {
        let (carried, mut movement) = (self.trace.carried[id.index()], self.loops.movement(id, false).clone());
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
        movement
    }

    /// For each of some pointees, when an address is there. Where its value does not tell, any one of them is taken.
    pub(super) fn selectors(&mut self, address: Term, pointees: &[Pointee]) -> Vec<Term> {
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
