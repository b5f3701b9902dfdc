//! Moving the members through a trace, until they are in step again or cannot go on.

use std::rc::Rc;

use smallvec::SmallVec;

use super::simulation::{Arrival, Simulation, Status, Stop};
use crate::library::COMM_WORLD;
use crate::term::{EventId, Level};
use crate::trace::{Action, Guard};

/// Members that are out of step are followed over this many further collectives.
const MAX_LOOKAHEAD: usize = 256;

impl Simulation<'_, '_, '_> {
    pub(crate) fn run(&mut self) -> Result<(), Stop> {
        let outcome = self.run_until_in_step();
        match outcome {
            _ if self.evaluator.is_invalid => Err(Stop::Inconclusive),
            Err(Stop::Conflict(_)) if self.has_guessed => Err(Stop::CutShort),
            _ => outcome,
        }
    }

    fn run_until_in_step(&mut self) -> Result<(), Stop> {
        let region_end = self.end;
        for _ in 0..MAX_LOOKAHEAD {
            while let Some(member) =
                self.cursors.iter().position(|cursor| cursor.status == Status::Running && cursor.step < self.end)
            {
                self.take_step(member)?;
            }
            // A member goes on past the end only if another waits for it, or has left for good.
            let has_left = self.cursors.iter().any(|cursor| cursor.status == Status::Ended);
            let is_needed = |&member: &usize| {
                has_left || self.open.iter().any(|collective| self.missing(collective).any(|other| other == member))
            };
            let mut paused = (0..self.cursors.len()).filter(|&member| self.cursors[member].status == Status::Running);
            match paused.find(is_needed) {
                Some(member) => self.extend(member)?,
                None if let Some(member) = self.needless_waiter() => self.cursors[member].status = Status::Running,
                None => return self.deadlock().map_or(Ok(()), Err),
            }
        }
        let has_passed_end =
            self.cursors.iter().all(|cursor| cursor.status == Status::Absent || cursor.step >= region_end);
        Err(self.deadlock().filter(|_| has_passed_end).unwrap_or(Stop::CutShort))
    }

    /// A member that only waits for the handle of a call that does not block.
    fn needless_waiter(&self) -> Option<usize> {
        self.cursors.iter().position(|cursor| {
            let last = cursor.last.as_ref().map(|&(event, _)| self.evaluator.trace.event(event));
            cursor.status == Status::Waiting
                && last.is_some_and(|event| event.creation.is_some() && !event.collective.is_blocking())
        })
    }

    /// Moves the end past the next collective, or loop of them, that a paused member reaches.
    fn extend(&mut self, member: usize) -> Result<(), Stop> {
        match self.next_action(member, usize::MAX)? {
            Some(Action::Enter(id)) => {
                self.end = self.end.max(self.evaluator.trace.loops[id.index()].steps.map_or(0, |steps| steps.1 + 1))
            }
            // An abort may come long after the team has ended.
            Some(Action::Abort) if self.evaluator.environment.level != Level::PROCESSES => {
                self.cursors[member].status = Status::Ended
            }
            Some(Action::Collective(_) | Action::Abort) => self.end = self.end.max(self.cursors[member].step + 1),
            _ => self.cursors[member].status = Status::Ended,
        }
        Ok(())
    }

    /// Moves a member to the next step before `end` that it takes and that concerns the level, and gives its action.
    fn next_action(&mut self, member: usize, end: usize) -> Result<Option<Action>, Stop> {
        let (trace, level) = (self.evaluator.trace, self.evaluator.environment.level);
        while let position = self.cursors[member].step
            && let Some(step) = trace.steps.get(position).filter(|_| position < end)
        {
            self.evaluator.spend(1);
            if self.evaluator.is_invalid {
                return Err(Stop::Inconclusive);
            }
            let (last, is_relevant) = match step.action {
                Action::Repeat(_) => return Ok(Some(step.action)),
                Action::Enter(id) => {
                    let last = trace.loops[id.index()].steps.map_or(position, |steps| steps.1);
                    (last, self.step_index.concerns(position..last, level))
                }
                Action::Collective(_) => (
                    position,
                    self.step_index
                        .participants(trace, step.action)
                        .is_some_and(|participants| participants.level == level),
                ),
                _ => (position, true),
            };
            self.cursors[member].step = match is_relevant.then(|| self.failing_guard(step.guard, member)) {
                Some(None) => return Ok(Some(step.action)),
                Some(Some(guard)) => self.step_index.end_of_run(guard).unwrap_or(0).max(last + 1),
                None => last + 1,
            };
        }
        Ok(None)
    }

    /// The outermost guard above a step that does not hold for a member.
    fn failing_guard(&mut self, guard: Guard, member: usize) -> Option<Guard> {
        let paths = &self.evaluator.trace.paths;
        let unknown =
            paths.ancestors(guard).take_while(|guard| paths[*guard].fork.is_some() && !self.known.contains(guard));
        let guards: SmallVec<[_; 8]> = unknown.collect();
        self.evaluator.spend(guards.len() / 4);
        guards.into_iter().rev().find(|&guard| !self.evaluator.holds(paths[guard].literal, member))
    }

    fn take_step(&mut self, member: usize) -> Result<(), Stop> {
        match self.next_action(member, self.end)? {
            None => {}
            Some(Action::Collective(event)) => return self.call(member, event),
            Some(Action::Enter(id)) => self.enter_loop(member, id),
            Some(Action::Repeat(_)) if !self.cursors[member].loops.is_empty() => return self.repeat_loop(member),
            // The end of an iteration of a loop around the region is as far as a member is followed.
            Some(Action::Exit | Action::Repeat(_)) => self.cursors[member].status = Status::Ended,
            Some(Action::Abort) => return Err(Stop::Inconclusive),
            Some(Action::Unknown) => return Err(Stop::CutShort),
        }
        Ok(())
    }

    fn call(&mut self, member: usize, id: EventId) -> Result<(), Stop> {
        let (event, cursor) = (self.evaluator.trace.event(id), &mut self.cursors[member]);
        cursor.step += 1;
        let Some(group) = self.evaluator.group(event.group, member) else { return Ok(()) };
        cursor.history.push(cursor.step - 1);
        if group.is_guessed && self.ignores_guessed_groups {
            cursor.last = None;
            return Ok(());
        }
        cursor.last = Some((id, Rc::clone(&group)));
        // On an intercommunicator, `MPI_ROOT` and `MPI_PROC_NULL` stand for the root in its own group.
        let root = event
            .root
            .map(|root| self.evaluator.signed(root, member))
            .filter(|&root| root >= 0 || group.key == COMM_WORLD);
        let [operation, sent] =
            [event.operation, event.sent].map(|term| term.map(|term| self.evaluator.value(term, member)));
        self.arrive(group, Arrival { member, event: id, iterations: None, root, operation, sent })
    }
}
