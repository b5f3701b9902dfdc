//! The terms of a program's constants.

use irtool_ir::{Const, ConstKind, IdMap};

use super::operations::{type_size, type_width};
use super::table::{BLOB, Operator, Term, Terms, hash};
use crate::library::Model;
use crate::program::Program;

/// A constant that is nested deeper than this is some unknown one.
const MAX_NESTING: u32 = 16;

pub(crate) struct Constants<'p, 'm> {
    program: &'p Program<'m>,
    /// The term of each constant of each module, once it is made.
    known: Vec<IdMap<Const, Option<Term>>>,
}

impl<'p, 'm> Constants<'p, 'm> {
    pub(crate) fn new(program: &'p Program<'m>) -> Self {
        Self { program, known: vec![IdMap::new(); program.unit_count()] }
    }

    pub(crate) fn term(&mut self, terms: &mut Terms, unit: u32, constant: Const) -> Term {
        self.nested(terms, unit, constant, 0)
    }

    fn nested(&mut self, terms: &mut Terms, unit: u32, constant: Const, depth: u32) -> Term {
        if let Some(known) = self.known[unit as usize][constant] {
            return known;
        }
        let ctx = self.program.context(unit);
        let (ty, bits) = (constant.ty(ctx), type_width(ctx, constant.ty(ctx)));

        let term = match constant.kind(ctx) {
            _ if depth > MAX_NESTING => return terms.opaque("constant", bits, &[]),
            ConstKind::Int(value) if let Some(value) = value.to_u64() => terms.constant(bits, value),
            &ConstKind::Float(value) if bits != BLOB => terms.constant(bits, value as u64),
            ConstKind::Null | ConstKind::Zero => terms.constant(bits, 0),
            ConstKind::Bytes(bytes) => terms.make(Operator::Opaque { key: hash(bytes), is_small: false }, bits, &[]),
            &ConstKind::Global(id) => match self.program.model(self.program.link(unit, id)) {
                Some(Model::Handle(value)) => terms.constant(bits, value.into()),
                _ => terms.make(Operator::Symbol(self.program.link(unit, id)), bits, &[]),
            },
            &ConstKind::DsoLocalEquivalent(inner) | &ConstKind::NoCfi(inner) => {
                self.nested(terms, unit, inner, depth + 1)
            }
            ConstKind::Aggregate(_) | ConstKind::Splat(_) if let Some(count @ ..=64) = ty.member_count(ctx) => {
                let field = |index| {
                    let (member, offset) = (constant.member(ctx, index)?, ty.member_offset(ctx, index)?);
                    Some((offset as i64, type_size(ctx, member.ty(ctx)), self.nested(terms, unit, member, depth + 1)))
                };
                let fields: Vec<_> = (0..count).filter_map(field).collect();
                terms.pack(type_size(ctx, ty), &fields)
            }
            ConstKind::Expr(expr) => {
                let operand = |&operand: &Const| (self.nested(terms, unit, operand, depth + 1), operand.ty(ctx));
                let operands: Vec<_> = expr.operands().iter().map(operand).collect();
                terms.compute(ctx, expr.op(), ty, &operands)
            }
            ConstKind::Undef | ConstKind::Poison => terms.extract(ctx, Term::UNDEFINED, 0, ty),
            _ => terms.opaque("constant", bits, &[]),
        };
        self.known[unit as usize][constant] = Some(term);
        term
    }
}
