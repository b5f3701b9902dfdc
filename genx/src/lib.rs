//! Resolution of generic-address-space pointers in LLVM IR.

#![forbid(unsafe_code)]
