//! Statements on windows, whose bytes are read and written at any type and any offset.

use irtool_ir::{Align, AttrKind, AttrSet, AttrValue, Attribute, CallSig, Const, Intrinsic, Op, Type, Value};

use crate::generator::function::{Writer, window_align};
use crate::generator::types::width;
use crate::generator::{Built, Feature, WINDOW_SIZE};

/// A pointer, and the alignment that it is known to have.
pub(super) type Aligned = (Value, Align);

impl Writer<'_, '_> {
    /// A scalar that fills whole bytes, so that storing it leaves no bit undefined.
    fn whole_scalar(&self) -> Type {
        let ty = self.type_pool.number(&self.rng);
        if ty.is_float() { ty } else { self.ctx.int_type(width(self.ctx, ty).next_multiple_of(8)) }
    }

    /// A place for `size` bytes among the first `room` after `base`, which is as aligned as a window.
    pub(super) fn place_in(&mut self, base: Value, room: u64, size: u64, step: u64) -> Built<Aligned> {
        let (index, flags) = (self.index((room - size) / step + 1)?, self.sometimes_in_bounds());
        let unit = if step > 8 || self.rng.one_in(4) {
            self.ctx.array_type(Type::I8, step)
        } else {
            self.ctx.int_type(8 * step as u32)
        };
        let base = self.b.as_pointer_to(base, unit)?;
        Ok((self.b.with_flags(flags).gep(unit, base, &[index])?, window_align(step)))
    }

    fn any_step(&self) -> u64 {
        self.rng.pick(&[1, 2, 4, 4, 8, 16])
    }

    pub(super) fn window_access(&mut self) -> Built<()> {
        let scalar = self.whole_scalar();
        let size = |ty: Type| ty.store_size(self.ctx).unwrap_or(0);
        let ty = Some(self.type_pool.shaped(self.ctx, &self.rng, scalar)).filter(|&ty| size(ty) <= WINDOW_SIZE);
        let ty = ty.unwrap_or(scalar);
        let (size, window) = (size(ty), self.window()?);
        let (pointer, align) = self.place_in(window, WINDOW_SIZE, size, self.any_step())?;
        if self.rng.one_in(2) {
            let value = self.storable(ty)?;
            let store = self.store(value, pointer, align)?;
            self.sometimes_volatile(store.into());
            return Ok(());
        }
        let loaded = self.load(ty, pointer, align)?;
        self.sometimes_volatile(loaded);
        let value = self.without_nan(loaded)?;
        self.keep(value)
    }

    /// A value all of whose bits are specified.
    pub(super) fn storable(&mut self, ty: Type) -> Built {
        let value = self.value(ty)?;
        self.without_nan(value)
    }

    /// A `memset`, a `memmove`, or a `memcpy` between opposite halves, since two windows may be the same.
    pub(super) fn window_transfer(&mut self) -> Built<()> {
        let intrinsic = self.rng.pick(&[Intrinsic::Memset, Intrinsic::Memcpy, Intrinsic::Memmove]);
        let room = if intrinsic == Intrinsic::Memcpy { WINDOW_SIZE / 2 } else { WINDOW_SIZE };
        let most = self.rng.below(room + 1);
        let length_type = self.rng.pick(&[Type::I32, Type::I64]);
        let length = if self.rng.one_in(2) { self.int(length_type, most) } else { self.index(most + 1)? };
        let length = self.b.zext_or_trunc(length, length_type)?;

        let upper = self.rng.one_in(2);
        let place = |this: &mut Self, window: Value, is_upper: bool| {
            let base = this.at_offset(window, if is_upper { WINDOW_SIZE - room } else { 0 })?;
            this.place_in(base, room, most, this.any_step())
        };
        let window = self.window_for_any_access()?;
        let target = place(self, window, upper)?;
        let source = match intrinsic {
            Intrinsic::Memset => (self.value(Type::I8)?, Align::ONE),
            _ => {
                let window = if self.rng.one_in(2) { window } else { self.window_for_any_access()? };
                place(self, window, !upper)?
            }
        };
        self.transfer(intrinsic, target, source, length)
    }

    /// A fill and an overlapping move that are too long to unroll, in a buffer of their own.
    pub(super) fn long_transfer(&mut self) -> Built<()> {
        let (size, shift) = (u64::from(self.rng.between(260, 400)), u64::from(self.rng.between(1, 8)));
        let buffer = self.alloca(self.ctx.array_type(Type::I8, size), window_align(0), true)?;
        let (start, byte) = (self.b.as_pointer_to(buffer, Type::I8)?, self.value(Type::I8)?);
        self.transfer(Intrinsic::Memset, (start, window_align(0)), (byte, Align::ONE), self.int(Type::I64, size))?;
        let ends = [start, self.at_offset(start, size - 8)?];
        for end in ends {
            let mark = self.value(Type::I64)?;
            self.store(mark, end, Align::ONE)?;
        }
        let mut places = [(start, window_align(0)), (self.at_offset(start, shift)?, window_align(shift))];
        places.rotate_left(self.rng.below(2) as usize);
        self.transfer(Intrinsic::Memmove, places[0], places[1], self.int(Type::I64, size - shift))?;
        ends.into_iter().try_for_each(|end| {
            let word = self.load(Type::I64, end, Align::ONE)?;
            self.keep(word)
        })
    }

