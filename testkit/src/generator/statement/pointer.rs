//! Statements on pointers themselves. None of them lets an address reach the hash.

use irtool_ir::{CallingConv, CastOp, IntPredicate, Intrinsic, Type, Value};

use crate::generator::function::{Role, Writer};
use crate::generator::{Built, Feature, GENERIC, GLOBAL, LOCAL, PRIVATE, WINDOW_ALIGN, WINDOW_SIZE, constants};

impl Writer<'_, '_> {
    pub(super) fn pointer_operation(&mut self) -> Built<()> {
        let (ctx, window) = (self.ctx, self.window()?);
        let (ty, space) = (self.b.type_of(window), self.space_of(window));
        let integer = ctx.int_type(ctx.data_layout().pointer_width(space));
        let result = match self.rng.below(6) {
            0 => {
                let other = self.value(ty)?;
                self.b.icmp(self.rng.pick(&[IntPredicate::Eq, IntPredicate::Ne]), window, other)?
            }
            1 => {
                let [a, b] = [self.byte_within(window)?, self.byte_within(window)?];
                self.b.icmp(self.rng.pick(IntPredicate::ALL).unsigned(), a, b)?
            }
            2 => {
                let [a, b] = [self.byte_within(window)?, self.byte_within(window)?];
                let (a, b) = (self.b.ptrtoint(a, integer)?, self.b.ptrtoint(b, integer)?);
                self.b.sub(a, b)?
            }
            3 if self.has(Feature::Intrinsics) => {
                let mask = ctx.int_type(ctx.data_layout().index_width(space));
                // Not a constant, since LLVM 22's alias analysis takes `ptrmask` to keep a known offset.
                let offset = self.b.urem(self.hash, self.int(Type::I64, WINDOW_ALIGN))?;
                let args = [self.b.gep(Type::I8, window, &[offset])?, self.int(mask, -i128::from(WINDOW_ALIGN))];
                self.b.call_intrinsic(Intrinsic::Ptrmask, &[ty, mask], ty, &args)?
            }
            // Out as a pointer and back as an integer, with a negative index.
            4 => {
                let offset = self.rng.below(WINDOW_SIZE);
                let (inner, slot) = (self.at_offset(window, offset)?, self.alloca(ty, self.align_of(ty), true)?);
                self.store(inner, slot, self.align_of(ty))?;
                let address = self.load(integer, slot, self.align_of(ty))?;
                let inner = self.b.inttoptr(address, ty)?;
                self.b.gep(Type::I8, inner, &[self.int(Type::I8, -i128::from(offset))])?
            }
            _ => {
                let address = self.b.ptrtoint(window, integer)?;
                self.b.inttoptr(address, ty)?
            }
        };
        self.keep(result)
    }

    fn byte_within(&mut self, window: Value) -> Built {
        let (pointer, _) = self.place_in(window, WINDOW_SIZE, 1, 1)?;
        self.b.as_pointer_to(pointer, Type::I8)
    }

    /// A cast to generic, and back to the space that the pointer came from.
    pub(super) fn generic_round_trip(&mut self) -> Built<()> {
        let generic = self.ctx.pointer_type(GENERIC);
        let first = self.named_window()?;
        let ty = self.b.type_of(first);
        let (second, condition) = (self.value(ty)?, self.condition()?);
        let (first, second) = (self.b.addrspacecast(first, generic)?, self.b.addrspacecast(second, generic)?);
        let either = self.b.select(condition, first, second)?;
        self.values.push(either);
        let back = self.b.addrspacecast(either, ty)?;
        self.keep(back)
    }

    /// A cast that is a constant expression, or one of a pointer that may be null.
    pub(super) fn generic_corner(&mut self) -> Built<()> {
        let (ctx, generic) = (self.ctx, self.ctx.pointer_type(GENERIC));
        if matches!(self.role, Role::Entry) && self.rng.one_in(2) {
            return self.keep(constants::cast(ctx, CastOp::AddrSpaceCast, self.setting.local_window, generic).into());
        }
        let (window, condition) = (self.named_window()?, self.condition()?);
        let ty = self.b.type_of(window);
        let nullable = self.b.select(condition, window, ctx.const_zero(ty))?;
        let mut pointer = self.b.addrspacecast(nullable, generic)?;
        if self.rng.one_in(3) {
            pointer = self.b.addrspacecast(pointer, ty)?;
        }
        self.keep_unless_null(pointer)
    }

    pub(super) fn address_space_query(&mut self) -> Built<()> {
        let (name, space) = self.rng.pick(&[("__to_private", PRIVATE), ("__to_global", GLOBAL), ("__to_local", LOCAL)]);
        let (ctx, generic) = (self.ctx, self.ctx.pointer_type(GENERIC));
        let pointer = self.value(generic)?;
        let ty = ctx.function_type(ctx.pointer_type(space), &[generic], false);
        let (query, _) = self.b.globals_mut().declare_function(ctx, name, ty);
        self.b.globals_mut()[query].set_calling_conv(CallingConv::SPIR_FUNC);
        let named = self.b.call(query, &[pointer])?;
        self.keep_unless_null(named)
    }

    fn keep_unless_null(&mut self, pointer: Value) -> Built<()> {
        let ty = self.b.type_of(pointer);
        let is_null = self.b.icmp(IntPredicate::Eq, pointer, self.ctx.const_zero(ty))?;
        self.observe(is_null)?;
        let other = self.value(ty)?;
        let window = self.b.select(is_null, other, pointer)?;
        self.keep(window)
    }
}
