//! What a type is, and how to make one.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use super::size::{Generation, Layout};
use crate::{BuildError, BuildErrorKind, Context, Place, SourcePos, Symbol};

define_id! {
    /// An interned type. Two types are the same exactly when their ids are.
    Type
}

keywords! {
    /// A floating-point format.
    #[non_exhaustive]
    pub enum FloatKind {
        Half = "half",
        BFloat = "bfloat",
        Float = "float",
        Double = "double",
        X86Fp80 = "x86_fp80",
        Fp128 = "fp128",
        PpcFp128 = "ppc_fp128",
    }
}

impl FloatKind {
    /// The width in bits.
    pub fn bits(self) -> u32 {
        [16, 16, 32, 64, 80, 128, 128][self as usize]
    }

    /// The scalar type of this format.
    #[inline]
    pub fn ty(self) -> Type {
        Type::at(Type::HALF.index() + self as usize)
    }
}

/// The structure of a [`Type`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TypeKind {
    /// `void`
    Void,
    /// `label`
    Label,
    /// `metadata`
    Metadata,
    /// `token`
    Token,
    /// `x86_mmx`
    X86Mmx,
    /// `x86_amx`
    X86Amx,
    /// An integer of this many bits.
    Int(u32),
    /// `bN`: this many bits of memory, each of which may be part of a number, part of a pointer, or poison.
    Byte(u32),
    /// A floating-point number.
    Float(FloatKind),
    /// `ptr`, or `T*` in a module with typed pointers.
    Pointer {
        /// The address space.
        space: u32,
        /// What a typed pointer points to.
        pointee: Option<Type>,
    },
    /// `<N x T>` or `<vscale x N x T>`.
    Vector {
        /// The type of each lane.
        element: Type,
        /// The number of lanes, or the least number if it is scalable.
        len: u32,
        /// Whether the length is multiplied by `vscale`.
        scalable: bool,
    },
    /// `[N x T]`
    Array {
        /// The type of each element.
        element: Type,
        /// The number of elements.
        len: u64,
    },
    /// A literal or an identified struct.
    Struct(StructType),
    /// The type of a function.
    Function(FunctionType),
    /// `target("name", ...)`
    Target(TargetType),
}

/// A struct type. A literal one is its fields; an identified one is itself alone, and may be opaque or recursive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StructType {
    identified: bool,
    name: Option<Symbol>,
    pub(crate) pos: Option<SourcePos>,
    body: OnceLock<(Box<[Type]>, bool)>,
}

impl Hash for StructType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.body.get().hash(state);
    }
}

impl StructType {
    /// Whether it is written `%name` or `%0`, and not by its fields.
    pub fn is_identified(&self) -> bool {
        self.identified
    }

    /// The name of an identified struct, unless it is numbered.
    pub fn name(&self) -> Option<Symbol> {
        self.name
    }

    /// Whether it has no body.
    pub fn is_opaque(&self) -> bool {
        self.body.get().is_none()
    }

    /// The fields. An opaque struct has none.
    #[inline]
    pub fn fields(&self) -> &[Type] {
        self.body.get().map_or(&[], |(fields, _)| fields)
    }

    /// Whether the fields have no padding between them.
    pub fn is_packed(&self) -> bool {
        self.body.get().is_some_and(|&(_, packed)| packed)
    }
}

/// The result and parameters of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    /// The result, then the parameters.
    types: Box<[Type]>,
    variadic: bool,
}

impl FunctionType {
    /// The result type.
    #[inline]
    pub fn result(&self) -> Type {
        self.types[0]
    }

    /// The types of the fixed parameters.
    #[inline]
    pub fn params(&self) -> &[Type] {
        &self.types[1..]
    }

    /// Whether it ends in `...`.
    #[inline]
    pub fn is_variadic(&self) -> bool {
        self.variadic
    }
}

/// A target extension type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TargetType {
    name: Symbol,
    types: Box<[Type]>,
    ints: Box<[u32]>,
}

impl TargetType {
    /// The name, such as `spirv.Image`.
    pub fn name(&self) -> Symbol {
        self.name
    }

    /// The type parameters.
    pub fn types(&self) -> &[Type] {
        &self.types
    }

    /// The integer parameters.
    pub fn ints(&self) -> &[u32] {
        &self.ints
    }
}

#[derive(Clone)]
pub(crate) struct TypeEntry {
    pub(crate) kind: TypeKind,
    pub(super) layout: OnceLock<Layout>,
    /// When it was last found to be unsized.
    pub(super) unsized_in: Generation,
}

