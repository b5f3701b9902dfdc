//! `promote-integers`: an integer of an odd width lives in the next legal one, or in whole limbs, with zeros above it.

use irtool_ir::{BinaryOp, CastOp, Op, Type, Value};
use smallvec::smallvec;

use super::Steps;
use super::parts::{Parts, Scheme};
use crate::emit::{Emit, Old};
use crate::rules::LIMB;

pub(super) struct Promote;

/// The least width from `width` up that is legal or whole limbs.
pub(super) fn promoted(width: u32) -> u32 {
    if width > LIMB { width.next_multiple_of(LIMB) } else { width.next_power_of_two().max(8) }
}

/// The type in which a value of any type lives.
fn container(e: &Emit<'_>, ty: Type) -> Type {
    let is_odd = e.rules.of_type(e.ctx, ty).contains(Promote::STEP);
    if is_odd { e.ctx.int_type(promoted(e.type_width(ty))) } else { ty }
}

impl Scheme for Promote {
    const STEP: Steps = Steps::PROMOTE;

    fn part_types(e: &Emit<'_>, ty: Type) -> Vec<Type> {
        vec![container(e, ty)]
    }

    fn take_apart(e: &Emit<'_>, whole: Value) -> Parts {
        smallvec![e.resize(whole, promoted(e.width(whole)))]
    }

    fn put_together(e: &Emit<'_>, ty: Type, parts: &[Value]) -> Value {
        e.resize(parts[0], e.type_width(ty))
    }

    fn rewrite(e: &Emit<'_>, old: &Old, operands: &[Parts]) -> Option<Parts> {
        use BinaryOp::*;
        let ty = container(e, old.ty);
        let unsigned = |index: usize| operands[index][0];
        let signed = |index: usize| {
            let spare = e.width(unsigned(index)) - e.width(old.operands[index]);
            e.ashr(e.shl(unsigned(index), spare), spare)
        };
        let wrapped = |value| if ty == old.ty { value } else { e.low_bits(value, e.type_width(old.ty)) };
        Some(smallvec![match old.op {
            Op::Binary(op @ (And | Or | Xor | LShr | UDiv | URem)) => e.binary(op, unsigned(0), unsigned(1)),
            Op::Binary(op @ (SDiv | SRem)) => wrapped(e.binary(op, signed(0), signed(1))),
            Op::Binary(AShr) => wrapped(e.ashr(signed(0), unsigned(1))),
            Op::Binary(op) => wrapped(e.binary(op, unsigned(0), unsigned(1))),
            Op::ICmp(predicate) if predicate.is_signed() => e.icmp(predicate, signed(0), signed(1)),
            Op::ICmp(predicate) => e.icmp(predicate, unsigned(0), unsigned(1)),
            Op::Cast(CastOp::ZExt) => e.resize(unsigned(0), e.type_width(ty)),
            Op::Cast(CastOp::Trunc) => wrapped(e.resize(unsigned(0), e.type_width(ty))),
            Op::Cast(CastOp::SExt) => wrapped(e.extend(true, signed(0), e.type_width(ty))),
            Op::Cast(op @ CastOp::SiToFp) => e.cast(op, signed(0), ty),
            Op::Cast(op @ CastOp::UiToFp) => e.cast(op, unsigned(0), ty),
            Op::Cast(op @ (CastOp::FpToSi | CastOp::FpToUi)) => wrapped(e.cast(op, unsigned(0), ty)),
            Op::Cast(CastOp::BitCast) if e.ty(old.operands[0]) == old.ty => unsigned(0),
            Op::Select | Op::Switch => e.like(old, ty, &operands.iter().map(|parts| parts[0]).collect::<Vec<_>>()),
            Op::Freeze => wrapped(e.like(old, ty, &[unsigned(0)])),
            Op::Load(_) => {
                let (address, width) = (e.plain_address(old)?, e.type_width(ty));
                wrapped(pieces(e.type_width(old.ty)).fold(e.zero(ty), |value, (at, bits)| {
                    let piece = e.load(e.ctx.int_type(bits), e.offset(address, (at / 8).into()));
                    e.or(value, e.shl(e.resize(piece, width), at))
                }))
            }
            Op::Store(_) => {
                let address = e.plain_address(old)?;
                for (at, bits) in pieces(e.width(old.operands[0])) {
                    e.store(e.resize(e.lshr(unsigned(0), at), bits), e.offset(address, (at / 8).into()));
                }
                e.nothing()
            }
            _ => return None,
        }])
    }
}

/// The position and the width of each access that covers the bytes of an integer, and no byte more.
fn pieces(width: u32) -> impl Iterator<Item = (u32, u32)> {
    let stored = width.next_multiple_of(8);
    let sizes = [stored / LIMB * LIMB, stored & 32, stored & 16, stored & 8];
    sizes.into_iter().filter(|&bits| bits > 0).scan(0, |at, bits| Some((std::mem::replace(at, *at + bits), bits)))
}
