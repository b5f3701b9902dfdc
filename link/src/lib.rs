//! Several modules of LLVM IR into one.

#![forbid(unsafe_code)]
