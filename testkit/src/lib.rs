//! An interpreter and a generator of LLVM IR, for testing transformations.

#![forbid(unsafe_code)]
