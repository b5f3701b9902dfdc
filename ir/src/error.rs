//! The errors of types that do not fit, and of edits that would make a module invalid.

use std::fmt::Display;

use crate::Place;

/// Operands that an operation cannot take, or a type where it cannot stand.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.1)]
pub struct TypeError(Box<(TypeErrorKind, String)>);

/// What sort of [`TypeError`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TypeErrorKind {
    /// There are too many or too few operands or arguments.
    OperandCount,
    /// An operand or a stated type is not what the operation needs.
    OperandType,
    /// The cast cannot convert the one type to the other.
    Cast,
    /// An index names no member.
    Index,
    /// The type cannot play this [role](crate::TypeRole).
    Role,
}

impl TypeError {
    pub(crate) fn new(kind: TypeErrorKind, message: String) -> Self {
        Self(Box::new((kind, message)))
    }

    /// What sort of error it is.
    pub fn kind(&self) -> TypeErrorKind {
        self.0.0
    }
}

/// An instruction that cannot be built, or an edit that cannot be made, as it was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}", .0.message, .0.place)]
pub struct BuildError(Box<Details>);

/// What sort of [`BuildError`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BuildErrorKind {
    /// The operands do not fit the operation.
    Type(TypeErrorKind),
    /// The instruction breaks another rule of the verifier, such as one on its flags or orderings.
    Instruction,
    /// The instruction cannot stand there, or cannot use one of its operands.
    Placement,
    /// The blocks or the edge cannot be split or merged.
    ControlFlow,
    /// The struct, the node or the name is defined already.
    Redefinition,
    /// Anything else, such as what a pass reports with [`Editor::error_at`](crate::Editor::error_at).
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: BuildErrorKind,
    message: String,
    place: Place,
}

impl BuildError {
    #[cold]
    pub(crate) fn new(message: impl Display, place: Place) -> Self {
        Self(Box::new(Details { kind: BuildErrorKind::Other, message: message.to_string(), place }))
    }

    pub(crate) fn of_kind(mut self, kind: BuildErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// What sort of error it is.
    pub fn kind(&self) -> BuildErrorKind {
        self.0.kind
    }

    /// What was wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The function, and the position of the instruction that the edit was made at.
    pub fn place(&self) -> &Place {
        &self.0.place
    }
}
