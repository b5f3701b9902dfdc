//! A type in which pointers have a pointee again.

use irtool_conventions::mangling::{ParamType, Primitive};
use irtool_ir::{Context, Type, TypeKind};

use crate::opencl::handles;

/// `base` behind some levels of pointers. With none, `base` is a handle such as an image, which older compilers
/// write as a pointer, or a sampler, which they write as `i32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recovered {
    pub(crate) base: Type,
    /// One more than the address space of each level, in four bits; the outermost is lowest.
    levels: u32,
}

impl From<Type> for Recovered {
    fn from(base: Type) -> Self {
        Self { base, levels: 0 }
    }
}

impl Recovered {
    /// A pointer to it, if that has few enough levels and an ordinary address space.
    #[inline]
    pub(crate) fn pointer(self, space: u32) -> Option<Self> {
        (space < 15 && self.levels >> 28 == 0).then(|| Self { levels: self.levels << 4 | (space + 1), ..self })
    }

    /// The address space and the pointee, if it is a pointer.
    #[inline]
    pub(crate) fn split(self) -> Option<(u32, Self)> {
        Some(((self.levels & 15).checked_sub(1)?, Self { levels: self.levels >> 4, ..self }))
    }

    #[inline]
    pub(crate) fn is_handle(self, ctx: &Context) -> bool {
        self.base.as_target(ctx).is_some()
    }

    /// Whether it can be the type of a value that the IR gives the type `ty`.
    #[inline]
    pub(crate) fn refines(self, ctx: &Context, ty: Type) -> bool {
        match (ty.kind(ctx), self.split()) {
            (&TypeKind::Pointer { space, pointee: None }, Some((own, _))) => space == own,
            (TypeKind::Pointer { pointee: None, .. }, None) => self.is_handle(ctx),
            (TypeKind::Int(32), None) => handles::is_sampler(ctx, self.base),
            _ => false,
        }
    }

    /// What a mangled name says of a parameter whose type in the IR is `ty`.
    pub(crate) fn of_param(ctx: &Context, param: &ParamType, ty: Type) -> Option<Self> {
        let recovered = match param.pointee() {
            // A SPIR-V handle is mangled as a pointer to a struct that stands for it.
            Some(ParamType::Named(name)) if name.starts_with("__spirv_") => handles::from_name(ctx, name)?.into(),
            Some(pointee) => Self::from(memory_type(ctx, pointee)?).pointer(ty.address_space(ctx)?)?,
            None => memory_type(ctx, param)?.into(),
        };
        recovered.refines(ctx, ty).then_some(recovered)
    }
}

/// The type in memory of a type of the source language.
fn memory_type(ctx: &Context, param: &ParamType) -> Option<Type> {
    match *param {
        ParamType::Primitive(primitive) => scalar_type(primitive),
        ParamType::Vector(lane, lanes @ (2 | 3 | 4 | 8 | 16)) => Some(ctx.vector_type(scalar_type(lane)?, lanes)),
        ParamType::Atomic(ref inner) => memory_type(ctx, inner),
        ParamType::Named(ref name) => handles::from_name(ctx, name),
        _ => None,
    }
}

fn scalar_type(primitive: Primitive) -> Option<Type> {
    use Primitive::*;
    Some(match primitive {
        Bool | Char | SChar | UChar => Type::I8,
        Short | UShort => Type::I16,
        Int | UInt => Type::I32,
        Long | ULong | LongLong | ULongLong => Type::I64,
        Half | Float16 => Type::HALF,
        Float => Type::FLOAT,
        Double => Type::DOUBLE,
        _ => return None,
    })
}
