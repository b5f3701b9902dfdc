//! Statements on integers and on vectors of them, with operands that are guarded against undefined results.

use irtool_ir::BinaryOp::*;
use irtool_ir::{ApInt, Const, Flags, IntPredicate, Intrinsic, Type, Value};

use crate::generator::Built;
use crate::generator::function::Writer;
use crate::generator::types::width;

#[rustfmt::skip]
const INTRINSICS: &[Intrinsic] = {
    use Intrinsic::*;
    &[
        Abs, Smin, Smax, Umin, Umax, Scmp, Ucmp, Ctpop, Ctlz, Cttz, Bswap, Bitreverse, Fshl, Fshr,
        SaddSat, UaddSat, SsubSat, UsubSat, SshlSat, UshlSat,
        SaddWithOverflow, UaddWithOverflow, SsubWithOverflow, UsubWithOverflow, SmulWithOverflow, UmulWithOverflow,
    ]
};

impl Writer<'_, '_> {
    pub(super) fn int_arithmetic(&mut self) -> Built<()> {
        let [a, b] = self.values_of(self.int_type())?;
        let result = self.b.binary(self.rng.pick(&[Add, Add, Sub, Sub, Mul, Mul, And, Or, Xor]), a, b)?;
        self.keep(result)
    }

    pub(super) fn int_division(&mut self) -> Built<()> {
        let (ctx, ty) = (self.ctx, self.int_type());
        let (width, [a, b]) = (width(ctx, ty), self.values_of(ty)?);
        // The only signed `i1` that is not zero is -1, which overflows.
        let op = self.rng.pick(&[UDiv, URem, SDiv, SRem][..if width == 1 { 2 } else { 4 }]);
        let is_signed = matches!(op, SDiv | SRem);
        if width > 4 && self.rng.one_in(4) {
            let divisor = self.int(ty, self.rng.pick(&[2, 3, 7, 8, 10, -2, -5]));
            let result = self.b.binary(op, a, divisor)?;
            return self.keep(result);
        }
        let b = self.b.binary(if is_signed { AShr } else { LShr }, b, self.constant_amount(ty))?;
        let mut is_bad = self.b.icmp(IntPredicate::Eq, b, self.int(ty, 0))?;
        if is_signed {
            let least = ctx.const_splat(ty, ctx.const_ap_int(ApInt::signed_min(width)));
            let is_least = self.b.icmp(IntPredicate::Eq, a, least)?;
            let is_minus_one = self.b.icmp(IntPredicate::Eq, b, self.int(ty, -1))?;
            let overflows = self.b.and(is_least, is_minus_one)?;
            is_bad = self.b.or(is_bad, overflows)?;
        }
        let divisor = self.b.select(is_bad, self.int(ty, 1), b)?;
        let result = self.b.binary(op, a, divisor)?;
        self.keep(result)
    }

    fn constant_amount(&self, ty: Type) -> Value {
        self.int(ty, self.rng.below(width(self.ctx, ty).into()))
    }

    /// A shift amount that is below the width.
    fn amount(&mut self, ty: Type) -> Built {
        if self.rng.one_in(3) {
            return Ok(self.constant_amount(ty));
        }
        let value = self.value(ty)?;
        self.b.urem(value, self.int(ty, width(self.ctx, ty)))
    }

    pub(super) fn int_shift(&mut self) -> Built<()> {
        let (ty, op) = (self.int_type(), self.rng.pick(&[Shl, LShr, AShr]));
        let [a, b] = self.values_of(ty)?;
        if !self.rng.one_in(4) {
            let amount = self.amount(ty)?;
            let result = self.b.binary(op, a, amount)?;
            return self.keep(result);
        }
        // As an optimiser leaves it: the shift may be poison, but is then not selected.
        let width = width(self.ctx, ty);
        let amount = self.b.and(b, self.int(ty, 2 * width.next_power_of_two() - 1))?;
        let shifted = self.b.binary(op, a, amount)?;
        let is_in_range = self.b.icmp(IntPredicate::Ult, amount, self.int(ty, width))?;
        let result = self.b.select(is_in_range, shifted, b)?;
        self.keep(result)
    }

