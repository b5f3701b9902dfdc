//! Statements on variables that are accessed at their own types: stack slots, and globals with initializers.

use irtool_ir::{Flags, Intrinsic, Type, Value};

use crate::generator::function::{Object, Writer};
use crate::generator::types::{holds_pointer, members};
use crate::generator::{Built, Feature, constants};

impl Writer<'_, '_> {
    pub(super) fn new_object(&mut self) -> Built<()> {
        let (ctx, rng) = (self.ctx, &self.rng);
        let ty = if rng.one_in(3) { self.type_pool.aggregate(rng) } else { self.type_pool.any(ctx, rng) };
        let object = self.stack_object(ty)?;
        self.objects.push(object);
        Ok(())
    }

    /// A new stack slot, initialized by a store, a fill or a copy.
    pub(super) fn stack_object(&mut self, ty: Type) -> Built<Object> {
        let (ctx, align) = (self.ctx, self.align_of(ty));
        let pointer = self.alloca(ty, align, !self.rng.one_in(6))?;
        let size = self.int(Type::I64, ty.alloc_size(ctx).unwrap_or(0));
        let twin = self.rng.choose(self.objects.iter().copied().filter(|object| object.ty == ty));
        let way = if self.has(Feature::Intrinsics) { self.rng.below(6) } else { u64::MAX };
        if way == 0 && !ctx.has_typed_pointers() {
            let args = if self.setting.has_old_intrinsics { &[size, pointer][..] } else { &[pointer] };
            self.b.call_intrinsic(Intrinsic::LifetimeStart, &[Type::PTR], Type::VOID, args)?;
        }
        match (way, twin) {
            (1, _) if !holds_pointer(ctx, ty, &|_| true) => {
                self.transfer(Intrinsic::Memset, (pointer, align), (self.int(Type::I8, 0), align), size)?;
            }
            (2 | 3, Some(twin)) => {
                self.transfer(Intrinsic::Memcpy, (pointer, align), (twin.pointer, twin.align), size)?
            }
            _ => {
                let value = self.value(ty)?;
                self.store(value, pointer, align)?;
            }
        }
        Ok(Object { pointer, ty, align, is_writable: true })
    }

    /// A load or a store of an object or of one of its members.
    pub(super) fn object_access(&mut self) -> Built<()> {
        let most = if self.rng.one_in(2) { 2 } else { 16 };
        let Some(whole) = self.rng.choose(self.objects.iter().rev().take(most).copied()) else {
            return self.new_object();
        };
        let mut part = whole;
        while part.ty.is_aggregate(self.ctx) && !self.rng.one_in(5) {
            let Some((index, _)) = self.rng.choose(members(self.ctx, part.ty)) else { break };
            part = self.member_of(part, index)?;
        }
        if part.is_writable && self.rng.one_in(2) {
            let value = self.value(part.ty)?;
            let store = self.store(value, part.pointer, part.align)?;
            self.sometimes_volatile(store.into());
            // Reading all of it back shows a store that touches its neighbours.
            if !self.rng.one_in(3) {
                return Ok(());
            }
            part = whole;
        }
        let value = self.load(part.ty, part.pointer, part.align)?;
        self.sometimes_volatile(value);
        self.keep(value)
    }

    pub(super) fn sometimes_volatile(&mut self, access: Value) {
        if let Some(inst) = access.as_inst().filter(|_| self.rng.one_in(12)) {
            self.b.set_flags(inst, Flags::VOLATILE);
        }
    }

    pub(super) fn sometimes_in_bounds(&self) -> Flags {
        if self.rng.one_in(3) { Flags::empty() } else { Flags::INBOUNDS }
    }

    /// A member, reached by a typed index or by its offset in bytes. Of an array, it may be any element instead.
    fn member_of(&mut self, object: Object, index: u32) -> Built<Object> {
        let (ctx, flags) = (self.ctx, self.sometimes_in_bounds());
        let ty = object.ty.member(ctx, index.into()).unwrap_or(object.ty);
        let mut offset = object.ty.member_offset(ctx, index.into()).unwrap_or(0);
        let pointer = match (self.rng.one_in(3), object.pointer.as_const()) {
            (true, Some(address)) => constants::byte_address(ctx, address, offset).into(),
            (true, None) => {
                let (bytes, offset) = (self.b.as_pointer_to(object.pointer, Type::I8)?, self.int(Type::I64, offset));
                self.b.with_flags(flags).gep(Type::I8, bytes, &[offset])?
            }
            (false, _) => {
                let mut indices = [0, index].map(|index| self.int(Type::I32, index));
                if object.ty.as_struct(ctx).is_none() {
                    indices[1] = self.index(object.ty.member_count(ctx).unwrap_or(1))?;
                    offset = ty.alloc_size(ctx).unwrap_or(0);
                }
                let base = self.b.as_pointer_to(object.pointer, object.ty)?;
                self.b.with_flags(flags).gep(object.ty, base, &indices)?
            }
        };
        Ok(Object { pointer, ty, align: object.align.at_offset(offset), ..object })
    }
}
