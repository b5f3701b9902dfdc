//! Stack slots whose bytes are written, copied and read at constant offsets, as unoptimized code moves its structs.

use irtool_ir::{Align, Intrinsic, Type, Value};

use super::window::Aligned;
use crate::generator::function::{Writer, window_align};
use crate::generator::{Built, Feature};

const SLOT_SIZE: u64 = 16;

impl Writer<'_, '_> {
    /// A few slots, each filled or copied from the one before, and then accessed, perhaps in a loop.
    pub(super) fn slot_traffic(&mut self) -> Built<()> {
        let (mut slots, length) = (Vec::new(), self.int(Type::I64, SLOT_SIZE));
        let has_markers = !self.ctx.has_typed_pointers() && self.rng.one_in(2);
        for _ in 0..self.rng.between(1, 3) {
            let slot = self.alloca(self.ctx.array_type(Type::I8, SLOT_SIZE), window_align(0), true)?;
            let slot = self.b.as_pointer_to(slot, Type::I8)?;
            if has_markers {
                self.mark(Intrinsic::LifetimeStart, slot)?;
            }
            let (intrinsic, source) = match slots.last() {
                Some(&last) if !self.rng.one_in(4) => (Intrinsic::Memcpy, last),
                _ if self.rng.one_in(2) => (Intrinsic::Memcpy, self.window_for_any_access()?),
                _ => (Intrinsic::Memset, self.value(Type::I8)?),
            };
            self.transfer(intrinsic, (slot, window_align(0)), (source, Align::ONE), length)?;
            slots.push(slot);
            let reach = if self.rng.one_in(2) { &slots[slots.len() - 1..] } else { &slots[..] };
            if self.rng.one_in(3) {
                let trips = self.int(Type::I32, self.rng.between(1, 3));
                self.repeat(trips, |this, _| this.slot_accesses(reach))?;
            } else {
                self.slot_accesses(reach)?;
            }
        }
        for &slot in slots.iter().skip(self.rng.below(slots.len() as u64) as usize) {
            for offset in [0, 8] {
                let pointer = self.at_offset(slot, offset)?;
                let word = self.load(Type::I64, pointer, Align::ONE)?;
                self.keep(word)?;
            }
        }
        slots.iter().filter(|_| has_markers).try_for_each(|&slot| self.mark(Intrinsic::LifetimeEnd, slot))
    }

    fn mark(&mut self, marker: Intrinsic, slot: Value) -> Built<()> {
        let args = [self.int(Type::I64, SLOT_SIZE), slot];
        let args = &args[usize::from(!self.setting.has_old_intrinsics)..];
        self.b.call_intrinsic(marker, &[Type::PTR], Type::VOID, args).map(drop)
    }

    /// A place for `size` bytes in one of the slots or, now and then, in a window.
    fn slot_place(&mut self, slots: &[Value], size: u64) -> Built<Aligned> {
        let slot = if self.rng.one_in(5) { self.window_for_any_access()? } else { self.rng.pick(slots) };
        let step = if self.rng.one_in(6) { 1 } else { size.next_power_of_two().min(4) };
        if self.rng.one_in(16) {
            return self.place_in(slot, SLOT_SIZE, size, step);
        }
        let offset = self.rng.below((SLOT_SIZE - size) / step + 1) * step;
        Ok((self.at_offset(slot, offset)?, window_align(offset)))
    }

    fn slot_accesses(&mut self, slots: &[Value]) -> Built<()> {
        for _ in 0..self.rng.below(5) {
            let scalar = self.rng.pick(&[Type::I8, Type::I16, Type::I32, Type::I32, Type::I64]);
            let lanes = self.rng.pick(&[2, 4]).min(SLOT_SIZE / scalar.store_size(self.ctx).unwrap_or(1)) as u32;
            let is_vector = self.has(Feature::Vectors) && self.rng.one_in(5);
            let ty = if is_vector { self.ctx.vector_type(scalar, lanes) } else { scalar };
            let size = ty.store_size(self.ctx).unwrap_or(1);
            let (place, length) = (self.slot_place(slots, size)?, self.int(Type::I64, size));
            match self.rng.below(8) {
                0 => {
                    let byte = self.value(Type::I8)?;
                    self.transfer(Intrinsic::Memset, place, (byte, Align::ONE), length)?;
                }
                1 | 2 => {
                    let from = self.slot_place(slots, size)?;
                    self.transfer(Intrinsic::Memmove, place, from, length)?;
                }
                3 | 4 => {
                    let value = self.value(ty)?;
                    self.store(value, place.0, place.1)?;
                }
                way => {
                    let old = self.load(ty, place.0, place.1)?;
                    self.keep(old)?;
                    if way == 5 {
                        let new = self.b.add(old, self.constant(ty))?;
                        self.store(new, place.0, place.1)?;
                    }
                }
            }
        }
        Ok(())
    }
}
