//! Giving a value the type that its use needs. This is what makes opaque pointers work: each use casts as it must.

use irtool_ir::Value;
use irtool_spirv::{Id, Op, Operands, StorageClass};

use super::Emitter;
use crate::emit::Pointer;
use crate::error::{Error, Result};

fn is_usm(class: StorageClass) -> bool {
    matches!(class, StorageClass::DeviceOnlyINTEL | StorageClass::HostOnlyINTEL)
}

/// The instruction that casts a pointer from one storage class to another, if there is one.
pub(crate) fn class_cast(from: StorageClass, to: StorageClass) -> Option<Op> {
    use StorageClass as S;
    Some(match (from, to) {
        (S::Function | S::Workgroup | S::CrossWorkgroup | S::CodeSectionINTEL, S::Generic) => Op::PtrCastToGeneric,
        (S::Generic, S::Function | S::Workgroup | S::CrossWorkgroup | S::CodeSectionINTEL) => Op::GenericCastToPtr,
        // Both are the IR's address space 0, and consumers read them back as that.
        (S::Private, S::Function) | (S::Function, S::Private) => Op::Bitcast,
        (_, S::CrossWorkgroup) if is_usm(from) => Op::PtrCastToCrossWorkgroupINTEL,
        (S::CrossWorkgroup, _) if is_usm(to) => Op::CrossWorkgroupCastToPtrINTEL,
        _ => return None,
    })
}

#[cold]
pub(crate) fn no_cast(from: StorageClass, to: StorageClass) -> Error {
    Error::unsupported(format_args!("a cast from {from:?} memory to {to:?} memory"))
}

