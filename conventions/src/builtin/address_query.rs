//! The functions that ask where a generic pointer points.

use irtool_spirv::Op;

use super::declaration::Declaration;
use super::family::{Family, name_of, value_of};
use super::operation::Operation;
use super::parameter::{ANY, Parameters, list};
use crate::address_space::AddressSpace;
use crate::mangling::ParamType;

/// A question about a generic pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressQuery {
    /// `to_global`, `to_local` or `to_private`: the pointer if it is into this space, and null if not.
    Cast(AddressSpace),
    /// `get_fence`, which gives the [flags of its space](crate::FenceFlags::of_space).
    Fence,
}

/// Clang lowers the casts itself, and does not mangle them. Older compilers mangle them, without the underscores.
const FUNCTIONS: [(&str, AddressQuery); 4] = [
    ("__to_global", AddressQuery::Cast(AddressSpace::Global)),
    ("__to_local", AddressQuery::Cast(AddressSpace::Local)),
    ("__to_private", AddressQuery::Cast(AddressSpace::Private)),
    ("get_fence", AddressQuery::Fence),
];

impl Family for AddressQuery {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        match value_of(&FUNCTIONS, declaration.name()) {
            Some(Self::Fence) => declaration.opencl_name().map(|_| Self::Fence),
            None if declaration.is_pointer(0) && declaration.result().is_pointer(declaration.context()) => {
                let name = declaration.opencl_name()?;
                FUNCTIONS.iter().find(|row| row.0.strip_prefix("__") == Some(name)).map(|row| row.1)
            }
            cast => cast,
        }
    }

    fn rows() -> Vec<Self> {
        FUNCTIONS.map(|row| row.1).to_vec()
    }

    fn name(&self, _: &[ParamType], _: &ParamType) -> Option<String> {
        name_of(&FUNCTIONS, *self).map(String::from)
    }

    fn operation(&self) -> Operation {
        Operation::Core(if *self == Self::Fence { Op::GenericPtrMemSemantics } else { Op::GenericCastToPtrExplicit })
    }

    fn parameters(&self, _: usize) -> Parameters {
        list(&[], ANY.generic_only())
    }
}
