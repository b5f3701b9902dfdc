//! The constants that are made of others: aggregates, expressions, and the marked addresses of functions.

use irtool_ir::{Const, ConstExpr, ConstKind, Context, Flags, InRange, Op, Type, Value, result_type};
use smallvec::SmallVec;

use super::constants::{AddressedBlock, ConstantReader};
use super::{int_width, range};
use crate::codes::{CASTS, FLOAT_OPS, INT_OPS, comparison, constant, flag_bits, read_flags};
use crate::error::{Result, ensure, fault};
use crate::stream::Record;

/// The operands of a record that are the numbers of constants.
pub(super) enum OperandNumbers<'r> {
    All(&'r [u64]),
    /// Each comes after its type.
    Typed(&'r [u64]),
    At(&'r [u64], &'static [usize]),
}

impl OperandNumbers<'_> {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::All(numbers) => numbers.len(),
            Self::Typed(pairs) => pairs.len() / 2,
            Self::At(_, positions) => positions.len(),
        }
    }

    pub(super) fn get(&self, index: usize) -> u64 {
        match self {
            Self::All(numbers) => numbers[index],
            Self::Typed(pairs) => pairs[2 * index + 1],
            Self::At(record, positions) => record[positions[index]],
        }
    }
}

pub(super) fn operand_numbers(code: u32, mut record: Record<'_>) -> Result<OperandNumbers<'_>> {
    use constant::*;
    let positions: &[usize] = match code {
        AGGREGATE | PTRAUTH | PTRAUTH_22 => return Ok(OperandNumbers::All(record.rest())),
        PLAIN_GEP | INBOUNDS_GEP | GEP_WITH_INDEX | GEP_WITH_RANGE | GEP => {
            return gep_head(code, &mut record).map(|_| OperandNumbers::Typed(record.rest()));
        }
        UNARY | BLOCK_ADDRESS | DSO_LOCAL_EQUIVALENT | NO_CFI => &[1],
        CAST => &[2],
        BINARY | COMPARE => &[1, 2],
        EXTRACT_ELEMENT => &[1, 3],
        SELECT | SHUFFLE => &[0, 1, 2],
        INSERT_ELEMENT => &[0, 1, 3],
        RESIZING_SHUFFLE => &[1, 2, 3],
        _ => return Err(fault!("{code} is not the code of a constant of this type")),
    };
    Ok(OperandNumbers::At(record.take(positions[positions.len() - 1] as u64 + 1)?.rest(), positions))
}

/// What stands before the operands of a `getelementptr`: the number of its type, its flags and its range.
fn gep_head(code: u32, record: &mut Record<'_>) -> Result<(u64, u64, Option<InRange>)> {
    let source = record.next()?;
    Ok(match code {
        constant::PLAIN_GEP => (source, 0, None),
        constant::INBOUNDS_GEP => (source, 1, None),
        constant::GEP => (source, record.next()?, None),
        constant::GEP_WITH_INDEX => {
            let bits = record.next()?;
            (source, bits & 1, Some(InRange::Operand(((bits >> 1) as u32).saturating_add(1))))
        }
        _ => {
            let [flags, width] = record.array()?;
            let (start, end) = range(int_width(width)?, record)?;
            (source, flags, Some(InRange::Bytes(start.sext_or_trunc(64), end.sext_or_trunc(64))))
        }
    })
}

/// The operation with this code on operands of a type.
#[inline]
pub(super) fn binary(ctx: &Context, code: u64, ty: Type) -> Result<Op> {
    let is_float = ty.is_float() || ty != Type::I32 && ty.scalar(ctx).is_float();
    if is_float { FLOAT_OPS.read(code) } else { INT_OPS.read(code) }.map(Op::Binary)
}

#[inline]
pub(super) fn compare(code: u64) -> Result<Op> {
    comparison(code).ok_or_else(|| fault!("{code} is not the code of a predicate"))
}

/// A record whose operands have been made.
pub(super) struct Recipe<'r> {
    pub(super) code: u32,
    pub(super) record: Record<'r>,
    pub(super) ty: Type,
    pub(super) operands: &'r [Const],
}

