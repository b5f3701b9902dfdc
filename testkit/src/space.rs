//! OpenCL's address spaces, which generated programs use and the interpreter keeps apart.

pub(crate) const PRIVATE: u32 = 0;
pub(crate) const GLOBAL: u32 = 1;
pub(crate) const CONSTANT: u32 = 2;
pub(crate) const LOCAL: u32 = 3;
pub(crate) const GENERIC: u32 = 4;
