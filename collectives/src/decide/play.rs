//! Plays a window in one world: each member takes its steps, and collectives are matched as a runtime would.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::groups::{Delivery, Group};
use super::rounds::Running;
use super::sample::Sample;
use super::window::Layout;
use crate::symbolic::{Action, Axis, BLOB, COMM_WORLD, EventId, Guard};
use crate::{Kind, Rule};

/// Members that are out of step are followed over this many further collectives.
const MAX_DRIFT: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Absent,
    Running,
    Waiting,
    Ended,
}

/// Where one member is.
#[derive(Clone)]
pub(super) struct Cursor {
    status: Status,
    pub(super) step: usize,
    pub(super) loops: Vec<Running>,
    /// The step of each collective that it has called.
    pub(super) history: Vec<usize>,
    /// The last of them, with its group.
    pub(super) last: Option<(EventId, Rc<Group>)>,
}

/// One member's part in a collective.
#[derive(Clone, Copy)]
pub(super) struct Post {
    pub(super) member: usize,
    pub(super) event: EventId,
    /// If set, it stands for so many more rounds of the loop around the event.
    pub(super) rounds: Option<u64>,
    pub(super) root: Option<i64>,
    pub(super) operation: Option<u64>,
    pub(super) sent: Option<u64>,
}

/// A collective that some of its group have called.
struct Slot {
    group: Rc<Group>,
    posts: Vec<Post>,
}

/// Two members that do not agree, of which the first has made a call.
pub(super) struct Conflict {
    pub(super) rule: Rule,
    /// Each pair that shows it.
    pub(super) pairs: Vec<[usize; 2]>,
    pub(super) group: Rc<Group>,
}

/// Why play stopped before all members were in step again.
pub(super) enum Stop {
    Conflict(Conflict),
    /// The job ended, or the world is of no use.
    Inconclusive,
    /// A limit kept the members from being followed further.
    CutShort,
}

pub(super) struct Play<'p, 's, 'a> {
    pub(super) sample: &'p mut Sample<'s, 'a>,
    pub(super) layout: &'p Layout,
    pub(super) cursors: Vec<Cursor>,
    /// The guards that hold for all members present.
    known: FxHashSet<Guard>,
    open: Vec<Slot>,
    /// Members pause before this step.
    pub(super) end: usize,
    /// Whether calls are passed over if it is not known who else must make them.
    pub(super) ignores_guessed_groups: bool,
    /// Whether a loop was left early, knowing how many rounds remained, or without knowing.
    pub(super) has_skipped: bool,
    pub(super) has_guessed: bool,
}

impl<'p, 's, 'a> Play<'p, 's, 'a> {
    pub(super) fn new(
        sample: &'p mut Sample<'s, 'a>,
        layout: &'p Layout,
        steps: Range<usize>,
        present: &[bool],
        known: &[Guard],
    ) -> Self {
        let cursor = |&is_present| {
            let status = if is_present { Status::Running } else { Status::Absent };
            Cursor { status, step: steps.start, loops: Vec::new(), history: Vec::new(), last: None }
        };
        let (cursors, known) = (present.iter().map(cursor).collect(), known.iter().copied().collect());
        Self {
            sample,
            layout,
            cursors,
            known,
            open: Vec::new(),
            end: steps.end,
            ignores_guessed_groups: false,
            has_skipped: false,
            has_guessed: false,
        }
    }

    pub(super) fn run(&mut self) -> Result<(), Stop> {
        let outcome = self.run_until_in_step();
        match outcome {
            _ if self.sample.is_lost => Err(Stop::Inconclusive),
            Err(Stop::Conflict(_)) if self.has_guessed => Err(Stop::CutShort),
            _ => outcome,
        }
    }

    fn run_until_in_step(&mut self) -> Result<(), Stop> {
        let window_end = self.end;
        for _ in 0..MAX_DRIFT {
            while let Some(member) =
                self.cursors.iter().position(|cursor| cursor.status == Status::Running && cursor.step < self.end)
            {
                self.take_step(member)?;
            }
            // A member goes on past the end only if another waits for it, or has left for good.
            let has_left = self.cursors.iter().any(|cursor| cursor.status == Status::Ended);
            let is_needed = |&member: &usize| {
                has_left || self.open.iter().any(|slot| self.missing(slot).any(|other| other == member))
            };
            let mut paused = (0..self.cursors.len()).filter(|&member| self.cursors[member].status == Status::Running);
            match paused.find(is_needed) {
                Some(member) => self.extend(member)?,
                None if let Some(member) = self.needless_waiter() => self.cursors[member].status = Status::Running,
                None => return self.deadlock().map_or(Ok(()), Err),
            }
        }
        let has_drifted =
            self.cursors.iter().all(|cursor| cursor.status == Status::Absent || cursor.step >= window_end);
        Err(self.deadlock().filter(|_| has_drifted).unwrap_or(Stop::CutShort))
    }

