//! Which types can be a part of which.

use crate::{Context, Type, TypeError, TypeErrorKind, TypeKind};

/// What a type is used as, which rules out some kinds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum TypeRole {
    /// What a typed pointer points to.
    Pointee,
    /// The element of an array.
    ArrayElement,
    /// The element of a vector.
    VectorElement,
    /// A field of a struct.
    Field,
    /// A parameter of a function.
    Parameter,
    /// The result of a function.
    Result,
}

impl TypeRole {
    /// Says why, if `ty` cannot play this role.
    #[inline]
    pub fn check(self, ctx: &Context, ty: Type) -> Result<(), TypeError> {
        if self.allows(ty.kind(ctx)) { Ok(()) } else { Err(self.refusal(ctx, ty)) }
    }

    #[cold]
    fn refusal(self, ctx: &Context, ty: Type) -> TypeError {
        TypeError::new(TypeErrorKind::Role, format!("`{}` cannot be {}", ty.display(ctx), self.description()))
    }

    #[inline]
    fn allows(self, kind: &TypeKind) -> bool {
        use TypeKind::*;
        match self {
            Self::Pointee => !matches!(kind, Void | Label | Metadata | Token | X86Amx),
            Self::ArrayElement => !matches!(kind, Void | Label | Metadata | Token | X86Amx | Function(_)),
            Self::VectorElement => matches!(kind, Int(_) | Byte(_) | Float(_) | Pointer { .. } | Target(_)),
            Self::Field => !matches!(kind, Void | Label | Metadata | Token | Function(_)),
            Self::Parameter => !matches!(kind, Void | Function(_)),
            Self::Result => !matches!(kind, Label | Metadata | Function(_)),
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Pointee => "what a pointer points to",
            Self::ArrayElement => "the element of an array",
            Self::VectorElement => "the element of a vector",
            Self::Field => "a field of a struct",
            Self::Parameter => "a parameter",
            Self::Result => "the result of a function",
        }
    }
}