impl ConstantReader<'_> {
    pub(super) fn composite(&mut self, recipe: Recipe<'_>) -> Result<Const> {
        let (ctx, Recipe { code, mut record, ty, operands }) = (self.ctx, recipe);
        let kind = match (code, operands) {
            (constant::AGGREGATE, _) => {
                let fits = |(index, member): (u64, &Const)| ty.member(ctx, index) == Some(member.ty(ctx));
                let is_whole = ty.member_count(ctx) == Some(operands.len() as u64);
                ensure!(is_whole && (0..).zip(operands).all(fits), "the members do not make a `{}`", ty.display(ctx));
                return Ok(self.aggregate(ty, operands));
            }
            (constant::BLOCK_ADDRESS, &[function]) if ty.is_pointer(ctx) => {
                let function = function.as_global(ctx).ok_or_else(|| fault!("`blockaddress` names no function"))?;
                let [_, _, index] = record.array()?;
                // No name has a zero byte.
                let label = ctx.symbol(format!("\0{index}"));
                self.addressed.push(AddressedBlock { function, index, label });
                ConstKind::BlockAddress { function, label }
            }
            (constant::DSO_LOCAL_EQUIVALENT, &[global]) if global.ty(ctx) == ty => {
                ConstKind::DsoLocalEquivalent(global)
            }
            (constant::NO_CFI, &[global]) if global.ty(ctx) == ty => ConstKind::NoCfi(global),
            (constant::PTRAUTH | constant::PTRAUTH_22, &[pointer, _, _, _, ..]) if pointer.ty(ctx) == ty => {
                let written = operands.iter().take(5).rposition(|operand| !operand.is_zero(ctx)).unwrap_or(0);
                ConstKind::PtrAuth(operands[..=written.max(1)].into())
            }
            _ => return self.expression(code, record, ty, operands),
        };
        Ok(ctx.constant(ty, kind))
    }

    fn expression(&self, code: u32, mut record: Record<'_>, ty: Type, operands: &[Const]) -> Result<Const> {
        use constant::*;
        let ctx = self.ctx;
        let (mut flags, mut in_range) = (0, None);
        let op = match code {
            UNARY => Op::FNeg,
            BINARY => {
                let [op, _, _] = record.array()?;
                flags = record.or_zero();
                binary(ctx, op, ty)?
            }
            CAST => Op::Cast(CASTS.read(record.next()?)?),
            COMPARE => compare(record.array::<4>()?[3])?,
            SELECT => Op::Select,
            EXTRACT_ELEMENT => Op::ExtractElement,
            INSERT_ELEMENT => Op::InsertElement,
            SHUFFLE | RESIZING_SHUFFLE => Op::ShuffleVector,
            PLAIN_GEP | INBOUNDS_GEP | GEP_WITH_INDEX | GEP_WITH_RANGE | GEP => {
                let source;
                (source, flags, in_range) = gep_head(code, &mut record)?;
                Op::Gep { source: self.tables.ty(source)? }
            }
            _ => return Err(fault!("this constant cannot have the type `{}`", ty.display(ctx))),
        };
        let values: SmallVec<[Value; 8]> = operands.iter().map(|&operand| operand.into()).collect();
        let found = result_type(ctx, op, ty, &values, |index| operands[index].ty(ctx));
        let found = found.map_err(|error| fault!("{error}"))?;
        ensure!(found == ty, "`{}` gives `{}`, and not `{}`", op.name(), found.display(ctx), ty.display(ctx));
        if let Some(lane) = self.scalable_splat(op, ty, operands) {
            return Ok(ctx.constant(ty, ConstKind::Splat(lane)));
        }
        let flags = read_flags(flag_bits(op), flags) - Flags::FAST;
        Ok(ctx.const_expr(ty, ConstExpr::new(op, flags, operands).with_in_range(in_range)))
    }

    /// A scalable `splat` is stored as a shuffle of its first lane.
    fn scalable_splat(&self, op: Op, ty: Type, operands: &[Const]) -> Option<Const> {
        let ctx = self.ctx;
        let (Op::ShuffleVector, [first, _, mask]) = (op, operands) else { return None };
        let insert = first.as_expr(ctx).filter(|expr| expr.op() == Op::InsertElement)?;
        let &[_, lane, index] = insert.operands() else { return None };
        (self.is_splat(ty, lane) && index.is_zero(ctx) && mask.is_zero(ctx)).then_some(lane)
    }
}