impl Emitter<'_> {
    /// An operation, as an instruction inside a function and as `OpSpecConstantOp` inside an initializer.
    #[inline]
    pub(crate) fn operation(&mut self, op: Op, ty: Id, operands: impl Operands) -> Id {
        match self.locals.emits_code {
            true => self.out.emit(op, ty, operands),
            false => self.out.spec_constant_op(ty, (op, operands)),
        }
    }

    /// A value of the IR, as the type `ty`.
    #[inline]
    pub(crate) fn value_as(&mut self, value: Value, ty: Id) -> Result<Id> {
        match value.as_const() {
            Some(constant) => self.constant_as(constant, ty),
            None => match self.value(value)? {
                id if self.type_of(id) == ty => Ok(id),
                _ if self.opcode_of(ty) == Op::TypeSampler
                    && let Some(flags) = self.loaded_constant(value) =>
                {
                    self.sampler(flags)
                }
                id => self.convert(id, ty),
            },
        }
    }

    /// The integer that a load of a constant variable gives, which is how older compilers name a sampler.
    fn loaded_constant(&self, value: Value) -> Option<u64> {
        let load = self.operator(value).filter(|load| matches!(load.op(), irtool_ir::Op::Load(_)))?;
        self.module.globals().constant_value(self.ctx, self.global_at(load.first_operand()?)?)?.as_u64(self.ctx)
    }

    /// A pointer of the IR, as a pointer to `pointee` in its own storage class.
    #[inline]
    pub(crate) fn pointer_as(&mut self, pointer: Value, pointee: Id) -> Result<Id> {
        self.pointer_to(pointer, pointee).map(|pointer| pointer.id)
    }

    /// As [`Self::pointer_as`], with what the result's type says.
    #[inline(always)]
    pub(crate) fn pointer_to(&mut self, pointer: Value, pointee: Id) -> Result<Pointer> {
        let pointer = self.pointer(pointer)?;
        Ok(Pointer { id: self.point_at(pointer, pointee), pointee: pointer.pointee.and(Some(pointee)), ..pointer })
    }

    /// A pointer of the IR, as some pointer, even if it was taken for a handle.
    #[inline(always)]
    pub(crate) fn pointer(&mut self, pointer: Value) -> Result<Pointer> {
        let id = self.value(pointer)?;
        self.as_pointer(id).map_or_else(|| self.handle_as_pointer(pointer, id), Ok)
    }

    /// The id of [`Self::pointer`].
    pub(crate) fn address(&mut self, pointer: Value) -> Result<Id> {
        self.pointer(pointer).map(|pointer| pointer.id)
    }

    #[cold]
    fn handle_as_pointer(&mut self, value: Value, handle: Id) -> Result<Pointer> {
        let space = self.ir_type_of(value).address_space(self.ctx);
        let space = space.ok_or_else(|| Error::new("an operand that must be a pointer is not one"))?;
        let (class, byte) = (self.storage_class(space)?, self.int_type(8));
        let ty = self.pointer_type(class, byte);
        Ok(Pointer { id: self.coerce(handle, ty)?, class, pointee: self.pointee_of(ty) })
    }

    /// The same address as a pointer to `pointee`.
    #[inline(always)]
    pub(crate) fn point_at(&mut self, pointer: Pointer, pointee: Id) -> Id {
        if pointer.pointee.is_none_or(|old| old == pointee) { pointer.id } else { self.cast_pointee(pointer, pointee) }
    }

    fn cast_pointee(&mut self, pointer: Pointer, pointee: Id) -> Id {
        let ty = self.pointer_type(pointer.class, pointee);
        self.operation(Op::Bitcast, ty, pointer.id)
    }

    /// As [`Self::point_at`], for any value. One that is not a pointer stays as it is.
    pub(crate) fn repoint(&mut self, value: Id, pointee: Id) -> Id {
        self.as_pointer(value).map_or(value, |pointer| self.point_at(pointer, pointee))
    }

    /// The same address as a pointer to `pointee`, for an instruction that takes no untyped pointer.
    pub(crate) fn typed_pointer(&mut self, pointer: Id, pointee: Id) -> Result<Id> {
        let class = self.class_of_value(pointer)?;
        let ty = self.out.type_pointer(class, pointee);
        self.coerce(pointer, ty)
    }

    /// The same address in another storage class.
    pub(crate) fn cast_class(&mut self, pointer: Id, class: StorageClass) -> Result<Id> {
        use StorageClass as S;
        let from = self.class_of_value(pointer)?;
        let op = match (class_cast(from, class), from, class) {
            _ if from == class => return Ok(pointer),
            (Some(op), ..) => op,
            (None, S::Private, S::Generic) => {
                let local = self.cast_class(pointer, S::Function)?;
                return self.cast_class(local, class);
            }
            (None, S::Generic, other) | (None, other, S::Generic) if is_usm(other) => {
                let global = self.cast_class(pointer, S::CrossWorkgroup)?;
                return self.cast_class(global, class);
            }
            _ => return Err(no_cast(from, class)),
        };
        let ty = self.with_class(self.type_of(pointer), class);
        Ok(self.operation(op, ty, pointer))
    }

    /// The type of the same kind of pointer, typed or untyped, in another storage class.
    pub(crate) fn with_class(&mut self, ty: Id, class: StorageClass) -> Id {
        match self.pointee_of(ty) {
            Some(pointee) => self.out.type_pointer(class, pointee),
            None => self.out.emit(Op::TypeUntypedPointerKHR, None, class),
        }
    }

    /// `value` as the type `to`. Integers are read as unsigned, and are true unless they are zero.
    #[inline]
    pub(crate) fn coerce(&mut self, value: Id, to: Id) -> Result<Id> {
        if self.type_of(value) == to { Ok(value) } else { self.convert(value, to) }
    }

    fn convert(&mut self, value: Id, to: Id) -> Result<Id> {
        let from = self.type_of(value);
        if let (Some(_), Some(class)) = (self.class_of(from), self.class_of(to)) {
            let value = self.cast_class(value, class)?;
            return Ok(if self.type_of(value) == to { value } else { self.operation(Op::Bitcast, to, value) });
        }
        let lanes = |ty| self.vector_parts(ty).map(|(_, lanes)| lanes);
        match (self.component_op(from), self.component_op(to)) {
            _ if lanes(from) != lanes(to) => {}
            (Op::TypeInt, Op::TypeInt) => return Ok(self.operation(Op::UConvert, to, value)),
            (Op::TypeInt, Op::TypeBool) => return Ok(self.is_not_zero(value)),
            (Op::TypeBool, Op::TypeInt) => return Ok(self.widen_bool(value, to, 1)),
            (Op::TypeInt, Op::TypeSampler) => {
                return Err(Error::unsupported("a sampler made from an integer that is not constant"));
            }
            (Op::TypePointer | Op::TypeUntypedPointerKHR | Op::TypeInt, _) if self.is_handle(to) => {
                return self.reinterpret(value, to);
            }
            (_, Op::TypePointer | Op::TypeUntypedPointerKHR | Op::TypeInt) if self.is_handle(from) => {
                return self.reinterpret(value, to);
            }
            (Op::TypePointer, Op::TypePointer) => return Ok(self.operation(Op::Bitcast, to, value)),
            _ => {}
        }
        let (from, to) = (self.opcode_of(from), self.opcode_of(to));
        Err(Error::new(format_args!("a value of one type ({from}) is used as another ({to})")))
    }

    /// Turns a handle into the pointer that older compilers hold it as, or back. No instruction does that, but memory does.
    fn reinterpret(&mut self, value: Id, to: Id) -> Result<Id> {
        if !self.locals.emits_code {
            return Ok(self.operation(Op::Bitcast, to, value));
        }
        let slot = self.spill(value);
        let slot = self.repoint(slot, to);
        Ok(self.out.load(to, slot, ()))
    }

    /// Whether each lane of an integer is not zero.
    pub(crate) fn is_not_zero(&mut self, value: Id) -> Id {
        let ty = self.type_of(value);
        let (bools, zero) = (self.bools_like(ty), self.splat_constant(ty, 0));
        self.operation(Op::INotEqual, bools, (value, zero))
    }

    /// The number of type `ty` with the bits `if_true` in each lane that is true, and zero in the others.
    pub(crate) fn widen_bool(&mut self, value: Id, ty: Id, if_true: u64) -> Id {
        let (yes, no) = (self.splat_constant(ty, if_true), self.splat_constant(ty, 0));
        self.operation(Op::Select, ty, (value, yes, no))
    }

    /// A scalar in as many lanes as `shape` has; a vector as it is.
    pub(crate) fn splat(&mut self, value: Id, shape: Id) -> Id {
        let scalar = self.type_of(value);
        let (Some((_, lanes)), None) = (self.vector_parts(shape), self.vector_parts(scalar)) else { return value };
        let ty = self.out.type_vector(scalar, lanes);
        let undefined = self.out.undef(ty);
        let first = self.out.composite_insert(ty, value, undefined, &[0]);
        self.out.vector_shuffle(ty, first, undefined, &smallvec::SmallVec::<[u32; 16]>::from_elem(0, lanes as usize))
    }

    /// A struct or a vector of these members. Consumers take this form more widely than `OpCompositeConstruct`.
    pub(crate) fn assemble(&mut self, ty: Id, members: impl IntoIterator<Item = Id>) -> Id {
        let undefined = self.out.undef(ty);
        (0..)
            .zip(members)
            .fold(undefined, |whole, (index, member)| self.out.composite_insert(ty, member, whole, &[index]))
    }
}
