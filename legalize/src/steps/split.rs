//! `split-integers`: a wide integer lives in 64-bit limbs, the lowest first.

use irtool_ir::{BinaryOp, CastOp, IntPredicate, Op, Type, Value};
use smallvec::smallvec;

use super::Steps;
use super::parts::{Parts, Scheme};
use crate::emit::{Emit, Old};
use crate::rules::{LIMB, MAX_UNROLLED_PRODUCT};

pub(super) struct Limbs;

impl Scheme for Limbs {
    const STEP: Steps = Steps::SPLIT;

    fn part_types(e: &Emit<'_>, ty: Type) -> Vec<Type> {
        vec![Type::I64; limb_count(e, ty)]
    }

    fn take_apart(e: &Emit<'_>, whole: Value) -> Parts {
        e.limbs(whole).into()
    }

    fn put_together(e: &Emit<'_>, ty: Type, parts: &[Value]) -> Value {
        e.join_limbs(ty, parts)
    }

    fn rewrite(e: &Emit<'_>, old: &Old, operands: &[Parts]) -> Option<Parts> {
        use BinaryOp::*;
        let is_split = |ty| e.rules.of_type(e.ctx, ty).contains(Self::STEP);
        let result = |limbs: Parts| match is_split(old.ty) {
            true => limbs[..limb_count(e, old.ty)].into(),
            false => smallvec![e.join_limbs(old.ty, &limbs)],
        };
        let limb_offsets = (0..).step_by(LIMB as usize / 8);
        Some(match (old.op, operands) {
            (Op::Binary(op @ (And | Or | Xor)), [a, b]) => a.iter().zip(b).map(|(&a, &b)| e.binary(op, a, b)).collect(),
            (Op::Binary(Add), [a, b]) => chain(e, a, b, add_with_carry),
            (Op::Binary(Sub), [a, b]) => chain(e, a, b, sub_with_borrow),
            (Op::Binary(Mul), [a, b]) if e.type_width(old.ty) <= MAX_UNROLLED_PRODUCT => multiply(e, a, b),
            (Op::Binary(op @ (Shl | LShr | AShr)), [a, b]) => shift(e, op, a, b[0]),
            (Op::ICmp(predicate), [a, b]) => smallvec![compare(e, predicate, a, b)],
            (Op::Select, [condition, a, b]) => a.iter().zip(b).map(|(&a, &b)| e.select(condition[0], a, b)).collect(),
            (Op::Freeze, [a]) => a.iter().map(|&limb| e.like(old, Type::I64, &[limb])).collect(),
            (Op::Cast(CastOp::BitCast), [a]) if e.ty(old.operands[0]) == old.ty => a.clone(),
            (Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)), [a]) => {
                let signed = op == CastOp::SExt;
                let mut limbs: Parts = match a[..] {
                    [whole] => e.limbs(e.extend(signed, whole, e.width(whole).next_multiple_of(LIMB))).into(),
                    _ => a.clone(),
                };
                let fill = fill(e, signed, &limbs);
                limbs.resize(limbs.len().max(limb_count(e, old.ty)), fill);
                result(limbs)
            }
            (Op::Load(_), _) => {
                let (address, count) = (e.plain_address(old)?, limb_count(e, old.ty));
                limb_offsets.take(count).map(|at| e.load(Type::I64, e.offset(address, at))).collect()
            }
            (Op::Store(_), [value, _]) => {
                let address = e.plain_address(old)?;
                value.iter().zip(limb_offsets).for_each(|(&limb, at)| _ = e.store(limb, e.offset(address, at)));
                smallvec![e.nothing()]
            }
            _ => return None,
        })
    }
}

fn limb_count(e: &Emit<'_>, ty: Type) -> usize {
    e.type_width(ty).div_ceil(LIMB) as usize
}

/// The limbs above a number's own.
fn fill(e: &Emit<'_>, signed: bool, limbs: &[Value]) -> Value {
    limbs.last().filter(|_| signed).map_or(e.zero(Type::I64), |&top| e.ashr(top, LIMB - 1))
}