    /// A member that only waits for the handle of a call that does not block.
    fn needless_waiter(&self) -> Option<usize> {
        self.cursors.iter().position(|cursor| {
            let last = cursor.last.as_ref().map(|&(event, _)| self.sample.trace.event(event));
            cursor.status == Status::Waiting
                && last.is_some_and(|event| event.creation.is_some() && !event.collective.is_blocking())
        })
    }

    fn missing(&self, slot: &Slot) -> impl Iterator<Item = usize> {
        let is_missing = |member: &usize| {
            self.cursors[*member].status != Status::Absent && slot.posts.iter().all(|post| post.member != *member)
        };
        slot.group.members.iter().copied().filter(is_missing)
    }

    /// The conflict of the first collective that is not complete, if there is one.
    fn deadlock(&self) -> Option<Stop> {
        let pairs = |slot: &Slot| {
            slot.posts.iter().flat_map(|post| self.missing(slot).map(|other| [post.member, other])).collect::<Vec<_>>()
        };
        let slot = self.open.iter().find(|slot| slot.group.is_guessed).or(self.open.first())?;
        Some(Stop::Conflict(Conflict { rule: Rule::Sequence, pairs: pairs(slot), group: Rc::clone(&slot.group) }))
    }

    /// Moves the end past the next collective, or loop of them, that a paused member reaches.
    fn extend(&mut self, member: usize) -> Result<(), Stop> {
        match self.next_action(member, usize::MAX)? {
            Some(Action::Enter(id)) => {
                self.end = self.end.max(self.sample.trace.loops[id.index()].steps.map_or(0, |steps| steps.1 + 1))
            }
            // An abort may come long after the team has ended.
            Some(Action::Abort) if self.sample.setting.axis != Axis::PROCESSES => {
                self.cursors[member].status = Status::Ended
            }
            Some(Action::Collective(_) | Action::Abort) => self.end = self.end.max(self.cursors[member].step + 1),
            _ => self.cursors[member].status = Status::Ended,
        }
        Ok(())
    }

    /// Moves a member to the next step before `end` that it takes and that concerns the axis, and gives its action.
    fn next_action(&mut self, member: usize, end: usize) -> Result<Option<Action>, Stop> {
        let (trace, axis) = (self.sample.trace, self.sample.setting.axis);
        while let position = self.cursors[member].step
            && let Some(step) = trace.steps.get(position).filter(|_| position < end)
        {
            self.sample.spend(1);
            if self.sample.is_lost {
                return Err(Stop::Inconclusive);
            }
            let (last, is_relevant) = match step.action {
                Action::Repeat(_) => return Ok(Some(step.action)),
                Action::Enter(id) => {
                    let last = trace.loops[id.index()].steps.map_or(position, |steps| steps.1);
                    (last, self.layout.concerns(position..last, axis))
                }
                Action::Collective(_) => {
                    (position, self.layout.crew(trace, step.action).is_some_and(|crew| crew.axis == axis))
                }
                _ => (position, true),
            };
            self.cursors[member].step = match is_relevant.then(|| self.failing_guard(step.guard, member)) {
                Some(None) => return Ok(Some(step.action)),
                Some(Some(guard)) => self.layout.end_of_run(guard).unwrap_or(0).max(last + 1),
                None => last + 1,
            };
        }
        Ok(None)
    }

    /// The outermost guard above a step that does not hold for a member.
    fn failing_guard(&mut self, guard: Guard, member: usize) -> Option<Guard> {
        let paths = &self.sample.trace.paths;
        let unknown =
            paths.ancestors(guard).take_while(|guard| paths[*guard].fork.is_some() && !self.known.contains(guard));
        let guards: SmallVec<[_; 8]> = unknown.collect();
        self.sample.spend(guards.len() / 4);
        guards.into_iter().rev().find(|&guard| !self.sample.holds(paths[guard].literal, member))
    }

    fn take_step(&mut self, member: usize) -> Result<(), Stop> {
        match self.next_action(member, self.end)? {
            None => {}
            Some(Action::Collective(event)) => return self.call(member, event),
            Some(Action::Enter(id)) => self.enter_loop(member, id),
            Some(Action::Repeat(_)) if !self.cursors[member].loops.is_empty() => return self.repeat_loop(member),
            // The end of a round of a loop around the window is as far as a member is followed.
            Some(Action::Exit | Action::Repeat(_)) => self.cursors[member].status = Status::Ended,
            Some(Action::Abort) => return Err(Stop::Inconclusive),
            Some(Action::Unknown) => return Err(Stop::CutShort),
        }
        Ok(())
    }

