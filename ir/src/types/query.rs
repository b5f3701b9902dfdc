//! Questions about a type's structure.

use crate::{Context, FloatKind, FunctionType, StructType, TargetType, Type, TypeKind};

impl Type {
    /// The width of a scalar integer.
    #[inline]
    pub fn int_width(self, ctx: &Context) -> Option<u32> {
        match *self.kind(ctx) {
            TypeKind::Int(bits) => Some(bits),
            _ => None,
        }
    }

    /// The width of a scalar integer or a scalar byte type, whose constants are written alike.
    #[inline]
    pub fn int_or_byte_width(self, ctx: &Context) -> Option<u32> {
        match *self.kind(ctx) {
            TypeKind::Int(bits) | TypeKind::Byte(bits) => Some(bits),
            _ => None,
        }
    }

    /// Whether it is a scalar byte type, such as `b32`.
    #[inline]
    pub fn is_byte(self, ctx: &Context) -> bool {
        matches!(self.kind(ctx), TypeKind::Byte(_))
    }

    /// The format of a scalar float.
    #[inline]
    pub fn float_kind(self) -> Option<FloatKind> {
        FloatKind::ALL.get(self.index().wrapping_sub(Self::HALF.index())).copied()
    }

    /// The address space of a scalar pointer.
    #[inline]
    pub fn address_space(self, ctx: &Context) -> Option<u32> {
        match *self.kind(ctx) {
            TypeKind::Pointer { space, .. } => Some(space),
            _ => None,
        }
    }

    /// What a typed pointer points to.
    #[inline]
    pub fn pointee(self, ctx: &Context) -> Option<Type> {
        match *self.kind(ctx) {
            TypeKind::Pointer { pointee, .. } => pointee,
            _ => None,
        }
    }

    /// Whether it is a scalar integer.
    #[inline]
    pub fn is_int(self, ctx: &Context) -> bool {
        self.int_width(ctx).is_some()
    }

    /// Whether it is a scalar float.
    #[inline]
    pub fn is_float(self) -> bool {
        self.float_kind().is_some()
    }

    /// Whether it is a scalar pointer.
    #[inline]
    pub fn is_pointer(self, ctx: &Context) -> bool {
        self.address_space(ctx).is_some()
    }

    /// Whether it is a vector, fixed or scalable.
    #[inline]
    pub fn is_vector(self, ctx: &Context) -> bool {
        matches!(self.kind(ctx), TypeKind::Vector { .. })
    }

    /// Whether it is an array or a struct.
    #[inline]
    pub fn is_aggregate(self, ctx: &Context) -> bool {
        matches!(self.kind(ctx), TypeKind::Array { .. } | TypeKind::Struct(_))
    }

    /// Whether a value can have this type: anything but `void` and a function type.
    #[inline]
    pub fn is_first_class(self, ctx: &Context) -> bool {
        !matches!(self.kind(ctx), TypeKind::Void | TypeKind::Function(_))
    }

    /// The element of a vector; any other type itself.
    #[inline]
    pub fn scalar(self, ctx: &Context) -> Type {
        match *self.kind(ctx) {
            TypeKind::Vector { element, .. } => element,
            _ => self,
        }
    }

    /// The number of lanes of a fixed vector.
    #[inline]
    pub fn lanes(self, ctx: &Context) -> Option<u32> {
        match *self.kind(ctx) {
            TypeKind::Vector { len, scalable: false, .. } => Some(len),
            _ => None,
        }
    }

    /// The length of a vector, and whether it is scalable.
    #[inline]
    pub fn vector_shape(self, ctx: &Context) -> Option<(u32, bool)> {
        match *self.kind(ctx) {
            TypeKind::Vector { len, scalable, .. } => Some((len, scalable)),
            _ => None,
        }
    }

    /// A vector of the same shape with `scalar` in each lane; just `scalar` if this is no vector.
    #[inline]
    pub fn with_scalar(self, ctx: &Context, scalar: Type) -> Type {
        if self.is_vector(ctx) { ctx.type_with_children(self, &[scalar]) } else { scalar }
    }

    /// A pointer, or a vector of pointers, moved to another address space.
    pub fn in_address_space(self, ctx: &Context, space: u32) -> Type {
        self.with_scalar(ctx, ctx.pointer_to(self.scalar(ctx).pointee(ctx).unwrap_or(Type::I8), space))
    }

    /// The number of members of an array, a struct or a fixed vector.
    pub fn member_count(self, ctx: &Context) -> Option<u64> {
        match self.kind(ctx) {
            TypeKind::Array { len, .. } => Some(*len),
            TypeKind::Struct(ty) => Some(ty.fields().len() as u64),
            _ => self.lanes(ctx).map(u64::from),
        }
    }

    /// The type of a struct's field, or of the elements of an array or a vector whatever the index.
    #[inline]
    pub fn member(self, ctx: &Context, index: u64) -> Option<Type> {
        match self.kind(ctx) {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Some(*element),
            TypeKind::Struct(ty) => ty.fields().get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// Its parts, if it is a struct.
    #[inline]
    pub fn as_struct(self, ctx: &Context) -> Option<&StructType> {
        match self.kind(ctx) {
            TypeKind::Struct(ty) => Some(ty),
            _ => None,
        }
    }

    /// Its parts, if it is a function type.
    #[inline]
    pub fn as_function(self, ctx: &Context) -> Option<&FunctionType> {
        match self.kind(ctx) {
            TypeKind::Function(ty) => Some(ty),
            _ => None,
        }
    }

    /// Its parts, if it is a target extension type.
    #[inline]
    pub fn as_target(self, ctx: &Context) -> Option<&TargetType> {
        match self.kind(ctx) {
            TypeKind::Target(ty) => Some(ty),
            _ => None,
        }
    }
}