/// Gives a limb of the result and the carry out, from two limbs and the carry in.
type Link = fn(&Emit<'_>, Value, Value, Value) -> (Value, Value);

fn chain(e: &Emit<'_>, a: &[Value], b: &[Value], link: Link) -> Parts {
    let step = |carry: &mut Value, (&a, &b)| {
        let limb;
        (limb, *carry) = link(e, a, b, *carry);
        Some(limb)
    };
    a.iter().zip(b).scan(e.zero(Type::I64), step).collect()
}

/// The sum of any three limbs, and what it carries: 0, 1 or 2.
fn add_with_carry(e: &Emit<'_>, a: Value, b: Value, c: Value) -> (Value, Value) {
    let add = |a, b| {
        let sum = e.add(a, b);
        (sum, if sum == a || sum == b { e.zero(Type::I64) } else { e.resize(e.ult(sum, a), LIMB) })
    };
    let (partial, first) = add(a, b);
    let (sum, second) = add(partial, c);
    (sum, e.add(first, second))
}

fn sub_with_borrow(e: &Emit<'_>, a: Value, b: Value, borrow: Value) -> (Value, Value) {
    let partial = e.sub(a, b);
    (e.sub(partial, borrow), e.resize(e.or(e.ult(a, b), e.ult(partial, borrow)), LIMB))
}

/// The high limb of the product of two, from their halves.
fn multiply_high(e: &Emit<'_>, a: Value, b: Value) -> Value {
    const HALF: u32 = LIMB / 2;
    let halves = |limb| (e.low_bits(limb, HALF), e.lshr(limb, HALF));
    let ((a0, a1), (b0, b1)) = (halves(a), halves(b));
    let (first_low, first_high) = halves(e.add(e.mul(a1, b0), e.lshr(e.mul(a0, b0), HALF)));
    let second = e.add(e.mul(a0, b1), first_low);
    e.add(e.add(e.mul(a1, b1), first_high), e.lshr(second, HALF))
}

fn multiply(e: &Emit<'_>, a: &[Value], b: &[Value]) -> Parts {
    let mut product: Parts = smallvec![e.zero(Type::I64); a.len()];
    for (row, &a) in a.iter().enumerate() {
        let mut carry = e.zero(Type::I64);
        for (limb, &b) in product[row..].iter_mut().zip(b) {
            let (sum, overflow) = add_with_carry(e, *limb, e.mul(a, b), carry);
            (*limb, carry) = (sum, e.add(multiply_high(e, a, b), overflow));
        }
    }
    product
}

/// Moves whole limbs with one row of selects for each bit of their number, and then bits between neighbours.
fn shift(e: &Emit<'_>, op: BinaryOp, limbs: &[Value], amount: Value) -> Parts {
    let fill = fill(e, op == BinaryOp::AShr, limbs);
    let is_left = op == BinaryOp::Shl;
    // In this order, bits move towards the front.
    let ordered = |mut limbs: Parts| {
        if is_left {
            limbs.reverse();
        }
        limbs
    };
    let at = |limbs: &[Value], index: usize| limbs.get(index).copied().unwrap_or(fill);
    let mut limbs = ordered(limbs.into());
    for distance in (0..limbs.len().next_power_of_two().ilog2()).map(|bit| 1usize << bit) {
        let moves = e.ne(e.and(amount, distance as u32 * LIMB), 0);
        limbs = (0..limbs.len()).map(|index| e.select(moves, at(&limbs, index + distance), limbs[index])).collect();
    }
    let bits = e.and(amount, LIMB - 1);
    let (forth, back) = if is_left { (BinaryOp::Shl, BinaryOp::LShr) } else { (BinaryOp::LShr, BinaryOp::Shl) };
    let limb = |index| e.or(e.binary(forth, limbs[index], bits), shift_by_rest(e, back, at(&limbs, index + 1), bits));
    ordered((0..limbs.len()).map(limb).collect())
}

/// Shifts by the width less `amount`, which may be the whole width. `amount` is below the width, which is not 1.
pub(super) fn shift_by_rest(e: &Emit<'_>, op: BinaryOp, value: Value, amount: Value) -> Value {
    let (ty, width) = (e.ty(value), e.width(value));
    match e.known_u64(amount) {
        Some(0) => e.zero(ty),
        Some(amount) => e.binary(op, value, u64::from(width) - amount),
        None => e.binary(op, e.binary(op, value, 1), e.sub(e.int(ty, width - 1), amount)),
    }
}

fn compare(e: &Emit<'_>, predicate: IntPredicate, a: &[Value], b: &[Value]) -> Value {
    if matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) {
        let difference = a.iter().zip(b).fold(e.zero(Type::I64), |bits, (&a, &b)| e.or(bits, e.xor(a, b)));
        return e.icmp(predicate, difference, 0);
    }
    (1..a.len()).fold(e.icmp(predicate.unsigned(), a[0], b[0]), |below, index| {
        let predicate = if index + 1 == a.len() { predicate } else { predicate.unsigned() };
        e.select(e.eq(a[index], b[index]), below, e.icmp(predicate, a[index], b[index]))
    })
}
