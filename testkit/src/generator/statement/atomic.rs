//! Atomic operations on windows.

use irtool_ir::AtomicOrdering::{self, *};
use irtool_ir::{Access, RmwOp, Type, Value};

use crate::generator::function::Writer;
use crate::generator::types::width;
use crate::generator::{Built, Feature, PRIVATE, WINDOW_SIZE};

const ORDERINGS: &[AtomicOrdering] = &[Monotonic, Acquire, Release, AcqRel, SeqCst];

impl Writer<'_, '_> {
    /// A naturally aligned place for a value, and an access to it that has no ordering yet.
    fn atomic_place(&mut self, ty: Type) -> Built<(Value, Access)> {
        let mut window = self.window_for_any_access()?;
        // OpenCL has no atomics on private pointers.
        if self.has(Feature::Kernel) && self.space_of(window) == PRIVATE {
            window = self.setting.global_window.into();
        }
        let size = u64::from(width(self.ctx, ty) / 8);
        let (pointer, align) = self.place_in(window, WINDOW_SIZE, size, size)?;
        let scope = self.rng.one_in(4).then(|| self.ctx.symbol("singlethread"));
        Ok((self.b.as_pointer_to(pointer, ty)?, Access::default().with_align(align).with_scope(scope)))
    }

    pub(super) fn atomic(&mut self) -> Built<()> {
        let ty = self.rng.pick(&[Type::I8, Type::I16, Type::I32, Type::I32, Type::I32, Type::I64]);
        let ((pointer, access), value) = (self.atomic_place(ty)?, self.value(ty)?);
        let ordered = |this: &Self, orderings| access.with_ordering(this.rng.pick(orderings));
        let result = match self.rng.below(10) {
            0 => return self.b.fence(ordered(self, &ORDERINGS[1..]).with_align(None)).map(drop),
            1 => {
                let access = ordered(self, &[Unordered, Monotonic, Release, SeqCst]);
                return self.b.store_with(value, pointer, access).map(drop);
            }
            2 => self.b.load_with(ty, pointer, ordered(self, &[Unordered, Monotonic, Acquire, SeqCst]))?,
            3 | 4 => {
                let expected = if self.rng.one_in(2) {
                    self.b.load_with(ty, pointer, access.with_scope(None))?
                } else {
                    self.value(ty)?
                };
                let failure = self.rng.pick(&[Monotonic, Acquire, SeqCst]);
                self.b.cmpxchg(pointer, expected, value, ordered(self, ORDERINGS), failure)?
            }
            _ => {
                let op = self.rng.choose(RmwOp::ALL.iter().copied().filter(|op| !op.is_float()));
                self.b.atomic_rmw(op.unwrap_or(RmwOp::Xchg), pointer, value, ordered(self, ORDERINGS))?
            }
        };
        self.keep(result)
    }

    /// The place is overwritten at the end, since an address must not stay in a window.
    pub(super) fn pointer_atomic(&mut self) -> Built<()> {
        let ty = self.type_pool.pointer(self.ctx, &self.rng);
        let ([first, second], (pointer, access)) = (self.values_of(ty)?, self.atomic_place(ty)?);
        let access = access.with_ordering(SeqCst);
        self.b.store_with(first, pointer, access)?;
        if self.rng.one_in(2) {
            self.b.atomic_rmw(RmwOp::Xchg, pointer, second, access)?;
        } else {
            self.b.cmpxchg(pointer, self.rng.pick(&[first, second]), second, access, Monotonic)?;
        }
        let window = self.b.load_with(ty, pointer, access)?;
        let filler = self.value(self.ctx.int_type(width(self.ctx, ty)))?;
        self.store(filler, pointer, self.align_of(ty))?;
        self.keep(window)
    }

    /// The place holds a number before, and is overwritten after, since the result may be a NaN or either zero.
    pub(super) fn float_atomic(&mut self) -> Built<()> {
        let ty = self.rng.pick(&[Type::FLOAT, Type::DOUBLE]);
        let (pointer, access) = self.atomic_place(ty)?;
        let access = access.with_ordering(self.rng.pick(&[Monotonic, SeqCst]));
        let (first, operand) = (self.storable(ty)?, self.value(ty)?);
        self.b.store_with(first, pointer, access)?;
        // LLVM 22, which judges the programs, does not read the newest two.
        let is_chosen = |op: &RmwOp| op.is_float() && !matches!(op, RmwOp::FMaximumNum | RmwOp::FMinimumNum);
        let op = self.rng.choose(RmwOp::ALL.iter().copied().filter(is_chosen)).unwrap_or(RmwOp::FAdd);
        let old = self.b.atomic_rmw(op, pointer, operand, access)?;
        let new = self.b.atomic_rmw(RmwOp::Xchg, pointer, old, access)?;
        let new = self.without_zero_sign(new)?;
        self.keep(new)
    }
}
