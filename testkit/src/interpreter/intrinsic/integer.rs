//! The intrinsics on integers, one lane at a time.

use irtool_ir::BinaryOp::{Add, And, Mul, Or, Shl, Sub, URem};
use irtool_ir::{ApInt, BinaryOp, IntPredicate, Intrinsic};

use crate::interpreter::operation::truth;
use crate::interpreter::value::total;
use crate::interpreter::{Fault, Result};

/// Member `part` of the result, which has `width` bits; `None` is poison.
pub(super) fn compute(intrinsic: Intrinsic, [a, b, c]: [&ApInt; 3], part: usize, width: u32) -> Result<Option<ApInt>> {
    use IntPredicate::{Sgt, Slt, Ugt, Ult};
    use Intrinsic::*;
    let number = |value: u32| ApInt::new(width, value.into());
    let prefer = |predicate| if a.compare(predicate, b) { a.clone() } else { b.clone() };
    let order = |greater, less| ApInt::new(width, i128::from(a.compare(greater, b)) - i128::from(a.compare(less, b)));
    let checked = |op, signed| if part == 0 { total(op, a, b) } else { truth(a.overflows(op, b, signed)) };
    let funnel_amount = || total(URem, &c.zext_or_trunc(width + 32), &ApInt::new(width + 32, width.into())).to_u64();
    let funnel = |left: u32| total(Or, &a.shl(left), &b.lshr(width - left));
    Ok(Some(match intrinsic {
        Abs if !b.is_zero() && *a == ApInt::signed_min(width) => return Ok(None),
        Abs if a.is_negative() => total(Sub, &number(0), a),
        Abs => a.clone(),
        Smax => prefer(Sgt),
        Smin => prefer(Slt),
        Umax => prefer(Ugt),
        Umin => prefer(Ult),
        Scmp => order(Sgt, Slt),
        Ucmp => order(Ugt, Ult),
        Ctlz | Cttz if a.is_zero() && !b.is_zero() => return Ok(None),
        Ctlz => number(a.leading_zeros()),
        Cttz => number(a.trailing_zeros()),
        Ctpop => number(a.count_ones()),
        Bswap => reverse_bytes(a, |byte| byte),
        Bitreverse => {
            let whole = a.zext_or_trunc(width.next_multiple_of(8));
            reverse_bytes(&whole, u8::reverse_bits).lshr(whole.width() - width).zext_or_trunc(width)
        }
        Fshl => funnel(funnel_amount().unwrap_or(0) as u32),
        Fshr => funnel(width - funnel_amount().unwrap_or(0) as u32),
        SaddWithOverflow => checked(Add, true),
        UaddWithOverflow => checked(Add, false),
        SsubWithOverflow => checked(Sub, true),
        UsubWithOverflow => checked(Sub, false),
        SmulWithOverflow => checked(Mul, true),
        UmulWithOverflow => checked(Mul, false),
        SaddSat => return Ok(saturating(Add, a, b, true)),
        UaddSat => return Ok(saturating(Add, a, b, false)),
        SsubSat => return Ok(saturating(Sub, a, b, true)),
        UsubSat => return Ok(saturating(Sub, a, b, false)),
        SshlSat => return Ok(saturating(Shl, a, b, true)),
        UshlSat => return Ok(saturating(Shl, a, b, false)),
        // A mask narrower than the pointer leaves the bits above it.
        Ptrmask => total(And, a, &b.not().zext_or_trunc(width).not()),
        _ => return Err(Fault::unsupported(intrinsic)),
    }))
}

fn reverse_bytes(value: &ApInt, each: fn(u8) -> u8) -> ApInt {
    ApInt::from_le_bytes(value.width(), &value.to_le_bytes().into_iter().rev().map(each).collect::<Vec<_>>())
}

fn saturating(op: BinaryOp, a: &ApInt, b: &ApInt, signed: bool) -> Option<ApInt> {
    let wrapped = a.binary(op, b)?;
    // A signed result that overflows has, exactly, the sign of the first operand.
    Some(match (a.overflows(op, b, signed), signed) {
        (false, _) => wrapped,
        (true, true) if a.is_negative() => ApInt::signed_min(a.width()),
        (true, true) => ApInt::signed_max(a.width()),
        (true, false) => ApInt::new(a.width(), if op == Sub { 0 } else { -1 }),
    })
}
