//! Translation of LLVM IR to SPIR-V.

#![forbid(unsafe_code)]
