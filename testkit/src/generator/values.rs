//! Finding or making a defined value of any type.

use irtool_ir::{CastOp, FloatPredicate, IntPredicate, Type, TypeKind, Value};

use super::function::Writer;
use super::types::{holds_pointer, members, width};
use super::{Built, Feature, GENERIC, GLOBAL, LOCAL, PRIVATE, constants};

impl Writer<'_, '_> {
    /// A value in scope, a constant, or a new value that is derived from those in scope.
    pub(super) fn value(&mut self, ty: Type) -> Built {
        let ctx = self.ctx;
        if self.rng.one_in(6) && !holds_pointer(ctx, ty, &|space| !self.setting.has_constant_window(space)) {
            return Ok(self.constant(ty));
        }
        let can_derive = ty.address_space(ctx).is_none_or(|space| space == GENERIC);
        if let Some(value) = self.find(|found| found == ty).filter(|_| !can_derive || !self.rng.one_in(4)) {
            return Ok(value);
        }
        let value = match *ty.kind(ctx) {
            TypeKind::Int(_) => self.derive_int(ty)?,
            TypeKind::Float(_) => self.derive_float(ty)?,
            TypeKind::Pointer { .. } => {
                let window = self.named_window()?;
                self.b.addrspacecast(window, ty)?
            }
            TypeKind::Vector { element, len, .. } => self.derive_vector(ty, element, len)?,
            _ if ty.member_count(ctx) == Some(0) => self.constant(ty),
            _ => {
                let start = if self.rng.one_in(2) { ctx.undef(ty) } else { ctx.poison(ty) };
                members(ctx, ty).try_fold(start.into(), |aggregate, (index, member)| {
                    let member = self.value(member)?;
                    self.b.insert_value(aggregate, member, &[index])
                })?
            }
        };
        self.values.push(value);
        Ok(value)
    }

    pub(super) fn values_of<const N: usize>(&mut self, ty: Type) -> Built<[Value; N]> {
        let mut values = [self.hash; N];
        for value in &mut values {
            *value = self.value(ty)?;
        }
        Ok(values)
    }

    /// A value in scope whose type is accepted, more likely a recent one.
    pub(super) fn find(&self, accept: impl Fn(Type) -> bool) -> Option<Value> {
        let most = if self.rng.one_in(2) { 2 } else { 32 };
        let recent = self.values.iter().rev().copied();
        self.rng.choose(recent.filter(|&value| accept(self.b.type_of(value))).take(most))
    }

    pub(super) fn constant(&self, ty: Type) -> Value {
        constants::constant(self.ctx, &self.rng, ty, self.setting.global_window).into()
    }

    /// A window that is private, global or local.
    pub(super) fn named_window(&mut self) -> Built {
        self.value(self.ctx.pointer_type(self.rng.pick(&[PRIVATE, GLOBAL, LOCAL])))
    }

    pub(super) fn window(&mut self) -> Built {
        self.value(self.type_pool.pointer(self.ctx, &self.rng))
    }

    /// A window for atomics and for the intrinsics that take one pointer.
    pub(super) fn window_for_any_access(&mut self) -> Built {
        if self.has(Feature::GenericPointersEverywhere) { self.window() } else { self.named_window() }
    }

    /// An `i1` that is about as often true as false.
    pub(super) fn condition(&mut self) -> Built {
        if self.rng.one_in(3) {
            return self.value(Type::I1);
        }
        let shifted = self.b.lshr(self.hash, self.int(Type::I64, self.rng.below(48)))?;
        self.b.trunc(shifted, Type::I1)
    }

    /// An `i8` to `i64` below `limit`, which is from 1 to 127: a constant, or one that is known only at run time.
    pub(super) fn index(&mut self, limit: u64) -> Built {
        let ty = self.rng.pick(&[Type::I8, Type::I16, Type::I32, Type::I32, Type::I64, Type::I64]);
        if self.rng.one_in(2) {
            return Ok(self.int(ty, self.rng.below(limit)));
        }
        let value = self.value(ty)?;
        self.b.urem(value, self.int(ty, limit))
    }

    fn derive_int(&mut self, ty: Type) -> Built {
        let source = self.find(|ty| ty.is_int(self.ctx)).filter(|_| !self.rng.one_in(3)).unwrap_or(self.hash);
        let source_type = self.b.type_of(source);
        if ty == Type::I1 && self.rng.one_in(2) {
            return self.b.icmp(self.rng.pick(IntPredicate::ALL), source, self.constant(source_type));
        }
        let resized = match self.rng.one_in(2) {
            true => self.b.sext_or_trunc(source, ty)?,
            false => self.b.zext_or_trunc(source, ty)?,
        };
        match self.rng.below(4) {
            0 => Ok(resized),
            // An edge value that no optimiser can foresee.
            1 => {
                let condition = self.condition()?;
                self.b.select(condition, self.constant(ty), resized)
            }
            _ => self.b.mul(resized, self.ctx.const_ap_int(constants::scrambled(&self.rng, width(self.ctx, ty)))),
        }
    }

    fn derive_float(&mut self, ty: Type) -> Built {
        if self.rng.one_in(3) {
            let bits = self.value(self.ctx.int_type(width(self.ctx, ty)))?;
            let float = self.b.bitcast(bits, ty)?;
            return self.without_nan(float);
        }
        let integer = self.value(self.rng.pick(&[Type::I8, Type::I16]))?;
        let float = self.b.cast(self.rng.pick(&[CastOp::SiToFp, CastOp::UiToFp]), integer, ty)?;
        let scaled = self.b.fmul(float, self.ctx.const_float(ty, self.rng.pick(&[0.5, 0.1, -0.25])))?;
        let condition = self.condition()?;
        self.b.select(condition, scaled, self.constant(ty))
    }

    fn derive_vector(&mut self, ty: Type, element: Type, len: u32) -> Built {
        if self.rng.one_in(6) {
            let scalar = self.value(element)?;
            return self.b.splat(scalar, len);
        }
        // Of a long vector of numbers, some lanes stay constant.
        let is_partly_constant = len > 3 && !element.is_pointer(self.ctx);
        let start = if is_partly_constant { self.constant(ty) } else { self.ctx.poison(ty).into() };
        (0..len).try_fold(start, |vector, lane| {
            if is_partly_constant && self.rng.below(len.into()) >= 3 {
                return Ok(vector);
            }
            let scalar = self.value(element)?;
            self.b.insert_element(vector, scalar, self.int(Type::I32, lane))
        })
    }

    /// A float with a number in place of any NaN, whose sign and payload are unspecified. Any other value as it is.
    pub(super) fn without_nan(&mut self, value: Value) -> Built {
        let ty = self.b.type_of(value);
        if !ty.scalar(self.ctx).is_float() {
            return Ok(value);
        }
        let is_nan = self.b.fcmp(FloatPredicate::Uno, value, value)?;
        self.b.select(is_nan, self.ctx.const_float(ty, 77.5), value)
    }
}
