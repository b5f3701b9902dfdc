//! A parser for the textual IR of LLVM 7 to 22.

#![forbid(unsafe_code)]
