//! LLVM IR in pure Rust.

#![forbid(unsafe_code)]
