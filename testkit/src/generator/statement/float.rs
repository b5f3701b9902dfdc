//! Statements on floats: only operations with one right result, and no way to see the sign or payload of a NaN.

use irtool_ir::{BinaryOp, CastOp, FloatPredicate, Intrinsic, Type, Value};

use crate::generator::function::Writer;
use crate::generator::types::width;
use crate::generator::{Built, Feature};

#[rustfmt::skip]
const INTRINSICS: &[Intrinsic] = {
    use Intrinsic::*;
    &[
        Fabs, Copysign, Sqrt, Fma, Floor, Ceil, Trunc, Rint, Nearbyint, Round, Roundeven, Minnum, Maxnum,
        Minimum, Maximum, Minimumnum, Maximumnum, IsFpclass, FptosiSat, FptouiSat, Frexp, Ldexp,
    ]
};

impl Writer<'_, '_> {
    fn float_type(&self) -> Type {
        self.type_pool.shaped(self.ctx, &self.rng, self.type_pool.float(&self.rng))
    }

    fn float(&self, ty: Type, value: f64) -> Value {
        self.ctx.const_float(ty, value).into()
    }

    /// Whether division and square roots are correctly rounded, which OpenCL demands only of `double`.
    fn divides_exactly(&self, ty: Type) -> bool {
        !self.has(Feature::Kernel) || ty.scalar(self.ctx) == Type::DOUBLE
    }

    /// Adding zero makes -0 into +0, for the operations that may give either.
    pub(super) fn without_zero_sign(&mut self, value: Value) -> Built {
        let zero = self.float(self.b.type_of(value), 0.0);
        self.b.fadd(value, zero)
    }

    pub(super) fn float_arithmetic(&mut self) -> Built<()> {
        use BinaryOp::*;
        let ty = self.float_type();
        let [a, b] = self.values_of(ty)?;
        let result = match self.rng.below(8) {
            0 => self.b.fneg(a)?,
            1 | 2 => self.b.fcmp(self.rng.pick(FloatPredicate::ALL), a, b)?,
            3 if self.divides_exactly(ty) => self.b.fdiv(a, b)?,
            4 if !self.has(Feature::Kernel) => self.b.frem(a, b)?,
            _ => self.b.binary(self.rng.pick(&[FAdd, FSub, FMul]), a, b)?,
        };
        self.keep(result)
    }

    pub(super) fn float_cast(&mut self) -> Built<()> {
        let (ctx, ty) = (self.ctx, self.float_type());
        let (integer, is_signed) = (ty.with_scalar(ctx, self.type_pool.int(&self.rng)), self.rng.one_in(2));
        let result = match self.rng.below(5) {
            0 => {
                let (value, to) = (self.value(ty)?, ty.with_scalar(ctx, self.type_pool.float(&self.rng)));
                self.b.cast(if width(ctx, to) < width(ctx, ty) { CastOp::FpTrunc } else { CastOp::FpExt }, value, to)?
            }
            1 | 2 => {
                let value = self.value(integer)?;
                self.b.cast(if is_signed { CastOp::SiToFp } else { CastOp::UiToFp }, value, ty)?
            }
            _ => {
                let bound = 2f64.powi((width(ctx, integer) - u32::from(is_signed)) as i32);
                let value = self.value(ty)?;
                let value = self.within(value, if is_signed { -bound } else { -1.0 }, bound)?;
                self.b.cast(if is_signed { CastOp::FpToSi } else { CastOp::FpToUi }, value, integer)?
            }
        };
        self.keep(result)
    }

    /// A float that is strictly between two bounds, or else a half.
    fn within(&mut self, value: Value, low: f64, high: f64) -> Built {
        let ty = self.b.type_of(value);
        let is_above = self.b.fcmp(FloatPredicate::Ogt, value, self.float(ty, low))?;
        let is_below = self.b.fcmp(FloatPredicate::Olt, value, self.float(ty, high))?;
        let is_within = self.b.and(is_above, is_below)?;
        self.b.select(is_within, value, self.float(ty, 0.5))
    }

    pub(super) fn float_intrinsic(&mut self) -> Built<()> {
        use Intrinsic::*;
        let (ctx, ty, intrinsic) = (self.ctx, self.float_type(), self.rng.pick(INTRINSICS));
        let (a, exponents) = (self.value(ty)?, ty.with_scalar(ctx, Type::I32));
        let result = match intrinsic {
            Sqrt if !self.divides_exactly(ty) => a,
            Copysign => {
                let sign = self.value(ty)?;
                let sign = self.without_nan(sign)?;
                self.intrinsic(Copysign, &[a, sign])?
            }
            Fma => {
                let [b, c] = self.values_of(ty)?;
                self.intrinsic(Fma, &[a, b, c])?
            }
            Minnum | Maxnum | Minimum | Maximum | Minimumnum | Maximumnum => {
                let b = self.value(ty)?;
                let extreme = self.intrinsic(intrinsic, &[a, b])?;
                if matches!(intrinsic, Minnum | Maxnum) { self.without_zero_sign(extreme)? } else { extreme }
            }
            IsFpclass => {
                let classes = self.rng.below(256) << 2 | self.rng.pick(&[0, 0b11]);
                let args = [a, self.int(Type::I32, classes)];
                self.b.call_intrinsic(IsFpclass, &[ty], ty.with_scalar(ctx, Type::I1), &args)?
            }
            FptosiSat | FptouiSat => {
                let integer = ty.with_scalar(ctx, self.type_pool.int(&self.rng));
                self.b.call_intrinsic(intrinsic, &[integer, ty], integer, &[a])?
            }
            // The exponent of an infinity or a NaN is unspecified.
            Frexp => {
                let finite = self.within(a, f64::NEG_INFINITY, f64::INFINITY)?;
                self.b.call_intrinsic(Frexp, &[ty, exponents], ctx.struct_type(&[ty, exponents], false), &[finite])?
            }
            Ldexp => {
                let exponent = self.value(exponents)?;
                let exponent = self.b.srem(exponent, self.int(exponents, self.rng.pick(&[20, 300, 3000])))?;
                self.b.call_intrinsic(Ldexp, &[ty, exponents], ty, &[a, exponent])?
            }
            _ => self.intrinsic(intrinsic, &[a])?,
        };
        self.keep(result)
    }
}
