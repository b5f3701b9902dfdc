//! Recursion, by induction: from the third frame of a function on, what has changed since the frame before is unknown.
//! A call is left out once it would start with nothing that the frame before has not been run with.

use super::executor::Executor;
use super::state::Entry;
use crate::limit::Limit;
use crate::memory::{ObjectId, Pointee, Slot, Target};
use crate::term::{Operator, Term};

/// This many frames of a function are run on exact values.
const EXACT_FRAMES: usize = 2;
/// A function is on the stack at most this often.
const MAX_FRAMES: usize = 24;

/// What to do with a call.
pub(super) enum Descent {
    Follow,
    /// The frames on the stack stand for it.
    Covered,
    Cut(Limit),
}

impl Executor<'_, '_> {
    /// Decides on a call that may be recursive, and makes unknown what the recursion changes.
    pub(super) fn descend(&mut self, entry: &mut Entry) -> Descent {
        let frames = self.active.get(&entry.function).cloned().unwrap_or_default();
        let Some(&outer) = frames.last().filter(|_| frames.len() >= EXACT_FRAMES) else { return Descent::Follow };
        let slots = self.changed_slots(outer, entry);
        // To judge the condition of a recursive call, it takes the collectives of one more frame.
        let needed = EXACT_FRAMES + 1 + usize::from(self.summaries.communicates(entry.function));
        let function = self.stack[outer].function;
        let (ctx, types) = (function.context(), function.arg_types());
        let is_pointer = |position: usize| types.get(position).is_some_and(|ty| ty.is_pointer(ctx));
        let args: Vec<_> = self.stack[outer].args.iter().copied().zip(entry.args.iter().copied()).collect();
        let is_covered = frames.len() >= needed
            && slots.iter().all(|&(.., old, new)| self.stands_for(old, new))
            && args.iter().enumerate().all(|(position, &(old, new))| match is_pointer(position) {
                true => old == new || self.was_passed(&frames, position, new),
                false => self.stands_for(old, new),
            });
        if is_covered {
            return Descent::Covered;
        } else if frames.len() >= MAX_FRAMES {
            return Descent::Cut(Limit::Recursion);
        }
        for (position, (old, new)) in args.into_iter().enumerate().filter(|(_, (old, new))| old != new) {
            entry.args[position] = match is_pointer(position) {
                true => self.any_deeper_address(outer, old, new),
                false => self.any_deeper(new),
            };
        }
        for (object, slot, _, new) in slots {
            let value = self.any_deeper(new);
            self.heap.objects.content_mut(&mut entry.state.memory, object).set(&mut self.trace.terms, slot, value);
        }
        Descent::Follow
    }

    fn any_deeper(&mut self, value: Term) -> Term {
        self.trace.terms.opaque("deeper", self.trace.terms[value].bits, &[value])
    }

    fn any_deeper_address(&mut self, outer: usize, old: Term, new: Term) -> Term {
        // Each frame has objects of its own, whose contents may change from one to the next.
        for Target { base, .. } in self.access().targets(new) {
            if self.is_younger(base, outer) {
                self.heap.escapes.let_object_escape(base);
            }
        }
        let Some(step) = self.trace.terms.distance(old, new) else { return new };
        let index = self.trace.terms.opaque("deeper", 64, &[new]);
        self.trace.terms.element(new, index, step.unsigned_abs())
    }

    /// Whether a frame, or a call that it has made, has allocated an object.
    fn is_younger(&self, base: Term, frame: usize) -> bool {
        let first = self.stack[frame].context;
        matches!(self.trace.terms[base].operator, Operator::Allocation(site) if site.context >= first)
    }

    /// The parts of memory that have changed since a frame began, with their values then and now.
    fn changed_slots(&mut self, frame: usize, entry: &Entry) -> Vec<(ObjectId, Slot, Term, Term)> {
        let (before, mut changed) = (&self.stack[frame].memory_at_entry, Vec::new());
        for object in before.changes(&entry.state.memory) {
            if self.is_younger(self.heap.objects.base(object), frame) {
                continue;
            }
            let [old, new] = [before, &entry.state.memory].map(|memory| self.heap.objects.content(memory, object));
            let terms = &mut self.trace.terms;
            self.meter.spend(new.piece_count());
            for slot in old.changes(terms, new) {
                changed.push((object, slot, old.get(terms, slot), new.get(terms, slot)));
            }
        }
        changed
    }

    /// Whether a run with one value takes every path that a run with another would, and divides members as much.
    fn stands_for(&mut self, old: Term, new: Term) -> bool {
        old == new || (self.trace.terms.properties(old).has_unknowns && (self.may_differ(old) || !self.may_differ(new)))
    }

    /// Whether an address leads into no known object that some frames have not been given in the same argument.
    fn was_passed(&mut self, frames: &[usize], position: usize, address: Term) -> bool {
        let earlier: Vec<_> =
            frames.iter().filter_map(|&frame| self.stack[frame].args.get(position).copied()).collect();
        let known: Vec<_> = earlier.into_iter().flat_map(|address| self.access().pointees(address, None)).collect();
        self.access().pointees(address, None).into_iter().all(|new| {
            let reaches = |old: &Pointee| old.base == new.base && (old.offset == new.offset || old.stride != 0);
            !self.trace.terms[new.base].operator.is_object()
                || self.is_younger(new.base, frames[0])
                || known.iter().any(reaches)
        })
    }
}
