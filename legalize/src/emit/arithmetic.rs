//! Arithmetic, comparisons and conversions, on scalars and vectors alike.

use irtool_ir::{ApInt, BinaryOp, CastOp, Const, FloatPredicate, IntPredicate, Op, Type, Value};
use irtool_passes::IntResult;

use super::Emit;

/// The second operand of an operation: a value, or a number that takes the type of the first.
pub(crate) trait Operand {
    fn value(self, e: &Emit<'_>, ty: Type) -> Value;
}

impl Operand for Value {
    fn value(self, _: &Emit<'_>, _: Type) -> Value {
        self
    }
}

impl Operand for ApInt {
    fn value(self, e: &Emit<'_>, ty: Type) -> Value {
        e.ctx.const_splat(ty, e.ctx.const_ap_int(self.zext_or_trunc(e.type_width(ty)))).into()
    }
}

macro_rules! number_operands {
    ($($number:ty),*) => {$(
        impl Operand for $number {
            fn value(self, e: &Emit<'_>, ty: Type) -> Value {
                e.ctx.const_int(ty, self.into()).into()
            }
        }
    )*};
}

number_operands!(i32, u32, u64);

macro_rules! binary_methods {
    ($($method:ident $op:ident),*) => {$(
        pub(crate) fn $method(&self, lhs: Value, rhs: impl Operand) -> Value {
            self.binary(BinaryOp::$op, lhs, rhs)
        }
    )*};
}

macro_rules! compare_methods {
    ($($method:ident $predicate:ident),*) => {$(
        pub(crate) fn $method(&self, lhs: Value, rhs: impl Operand) -> Value {
            self.icmp(IntPredicate::$predicate, lhs, rhs)
        }
    )*};
}

impl Emit<'_> {
    /// The bits in a scalar, or in each lane of a vector.
    pub(crate) fn type_width(&self, ty: Type) -> u32 {
        ty.scalar(self.ctx).size_in_bits(self.ctx).map_or(1, |bits| bits as u32)
    }

    pub(crate) fn width(&self, value: Value) -> u32 {
        self.type_width(self.ty(value))
    }

    /// The integer type of `width` bits, with as many lanes as `model` has.
    pub(crate) fn int_like(&self, model: Value, width: u32) -> Type {
        self.ty(model).with_scalar(self.ctx, self.ctx.int_type(width))
    }

    pub(crate) fn int(&self, ty: Type, value: impl Operand) -> Value {
        value.value(self, ty)
    }

    pub(crate) fn float(&self, ty: Type, value: f64) -> Value {
        self.ctx.const_float(ty, value).into()
    }

    /// The number in every lane of an integer constant. An undefined one is taken to be zero.
    pub(crate) fn known(&self, value: Value) -> Option<ApInt> {
        let scalar = value.as_const()?.splat_value(self.ctx)?;
        match scalar.is_undefined(self.ctx) {
            true => scalar.ty(self.ctx).int_width(self.ctx).map(|width| ApInt::new(width, 0)),
            false => scalar.as_int(self.ctx).cloned(),
        }
    }

    pub(crate) fn known_u64(&self, value: Value) -> Option<u64> {
        self.known(value)?.to_u64()
    }

    pub(crate) fn binary(&self, op: BinaryOp, lhs: Value, rhs: impl Operand) -> Value {
        use BinaryOp::*;
        let ty = self.ty(lhs);
        let rhs = rhs.value(self, ty);
        match (op, self.known(lhs), self.known(rhs)) {
            (_, Some(a), Some(b)) => self.int(ty, IntResult::number(op, &a, &b)),
            (Add | Mul | And | Or | Xor, Some(_), None) => self.binary(op, rhs, lhs),
            (Shl | LShr | AShr, Some(a), _) if a.is_zero() => self.zero(ty),
            (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(b)) if b.is_zero() => lhs,
            (Mul | And, _, Some(b)) if b.is_zero() => self.zero(ty),
            (And, _, Some(b)) if b.is_all_ones() => lhs,
            (Mul, _, Some(b)) if b.to_u64() == Some(1) => lhs,
            (URem, _, Some(b)) if b.count_ones() == 1 => self.and(lhs, self.sub(rhs, 1)),
            _ => self.build(|builder| builder.binary(op, lhs, rhs)),
        }
    }

