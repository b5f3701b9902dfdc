//! `scalarize-vectors`: a vector of an illegal length or element lives in one scalar for each lane.

use irtool_ir::{Op, Type, Value};
use smallvec::smallvec;

use super::Steps;
use super::parts::{Parts, Scheme};
use crate::emit::{Emit, Old};
use crate::rules::is_elementwise;

const ARITHMETIC_FENCE: &str = "llvm.arithmetic.fence.";

pub(super) struct Lanes;

impl Scheme for Lanes {
    const STEP: Steps = Steps::SCALARIZE;

    fn part_types(e: &Emit<'_>, ty: Type) -> Vec<Type> {
        vec![ty.scalar(e.ctx); lanes_of(e, ty)]
    }

    fn take_apart(e: &Emit<'_>, whole: Value) -> Parts {
        e.members(whole).into()
    }

    fn put_together(e: &Emit<'_>, ty: Type, parts: &[Value]) -> Value {
        e.compose(ty, parts)
    }

    fn rewrite(e: &Emit<'_>, old: &Old, operands: &[Parts]) -> Option<Parts> {
        let (element, count) = (old.ty.scalar(e.ctx), lanes_of(e, old.ty));
        // One lane of an operand that is in parts, or is a legal vector, or is a scalar for all lanes.
        let lane = |operand: usize, index: usize| match operands[operand][..] {
            [whole] if e.ty(whole).is_vector(e.ctx) => e.member(whole, index as u32),
            [scalar] => scalar,
            ref lanes => lanes[index],
        };
        let lane_count = |operand: usize| lanes_of(e, e.ty(old.operands[operand]));
        let row = |first: usize, index| (first..operands.len()).map(|operand| lane(operand, index)).collect::<Parts>();
        let is_lane = |selector: Value, index: usize| e.eq(e.resize(selector, 32), index as u32);

        let lanes: Parts = match old.op {
            Op::Cast(_) if e.ty(old.operands[0]).lanes(e.ctx) != old.ty.lanes(e.ctx) => return None,
            Op::Binary(_)
            | Op::FNeg
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Cast(_)
            | Op::Select
            | Op::Freeze
            | Op::Gep { .. } => (0..count).map(|index| e.like(old, element, &row(0, index))).collect(),
            Op::Call(_) if is_arithmetic_fence(e, old) => {
                let name = format!("{ARITHMETIC_FENCE}{}", element.intrinsic_suffix(e.ctx));
                (0..count)
                    .map(|index| row(1, index))
                    .map(|lane| e.build(|it| it.call_named(&name, element, &lane)))
                    .collect()
            }
            Op::Call(_) => {
                let id = e.called_intrinsic(old).filter(|&id| is_elementwise(id))?;
                (0..count).map(|index| e.flagged(e.call(id, element, &row(1, index)), old.flags)).collect()
            }
            Op::ExtractElement => {
                let (selector, count) = (old.operands[1], lane_count(0));
                smallvec![match e.known_u64(selector) {
                    Some(index) if index < count as u64 => lane(0, index as usize),
                    _ => (1..count).fold(lane(0, 0), |found, at| e.select(is_lane(selector, at), lane(0, at), found)),
                }]
            }
            Op::InsertElement => match (e.known_u64(old.operands[2]), operands[0].clone()) {
                (Some(index), mut lanes) if index < count as u64 => {
                    lanes[index as usize] = old.operands[1];
                    lanes
                }
                _ => {
                    (0..count).map(|at| e.select(is_lane(old.operands[2], at), old.operands[1], lane(0, at))).collect()
                }
            },
            Op::ShuffleVector => {
                let source = |at| match lane(2, at).as_const().and_then(|index| index.as_u64(e.ctx)) {
                    Some(index) => lane(index as usize / lane_count(0), index as usize % lane_count(0)),
                    None => e.poison(element),
                };
                (0..count).map(source).collect()
            }
            Op::Load(_) => {
                let (address, stride) = (e.plain_address(old)?, stride(e, old.ty)?);
                (0..count as u64).map(|index| e.load(element, e.offset(address, index * stride))).collect()
            }
            Op::Store(_) => {
                let (address, stride) = (e.plain_address(old)?, stride(e, e.ty(old.operands[0]))?);
                operands[0]
                    .iter()
                    .zip(0..)
                    .for_each(|(&lane, index)| _ = e.store(lane, e.offset(address, index * stride)));
                return Some(smallvec![e.nothing()]);
            }
            _ => return None,
        };
        let is_whole = old.ty.is_vector(e.ctx) && e.rules.is_legal(e.ctx, old.ty);
        Some(if is_whole { smallvec![e.compose(old.ty, &lanes)] } else { lanes })
    }
}

fn is_arithmetic_fence(e: &Emit<'_>, old: &Old) -> bool {
    e.with(|editor| {
        editor
            .inst(old.id)
            .as_call()
            .and_then(|call| call.callee_name())
            .is_some_and(|name| name.starts_with(ARITHMETIC_FENCE.as_bytes()))
    })
}

fn lanes_of(e: &Emit<'_>, ty: Type) -> usize {
    ty.lanes(e.ctx).unwrap_or(1) as usize
}

/// The bytes from one lane to the next in memory, if lanes are whole bytes. There is no padding between them.
pub(super) fn stride(e: &Emit<'_>, vector: Type) -> Option<u64> {
    let width = e.type_width(vector);
    width.is_multiple_of(8).then_some((width / 8).into())
}