    fn call(&mut self, member: usize, id: EventId) -> Result<(), Stop> {
        let (event, cursor) = (self.sample.trace.event(id), &mut self.cursors[member]);
        cursor.step += 1;
        let Some(group) = self.sample.group(event.group, member) else { return Ok(()) };
        cursor.history.push(cursor.step - 1);
        if group.is_guessed && self.ignores_guessed_groups {
            cursor.last = None;
            return Ok(());
        }
        cursor.last = Some((id, Rc::clone(&group)));
        // On an intercommunicator, `MPI_ROOT` and `MPI_PROC_NULL` stand for the root in its own group.
        let root = event
            .root
            .map(|root| self.sample.signed(root, member))
            .filter(|&root| root >= 0 || group.key == COMM_WORLD);
        let [operation, sent] =
            [event.operation, event.sent].map(|term| term.map(|term| self.sample.value(term, member)));
        self.post(group, Post { member, event: id, rounds: None, root, operation, sent })
    }

    /// Adds a member's part to the first collective of a group that lacks it.
    pub(super) fn post(&mut self, group: Rc<Group>, post: Post) -> Result<(), Stop> {
        let lacks =
            |slot: &Slot| slot.group.key == group.key && slot.posts.iter().all(|other| other.member != post.member);
        let index = self.open.iter().position(lacks).unwrap_or_else(|| {
            self.open.push(Slot { group: Rc::clone(&group), posts: Vec::new() });
            self.open.len() - 1
        });
        self.sample.spend(index + group.members.len());
        let earlier = &self.open[index].posts;
        if let Some((other, rule)) = earlier.iter().find_map(|other| Some((other, self.disagreement(other, &post)?))) {
            let pairs = earlier
                .iter()
                .filter(|other| self.disagreement(other, &post).is_some())
                .map(|other| [other.member, post.member]);
            return Err(match self.are_comparable(other, &post) {
                true => Stop::Conflict(Conflict { rule, pairs: pairs.collect(), group }),
                false => Stop::CutShort,
            });
        }
        self.open[index].posts.push(post);
        if self.waits(&post) {
            self.cursors[post.member].status = Status::Waiting;
        }
        if self.missing(&self.open[index]).next().is_none() {
            let slot = self.open.remove(index);
            self.complete(&slot);
        }
        Ok(())
    }

    /// Whether a member waits for the others. It does for a new handle, even from a call that does not block, as long
    /// as others can move. Libraries free a communicator without waiting, and programs rely on that.
    fn waits(&self, post: &Post) -> bool {
        let event = self.sample.trace.event(post.event);
        let blocks = event.collective.is_blocking() && event.collective.kind() != Kind::MpiCommFree;
        post.rounds.is_some() || event.creation.is_some() || blocks
    }

    fn disagreement(&self, one: &Post, other: &Post) -> Option<Rule> {
        let what = |post: &Post| {
            let event = self.sample.trace.event(post.event);
            (event.collective.kind(), event.is_start, post.rounds)
        };
        if what(one) != what(other) {
            Some(Rule::Sequence)
        } else if one.root.zip(other.root).is_some_and(|(one, other)| one != other) {
            Some(Rule::Root)
        } else {
            (one.operation != other.operation).then_some(Rule::Operation)
        }
    }

    fn complete(&mut self, Slot { group, posts }: &Slot) {
        let (first, has_waited) = (posts[0], self.waits(&posts[0]));
        let (event, sample) = (self.sample.trace.event(first.event), &mut *self.sample);
        for post in posts {
            sample.setting.matches.join(first.event, post.event);
            sample.members[post.member].current.clear();
            let cursor = &mut self.cursors[post.member];
            if cursor.status == Status::Waiting
                && cursor.last.as_ref().is_some_and(|last| last.1.key == group.key)
                && has_waited
            {
                cursor.status = Status::Running;
            }
        }
        if event.creation.is_some() && first.rounds.is_none() {
            sample.create(group, &posts.iter().map(|post| (post.member, post.event)).collect::<Vec<_>>());
        } else if has_waited && first.rounds.is_none() {
            let part = |_: &mut Sample<'_, '_>, member| posts.iter().find(|post| post.member == member)?.sent;
            let (bits, root) =
                (event.sent.map_or(BLOB, |sent| sample.trace.terms[sent].bits), first.root.map(|root| root as u64));
            let sent = event.sent.and_then(|_| sample.exact_result(group, (root, first.operation), bits, part));
            let random = sample.draw(BLOB, (group.key, self.cursors[first.member].history.len()));
            for post in posts {
                sample.members[post.member]
                    .results
                    .insert(post.event, sent.map_or(Delivery::Random(random), Delivery::Exact));
            }
        }
    }
}
