//! OpenCL's address spaces, which generated programs use and the interpreter keeps apart.

use irtool_conventions::AddressSpace;

pub(crate) const PRIVATE: u32 = AddressSpace::Private.number();
pub(crate) const GLOBAL: u32 = AddressSpace::Global.number();
pub(crate) const CONSTANT: u32 = AddressSpace::Constant.number();
pub(crate) const LOCAL: u32 = AddressSpace::Local.number();
pub(crate) const GENERIC: u32 = AddressSpace::Generic.number();
