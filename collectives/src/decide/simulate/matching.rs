//! Matching the members' calls of collectives.

use std::rc::Rc;

use super::simulation::{Arrival, Conflict, OpenCollective, Simulation, Status, Stop};
use crate::decide::evaluate::{Delivery, Evaluator, Group};
use crate::registry::Kind;
use crate::rule::Rule;
use crate::term::BLOB;

impl Simulation<'_, '_, '_> {
    /// Adds a member's part to the first collective of a group that lacks it.
    pub(super) fn arrive(&mut self, group: Rc<Group>, arrival: Arrival) -> Result<(), Stop> {
        let lacks = |collective: &OpenCollective| {
            collective.group.key == group.key && collective.arrivals.iter().all(|other| other.member != arrival.member)
        };
        let index = self.open.iter().position(lacks).unwrap_or_else(|| {
            self.open.push(OpenCollective { group: Rc::clone(&group), arrivals: Vec::new() });
            self.open.len() - 1
        });
        self.evaluator.spend(index + group.members.len());
        let earlier = &self.open[index].arrivals;
        if let Some((other, rule)) = earlier.iter().find_map(|other| Some((other, self.disagreement(other, &arrival)?)))
        {
            let pairs = earlier
                .iter()
                .filter(|other| self.disagreement(other, &arrival).is_some())
                .map(|other| [other.member, arrival.member]);
            return Err(match self.are_comparable(other, &arrival) {
                true => Stop::Conflict(Conflict { rule, pairs: pairs.collect(), group }),
                false => Stop::CutShort,
            });
        }
        self.open[index].arrivals.push(arrival);
        if self.waits(&arrival) {
            self.cursors[arrival.member].status = Status::Waiting;
        }
        if self.missing(&self.open[index]).next().is_none() {
            let collective = self.open.remove(index);
            self.complete(&collective);
        }
        Ok(())
    }

    /// Whether a member waits for the others. It does for a new handle, even from a call that does not block, as long
    /// as others can move. Libraries free a communicator without waiting, and programs rely on that.
    fn waits(&self, arrival: &Arrival) -> bool {
        let event = self.evaluator.trace.event(arrival.event);
        let blocks = event.collective.is_blocking() && event.collective.kind() != Kind::MpiCommFree;
        arrival.iterations.is_some() || event.creation.is_some() || blocks
    }

    fn disagreement(&self, one: &Arrival, other: &Arrival) -> Option<Rule> {
        let what = |arrival: &Arrival| {
            let event = self.evaluator.trace.event(arrival.event);
            (event.collective.kind(), event.is_start, arrival.iterations)
        };
        if what(one) != what(other) {
            Some(Rule::Sequence)
        } else if one.root.zip(other.root).is_some_and(|(one, other)| one != other) {
            Some(Rule::Root)
        } else {
            (one.operation != other.operation).then_some(Rule::Operation)
        }
    }

    /// Whether two parts that differ show a conflict. Iterations that are skipped in one loop may be matched by the
    /// iterations of another that has fewer collectives in each.
    fn are_comparable(&self, one: &Arrival, other: &Arrival) -> bool {
        let (skipped, simulated) = if one.iterations.is_some() { (one, other) } else { (other, one) };
        let loop_of = |arrival: &Arrival| {
            self.cursors[arrival.member]
                .history
                .last()
                .and_then(|&step| self.step_index.loops_around(self.evaluator.trace, step).next())
        };
        skipped.iterations.is_some() == simulated.iterations.is_some()
            || self.cursors[simulated.member].loops.is_empty()
            || loop_of(skipped) == loop_of(simulated)
    }

    fn complete(&mut self, OpenCollective { group, arrivals }: &OpenCollective) {
        let (first, has_waited) = (arrivals[0], self.waits(&arrivals[0]));
        let (event, evaluator) = (self.evaluator.trace.event(first.event), &mut *self.evaluator);
        for arrival in arrivals {
            evaluator.environment.matches.join(first.event, arrival.event);
            evaluator.members[arrival.member].current.clear();
            let cursor = &mut self.cursors[arrival.member];
            if cursor.status == Status::Waiting
                && cursor.last.as_ref().is_some_and(|last| last.1.key == group.key)
                && has_waited
            {
                cursor.status = Status::Running;
            }
        }
        if event.creation.is_some() && first.iterations.is_none() {
            evaluator
                .create(group, &arrivals.iter().map(|arrival| (arrival.member, arrival.event)).collect::<Vec<_>>());
        } else if has_waited && first.iterations.is_none() {
            let part =
                |_: &mut Evaluator<'_, '_>, member| arrivals.iter().find(|arrival| arrival.member == member)?.sent;
            let (bits, root) =
                (event.sent.map_or(BLOB, |sent| evaluator.trace.terms[sent].bits), first.root.map(|root| root as u64));
            let sent = event.sent.and_then(|_| evaluator.exact_result(group, (root, first.operation), bits, part));
            let random = evaluator.draw(BLOB, (group.key, self.cursors[first.member].history.len()));
            for arrival in arrivals {
                evaluator.members[arrival.member]
                    .results
                    .insert(arrival.event, sent.map_or(Delivery::Random(random), Delivery::Exact));
            }
        }
    }

    pub(super) fn missing(&self, collective: &OpenCollective) -> impl Iterator<Item = usize> {
        let is_missing = |member: &usize| {
            self.cursors[*member].status != Status::Absent
                && collective.arrivals.iter().all(|arrival| arrival.member != *member)
        };
        collective.group.members.iter().copied().filter(is_missing)
    }

    /// The conflict of the first collective that is not complete, if there is one.
    pub(super) fn deadlock(&self) -> Option<Stop> {
        let pairs = |collective: &OpenCollective| {
            collective
                .arrivals
                .iter()
                .flat_map(|arrival| self.missing(collective).map(|other| [arrival.member, other]))
                .collect::<Vec<_>>()
        };
        let collective = self.open.iter().find(|collective| collective.group.is_guessed).or(self.open.first())?;
        Some(Stop::Conflict(Conflict {
            rule: Rule::Sequence,
            pairs: pairs(collective),
            group: Rc::clone(&collective.group),
        }))
    }
}
