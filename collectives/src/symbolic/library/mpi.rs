//! MPI's functions that are not collectives. Each of them is taken to succeed.

use irtool_ir::{BinaryOp, Instruction, IntPredicate, Type};

use super::{COMM_NULL, COMM_SELF, COMM_WORLD, Call, Model};
use crate::Binding;
use crate::registry::{MpiName, Roles};
use crate::symbolic::term::{BLOB, Operator, Term};
use crate::symbolic::trace::Axis;
use crate::symbolic::{Machine, State};

#[derive(Clone, Copy)]
pub(crate) enum MpiFunction {
    Rank,
    Size,
    /// `MPI_Cart_coords` and `MPI_Cart_get`, with the position of the rank if one is given.
    Coordinates(Option<usize>),
    /// Writes to the memory of the window at this position, on some process.
    Put(usize),
    Pack,
    Unpack,
    Effects(Roles),
    /// Any other, which is taken to write through its last argument alone.
    Other,
}

/// The functions that write anything else, or whose output differs between members.
const FUNCTIONS: &[(&str, &str)] = &[
    ("MPI_Init MPI_Send MPI_Bsend MPI_Ssend MPI_Rsend MPI_Request_free", "."),
    ("MPI_Recv", "Vnt...S"),
    ("MPI_Mrecv", "Vnt.S"),
    ("MPI_Irecv MPI_Imrecv MPI_Recv_init MPI_Get MPI_Rget MPI_Isendrecv_replace", "Vnt"),
    ("MPI_Precv_init", "V"),
    ("MPI_Sendrecv", ".....Vnt...S"),
    ("MPI_Isendrecv", ".....Vnt"),
    ("MPI_Sendrecv_replace", "Vnt.....S"),
    ("MPI_Get_accumulate MPI_Rget_accumulate", "...Vnt"),
    ("MPI_Fetch_and_op", ".V"),
    ("MPI_Compare_and_swap", "..V"),
    ("MPI_Probe", "...S"),
    ("MPI_Iprobe", "...vS"),
    ("MPI_Mprobe", "....S"),
    ("MPI_Improbe", "...v.S"),
    ("MPI_Wait", ".S"),
    ("MPI_Waitall", "..V"),
    ("MPI_Waitany", "..vS"),
    ("MPI_Waitsome MPI_Testsome", "..vVV"),
    ("MPI_Test MPI_Request_get_status", ".vS"),
    ("MPI_Testall", "..vV"),
    ("MPI_Testany", "..vvS"),
    ("MPI_Win_test", ".v"),
    ("MPI_Wtime", ">V"),
    ("MPI_Get_processor_name", "Vv"),
    ("MPI_Cart_shift", "...vv"),
    ("MPI_Dist_graph_neighbors_count", ".vv"),
    ("MPI_Dist_graph_neighbors", "..VV.VV"),
    ("MPI_Alloc_mem", "..A"),
    ("MPI_Dims_create", "..O"),
    ("MPI_File_read MPI_File_iread", ".Ont"),
    ("MPI_File_read_at MPI_File_iread_at", "..Ont"),
    ("MPI_File_read_shared MPI_File_iread_shared", ".Vnt"),
];

pub(super) fn model(name: &MpiName<'_>) -> Model {
    let is_any = |names: &str| names.split(' ').any(|one| name.is(one));
    let function = match FUNCTIONS.iter().find(|entry| is_any(entry.0)) {
        Some(&(_, roles)) => MpiFunction::Effects(Roles(roles)),
        None if is_any("MPI_Abort") => return Model::Abort,
        None if is_any("MPI_Start MPI_Startall") => return Model::Start(name.binding),
        None if is_any("MPI_Comm_rank MPI_Group_rank") => MpiFunction::Rank,
        None if is_any("MPI_Comm_size") => MpiFunction::Size,
        None if is_any("MPI_Put MPI_Rput") => MpiFunction::Put(7),
        None if is_any("MPI_Accumulate MPI_Raccumulate") => MpiFunction::Put(8),
        None if is_any("MPI_Pack") => MpiFunction::Pack,
        None if is_any("MPI_Unpack") => MpiFunction::Unpack,
        None if is_any("MPI_Cart_coords") => MpiFunction::Coordinates(Some(1)),
        None if is_any("MPI_Cart_get") => MpiFunction::Coordinates(None),
        None => MpiFunction::Other,
    };
    Model::Mpi(function, name.binding)
}

