//! What each family of builtins provides, and the pieces of names that several share.

use irtool_spirv::Scope;

use super::declaration::Declaration;
use super::operation::Operation;
use super::parameter::Parameters;
use crate::mangling::{ParamType, Primitive};

/// A way to name builtins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Spelling {
    /// That of OpenCL C, such as `barrier`.
    OpenCl,
    /// That of SPIR-V-friendly IR, such as `__spirv_ControlBarrier`. The arguments are the instruction's operands.
    Spirv,
}

/// Some builtins whose names follow one pattern. [`Builtin`](super::Builtin) says what each method means.
pub(super) trait Family {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self>
    where
        Self: Sized;

    fn rows() -> Vec<Self>
    where
        Self: Sized;

    fn name(&self, args: &[ParamType], result: &ParamType) -> Option<String>;

    fn operation(&self) -> Operation;

    fn parameters(&self, count: usize) -> Parameters;

    fn spelling(&self) -> Spelling {
        Spelling::OpenCl
    }

    /// The work-items that perform it together, where its name says which.
    fn group(&self) -> Option<Scope> {
        None
    }
}

/// What a table has for a name.
pub(super) fn value_of<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}

/// The first name that a table has for a value.
pub(super) fn name_of<T: PartialEq>(table: &[(&'static str, T)], value: T) -> Option<&'static str> {
    table.iter().find(|row| row.1 == value).map(|row| row.0)
}

/// The numbers of OpenCL C.
pub(super) const NUMBERS: [(&str, Primitive); 11] = [
    ("char", Primitive::Char),
    ("uchar", Primitive::UChar),
    ("short", Primitive::Short),
    ("ushort", Primitive::UShort),
    ("int", Primitive::Int),
    ("uint", Primitive::UInt),
    ("long", Primitive::Long),
    ("ulong", Primitive::ULong),
    ("half", Primitive::Half),
    ("float", Primitive::Float),
    ("double", Primitive::Double),
];

/// The length of a vector as a name has it, and nothing for a scalar.
pub(super) fn lanes_in_name(ty: &ParamType) -> String {
    match ty {
        ParamType::Vector(_, lanes) => lanes.to_string(),
        _ => String::new(),
    }
}

/// The name of a number or a vector, such as `uint4`.
pub(super) fn type_name(ty: &ParamType, is_unsigned: bool) -> Option<String> {
    let (&ParamType::Primitive(lane) | &ParamType::Vector(lane, _)) = ty else { return None };
    Some(name_of(&NUMBERS, super::parameter::with_sign(lane, is_unsigned))?.to_owned() + &lanes_in_name(ty))
}
