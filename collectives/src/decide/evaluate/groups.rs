//! Who is in a communicator in one configuration, and what its collectives deliver.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::evaluator::{Delivery, Evaluator, Group, MAX_DEPTH};
use crate::library::{COMM_NULL, COMM_SELF, COMM_WORLD, SUB_GROUP_SIZE, UNDEFINED_COLOUR, reduce};
use crate::term::{EventId, Level, Operator, Term, hash, sign_extend};
use crate::trace::Membership;

impl Evaluator<'_, '_> {
    fn everyone(&mut self, key: u64, is_guessed: bool) -> Rc<Group> {
        let count = self.members.len();
        Rc::clone(
            self.groups.entry(key).or_insert_with(|| Rc::new(Group { key, members: (0..count).collect(), is_guessed })),
        )
    }

    /// The group that a handle names for a member. One from outside the program has all members.
    pub(crate) fn group(&mut self, mut handle: Term, member: usize) -> Option<Rc<Group>> {
        let (terms, value) = (&self.trace.terms, self.value(handle, member));
        if terms[handle].operator == Operator::SubGroup {
            let members = (0..self.members.len())
                .filter(|&other| self.configuration.ids[other] / SUB_GROUP_SIZE == value)
                .collect();
            return Some(Rc::new(Group { key: hash(value), members, is_guessed: false }));
        }
        match value {
            COMM_NULL => None,
            COMM_SELF => Some(Rc::new(Group { key: hash(member), members: vec![member], is_guessed: false })),
            COMM_WORLD => Some(self.everyone(value, false)),
            _ if value > COMM_WORLD
                && let Some(group) = self.groups.get(&value) =>
            {
                Some(Rc::clone(group))
            }
            _ => {
                while let (Operator::Choice, &[condition, if_true, if_false]) =
                    (terms[handle].operator, &terms[handle].operands[..])
                {
                    handle = if self.holds(condition, member) { if_true } else { if_false };
                }
                let is_guessed = self.environment.uniformity.varies(handle, self.environment.level);
                Some(self.everyone(if is_guessed { hash(handle) } else { value }, is_guessed))
            }
        }
    }

    fn is_world_order(&self, group: &Group) -> bool {
        group.members.iter().copied().eq(0..self.members.len())
    }

    /// A member's rank in a group, and the group's size.
    pub(super) fn place_in(&mut self, handle: Term, member: usize) -> (u64, u64) {
        let Some(group) = self.group(handle, member) else { return (0, 1) };
        if self.is_world_order(&group) {
            return (self.configuration.ids[member], self.configuration.size());
        }
        // Ranks in a part of the whole cannot be counted from a few of its members.
        self.is_invalid |= self.configuration.is_sparse();
        (group.members.iter().position(|&other| other == member).unwrap_or(0) as u64, group.members.len() as u64)
    }

    /// The member that has a rank in a group.
    fn member_at(&self, group: &Group, rank: u64) -> Option<usize> {
        match self.configuration.is_sparse() {
            true => self.configuration.ids.binary_search(&rank).ok().filter(|_| self.is_world_order(group)),
            false => group.members.get(usize::try_from(rank).ok()?).copied(),
        }
    }

    /// Which of the calls that match one a member makes.
    fn own_call(&mut self, event: EventId, member: usize) -> EventId {
        let (trace, class) = (self.trace, self.environment.matches.class(event));
        let makes = |&call: &EventId| {
            // The guards that all of the calls have in common do not choose among them.
            let others: Vec<_> =
                class.iter().filter(|&&other| other != call).map(|&other| trace.event(other).guard).collect();
            let is_common = |&guard: &_| {
                others.iter().all(|&other| trace.paths.ancestors(other).take(16).any(|above| above == guard))
            };
            let own: Vec<_> =
                trace.paths.ancestors(trace.event(call).guard).take(16).take_while(|guard| !is_common(guard)).collect();
            own.into_iter().all(|guard| self.holds(trace.paths[guard].literal, member))
        };
        class.iter().copied().find(makes).unwrap_or(event)
    }

