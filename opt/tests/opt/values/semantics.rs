//! What each operation means, from LLVM's reference, written apart from the code that is held to it.

use irtool_ir::{BinaryOp, CastOp, Flags, IntPredicate, Intrinsic};
use irtool_opt::rules::Operation;

#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    /// The bits and the width.
    Int(u64, u32),
    /// A `float` or a `double`.
    Float(f64),
    Poison,
    /// Undefined behaviour.
    Undefined,
}

pub(super) fn int(value: i64, width: u32) -> Value {
    Value::Int(value as u64 & ((1 << width) - 1), width)
}

pub(super) fn signed(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

fn unless(is_poison: bool, value: Value) -> Value {
    if is_poison { Value::Poison } else { value }
}

/// Whether an exact result is out of range as unsigned, and as signed.
fn wraps(unsigned: i64, signed: i64, width: u32) -> [bool; 2] {
    [!(0..1 << width).contains(&unsigned), !(-1 << (width - 1)..1 << (width - 1)).contains(&signed)]
}

fn breaks(flags: Flags, [unsigned, signed]: [bool; 2]) -> bool {
    unsigned && flags.contains(Flags::NUW) || signed && flags.contains(Flags::NSW)
}

fn exact(op: BinaryOp, a: i64, b: i64) -> i64 {
    match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        _ => a * b,
    }
}

fn on_two_ints(operation: Operation, flags: Flags, result: u32, [a, b]: [u64; 2], width: u32) -> Value {
    use {BinaryOp::*, IntPredicate::*, Intrinsic::*};
    let (sa, sb, a, b) = (signed(a, width), signed(b, width), a as i64, b as i64);
    let is_exact = flags.contains(Flags::EXACT);
    let (value, is_poison) = match operation {
        Operation::Binary(op) => match op {
            Add | Sub | Mul => (exact(op, a, b), breaks(flags, wraps(exact(op, a, b), exact(op, sa, sb), width))),
            UDiv | URem | SDiv | SRem if b == 0 => return Value::Undefined,
            SDiv | SRem if sb == -1 && sa == -1 << (width - 1) => return Value::Undefined,
            UDiv => (a / b, is_exact && a % b != 0),
            SDiv => (sa / sb, is_exact && sa % sb != 0),
            URem => (a % b, false),
            SRem => (sa % sb, false),
            Shl | LShr | AShr if b >= width.into() => return Value::Poison,
            Shl => (a << b, breaks(flags, wraps(a << b, sa << b, width))),
            LShr => (a >> b, is_exact && a >> b << b != a),
            AShr => (sa >> b, is_exact && a >> b << b != a),
            And => (a & b, false),
            Or => (a | b, flags.contains(Flags::DISJOINT) && a & b != 0),
            _ => (a ^ b, false),
        },
        Operation::ICmp(predicate) => {
            let order = if matches!(predicate, Slt | Sle | Sgt | Sge) { sa.cmp(&sb) } else { a.cmp(&b) };
            let holds = match predicate {
                Eq => order.is_eq(),
                Ne => order.is_ne(),
                Ult | Slt => order.is_lt(),
                Ule | Sle => order.is_le(),
                Ugt | Sgt => order.is_gt(),
                Uge | Sge => order.is_ge(),
            };
            (holds.into(), false)
        }
        Operation::Overflows(op, is_signed) => {
            (wraps(exact(op, a, b), exact(op, sa, sb), width)[usize::from(is_signed)].into(), false)
        }
        Operation::Call(Smax) => (sa.max(sb), false),
        Operation::Call(Smin) => (sa.min(sb), false),
        Operation::Call(Umax) => (a.max(b), false),
        Operation::Call(Umin) => (a.min(b), false),
        Operation::Call(UsubSat) => ((a - b).max(0), false),
        Operation::Call(Scmp) => ((sa - sb).signum(), false),
        Operation::Call(Ucmp) => ((a - b).signum(), false),
        _ => panic!("{operation:?} has no meaning here"),
    };
    unless(is_poison, int(value, result))
}

