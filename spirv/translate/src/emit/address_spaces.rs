//! Casts of pointers between address spaces.
//!
//! SPIR-V casts only to and from generic memory. Any other cast is exact if its pointer is null, or was itself cast from
//! a space that SPIR-V can cast from: a cast names the same place as its operand. So an instruction that has no form is
//! passed over, and refused only when something other than such a cast uses it.

use irtool_ir::{ConstKind, Type, Value};
use irtool_spirv::Id;

use super::Emitter;
use super::coerce::{class_cast, no_cast};
use crate::error::Result;

/// The longest chain of casts that is looked through.
const MAX_CASTS: usize = 16;

impl Emitter<'_> {
    /// A pointer as one of the type `ty`.
    pub(crate) fn cast_pointer(&mut self, pointer: Value, ty: Type) -> Result<Id> {
        self.cast_directly(pointer, ty).or_else(|error| self.cast_origin(pointer, ty).ok_or(error))
    }

    fn cast_directly(&mut self, pointer: Value, ty: Type) -> Result<Id> {
        let pointer = self.value(pointer)?;
        if self.ctx.has_typed_pointers() {
            self.ty(ty).and_then(|ty| self.coerce(pointer, ty))
        } else if self.is_handle(self.type_of(pointer)) {
            Ok(pointer)
        } else {
            self.cast_class(pointer, self.storage_class(ty.address_space(self.ctx).unwrap_or(0))?)
        }
    }

    /// Casts the nearest pointer that this one was cast from, and that can be cast.
    #[cold]
    fn cast_origin(&mut self, mut pointer: Value, ty: Type) -> Option<Id> {
        for _ in 0..MAX_CASTS {
            if let Some(result) = self.cast_placeless(pointer, ty) {
                return Some(result);
            }
            pointer = self.operator(pointer)?.as_pointer_step().filter(|step| step.is_cast())?.base();
            if let Ok(result) = self.cast_directly(pointer, ty) {
                return Some(result);
            }
        }
        None
    }

    /// Null and undefined pointers name no place, and are the same in every space.
    fn cast_placeless(&mut self, pointer: Value, ty: Type) -> Option<Id> {
        let constant = match pointer.as_const()?.kind(self.ctx) {
            ConstKind::Null | ConstKind::Zero => self.ctx.const_zero(ty),
            ConstKind::Undef | ConstKind::Poison => self.ctx.undef(ty),
            _ => return None,
        };
        self.constant(constant).ok()
    }

    /// An `addrspacecast` of a vector of pointers.
    pub(super) fn cast_pointers(&mut self, pointers: Value, ty: Type) -> Result<Id> {
        let space = |ty: Type| ty.scalar(self.ctx).address_space(self.ctx).unwrap_or(0);
        let (from, to) = (self.storage_class(space(self.ir_type_of(pointers)))?, self.storage_class(space(ty))?);
        match class_cast(from, to) {
            Some(op) => self.unary(op, ty, pointers),
            None if from == to => self.value(pointers),
            None => self.cast_placeless(pointers, ty).ok_or_else(|| no_cast(from, to)),
        }
    }
}