    /// What a collective has delivered to a member: exactly, where that follows from what was sent.
    pub(super) fn received(&mut self, id: EventId, bits: u8, member: usize) -> u64 {
        let (event, first) = (self.trace.event(id), self.environment.matches.class(id)[0]);
        match self.members[member].results.get(&id) {
            Some(&Delivery::Exact(value)) => return value,
            Some(&Delivery::Random(key)) => return self.draw(bits, key),
            None => {}
        }
        let group = if event.level == self.environment.level { self.group(event.group, member) } else { None };
        let key = (first, group.as_ref().map_or(0, |group| group.key));
        if let Some(&value) = self.delivered.get(&key) {
            return value;
        }
        let mut value = self.draw(bits, key);
        self.delivered.insert(key, value);
        if let Some(group) = group.filter(|_| event.sent.is_some() && self.depth < MAX_DEPTH / 3) {
            let [root, operation] = [event.root, event.operation].map(|term| term.map(|term| self.value(term, member)));
            let sent = |this: &mut Self, sender| {
                let call = this.own_call(id, sender);
                this.trace.event(call).sent.map(|sent| this.value(sent, sender))
            };
            value = self.exact_result(&group, (root, operation), bits, sent).unwrap_or(value);
        }
        self.delivered.insert(key, value);
        value
    }

    /// What a broadcast from a root, or an all-reduce by an operation, makes of what each member sends.
    pub(crate) fn exact_result(
        &mut self,
        group: &Group,
        (root, operation): (Option<u64>, Option<u64>),
        bits: u8,
        mut sent: impl FnMut(&mut Self, usize) -> Option<u64>,
    ) -> Option<u64> {
        let Some(operation) = operation else { return self.member_at(group, root?).and_then(|root| sent(self, root)) };
        // A few of the members do not show what all of them add up to.
        self.is_invalid |= self.configuration.is_sparse() && reduce(operation, 1, 1) == Some(2);
        let mut parts = group.members.iter().map(|&member| sent(self, member).map(|value| sign_extend(value, bits)));
        let first = parts.next()??;
        parts.try_fold(first, |total, part| reduce(operation, total, part?)).map(|total| total as u64)
    }

    /// The handle that a collective has made for a member.
    pub(super) fn created(&mut self, id: EventId, member: usize) -> u64 {
        let event = self.trace.event(id);
        if let Some(&Delivery::Exact(handle)) = self.members[member].results.get(&id) {
            return handle;
        } else if self.environment.level != Level::PROCESSES {
            return COMM_WORLD;
        } else if event.creation.is_some_and(|creation| creation.membership == Membership::Unrelated) {
            return self.unrelated();
        }
        let Some(parent) = self.group(event.group, member) else { return COMM_NULL };
        let own_call = |other| (other, if other == member { id } else { self.own_call(id, other) });
        let calls: Vec<_> = parent.members.iter().copied().map(own_call).collect();
        self.create(&parent, &calls);
        match self.members[member].results.get(&id) {
            Some(&Delivery::Exact(handle)) => handle,
            _ => COMM_NULL,
        }
    }

    /// The handle of every group whose members are not followed at all, such as an intercommunicator's.
    fn unrelated(&mut self) -> u64 {
        self.everyone(handle("unrelated"), true).key
    }

    /// Divides a group by the call that each of some members makes, and gives each its handle.
    pub(crate) fn create(&mut self, parent: &Group, calls: &[(usize, EventId)]) {
        let mut colours = FxHashMap::<u64, Vec<_>>::default();
        let (mut is_guessed, mut handles) = (parent.is_guessed, Vec::new());
        for &(member, id) in calls {
            let Some(creation) = self.trace.event(id).creation else { continue };
            let made = match self.value(creation.colour, member) {
                _ if creation.membership == Membership::Unrelated => self.unrelated(),
                UNDEFINED_COLOUR => COMM_NULL,
                colour => {
                    let made = handle((self.environment.matches.class(id)[0], parent.key, colour));
                    let rank = parent.members.iter().position(|&other| other == member);
                    colours.entry(made).or_default().push((
                        creation.key.map(|key| self.signed(key, member)),
                        rank,
                        member,
                    ));
                    made
                }
            };
            is_guessed |= creation.membership != Membership::Known;
            handles.push((member, id, made));
        }
        for (key, mut members) in colours {
            members.sort_unstable();
            self.groups.insert(
                key,
                Rc::new(Group { key, members: members.iter().map(|entry| entry.2).collect(), is_guessed }),
            );
        }
        for (member, id, made) in handles {
            self.members[member].results.insert(id, Delivery::Exact(made));
        }
    }
}

/// A handle that no predefined one equals.
fn handle(key: impl std::hash::Hash) -> u64 {
    0x8000_0000 | hash(key) >> 33
}