fn on_floats(operation: Operation, a: f64, b: f64) -> f64 {
    match operation {
        Operation::Binary(BinaryOp::FAdd) => a + b,
        Operation::Binary(BinaryOp::FSub) => a - b,
        Operation::Binary(BinaryOp::FMul) => a * b,
        Operation::Binary(BinaryOp::FDiv) => a / b,
        Operation::FNeg => -a,
        Operation::Call(Intrinsic::Fabs) => a.abs(),
        Operation::Cast(CastOp::FpExt | CastOp::FpTrunc) => a,
        _ => panic!("{operation:?} has no meaning here"),
    }
}

/// A number in the format of this many bits. The one of 16 stands for any that is narrower than `float`.
pub(super) fn float(value: f64, width: u32) -> Value {
    Value::Float(match width {
        16 if !value.is_nan() => f32::from_bits((value as f32).to_bits() & !0xffff).into(),
        32 => (value as f32).into(),
        _ => value,
    })
}

/// The result, of `width` bits, of an operation.
pub(super) fn apply(operation: Operation, flags: Flags, width: u32, operands: &[Value]) -> Value {
    use Value::*;
    let divides = matches!(operation, Operation::Binary(op) if op.is_int_division());
    match (operation, operands) {
        (_, [Undefined, ..] | [_, Undefined, ..] | [_, _, Undefined]) => Undefined,
        (Operation::Select, &[Int(condition, _), a, b]) => [b, a][condition as usize],
        (_, [_, Poison | Int(0, _)]) if divides => Undefined,
        (Operation::Binary(BinaryOp::SDiv | BinaryOp::SRem), &[Poison, Int(b, _)]) if signed(b, width) == -1 => {
            Undefined
        }
        (_, [Poison, ..] | [_, Poison, ..] | [_, _, Poison]) => Poison,
        (_, &[Int(a, from), Int(b, _)]) => on_two_ints(operation, flags, width, [a, b], from),
        (Operation::Call(Intrinsic::Fshl), &[Int(a, _), Int(b, _), Int(amount, _)]) => {
            int(((a << width | b) << (amount % u64::from(width)) >> width) as i64, width)
        }
        (_, &[Int(a, from)]) => match (operation, signed(a, from)) {
            (Operation::Cast(CastOp::Trunc), sa) => unless(breaks(flags, wraps(a as i64, sa, width)), int(sa, width)),
            (Operation::Cast(CastOp::ZExt), sa) => unless(flags.contains(Flags::NNEG) && sa < 0, Int(a, width)),
            (Operation::Cast(CastOp::SExt), sa) => int(sa, width),
            (Operation::Cast(CastOp::SiToFp), sa) => float(sa as f64, width),
            (Operation::Cast(CastOp::UiToFp), _) => float(a as f64, width),
            (Operation::Call(Intrinsic::Abs), sa) => int(sa.abs(), width),
            (Operation::Call(Intrinsic::Ctlz), _) => Int((a.leading_zeros() - (64 - width)).into(), width),
            (Operation::Call(Intrinsic::Cttz), _) => Int(a.trailing_zeros().min(width).into(), width),
            (Operation::Call(Intrinsic::Ctpop), _) => Int(a.count_ones().into(), width),
            _ => panic!("{operation:?} has no meaning here"),
        },
        (Operation::FCmp(predicate), &[Float(a), Float(b)]) => Int(predicate.holds(a.partial_cmp(&b)).into(), 1),
        (_, &([Float(a), Float(b)] | [Float(a @ b)])) => {
            let result = on_floats(operation, a, b);
            unless(flags.contains(Flags::NNAN) && [a, b, result].iter().any(|x| x.is_nan()), float(result, width))
        }
        _ => panic!("{operation:?} does not take {operands:?}"),
    }
}
