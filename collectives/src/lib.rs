//! A registry of collective operations, and a checker for their misuse in LLVM IR.

#![forbid(unsafe_code)]