    /// An operation whose operands are made to keep the promise of its flag.
    pub(super) fn int_with_flags(&mut self) -> Built<()> {
        let ty = self.int_type();
        let [a, b] = self.values_of(ty)?;
        let (one, amount, mask) = (self.int(ty, 1), self.constant_amount(ty), self.constant(ty));
        let (op, flags, a, b) = match self.rng.below(6) {
            0 | 1 if width(self.ctx, ty) > 1 => {
                let (shift, op, flag) =
                    self.rng.pick(&[(LShr, Add, Flags::NUW), (AShr, Add, Flags::NSW), (AShr, Sub, Flags::NSW)]);
                (op, flag, self.b.binary(shift, a, one)?, self.b.binary(shift, b, one)?)
            }
            2 => (Shl, Flags::NUW, self.b.lshr(a, amount)?, amount),
            3 => (Shl, Flags::NSW, self.b.ashr(a, amount)?, amount),
            4 => (self.rng.pick(&[LShr, AShr]), Flags::EXACT, self.b.shl(a, amount)?, amount),
            _ => {
                let others = self.b.not(mask)?;
                (Or, Flags::DISJOINT, self.b.and(a, mask)?, self.b.and(b, others)?)
            }
        };
        let result = self.b.with_flags(flags).binary(op, a, b)?;
        self.keep(result)
    }

    pub(super) fn int_comparison(&mut self) -> Built<()> {
        let [a, b] = self.values_of(self.int_type())?;
        let result = self.b.icmp(self.rng.pick(IntPredicate::ALL), a, b)?;
        self.keep(result)
    }

    pub(super) fn int_cast(&mut self) -> Built<()> {
        let from = self.int_type();
        let (value, to) = (self.value(from)?, from.with_scalar(self.ctx, self.type_pool.int(&self.rng)));
        let result = match self.rng.one_in(2) {
            true => self.b.sext_or_trunc(value, to)?,
            false => self.b.zext_or_trunc(value, to)?,
        };
        self.keep(result)
    }

    pub(super) fn int_intrinsic(&mut self) -> Built<()> {
        use Intrinsic::*;
        let (ctx, intrinsic) = (self.ctx, self.rng.pick(INTRINSICS));
        let mut ty = self.int_type();
        if intrinsic == Bswap {
            ty = ty.with_scalar(ctx, ctx.int_type(width(ctx, ty).next_multiple_of(16)));
        }
        let a = self.value(ty)?;
        let result = match intrinsic {
            Ctpop | Bswap | Bitreverse => self.intrinsic(intrinsic, &[a])?,
            Ctlz | Cttz if self.rng.one_in(3) => {
                let count = self.intrinsic(intrinsic, &[a, Const::TRUE.into()])?;
                let is_zero = self.b.icmp(IntPredicate::Eq, a, self.int(ty, 0))?;
                self.b.select(is_zero, self.constant(ty), count)?
            }
            Abs | Ctlz | Cttz => self.intrinsic(intrinsic, &[a, Const::FALSE.into()])?,
            Fshl | Fshr => {
                let [b, amount] = self.values_of(ty)?;
                self.intrinsic(intrinsic, &[a, b, amount])?
            }
            SshlSat | UshlSat => {
                let amount = self.amount(ty)?;
                self.intrinsic(intrinsic, &[a, amount])?
            }
            Scmp | Ucmp => {
                let order = Some(self.type_pool.int(&self.rng)).filter(|&ty| ty != Type::I1).unwrap_or(Type::I8);
                let (order, b) = (ty.with_scalar(ctx, order), self.value(ty)?);
                self.b.call_intrinsic(intrinsic, &[order, ty], order, &[a, b])?
            }
            SaddWithOverflow | UaddWithOverflow | SsubWithOverflow | UsubWithOverflow | SmulWithOverflow
            | UmulWithOverflow => {
                let (pair, b) = (ctx.struct_type(&[ty, ty.with_scalar(ctx, Type::I1)], false), self.value(ty)?);
                self.b.call_intrinsic(intrinsic, &[ty], pair, &[a, b])?
            }
            _ => {
                let b = self.value(ty)?;
                self.intrinsic(intrinsic, &[a, b])?
            }
        };
        self.keep(result)
    }
}