    binary_methods!(add Add, sub Sub, mul Mul, urem URem, shl Shl, lshr LShr, ashr AShr, and And, or Or, xor Xor);

    pub(crate) fn not(&self, value: Value) -> Value {
        self.xor(value, -1)
    }

    pub(crate) fn neg(&self, value: Value) -> Value {
        self.sub(self.zero(self.ty(value)), value)
    }

    /// The low `bits` bits of a value, with zeros above.
    pub(crate) fn low_bits(&self, value: Value, bits: u32) -> Value {
        self.and(value, ApInt::new(bits, -1))
    }

    pub(crate) fn icmp(&self, predicate: IntPredicate, lhs: Value, rhs: impl Operand) -> Value {
        let rhs = rhs.value(self, self.ty(lhs));
        let known = match (self.known(lhs), self.known(rhs)) {
            (Some(a), Some(b)) => Some(a.compare(predicate, &b)),
            (_, Some(b)) if predicate == IntPredicate::Ult && b.is_zero() => Some(false),
            _ => (predicate == IntPredicate::Ult && lhs == rhs).then_some(false),
        };
        match known {
            Some(holds) => self.int(self.int_like(lhs, 1), u32::from(holds)),
            None => self.build(|builder| builder.icmp(predicate, lhs, rhs)),
        }
    }

    compare_methods!(eq Eq, ne Ne, ult Ult, ugt Ugt, uge Uge, slt Slt);

    pub(crate) fn fcmp(&self, predicate: FloatPredicate, lhs: Value, rhs: Value) -> Value {
        self.build(|builder| builder.fcmp(predicate, lhs, rhs))
    }

    pub(crate) fn select(&self, condition: Value, if_true: Value, if_false: Value) -> Value {
        match self.known(condition) {
            Some(known) if known.is_zero() => if_false,
            Some(_) => if_true,
            None if if_true == if_false => if_true,
            None => self.build(|builder| builder.select(condition, if_true, if_false)),
        }
    }

    /// Any conversion. A value that has the type already is returned as it is.
    pub(crate) fn cast(&self, op: CastOp, value: Value, ty: Type) -> Value {
        self.build(|builder| builder.cast(op, value, ty))
    }

    pub(crate) fn bitcast(&self, value: Value, ty: Type) -> Value {
        let undone = |cast: Const| match cast.as_expr(self.ctx).map(|expr| (expr.op(), expr.operands()))? {
            (Op::Cast(CastOp::BitCast), &[inner]) if inner.ty(self.ctx) == ty => Some(inner.into()),
            _ => None,
        };
        value.as_const().and_then(undone).unwrap_or_else(|| self.cast(CastOp::BitCast, value, ty))
    }

    /// The bits of a float, or of each lane of a vector, as an integer.
    pub(crate) fn bits_of(&self, value: Value) -> Value {
        self.bitcast(value, self.int_like(value, self.width(value)))
    }

    /// An integer truncated or zero-extended to `width` bits.
    pub(crate) fn resize(&self, value: Value, width: u32) -> Value {
        self.extend(false, value, width)
    }

    /// An integer truncated or extended to `width` bits.
    pub(crate) fn extend(&self, signed: bool, value: Value, width: u32) -> Value {
        let ty = self.int_like(value, width);
        match (self.known(value), signed) {
            (Some(known), true) => self.int(ty, known.sext_or_trunc(width)),
            (Some(known), false) => self.int(ty, known),
            (None, true) => self.build(|builder| builder.sext_or_trunc(value, ty)),
            (None, false) => self.build(|builder| builder.zext_or_trunc(value, ty)),
        }
    }
}
