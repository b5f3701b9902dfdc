//! Variables of a function, and the addresses of members and elements.

use irtool_ir::{Flags, Type, Value};
use irtool_spirv::{Id, Op, StorageClass};
use smallvec::SmallVec;

use super::{Emitter, Pointer};
use crate::error::{Error, Result};

impl Emitter<'_> {
    /// A variable of the function that is being translated.
    pub(crate) fn temporary(&mut self, ty: Id) -> Id {
        self.variable(StorageClass::Function, ty, None)
    }

    /// The address of a new variable that holds `value`.
    pub(crate) fn spill(&mut self, value: Id) -> Id {
        let slot = self.temporary(self.type_of(value));
        self.out.store(slot, value, ());
        slot
    }

    pub(super) fn gep(&mut self, source: Type, flags: Flags, ty: Type, base: Value, indices: &[Value]) -> Result<Id> {
        let Some((&first, rest)) = indices.split_first() else { return self.value(base) };
        if ty.is_vector(self.ctx) {
            return Err(Error::unsupported("a `getelementptr` that gives a vector of pointers"));
        }
        let source_type = self.ty(source)?;
        let base = self.pointer_to(base, source_type)?;
        let (mut ids, mut pointee) = (SmallVec::<[Id; 6]>::new(), source);
        ids.push(self.value(first)?);
        for &index in rest {
            let field = pointee.as_struct(self.ctx).and_then(|_| index.as_const()?.as_u64(self.ctx));
            ids.push(self.value(index)?);
            let member = pointee.member(self.ctx, field.unwrap_or(0));
            pointee = member.ok_or_else(|| Error::new("an index of `getelementptr` names no member"))?;
        }
        let pointee = self.ty(pointee)?;
        Ok(self.access_chain(flags.contains(Flags::INBOUNDS), source_type, base, &ids, pointee))
    }

    /// Every access chain is made here. `base` points to an array of `source`, and the result to a `pointee`.
    #[inline]
    pub(crate) fn access_chain(
        &mut self,
        in_bounds: bool,
        source: Id,
        base: Pointer,
        indices: &[Id],
        pointee: Id,
    ) -> Id {
        let (class, base) = (base.class, self.point_at(base, source));
        let ty = self.pointer_type(class, pointee);
        if self.opcode_of(ty) == Op::TypeUntypedPointerKHR {
            let op = if in_bounds { Op::UntypedInBoundsPtrAccessChainKHR } else { Op::UntypedPtrAccessChainKHR };
            return self.operation(op, ty, (source, base, indices));
        }
        self.operation(if in_bounds { Op::InBoundsPtrAccessChain } else { Op::PtrAccessChain }, ty, (base, indices))
    }
}
