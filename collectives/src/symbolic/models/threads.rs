//! The functions and variables that tell a thread who it is.

use irtool_ir::{BinaryOp, Instruction};

use crate::library::{COMM_WORLD, Model, Query, SUB_GROUP_SIZE};
use crate::symbolic::executor::Executor;
use crate::symbolic::state::State;
use crate::term::{Level, Operator, Term, type_size};

impl<'m> Executor<'_, 'm> {
    pub(super) fn query(&mut self, query: Query, inst: Instruction<'m>, dimension: Option<Term>) -> Term {
        let Some(dimension) = dimension else { return self.answer(query, inst, 0) };
        let [x, y, z] = [0, 1, 2].map(|dimension| self.answer(query, inst, dimension));
        let terms = &mut self.trace.terms;
        let [is_x, is_y] = [0, 1].map(|number| terms.equals(dimension, number));
        let other = terms.choice(is_y, y, z);
        terms.choice(is_x, x, other)
    }

    /// A query's answer in one dimension, in 32 bits.
    pub(super) fn answer(&mut self, query: Query, inst: Instruction<'m>, dimension: u8) -> Term {
        use BinaryOp::{Add, Mul, UDiv, URem};
        let (level, is_serial, site) = (self.frame().team, self.frame().is_serial, self.site(inst.id()));
        let mut combine = |op, lhs, rhs| {
            let [lhs, rhs] = [lhs, rhs].map(|query| self.answer(query, inst, dimension));
            self.trace.terms.binary(op, lhs, rhs)
        };
        match query {
            Query::GlobalSize => combine(Mul, Query::GroupCount, Query::LocalSize(None)),
            Query::SubGroupId => combine(UDiv, Query::LinearId, Query::SubGroupSize),
            Query::Lane => combine(URem, Query::LinearId, Query::SubGroupSize),
            Query::GlobalId => {
                let first = combine(Mul, Query::GroupId, Query::LocalSize(None));
                let local = self.answer(Query::LocalId(None), inst, dimension);
                self.trace.terms.binary(Add, first, local)
            }
            Query::LinearId => (0..3).rev().fold(self.trace.terms.constant(32, 0), |outer, dimension| {
                let [id, size] =
                    [Query::LocalId(None), Query::LocalSize(None)].map(|query| self.answer(query, inst, dimension));
                let before = self.trace.terms.binary(Mul, outer, size);
                self.trace.terms.binary(Add, before, id)
            }),
            Query::GroupId | Query::GroupCount => {
                // A group's id is some number below the count.
                let terms = &mut self.trace.terms;
                let [id, rest] = ["group", "later groups"].map(|key| {
                    let small = terms.opaque((key, dimension), 15, &[]);
                    terms.resize(small, 32, false)
                });
                let (last, one) = (terms.binary(Add, id, rest), terms.constant(32, 1));
                if matches!(query, Query::GroupId) { id } else { terms.binary(Add, last, one) }
            }
            Query::Rank | Query::Size => {
                let world = self.trace.terms.constant(32, COMM_WORLD);
                if matches!(query, Query::Rank) { self.rank(inst, world) } else { self.size(world) }
            }
            Query::IsMaster => {
                let number = self.answer(Query::ThreadNumber, inst, 0);
                self.trace.terms.equals(number, 0)
            }
            Query::ThreadNumber if is_serial => self.trace.terms.constant(32, 0),
            Query::ThreadCount if is_serial => self.trace.terms.constant(32, 1),
            Query::ThreadNumber => self.answer(Query::LocalId(Some(0)), inst, 0),
            Query::ThreadCount => self.answer(Query::LocalSize(Some(0)), inst, 0),
            Query::MostThreads => {
                self.trace.terms.make(Operator::Count { level: Level::ANY_TEAM, dimension: 0 }, 32, &[])
            }
            Query::LocalId(fixed) => {
                self.trace.terms.make(Operator::Index { level, dimension: fixed.unwrap_or(dimension), site }, 32, &[])
            }
            Query::LocalSize(fixed) => {
                self.trace.terms.make(Operator::Count { level, dimension: fixed.unwrap_or(dimension) }, 32, &[])
            }
            Query::SubGroupSize => self.trace.terms.constant(32, SUB_GROUP_SIZE),
        }
    }

    /// Before a load from a variable that stands for a query, puts the answer there.
    pub(crate) fn refresh_builtin(&mut self, load: Instruction<'m>, state: &mut State, address: Term) {
        let base = self.trace.terms.split_offset(address).0;
        let Operator::Symbol(symbol) = self.trace.terms[base].operator else { return };
        let Some(Model::Query(query)) = self.program.model(symbol) else { return };
        let (ctx, ty) = (self.program.context(symbol.unit), self.program.global(symbol).value_type());
        let size = type_size(ctx, ty.member(ctx, 0).unwrap_or(ty));
        for dimension in 0..ty.member_count(ctx).unwrap_or(1).min(3) as u8 {
            let (answer, place) =
                (self.answer(query, load, dimension), self.trace.terms.offset(base, size * i64::from(dimension)));
            self.store(state, place, size, answer);
        }
    }
}
