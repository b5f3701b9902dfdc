//! An arena-allocated LLVM IR, with its builder, editor, visitor, verifier and printer.

#![forbid(unsafe_code)]