impl<'m> Machine<'_, 'm> {
    pub(super) fn rank(&mut self, inst: Instruction<'m>, group: Term) -> Term {
        let site = self.site(inst.id());
        self.trace.terms.make(Operator::Index { axis: Axis::PROCESSES, dimension: 0, site }, 32, &[group])
    }

    pub(super) fn size(&mut self, group: Term) -> Term {
        self.trace.terms.make(Operator::Count { axis: Axis::PROCESSES, dimension: 0 }, 32, &[group])
    }

    /// The communicator, window or file that is an argument.
    pub(super) fn handle(&mut self, state: &State, call: &Call<'m>, position: usize) -> Term {
        let value = self.scalar(state, call, position);
        let terms = &mut self.trace.terms;
        match (call.binding, terms.likely_constant(value)) {
            // Open MPI numbers them for Fortran.
            (Binding::Fortran, Some(number @ 0..3)) => {
                terms.constant(32, [COMM_WORLD, COMM_SELF, COMM_NULL][number as usize])
            }
            _ => terms.part(value, 0, 4),
        }
    }

    /// Sets the error code of a call to success, and gives what it returns.
    pub(super) fn succeed(&mut self, call: &Call<'m>, state: &mut State) -> Term {
        let success = self.trace.terms.constant(32, 0);
        if let (Binding::Fortran, Some(&(error, _))) = (call.binding, call.args.last()) {
            self.store(state, error, 4, success);
        }
        success
    }

    pub(super) fn mpi(&mut self, function: MpiFunction, call: &Call<'m>, state: &mut State) -> Term {
        match function {
            MpiFunction::Rank | MpiFunction::Size => {
                let group = self.handle(state, call, 0);
                let value =
                    if matches!(function, MpiFunction::Rank) { self.rank(call.inst, group) } else { self.size(group) };
                self.store(state, call.arg(1), 4, value);
            }
            MpiFunction::Coordinates(position) => {
                let group = self.handle(state, call, 0);
                let (rank, output) = match position {
                    Some(position) => (self.scalar(state, call, position), call.arg(3)),
                    None => (self.rank(call.inst, group), call.arg(4)),
                };
                for (dimension, coordinate) in (0..).zip(self.coordinates(group, rank)) {
                    let place = self.trace.terms.offset(output, 4 * dimension);
                    self.store(state, place, 4, coordinate);
                }
            }
            MpiFunction::Put(position) => {
                // Which process is written to is not followed: it is enough that their windows then differ.
                let window = self.handle(state, call, position);
                if let Some(&memory) = self.windows.get(&window) {
                    let contents = self.varying(call.inst, 0, true, BLOB, None);
                    self.fill(state, memory, None, contents, Term::TRUE);
                }
            }
            MpiFunction::Pack => match self.next_packed(Roles(".nt"), [3, 5], call, state) {
                Some((place, bytes)) => self.copy(state, place, call.arg(0), Some(bytes)),
                None => _ = self.effects(Roles("...O.O"), true, call, state),
            },
            MpiFunction::Unpack => match self.next_packed(Roles("....nt"), [0, 2], call, state) {
                Some((place, bytes)) => self.copy(state, call.arg(3), place, Some(bytes)),
                None => _ = self.effects(Roles("...Ont"), true, call, state),
            },
            MpiFunction::Effects(roles) => {
                let result = self.effects(roles, true, call, state);
                if roles.result().is_some() {
                    return result;
                }
            }
            MpiFunction::Other => {
                let end = call.args.len().saturating_sub((call.binding == Binding::Fortran).into());
                let result = self.unknown_effects(state, call, end.saturating_sub(1)..end);
                // `MPI_Comm_f2c` and its like return something other than an error code.
                if call.binding == Binding::C && call.inst.ty() != Type::I32 {
                    return result;
                }
            }
        }
        self.succeed(call, state)
    }

    /// The address and the length of the next item in a packed buffer, if both are constant. Steps past the item.
    fn next_packed(
        &mut self,
        roles: Roles,
        [buffer, position]: [usize; 2],
        call: &Call<'m>,
        state: &mut State,
    ) -> Option<(Term, i64)> {
        let (bytes, _) = self.buffer_length(roles, call, state)?;
        let start = self.load(state, call.arg(position), 4);
        let start = self.trace.terms.likely_signed(start)?;
        let end = self.trace.terms.constant(32, start.checked_add(bytes)? as u64);
        self.store(state, call.arg(position), 4, end);
        Some((self.trace.terms.offset(call.arg(buffer), start), bytes))
    }

    /// The coordinates of a rank in a Cartesian communicator, row by row. A grid that is not known has two columns.
    pub(super) fn coordinates(&mut self, grid: Term, mut rank: Term) -> Vec<Term> {
        let terms = &mut self.trace.terms;
        let (one, two) = (terms.constant(32, 1), terms.constant(32, 2));
        let extents = self.grids.get(&grid).cloned().unwrap_or_else(|| vec![two; 2]);
        let mut coordinates = Vec::new();
        for &extent in extents.iter().skip(1).rev() {
            let is_positive = terms.compare(IntPredicate::Sgt, extent, one);
            let extent = terms.choice(is_positive, extent, one);
            coordinates.push(terms.binary(BinaryOp::SRem, rank, extent));
            rank = terms.binary(BinaryOp::SDiv, rank, extent);
        }
        coordinates.push(rank);
        coordinates.reverse();
        coordinates
    }
}
