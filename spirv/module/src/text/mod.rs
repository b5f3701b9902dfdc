//! Assembly text, in the syntax of SPIRV-Tools.

mod assemble;
mod disassemble;
mod lexer;
mod names;
mod number;

pub use assemble::{AssembleError, AssembleErrorKind};
