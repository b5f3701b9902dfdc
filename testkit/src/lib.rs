//! An interpreter and a generator of LLVM IR, for testing transformations.

#![forbid(unsafe_code)]

mod interpreter;

pub use interpreter::{ExternalCall, Fault, Interpreter, Memory, MemoryModel, Partial, RunError, RunOptions, Val};
