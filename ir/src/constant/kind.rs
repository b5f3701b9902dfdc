//! What a constant is, and how to make one.

use crate::{ApInt, Context, Flags, GlobalId, Op, Symbol, Type, TypeKind};

define_id! {
    /// An interned constant. Nothing is folded, so `zeroinitializer` and `<i32 0, i32 0>` are two constants.
    Const
}

/// The structure of a [`Const`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConstKind {
    /// A scalar integer, or the bits of a scalar byte type.
    Int(ApInt),
    /// The bits of a scalar float, in the order that `bitcast` gives them.
    Float(u128),
    /// The null pointer.
    Null,
    /// `none`, the empty token.
    None,
    /// `zeroinitializer` of an aggregate, a vector or a target extension type.
    Zero,
    /// `undef`
    Undef,
    /// `poison`
    Poison,
    /// The members of an array, a struct or a vector.
    Aggregate(Box<[Const]>),
    /// `c"..."`, an array of `i8` or `b8`.
    Bytes(Box<[u8]>),
    /// `splat (...)`, a vector with one value in every lane.
    Splat(Const),
    /// The address of a global.
    Global(GlobalId),
    /// `blockaddress(@function, %block)`
    BlockAddress {
        /// The function that holds the block.
        function: GlobalId,
        /// The key under which that function's body [knows the block](crate::Body::addressed_block).
        label: Symbol,
    },
    /// `dso_local_equivalent @function`
    DsoLocalEquivalent(Const),
    /// `no_cfi @function`
    NoCfi(Const),
    /// `ptrauth (pointer, key, ...)`, with the operands that were written.
    PtrAuth(Box<[Const]>),
    /// A constant expression.
    Expr(Box<ConstExpr>),
    /// Inline assembly, which is only ever a callee.
    InlineAsm(Box<InlineAsm>),
}

/// An operation on constants. Its operands are those of the instruction with the same [`Op`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstExpr {
    op: Op,
    flags: Flags,
    operands: Box<[Const]>,
    in_range: Option<InRange>,
}

/// The part of an object to which the result of a constant `getelementptr` is confined.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InRange {
    /// `inrange` before the operand at this position, as LLVM wrote it up to version 18.
    Operand(u32),
    /// `inrange(start, end)`, in bytes from the result.
    Bytes(ApInt, ApInt),
}

impl ConstExpr {
    /// An expression, unchecked until the module is verified.
    pub fn new(op: Op, flags: Flags, operands: &[Const]) -> Self {
        Self { op, flags, operands: operands.into(), in_range: None }
    }

    /// The same expression with an `inrange` marker.
    #[must_use]
    pub fn with_in_range(self, in_range: Option<InRange>) -> Self {
        Self { in_range, ..self }
    }

    /// The operation.
    pub fn op(&self) -> Op {
        self.op
    }

    /// Its flags.
    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// Its operands.
    pub fn operands(&self) -> &[Const] {
        &self.operands
    }

    /// Its `inrange` marker.
    pub fn in_range(&self) -> Option<&InRange> {
        self.in_range.as_ref()
    }
}

bitflags::bitflags! {
    /// The words between `asm` and its text.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct AsmFlags: u32 {
        /// `sideeffect`
        const SIDEEFFECT = 1;
        /// `alignstack`
        const ALIGNSTACK = 1 << 1;
        /// `inteldialect`
        const INTELDIALECT = 1 << 2;
        /// `unwind`
        const UNWIND = 1 << 3;
    }
}

/// A piece of inline assembly.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    text: Symbol,
    constraints: Symbol,
    flags: AsmFlags,
}

impl InlineAsm {
    /// `asm flags "text", "constraints"`
    pub fn new(text: Symbol, constraints: Symbol, flags: AsmFlags) -> Self {
        Self { text, constraints, flags }
    }

    /// The assembly text.
    pub fn text(&self) -> Symbol {
        self.text
    }

    /// The constraint string.
    pub fn constraints(&self) -> Symbol {
        self.constraints
    }

    /// Its flags.
    pub fn flags(&self) -> AsmFlags {
        self.flags
    }
}

impl Const {
    /// `i1 false`
    pub const FALSE: Self = Self::at(0);
    /// `i1 true`
    pub const TRUE: Self = Self::at(1);
}

impl From<bool> for Const {
    fn from(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }
}

/// Making constants. That a constant suits its type is checked when the module is verified.
impl Context {
    pub(crate) fn intern_common_constants(&self) {
        self.const_int(Type::I1, 0);
        self.const_int(Type::I1, 1);
    }

