//! `ldexp` and `frexp` on floats of up to 64 bits, exactly, with no library and no wider type than `float`.

use irtool_ir::{BuildError, Builder, FloatPredicate, IntPredicate, Intrinsic, Type, Value};

/// `float` or `double`, or a vector of one of them.
#[derive(Clone, Copy)]
pub(super) struct Format {
    float: Type,
    /// The integers that are as wide, and those of exponents.
    bits: Type,
    exponent: Type,
    fraction: i32,
    bias: i32,
}

impl Format {
    /// The format in which values of a type are worked on.
    pub(super) fn of(b: &Builder<'_>, ty: Type) -> Option<Self> {
        let like = |scalar| ty.with_scalar(b.context(), scalar);
        let (float, bits, fraction, bias) = match ty.scalar(b.context()) {
            Type::HALF | Type::BFLOAT | Type::FLOAT => (Type::FLOAT, Type::I32, 23, 127),
            Type::DOUBLE => (Type::DOUBLE, Type::I64, 52, 1023),
            _ => return None,
        };
        Some(Self { float: like(float), bits: like(bits), exponent: like(Type::I32), fraction, bias })
    }

    /// Two to a power that is in the range of normal numbers.
    fn power(self, b: &mut Builder<'_>, exponent: Value) -> Result<Value, BuildError> {
        let ctx = b.context();
        let biased = b.add(exponent, ctx.const_int(self.exponent, self.bias.into()))?;
        let field = b.zext(biased, self.bits)?;
        let bits = b.shl(field, ctx.const_int(self.bits, self.fraction.into()))?;
        b.bitcast(bits, self.float)
    }

    /// Multiplies three times. The first two stop short of the subnormal numbers unless the result is to be zero, so
    /// that it is rounded once.
    pub(super) fn ldexp(self, b: &mut Builder<'_>, x: Value, mut exponent: Value) -> Result<Value, BuildError> {
        let (ctx, ty) = (b.context(), b.type_of(x));
        let int = |value: i32| ctx.const_int(self.exponent, value.into());
        let (least, greatest) = (int(1 - self.bias), int(self.bias));
        let mut scaled = b.fpext(x, self.float)?;
        for is_last in [false, false, true] {
            let is_below = b.icmp(IntPredicate::Slt, exponent, least)?;
            let is_above = b.icmp(IntPredicate::Sgt, exponent, greatest)?;
            let step = b.select(is_above, greatest, if is_last { exponent } else { int(0).into() })?;
            let step = b.select(is_below, if is_last { least } else { int(2 - self.bias + self.fraction) }, step)?;
            let factor = self.power(b, step)?;
            scaled = b.fmul(scaled, factor)?;
            if !is_last {
                exponent = b.sub(exponent, step)?;
            }
        }
        b.fptrunc(scaled, ty)
    }

    /// The fraction and the exponent. A zero, an infinity and a NaN are their own fraction.
    pub(super) fn frexp(self, b: &mut Builder<'_>, x: Value) -> Result<[Value; 2], BuildError> {
        let (ctx, ty) = (b.context(), b.type_of(x));
        let float = |value| ctx.const_float(self.float, value);
        let int = |value: i32| ctx.const_int(self.exponent, value.into());
        let field = |value: i32| ctx.const_int(self.bits, i128::from(value) << self.fraction);
        let two_to = |exponent: i32| float(f64::from_bits(u64::from((1023 + exponent).unsigned_abs()) << 52));
        let wide = b.fpext(x, self.float)?;
        let magnitude = b.call_intrinsic(Intrinsic::Fabs, &[self.float], self.float, &[wide])?;
        let is_subnormal = b.fcmp(FloatPredicate::Olt, magnitude, two_to(1 - self.bias))?;
        let factor = b.select(is_subnormal, two_to(self.fraction), float(1.0))?;
        let normal = b.fmul(wide, factor)?;
        let bits = b.bitcast(normal, self.bits)?;

        let biased = b.and(bits, field(2 * self.bias + 1))?;
        let rest = b.xor(bits, biased)?;
        let fraction = b.or(rest, field(self.bias - 1))?;
        let fraction = b.bitcast(fraction, self.float)?;
        let fraction = b.fptrunc(fraction, ty)?;
        let biased = b.lshr(biased, ctx.const_int(self.bits, self.fraction.into()))?;
        let biased = b.trunc(biased, self.exponent)?;
        let bias = b.select(is_subnormal, int(self.bias - 1 + self.fraction), int(self.bias - 1))?;
        let exponent = b.sub(biased, bias)?;

        let is_finite = b.fcmp(FloatPredicate::Olt, magnitude, float(f64::INFINITY))?;
        let is_not_zero = b.fcmp(FloatPredicate::One, magnitude, float(0.0))?;
        let is_ordinary = b.and(is_finite, is_not_zero)?;
        Ok([b.select(is_ordinary, fraction, x)?, b.select(is_ordinary, exponent, int(0))?])
    }
}