impl TypeEntry {
    fn new(kind: TypeKind) -> Self {
        Self { kind, layout: OnceLock::new(), unsized_in: Generation::new(0) }
    }
}

macro_rules! common_types {
    ($($index:literal $name:ident $text:literal $kind:expr;)*) => {
        impl Type {
            $(#[doc = concat!("`", $text, "`")] pub const $name: Self = Self::at($index);)*
        }

        impl Context {
            pub(crate) fn intern_common_types(&self) {
                $(self.intern_type($kind);)*
            }
        }
    };
}

common_types! {
    0 VOID "void" TypeKind::Void;
    1 LABEL "label" TypeKind::Label;
    2 METADATA "metadata" TypeKind::Metadata;
    3 TOKEN "token" TypeKind::Token;
    4 X86_MMX "x86_mmx" TypeKind::X86Mmx;
    5 X86_AMX "x86_amx" TypeKind::X86Amx;
    6 I1 "i1" TypeKind::Int(1);
    7 I8 "i8" TypeKind::Int(8);
    8 I16 "i16" TypeKind::Int(16);
    9 I32 "i32" TypeKind::Int(32);
    10 I64 "i64" TypeKind::Int(64);
    11 I128 "i128" TypeKind::Int(128);
    12 HALF "half" TypeKind::Float(FloatKind::Half);
    13 BFLOAT "bfloat" TypeKind::Float(FloatKind::BFloat);
    14 FLOAT "float" TypeKind::Float(FloatKind::Float);
    15 DOUBLE "double" TypeKind::Float(FloatKind::Double);
    16 X86_FP80 "x86_fp80" TypeKind::Float(FloatKind::X86Fp80);
    17 FP128 "fp128" TypeKind::Float(FloatKind::Fp128);
    18 PPC_FP128 "ppc_fp128" TypeKind::Float(FloatKind::PpcFp128);
    19 PTR "ptr" TypeKind::Pointer { space: 0, pointee: None };
}

impl Type {
    /// The widest integer that LLVM allows.
    pub const MAX_INT_WIDTH: u32 = (1 << 24) - 1;
}

/// Making types.
impl Context {
    fn intern_type(&self, kind: TypeKind) -> Type {
        Type::at(self.types.intern_with(kind, |entry, kind| entry.kind == *kind, TypeEntry::new))
    }

    /// `iN`
    #[inline]
    pub fn int_type(&self, bits: u32) -> Type {
        match bits {
            1 => Type::I1,
            8 => Type::I8,
            16 => Type::I16,
            32 => Type::I32,
            64 => Type::I64,
            _ => self.intern_type(TypeKind::Int(bits)),
        }
    }

    /// `bN`
    pub fn byte_type(&self, bits: u32) -> Type {
        self.byte_types.get_or_init(|| ());
        self.intern_type(TypeKind::Byte(bits))
    }

    /// Whether a byte type has ever been made.
    pub fn has_byte_types(&self) -> bool {
        self.byte_types.get().is_some()
    }

    /// Every type that has been made, in use or not. Each comes after its parts, unless it is an identified struct.
    pub fn all_types(&self) -> impl Iterator<Item = Type> {
        (0..self.types.values.len()).filter(|&index| self.types.values.get(index).is_some()).map(Type::at)
    }

    /// A pointer to `pointee` in the module's dialect: the pointee is dropped unless pointers are typed.
    #[inline]
    pub fn pointer_to(&self, pointee: Type, space: u32) -> Type {
        match self.typed_pointers.then_some(pointee) {
            None if space == 0 => Type::PTR,
            pointee => self.intern_type(TypeKind::Pointer { space, pointee }),
        }
    }

    /// `ptr addrspace(N)`, or `i8 addrspace(N)*` if pointers are typed.
    #[inline]
    pub fn pointer_type(&self, space: u32) -> Type {
        self.pointer_to(Type::I8, space)
    }

    /// `<len x element>`
    pub fn vector_type(&self, element: Type, len: u32) -> Type {
        self.intern_type(TypeKind::Vector { element, len, scalable: false })
    }

    /// `<vscale x len x element>`
    pub fn scalable_vector_type(&self, element: Type, len: u32) -> Type {
        self.intern_type(TypeKind::Vector { element, len, scalable: true })
    }

    /// `[len x element]`
    pub fn array_type(&self, element: Type, len: u64) -> Type {
        self.intern_type(TypeKind::Array { element, len })
    }

    /// The literal struct `{ fields }`, or `<{ fields }>` if packed.
    pub fn struct_type(&self, fields: &[Type], packed: bool) -> Type {
        let body = OnceLock::from((fields.into(), packed));
        self.intern_type(TypeKind::Struct(StructType { identified: false, name: None, pos: None, body }))
    }

    /// A new identified struct, opaque until [`set_struct_body`](Self::set_struct_body). One with no name is
    /// numbered, and names that clash get a suffix, when they are printed.
    pub fn new_struct(&self, name: Option<Symbol>) -> Type {
        self.new_struct_at(name, None)
    }

    /// The same, for a struct that is defined at a place in a text.
    pub fn new_struct_at(&self, name: Option<Symbol>, pos: Option<SourcePos>) -> Type {
        let kind = TypeKind::Struct(StructType { identified: true, name, pos, body: OnceLock::new() });
        let ty = Type::at(self.types.values.push(TypeEntry::new(kind)));
        self.identified_structs.push(ty);
        ty
    }

    /// Gives an opaque struct its fields. It is an error for any other type.
    pub fn set_struct_body(&self, ty: Type, fields: &[Type], packed: bool) -> Result<(), BuildError> {
        if ty.as_struct(self).is_none_or(|ty| ty.body.set((fields.into(), packed)).is_err()) {
            return Err(BuildError::new(
                format_args!("`{}` is not an opaque struct", ty.display(self)),
                Place::default(),
            )
            .of_kind(BuildErrorKind::Redefinition));
        }
        self.struct_generation.advance();
        Ok(())
    }

    /// Every identified struct, in the order that they were made.
    pub fn identified_structs(&self) -> impl Iterator<Item = Type> {
        (0..self.identified_structs.len()).filter_map(|index| self.identified_structs.get(index).copied())
    }

    /// `result (params)`, or `result (params, ...)` if variadic.
    pub fn function_type(&self, result: Type, params: &[Type], variadic: bool) -> Type {
        let matches = |entry: &TypeEntry, _: &_| match &entry.kind {
            TypeKind::Function(held) => (held.result(), held.params(), held.variadic) == (result, params, variadic),
            _ => false,
        };
        let make = |_| {
            let types = std::iter::once(result).chain(params.iter().copied()).collect();
            TypeEntry::new(TypeKind::Function(FunctionType { types, variadic }))
        };
        Type::at(self.types.intern_with((result, params, variadic), matches, make))
    }

    /// `target("name", types, ints)`
    pub fn target_type(&self, name: Symbol, types: &[Type], ints: &[u32]) -> Type {
        self.intern_type(TypeKind::Target(TargetType { name, types: types.into(), ints: ints.into() }))
    }

    /// `ty` made of other [`children`](Type::children). An identified struct gives a literal one.
    pub fn type_with_children(&self, ty: Type, children: &[Type]) -> Type {
        self.type_like(ty.kind(self), children)
    }

    /// The type of this structure, made of other children.
    pub(crate) fn type_like(&self, kind: &TypeKind, children: &[Type]) -> Type {
        match (kind, children) {
            (&TypeKind::Pointer { space, pointee: Some(_) }, &[pointee]) => self.pointer_to(pointee, space),
            (&TypeKind::Vector { len, scalable, .. }, &[element]) => {
                self.intern_type(TypeKind::Vector { element, len, scalable })
            }
            (&TypeKind::Array { len, .. }, &[element]) => self.array_type(element, len),
            (TypeKind::Struct(old), _) => self.struct_type(children, old.is_packed()),
            (TypeKind::Function(old), [result, params @ ..]) => self.function_type(*result, params, old.variadic),
            (TypeKind::Target(old), _) => self.target_type(old.name, children, &old.ints),
            (&TypeKind::Byte(bits), _) => self.byte_type(bits),
            _ => self.intern_type(kind.clone()),
        }
    }
}

impl Type {
    /// Its structure.
    #[inline]
    pub fn kind(self, ctx: &Context) -> &TypeKind {
        &ctx.types.values[self.index()].kind
    }

    /// The types that it is made of: the element, the fields, the pointee, or the result and then the parameters.
    pub fn children(self, ctx: &Context) -> &[Type] {
        self.kind(ctx).children()
    }
}

impl TypeKind {
    #[inline]
    pub(crate) fn children(&self) -> &[Type] {
        match self {
            TypeKind::Pointer { pointee, .. } => pointee.as_slice(),
            TypeKind::Vector { element, .. } | TypeKind::Array { element, .. } => std::slice::from_ref(element),
            TypeKind::Struct(ty) => ty.fields(),
            TypeKind::Function(ty) => &ty.types,
            TypeKind::Target(ty) => &ty.types,
            _ => &[],
        }
    }
}
