//! Calls of collectives: the event that each adds to the trace, and what it delivers.

use irtool_ir::{BinaryOp, IntPredicate};

use super::call::Call;
use crate::library::{COMM_NULL, COMM_WORLD, Query, UNDEFINED_COLOUR, is_integer};
use crate::limit::Limit;
use crate::registry::{Binding, Collective, Completion, Kind, Paradigm, Returns, Role, Roles, Scope};
use crate::symbolic::executor::Executor;
use crate::symbolic::state::State;
use crate::term::{BLOB, EventId, Level, Operator, Term, width_of};
use crate::trace::{Action, Creation, Event, Membership};

/// What a broadcast sends is followed up to this many bytes.
const MAX_SENT: i64 = 256;
/// This many requests of an `MPI_Startall`, or variables of a `copyprivate`, are followed one by one.
const MAX_LISTED: i64 = 64;
/// Grids of more dimensions than this are not followed.
const MAX_DIMENSIONS: i64 = 4;

// SPIR-V's numbers for two scopes and a group operation.
const WORKGROUP: u64 = 2;
const SUBGROUP: u64 = 3;
const REDUCE: u64 = 0;

impl<'m> Executor<'_, 'm> {
    pub(super) fn collective(&mut self, collective: &'static Collective, call: &Call<'m>, state: &mut State) -> Term {
        let (roles, paradigm) = (collective.roles(), collective.paradigm());
        let by_process = matches!(paradigm, Paradigm::Mpi | Paradigm::Upc);
        let (group, is_checked) = self.group(collective, call, state);
        let [root, operation] = [collective.root_argument(), collective.operation_argument()]
            .map(|position| position.map(|position| self.scalar(state, call, position)));
        let length = self.buffer_length(roles, call, state);
        let event = Event {
            site: self.site(call.inst.id()),
            collective,
            is_start: false,
            level: if by_process { Level::PROCESSES } else { self.frame().team },
            guard: state.guard,
            group,
            root,
            operation,
            sent: length.and_then(|length| self.sent(roles, length, call, state)),
            creation: roles.position(Role::NewGroup).map(|_| self.creation(collective, group, call, state)),
        };
        let id = self.add_event(event, is_checked);
        let result = self.effects(roles, by_process, call, state);
        self.deliver(id, length, call, state);
        if !by_process && collective.is_blocking() {
            self.synchronize(state);
        }
        let is_scan = roles
            .position(Role::GroupOperation)
            .is_some_and(|position| self.trace.terms.as_constant(call.arg(position)) != Some(REDUCE));
        match roles.result() {
            _ if paradigm == Paradigm::Mpi => self.succeed(call, state),
            Returns::Uniform if is_scan => self.varying(call.inst, 0, false, call.result_width(), None),
            Returns::Uniform => self.received(id, call.result_width()),
            _ => result,
        }
    }

    /// What a member puts into a broadcast, or into an all-reduce of one integer.
    fn sent(&mut self, roles: Roles, (bytes, element): (i64, i64), call: &Call<'m>, state: &State) -> Option<Term> {
        if let Some(buffer) = roles.position(Role::Broadcast) {
            return (1..=MAX_SENT).contains(&bytes).then(|| self.load(state, call.arg(buffer), bytes));
        }
        let (result, datatype) = (
            roles.position(Role::UniformOut)?,
            self.trace.terms.likely_constant(call.arg(roles.position(Role::Datatype)?))?,
        );
        let is_in_place = self.trace.terms.as_constant(call.arg(0)).is_some();
        let buffer = call.arg(if is_in_place { result } else { 0 });
        (bytes == element && is_integer(datatype)).then(|| self.load(state, buffer, bytes))
    }

    fn add_event(&mut self, event: Event, is_checked: bool) -> EventId {
        let id = EventId(self.trace.events.insert_full((event.site, event.collective.kind()), event).0 as u32);
        if is_checked {
            self.push_step(event.guard, Action::Collective(id));
        }
        id
    }

    /// The group that a call is collective over, and whether all of that group must make it.
    fn group(&mut self, collective: &Collective, call: &Call<'m>, state: &State) -> (Term, bool) {
        let roles = collective.roles();
        let constant = |role| roles.position(role).map(|position| self.trace.terms.likely_constant(call.arg(position)));
        let scope = match (constant(Role::ExecutionScope), constant(Role::LaneMask)) {
            (Some(Some(WORKGROUP)), _) => Scope::Team,
            (Some(Some(SUBGROUP)), _) => Scope::SubGroup,
            (_, Some(lanes)) if lanes != Some(u32::MAX.into()) => Scope::Chosen,
            _ => collective.scope(),
        };
        let group = match (roles.position(Role::Group), roles.position(Role::FreedGroup)) {
            (Some(position), _) => self.handle(state, call, position),
            (_, Some(position)) => self.load(state, call.arg(position), 4),
            _ if scope == Scope::SubGroup => {
                let id = self.answer(Query::SubGroupId, call.inst, 0);
                self.trace.terms.make(Operator::SubGroup, 32, &[id])
            }
            _ => self.trace.terms.constant(32, COMM_WORLD),
        };
        (group, scope != Scope::Chosen && !(collective.paradigm() == Paradigm::OpenMp && self.frame().is_serial))
    }

    fn creation(&mut self, collective: &Collective, parent: Term, call: &Call<'m>, state: &State) -> Creation {
        let [colour, key] = [Role::Colour, Role::Key]
            .map(|role| collective.roles().position(role).map(|position| self.scalar(state, call, position)));
        let [zero, undefined] = [0, UNDEFINED_COLOUR].map(|value| self.trace.terms.constant(32, value));
        let colour = colour.unwrap_or(zero);
        let (colour, membership) = match collective.kind() {
            Kind::MpiCommSplitType => {
                let node = self.varying(call.inst, 0, true, 1, None);
                let terms = &mut self.trace.terms;
                let (node, is_left_out) =
                    (terms.resize(node, 32, false), terms.equals(colour, UNDEFINED_COLOUR as i64));
                (terms.choice(is_left_out, undefined, node), Membership::Known)
            }
            Kind::MpiCommCreate => {
                let is_member = self.varying(call.inst, 0, true, 1, None);
                (self.trace.terms.choice(is_member, zero, undefined), Membership::Guessed)
            }
            // A grid of a fixed size leaves out the last ranks. Any other is taken to fit.
            Kind::MpiCartCreate if let Some(count) = self.fixed_grid_size(call, state) => {
                let (rank, count) = (self.rank(call.inst, parent), self.trace.terms.constant(32, count));
                let is_member = self.trace.terms.compare(IntPredicate::Ult, rank, count);
                (self.trace.terms.choice(is_member, zero, undefined), Membership::Known)
            }
            Kind::MpiCartSub => {
                let (rank, mut colour) = (self.rank(call.inst, parent), zero);
                for (dimension, coordinate) in (0..).zip(self.coordinates(parent, rank)) {
                    let remains = self.int_at(state, call.arg(1), dimension);
                    let terms = &mut self.trace.terms;
                    let (is_dropped, radix) = (terms.equals(remains, 0), terms.constant(32, 251));
                    let (digit, shifted) =
                        (terms.choice(is_dropped, coordinate, zero), terms.binary(BinaryOp::Mul, colour, radix));
                    colour = terms.binary(BinaryOp::Add, shifted, digit);
                }
                (colour, if self.grids.contains_key(&parent) { Membership::Known } else { Membership::Guessed })
            }
            Kind::MpiIntercommCreate => (zero, Membership::Unrelated),
            _ if collective.scope() == Scope::Chosen => (zero, Membership::Unrelated),
            _ => (colour, Membership::Known),
        };
        Creation { colour, key, membership }
    }

    /// What a collective delivers to a group, which is new in each iteration of a loop.
    fn received(&mut self, id: EventId, bits: u8) -> Term {
        let group = self.trace.event(id).group;
        self.trace.terms.make_in_loop(Operator::Received(id), bits, &[group], self.loops.innermost())
    }

    /// Writes what depends on the other members' calls.
    fn deliver(&mut self, id: EventId, length: Option<(i64, i64)>, call: &Call<'m>, state: &mut State) {
        let event = *self.trace.event(id);
        let (kind, bytes) = (event.collective.kind(), length.map(|(bytes, _)| bytes));
        let is_whole = length.is_some_and(|(bytes, element)| bytes == element || event.sent.is_some());
        let bits = bytes.filter(|_| is_whole).map_or(BLOB, width_of);
        // Open MPI's handles are pointers, and so are files everywhere.
        let handle = event.collective.communicator_argument().unwrap_or(0);
        let is_wide = call.binding == Binding::C && (kind == Kind::MpiFileOpen || call.is_pointer(handle));
        for (position, role) in event.collective.roles().arguments().iter().enumerate() {
            let (address, terms) = (call.arg(position), &mut self.trace.terms);
            match (role, event.creation) {
                (Role::Broadcast | Role::UniformOut, _) => {
                    let received = self.received(id, bits);
                    self.access().fill_uniformly(&mut state.memory, address, bytes, received);
                    if event.collective.completion() == Completion::Persistent {
                        self.persistent.insert(id, (address, bytes, bits));
                    }
                }
                (Role::RootOut, _) => {
                    let received = self.received(id, bits);
                    let rank = self.rank(call.inst, event.group);
                    let is_root = self.trace.terms.compare(IntPredicate::Eq, rank, event.root.unwrap_or(rank));
                    self.access().fill(&mut state.memory, address, bytes, received, is_root);
                }
                (Role::NewGroup, Some(creation)) => {
                    let created = terms.make_in_loop(
                        Operator::Created(id),
                        32,
                        &[event.group, creation.colour],
                        self.loops.innermost(),
                    );
                    self.store(state, address, if is_wide { 8 } else { 4 }, created);
                    self.note_grid(kind, created, event.group, call, state);
                    let memory = match event.collective.roles().position(Role::Allocation) {
                        Some(pointer) => Some(self.load(state, call.arg(pointer), 8)),
                        None => (kind == Kind::MpiWinCreate).then(|| call.arg(0)),
                    };
                    self.windows.extend(memory.map(|memory| (created, memory)));
                }
                (Role::NewRequest, _) => {
                    let request = terms.make(Operator::Request(id), 32, &[]);
                    self.store(state, address, if is_wide { 8 } else { 4 }, request);
                }
                (Role::FreedGroup, _) if matches!(kind, Kind::MpiCommFree | Kind::MpiCommDisconnect) => {
                    let null = terms.constant(32, COMM_NULL);
                    self.store(state, address, 4, null);
                }
                _ => {}
            }
        }
        if kind == Kind::KmpcCopyprivate {
            self.copy_private(id, call, state);
        }
    }

    /// The extent in each dimension that `MPI_Cart_create` is given.
    fn grid_extents(&mut self, call: &Call<'m>, state: &State) -> Option<Vec<Term>> {
        let dimensions = self.scalar(state, call, 1);
        let dimensions =
            self.trace.terms.likely_signed(dimensions).filter(|count| (1..=MAX_DIMENSIONS).contains(count))?;
        Some((0..dimensions).map(|dimension| self.int_at(state, call.arg(2), dimension)).collect())
    }

    fn fixed_grid_size(&mut self, call: &Call<'m>, state: &State) -> Option<u64> {
        let extents = self.grid_extents(call, state)?;
        extents.into_iter().try_fold(1u64, |size, extent| size.checked_mul(self.trace.terms.likely_constant(extent)?))
    }

    fn note_grid(&mut self, kind: Kind, created: Term, parent: Term, call: &Call<'m>, state: &State) {
        if kind == Kind::MpiCartCreate {
            let Some(extents) = self.grid_extents(call, state) else { return };
            self.grids.insert(created, extents);
        } else if kind == Kind::MpiCommDup
            && let Some(extents) = self.grids.get(&parent)
        {
            self.grids.insert(created, extents.clone());
        }
    }

    /// Gives each variable in the list of a `copyprivate` the same value on all threads.
    fn copy_private(&mut self, id: EventId, call: &Call<'m>, state: &mut State) {
        let (received, terms) = (self.received(id, BLOB), &self.trace.terms);
        let pointer = i64::from(terms[call.arg(3)].bits / 8).max(1);
        for number in 0..terms.as_signed(call.arg(2)).map_or(0, |bytes| bytes / pointer).min(MAX_LISTED) {
            let place = self.trace.terms.offset(call.arg(3), number * pointer);
            let (variable, value) =
                (self.load(state, place, pointer), self.trace.terms.opaque(number, BLOB, &[received]));
            self.access().fill_uniformly(&mut state.memory, variable, None, value);
        }
    }

    /// `MPI_Start` and `MPI_Startall`, which are collective for the requests of persistent collectives.
    pub(super) fn start_requests(&mut self, call: &Call<'m>, state: &mut State) -> Term {
        let is_list = call.args.len() > if call.binding == Binding::Fortran { 2 } else { 1 };
        let count = if is_list { self.scalar(state, call, 0) } else { self.trace.terms.constant(32, 1) };
        let words = if call.binding == Binding::C && self.program.is_for_open_mpi() { 2 } else { 1 };
        let requests = match self.trace.terms.as_signed(count) {
            Some(count @ ..=MAX_LISTED) => {
                (0..count).map(|index| self.int_at(state, call.arg(is_list.into()), index * words)).collect()
            }
            _ => {
                let all = self.access().load_all(&state.memory, call.arg(1));
                vec![self.trace.terms.opaque("requests", BLOB, &[count, all])]
            }
        };
        for request in requests {
            // Where it is not known which of some requests is started, but all members start the same, one stands for
            // it.
            let Some(Operator::Request(id)) =
                self.find_in(request, |operator| matches!(operator, Operator::Request(_)))
            else {
                continue;
            };
            if self.may_differ(request) {
                self.leave_out(Limit::Request, call.inst.id());
            }
            let (site, guard) = (self.site(call.inst.id()), state.guard);
            let event = Event { site, guard, is_start: true, sent: None, ..*self.trace.event(id) };
            let start = self.add_event(event, true);
            if let Some(&(address, bytes, bits)) = self.persistent.get(&id) {
                let received = self.received(start, bits);
                self.access().fill_uniformly(&mut state.memory, address, bytes, received);
            }
        }
        self.succeed(call, state)
    }
}
