//! Questions about the SPIR-V types of what has been emitted.

use irtool_spirv::{Id, Op, StorageClass};

use crate::error::{Error, Result};
use crate::translator::Translator;

impl Translator<'_> {
    /// The type of a value.
    #[inline]
    pub(crate) fn type_of(&self, value: Id) -> Id {
        self.out.type_of(value).unwrap_or(value)
    }

    /// The opcode that declares a type, a constant or a global variable.
    #[inline]
    pub(crate) fn opcode_of(&self, id: Id) -> Op {
        self.out.definition(id).map_or(Op::Nop, |definition| definition.op())
    }

    /// The storage class of a pointer type, typed or untyped.
    #[inline]
    pub(crate) fn class_of(&self, ty: Id) -> Option<StorageClass> {
        let pointer =
            self.out.definition(ty).filter(|it| matches!(it.op(), Op::TypePointer | Op::TypeUntypedPointerKHR));
        pointer?.input(0).map(StorageClass)
    }

    /// The storage class of a value that must be a pointer.
    pub(crate) fn class_of_value(&self, pointer: Id) -> Result<StorageClass> {
        self.class_of(self.type_of(pointer)).ok_or_else(|| Error::unsupported("memory reached through a non-pointer"))
    }

    /// What a typed pointer type points to.
    #[inline]
    pub(crate) fn pointee_of(&self, ty: Id) -> Option<Id> {
        self.out.definition(ty).filter(|definition| definition.op() == Op::TypePointer)?.input_id(1)
    }

    /// The component and the length of a vector type.
    #[inline]
    pub(crate) fn vector_parts(&self, ty: Id) -> Option<(Id, u32)> {
        let vector = self.out.definition(ty).filter(|definition| definition.op() == Op::TypeVector)?;
        vector.input_id(0).zip(vector.input(1))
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
        let is_data = matches!(self.opcode_of(ty), Op::TypeVoid | Op::TypeBool | Op::TypeInt | Op::TypeFloat)
            || matches!(self.opcode_of(ty), Op::TypeVector | Op::TypeArray | Op::TypeStruct | Op::TypeOpaque)
            || matches!(self.opcode_of(ty), Op::TypePointer | Op::TypeUntypedPointerKHR | Op::TypeFunction);
        !is_data
    }
}
