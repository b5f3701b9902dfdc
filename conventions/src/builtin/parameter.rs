//! What a builtin does with an argument, and what its source type has that the IR's lacks.

use smallvec::SmallVec;

use crate::mangling::{ParamType, Primitive, Qualifiers};

/// What may be done to some memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// Nothing.
    None,
    /// It is read.
    Read,
    /// It is written.
    Write,
    /// It is read and written.
    ReadWrite,
}

impl Access {
    /// Whether it may be read.
    pub const fn reads(self) -> bool {
        matches!(self, Self::Read | Self::ReadWrite)
    }

    /// Whether it may be written.
    pub const fn writes(self) -> bool {
        matches!(self, Self::Write | Self::ReadWrite)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Plain,
    Enum(&'static str),
    /// A pointer to `const`.
    Const,
    /// A pointer to `volatile`.
    Volatile,
    /// A pointer to `volatile _Atomic`.
    Atomic,
}

/// A parameter of a builtin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// `None` where there is an overload for either sign.
    is_unsigned: Option<bool>,
    form: Form,
    access: Access,
    is_generic_only: bool,
}

pub(super) const ANY: Parameter =
    Parameter { is_unsigned: None, form: Form::Plain, access: Access::None, is_generic_only: false };
pub(super) const SIGNED: Parameter = Parameter::integer(false);
pub(super) const UNSIGNED: Parameter = Parameter::integer(true);
pub(super) const ORDER: Parameter = Parameter { form: Form::Enum("memory_order"), ..ANY };
pub(super) const SCOPE: Parameter = Parameter { form: Form::Enum("memory_scope"), ..ANY };

/// Each signed integer, and the unsigned one of its width.
const INTEGERS: [[Primitive; 2]; 7] = [
    [Primitive::Char, Primitive::UChar],
    [Primitive::SChar, Primitive::UChar],
    [Primitive::Short, Primitive::UShort],
    [Primitive::Int, Primitive::UInt],
    [Primitive::Long, Primitive::ULong],
    [Primitive::LongLong, Primitive::ULongLong],
    [Primitive::Int128, Primitive::UInt128],
];

/// The integer of the same width with this sign. Any other type stays.
pub(super) fn with_sign(primitive: Primitive, is_unsigned: bool) -> Primitive {
    INTEGERS.iter().find(|pair| pair.contains(&primitive)).map_or(primitive, |pair| pair[usize::from(is_unsigned)])
}

impl Parameter {
    /// What is done to the memory that it points to, if it is a pointer. This says nothing of whether it is captured.
    pub const fn access(self) -> Access {
        self.access
    }

    /// Whether it must be a generic pointer: the builtin has no overload for the other address spaces.
    pub const fn is_generic_only(self) -> bool {
        self.is_generic_only
    }

    pub(super) const fn integer(is_unsigned: bool) -> Self {
        Self { is_unsigned: Some(is_unsigned), ..ANY }
    }

    pub(super) const fn accessed(self, access: Access) -> Self {
        Self { access, ..self }
    }

    /// A pointer to `const` that is read.
    pub(super) const fn input(self) -> Self {
        Self { form: Form::Const, access: Access::Read, ..self }
    }

    pub(super) const fn output(self) -> Self {
        self.accessed(Access::Write)
    }

    pub(super) const fn volatile(self) -> Self {
        Self { form: Form::Volatile, ..self }
    }

    pub(super) const fn atomic(self) -> Self {
        Self { form: Form::Atomic, ..self }
    }

    pub(super) const fn generic_only(self) -> Self {
        Self { is_generic_only: true, ..self }
    }

    /// The type that the source declares, for an argument of this type.
    pub(super) fn source_type(self, ty: &ParamType) -> ParamType {
        let (pointee, space, given) = match (self.form, ty) {
            (Form::Enum(name), _) => return ParamType::Named(name.into()),
            (_, ParamType::Pointer { pointee, space, qualifiers }) => (&**pointee, *space, *qualifiers),
            _ => return self.number(ty),
        };
        let pointee = match (self.form, pointee) {
            (Form::Atomic, ParamType::Atomic(number)) => ParamType::Atomic(Box::new(self.number(number))),
            (Form::Atomic, number) => ParamType::Atomic(Box::new(self.number(number))),
            _ => self.number(pointee),
        };
        let qualifiers = match self.form {
            Form::Const => Qualifiers::CONST,
            Form::Volatile | Form::Atomic => Qualifiers::VOLATILE,
            _ => given,
        };
        ParamType::Pointer { pointee: Box::new(pointee), space, qualifiers }
    }

    fn number(self, ty: &ParamType) -> ParamType {
        match (self.is_unsigned, ty) {
            (Some(sign), &ParamType::Primitive(number)) => ParamType::Primitive(with_sign(number, sign)),
            (Some(sign), &ParamType::Vector(lane, lanes)) => ParamType::Vector(with_sign(lane, sign), lanes),
            _ => ty.clone(),
        }
    }
}

/// The parameters of a builtin, without end: some leading ones, and then one for all the rest.
pub(super) type Parameters = std::iter::Chain<smallvec::IntoIter<[Parameter; 6]>, std::iter::Repeat<Parameter>>;

pub(super) fn list(leading: &[Parameter], rest: Parameter) -> Parameters {
    SmallVec::from_slice(leading).into_iter().chain(std::iter::repeat(rest))
}
