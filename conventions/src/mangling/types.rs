//! The source-language types that a mangled name can give a parameter.

/// Defines [`Primitive`] from the code that each type has in a mangled name.
macro_rules! primitives {
    ($($variant:ident = $code:literal,)*) => {
        /// A built-in type, with its code in a mangled name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Primitive {
            $(#[doc = concat!("`", $code, "`")] $variant,)*
        }

        /// Each type, in order, and its code.
        pub(super) const CODES: &[(Primitive, &str)] = &[$((Primitive::$variant, $code)),*];
    };
}

primitives! {
    Void = "v",
    Bool = "b",
    Char = "c",
    SChar = "a",
    UChar = "h",
    Short = "s",
    UShort = "t",
    Int = "i",
    UInt = "j",
    Long = "l",
    ULong = "m",
    LongLong = "x",
    ULongLong = "y",
    Int128 = "n",
    UInt128 = "o",
    Half = "Dh",
    Float16 = "DF16_",
    BFloat16 = "DF16b",
    Float = "f",
    Double = "d",
    Ellipsis = "z",
}

impl Primitive {
    /// Its code in a mangled name.
    pub fn code(self) -> &'static str {
        CODES[self as usize].1
    }

    /// Whether it is an unsigned integer. Plain `char` is signed in OpenCL.
    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::UChar | Self::UShort | Self::UInt | Self::ULong | Self::ULongLong | Self::UInt128)
    }
}

bitflags::bitflags! {
    /// The qualifiers of what a pointer points to.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Qualifiers: u32 {
        /// `restrict`
        const RESTRICT = 1;
        /// `volatile`
        const VOLATILE = 1 << 1;
        /// `const`
        const CONST = 1 << 2;
    }
}

/// The letter of each qualifier, in the order in which they are written.
pub(super) const QUALIFIERS: [(char, Qualifiers); 3] =
    [('r', Qualifiers::RESTRICT), ('V', Qualifiers::VOLATILE), ('K', Qualifiers::CONST)];

/// The type of a parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParamType {
    /// A number, `bool`, `void` or `...`.
    Primitive(Primitive),
    /// A vector with this many lanes.
    Vector(Primitive, u32),
    /// A pointer.
    Pointer {
        /// What it points to.
        pointee: Box<ParamType>,
        /// The address space that it points into.
        space: u32,
        /// The qualifiers of the pointee.
        qualifiers: Qualifiers,
    },
    /// A reference, described by the [`Pointer`](Self::Pointer) that it is passed as.
    Reference(Box<ParamType>),
    /// An array with this many elements.
    Array(Box<ParamType>, u64),
    /// `_Atomic T`
    Atomic(Box<ParamType>),
    /// A struct, an enum or an opaque type, such as `ocl_image2d_ro` or `__spv::Scope::Flag`.
    Named(String),
    /// A function, a block, an instance of a template, or another type whose structure is not kept.
    Other,
}

impl ParamType {
    /// What a pointer or a reference points to.
    pub fn pointee(&self) -> Option<&ParamType> {
        match self {
            Self::Pointer { pointee, .. } => Some(pointee),
            Self::Reference(pointer) => pointer.pointee(),
            _ => None,
        }
    }

    /// The built-in type under any pointers, arrays, vectors and `_Atomic`.
    pub fn primitive(&self) -> Option<Primitive> {
        match self.chain().last()? {
            Self::Primitive(primitive) | Self::Vector(primitive, _) => Some(*primitive),
            _ => None,
        }
    }

    /// Whether its [`primitive`](Self::primitive) is an unsigned integer.
    pub fn is_unsigned(&self) -> bool {
        self.primitive().is_some_and(Primitive::is_unsigned)
    }

    /// Itself, the type that it is made of, and so on.
    pub(super) fn chain(&self) -> impl Iterator<Item = &ParamType> {
        std::iter::successors(Some(self), |ty| match ty {
            Self::Pointer { pointee: inner, .. } | Self::Reference(inner) => Some(&**inner),
            Self::Array(inner, _) | Self::Atomic(inner) => Some(&**inner),
            _ => None,
        })
    }
}

/// A type with its qualifiers, which is what a substitution stands for.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Qualified {
    pub(super) ty: ParamType,
    pub(super) space: u32,
    pub(super) qualifiers: Qualifiers,
}

impl From<ParamType> for Qualified {
    fn from(ty: ParamType) -> Self {
        Self { ty, space: 0, qualifiers: Qualifiers::empty() }
    }
}