    /// The constant of a type and a kind.
    #[inline]
    pub fn constant(&self, ty: Type, kind: ConstKind) -> Const {
        Const::at(self.constants.intern((ty, kind)))
    }

    /// Every constant that has been made, in use or not. Each comes after its operands.
    pub fn all_constants(&self) -> impl Iterator<Item = Const> {
        (0..self.constants.values.len()).filter(|&index| self.constants.values.get(index).is_some()).map(Const::at)
    }

    /// An integer, truncated or sign-extended to the type; in every lane if that is a vector.
    pub fn const_int(&self, ty: Type, value: i128) -> Const {
        let scalar = ty.scalar(self);
        let value = ApInt::new(scalar.int_or_byte_width(self).unwrap_or(128), value);
        self.const_splat(ty, self.constant(scalar, ConstKind::Int(value)))
    }

    /// An integer of the type that its width gives.
    pub fn const_ap_int(&self, value: ApInt) -> Const {
        self.constant(self.int_type(value.width()), ConstKind::Int(value))
    }

    /// The float nearest to `value`; in every lane if the type is a vector.
    pub fn const_float(&self, ty: Type, value: f64) -> Const {
        let scalar = ty.scalar(self);
        let bits = scalar.float_kind().map_or(0, |kind| kind.bits_from_f64(value).0);
        self.const_splat(ty, self.constant(scalar, ConstKind::Float(bits)))
    }

    /// `scalar` in every lane of a vector type; `scalar` itself for any other type.
    pub fn const_splat(&self, ty: Type, scalar: Const) -> Const {
        match ty.vector_shape(self) {
            None => scalar,
            Some(_) if scalar.is_zero(self) => self.const_zero(ty),
            // A module with typed pointers is for an LLVM that doesn't know `splat`.
            Some((len, false)) if self.typed_pointers => self.const_aggregate(ty, &vec![scalar; len as usize]),
            Some(_) => self.constant(ty, ConstKind::Splat(scalar)),
        }
    }

    /// The value of a type with no bit set: `0`, `0.0`, `null`, `none` or `zeroinitializer`.
    pub fn const_zero(&self, ty: Type) -> Const {
        let kind = match *ty.kind(self) {
            TypeKind::Int(width) | TypeKind::Byte(width) => ConstKind::Int(ApInt::new(width, 0)),
            TypeKind::Float(_) => ConstKind::Float(0),
            TypeKind::Pointer { .. } => ConstKind::Null,
            TypeKind::Token => ConstKind::None,
            _ => ConstKind::Zero,
        };
        self.constant(ty, kind)
    }

    /// `undef`
    pub fn undef(&self, ty: Type) -> Const {
        self.constant(ty, ConstKind::Undef)
    }

    /// `poison`
    pub fn poison(&self, ty: Type) -> Const {
        self.constant(ty, ConstKind::Poison)
    }

    /// An array, a struct or a vector with these members.
    pub fn const_aggregate(&self, ty: Type, members: &[Const]) -> Const {
        self.constant(ty, ConstKind::Aggregate(members.into()))
    }

    /// `c"..."`, with no zero added.
    pub fn const_bytes(&self, bytes: &[u8]) -> Const {
        self.constant(self.array_type(Type::I8, bytes.len() as u64), ConstKind::Bytes(bytes.into()))
    }

    /// A constant expression of type `ty`.
    pub fn const_expr(&self, ty: Type, expr: ConstExpr) -> Const {
        self.constant(ty, ConstKind::Expr(Box::new(expr)))
    }

    /// A constant like `model`, of type `ty` and made of other [`operands`](Const::operands).
    pub fn const_with_operands(&self, model: Const, ty: Type, operands: &[Const]) -> Const {
        self.constant(ty, model.kind(self).with_operands(operands))
    }
}

impl ConstKind {
    /// The same structure, made of other [`operands`](Const::operands).
    pub(crate) fn with_operands(&self, operands: &[Const]) -> Self {
        match (self, operands) {
            (Self::Aggregate(_), _) => Self::Aggregate(operands.into()),
            (Self::PtrAuth(_), _) => Self::PtrAuth(operands.into()),
            (Self::Splat(_), &[operand]) => Self::Splat(operand),
            (Self::DsoLocalEquivalent(_), &[operand]) => Self::DsoLocalEquivalent(operand),
            (Self::NoCfi(_), &[operand]) => Self::NoCfi(operand),
            (Self::Expr(expr), _) => Self::Expr(Box::new(ConstExpr { operands: operands.into(), ..(**expr).clone() })),
            (kind, _) => kind.clone(),
        }
    }
}
