//! Questions about the SPIR-V types of what has been emitted.

use irtool_spirv::{Id, Op, StorageClass};

use super::Emitter;
use crate::error::{Error, Result};

/// A value that is a pointer, with what its type says.
#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    pub(crate) id: Id,
    pub(crate) class: StorageClass,
    /// `None` for an untyped pointer.
    pub(crate) pointee: Option<Id>,
}

impl Emitter<'_> {
    /// The type of a value.
    #[inline]
    pub(crate) fn type_of(&self, value: Id) -> Id {
        self.out.type_of(value).unwrap_or(value)
    }

    /// The opcode that defines an id.
    #[inline]
    pub(crate) fn opcode_of(&self, id: Id) -> Op {
        self.out.op_of(id).unwrap_or(Op::Nop)
    }

    /// The storage class of a pointer type, and what it points to unless it is untyped.
    #[inline(always)]
    fn pointer_parts(&self, ty: Id) -> Option<(StorageClass, Option<Id>)> {
        let definition = self.out.definition(ty)?;
        match (definition.op(), definition.words()) {
            (Op::TypePointer, &[_, _, class, pointee]) => Some((StorageClass(class), Id::new(pointee))),
            (Op::TypeUntypedPointerKHR, &[_, _, class]) => Some((StorageClass(class), None)),
            _ => None,
        }
    }

    /// A value with what its type says, if it is a pointer.
    #[inline(always)]
    pub(crate) fn as_pointer(&self, id: Id) -> Option<Pointer> {
        self.pointer_parts(self.type_of(id)).map(|(class, pointee)| Pointer { id, class, pointee })
    }

    /// The storage class of a pointer type, typed or untyped.
    pub(crate) fn class_of(&self, ty: Id) -> Option<StorageClass> {
        self.pointer_parts(ty).map(|(class, _)| class)
    }

    /// As [`Self::as_pointer`], for a value that must be one.
    pub(crate) fn require_pointer(&self, id: Id) -> Result<Pointer> {
        self.as_pointer(id).ok_or_else(|| Error::unsupported("memory reached through a non-pointer"))
    }

    /// The storage class of a value that must be a pointer.
    pub(crate) fn class_of_value(&self, pointer: Id) -> Result<StorageClass> {
        self.require_pointer(pointer).map(|pointer| pointer.class)
    }

    /// What a typed pointer type points to.
    pub(crate) fn pointee_of(&self, ty: Id) -> Option<Id> {
        self.pointer_parts(ty)?.1
    }

    /// The component and the length of a vector type.
    #[inline]
    pub(crate) fn vector_parts(&self, ty: Id) -> Option<(Id, u32)> {
        if self.opcode_of(ty) != Op::TypeVector {
            return None;
        }
        let &[_, _, component, lanes] = self.out.definition(ty)?.words() else { return None };
        Some((Id::new(component)?, lanes))
    }

    /// The component of a vector type; any other type itself.
    #[inline]
    pub(crate) fn component_of(&self, ty: Id) -> Id {
        self.vector_parts(ty).map_or(ty, |(component, _)| component)
    }

    /// The opcode that declares a scalar type, or the component of a vector type.
    #[inline]
    pub(crate) fn component_op(&self, ty: Id) -> Op {
        self.opcode_of(self.component_of(ty))
    }

    /// A type with as many lanes as `shape`, each of them a `component`.
    pub(crate) fn with_component(&mut self, shape: Id, component: Id) -> Id {
        self.vector_parts(shape).map_or(component, |(_, lanes)| self.out.type_vector(component, lanes))
    }

    /// `bool`, or a vector of as many as `shape` has lanes.
    pub(crate) fn bools_like(&mut self, shape: Id) -> Id {
        let bool = self.out.type_bool();
        self.with_component(shape, bool)
    }

    /// Whether it is an image, a sampler, an event or another type that older compilers write as a pointer.
    #[inline]
    pub(crate) fn is_handle(&self, ty: Id) -> bool {
        let op = self.opcode_of(ty);
        let is_data = matches!(op, Op::TypeVoid | Op::TypeBool | Op::TypeInt | Op::TypeFloat)
            || matches!(op, Op::TypeVector | Op::TypeArray | Op::TypeStruct | Op::TypeOpaque)
            || matches!(op, Op::TypePointer | Op::TypeUntypedPointerKHR | Op::TypeFunction);
        !is_data
    }
}
