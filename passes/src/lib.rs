//! A pass manager, analyses, transforms and legalization for LLVM IR.

#![forbid(unsafe_code)]

pub mod legalize;