    /// The call. The source of a `memset` is its byte.
    pub(super) fn transfer(&mut self, intrinsic: Intrinsic, to: Aligned, from: Aligned, length: Value) -> Built<()> {
        let mut args = [to.0, from.0, length, Const::from(self.rng.one_in(12)).into()];
        let pointers = if intrinsic == Intrinsic::Memset { 1 } else { 2 };
        for pointer in &mut args[..pointers] {
            *pointer = self.b.as_pointer_to(*pointer, Type::I8)?;
        }
        let overloads: Vec<Type> = args[..pointers].iter().chain([&length]).map(|&arg| self.b.type_of(arg)).collect();
        let call = self.b.call_intrinsic(intrinsic, &overloads, Type::VOID, &args)?;
        for (index, align) in [to.1, from.1].into_iter().enumerate().take(pointers) {
            self.set_param_attributes(call, index, self.ctx.attr_set([align_attribute(align)]));
        }
        Ok(())
    }

    pub(super) fn set_param_attributes(&mut self, call: Value, index: usize, set: AttrSet) {
        let Some((inst, sig)) = call.as_inst().and_then(|inst| Some((inst, self.b.op(inst).call_sig()?))) else {
            return;
        };
        let mut info = sig.info(self.ctx).clone();
        info.set_attributes(info.attributes().with_param(self.ctx, index, set));
        self.b.set_op(inst, Op::Call(CallSig::new(self.ctx, info)));
    }

    /// A masked load, store, gather or scatter.
    pub(super) fn masked_access(&mut self) -> Built<()> {
        let (ctx, len) = (self.ctx, self.type_pool.lanes(&self.rng));
        let (is_store, is_scattered) = (self.rng.one_in(2), self.rng.one_in(2));
        // The lanes of a contiguous access lie as an array's elements do only if their size is a power of two.
        let fits = |ty: &Type| width(ctx, *ty).is_power_of_two() && u64::from(len * width(ctx, *ty) / 8) <= WINDOW_SIZE;
        let element = Some(self.whole_scalar()).filter(|ty| is_scattered || fits(ty)).unwrap_or(Type::I16);
        let (ty, size) = (ctx.vector_type(element, len), u64::from(width(ctx, element) / 8));
        let (pointer, align) = if is_scattered {
            let (pointers, align) = self.scattered_places(len, size)?;
            (self.b.as_pointer_to(pointers, element)?, align)
        } else {
            let window = self.window_for_any_access()?;
            let (pointer, align) = self.place_in(window, WINDOW_SIZE, size * u64::from(len), self.any_step())?;
            (self.b.as_pointer_to(pointer, ty)?, align)
        };

        let (data, mask) = (self.storable(ty)?, self.value(ty.with_scalar(ctx, Type::I1))?);
        let align_operand = self.setting.has_old_intrinsics.then(|| self.int(Type::I32, align.bytes()));
        let args = [is_store.then_some(data), Some(pointer), align_operand, Some(mask), (!is_store).then_some(data)];
        let args: Vec<Value> = args.into_iter().flatten().collect();
        let intrinsics =
            [[Intrinsic::MaskedLoad, Intrinsic::MaskedGather], [Intrinsic::MaskedStore, Intrinsic::MaskedScatter]];
        let intrinsic = intrinsics[usize::from(is_store)][usize::from(is_scattered)];
        let overloads = [ty, self.b.type_of(pointer)];
        let call = self.b.call_intrinsic(intrinsic, &overloads, if is_store { Type::VOID } else { ty }, &args)?;
        if align_operand.is_none() {
            self.set_param_attributes(call, usize::from(is_store), ctx.attr_set([align_attribute(align)]));
        }
        if is_store {
            return Ok(());
        }
        let value = self.without_nan(call)?;
        self.keep(value)
    }

    /// A vector of places for `size` bytes, in one window or in several. Two are the same or do not overlap.
    fn scattered_places(&mut self, len: u32, size: u64) -> Built<Aligned> {
        let (ctx, pointer) = (self.ctx, self.type_pool.pointer(self.ctx, &self.rng));
        let mut base = self.value(if self.rng.one_in(2) { pointer } else { ctx.vector_type(pointer, len) })?;
        if self.has(Feature::GenericPointers) && self.rng.one_in(4) {
            let generic = self.b.type_of(base).in_address_space(ctx, crate::generator::GENERIC);
            base = self.b.addrspacecast(base, generic)?;
        }
        let indices_type = ctx.vector_type(self.rng.pick(&[Type::I32, Type::I64]), len);
        let indices = self.value(indices_type)?;
        let indices = self.b.urem(indices, self.int(indices_type, WINDOW_SIZE / size))?;
        let unit = ctx.array_type(Type::I8, size);
        let (base, flags) = (self.b.as_pointer_to(base, unit)?, self.sometimes_in_bounds());
        Ok((self.b.with_flags(flags).gep(unit, base, &[indices])?, window_align(size)))
    }
}

pub(super) fn align_attribute(align: Align) -> Attribute {
    Attribute::Known(AttrKind::Align, AttrValue::Int(align.bytes()))
}
