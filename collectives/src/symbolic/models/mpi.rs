//! MPI's functions that are not collectives. Each of them is taken to succeed.

use irtool_ir::{BinaryOp, Instruction, IntPredicate, Type};

use super::call::Call;
use crate::library::{COMM_NULL, COMM_SELF, COMM_WORLD, MpiFunction};
use crate::registry::Role::{Count, Datatype, In, Out};
use crate::registry::{Binding, Returns, Roles};
use crate::symbolic::executor::Executor;
use crate::symbolic::state::State;
use crate::term::{BLOB, Level, Operator, Term};

// The item that `MPI_Pack` and `MPI_Unpack` move, and what they do where its place is not known.
const PACK_ITEM: Roles = Roles::new(&[In, Count, Datatype]);
const PACK: Roles = Roles::new(&[In, In, In, Out, In, Out]);
const UNPACK_ITEM: Roles = Roles::new(&[In, In, In, In, Count, Datatype]);
const UNPACK: Roles = Roles::new(&[In, In, In, Out, Count, Datatype]);

impl<'m> Executor<'_, 'm> {
    pub(super) fn rank(&mut self, inst: Instruction<'m>, group: Term) -> Term {
        let site = self.site(inst.id());
        self.trace.terms.make(Operator::Index { level: Level::PROCESSES, dimension: 0, site }, 32, &[group])
    }

    pub(crate) fn size(&mut self, group: Term) -> Term {
        self.trace.terms.make(Operator::Count { level: Level::PROCESSES, dimension: 0 }, 32, &[group])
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
            MpiFunction::Coordinates { rank, output } => {
                let group = self.handle(state, call, 0);
                let rank = match rank {
                    Some(position) => self.scalar(state, call, position),
                    None => self.rank(call.inst, group),
                };
                for (dimension, coordinate) in (0..).zip(self.coordinates(group, rank)) {
                    let place = self.trace.terms.offset(call.arg(output), 4 * dimension);
                    self.store(state, place, 4, coordinate);
                }
            }
            MpiFunction::Put { window } => {
                // Which process is written to is not followed: it is enough that their windows then differ.
                let window = self.handle(state, call, window);
                if let Some(&memory) = self.windows.get(&window) {
                    let contents = self.varying(call.inst, 0, true, BLOB, None);
                    self.access().fill(&mut state.memory, memory, None, contents, Term::TRUE);
                }
            }
            MpiFunction::Pack => match self.next_packed(PACK_ITEM, [3, 5], call, state) {
                Some((place, bytes)) => self.access().copy(&mut state.memory, place, call.arg(0), Some(bytes)),
                None => _ = self.effects(PACK, true, call, state),
            },
            MpiFunction::Unpack => match self.next_packed(UNPACK_ITEM, [0, 2], call, state) {
                Some((place, bytes)) => self.access().copy(&mut state.memory, call.arg(3), place, Some(bytes)),
                None => _ = self.effects(UNPACK, true, call, state),
            },
            MpiFunction::Effects(roles) => {
                let result = self.effects(roles, true, call, state);
                if roles.result() != Returns::Derived {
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
