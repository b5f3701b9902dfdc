//! The generator of valid, terminating modules that are free of undefined behaviour.
//!
//! The input is read as eight-byte words. The first seeds the types and the globals, and each of the others seeds one
//! statement, so that dropping a word drops a statement. Every value that a statement makes is defined, and is mixed
//! into a running hash that ends up in the output.

mod constants;
mod function;
mod globals;
mod observe;
mod options;
mod program;
mod rng;
mod statement;
#[cfg(feature = "proptest")]
mod strategy;
mod types;
mod values;

pub use options::{Feature, GenerateOptions};
pub use program::Program;
#[cfg(feature = "proptest")]
pub use strategy::programs;

use crate::space::{CONSTANT, GENERIC, GLOBAL, LOCAL, PRIVATE};

type Built<T = irtool_ir::Value> = Result<T, irtool_ir::BuildError>;

/// Every pointer that a program passes around addresses a *window*: this many defined bytes, which live as long as
/// the program and may be accessed at any type. So any such pointer can stand for any other of its address space.
const WINDOW_SIZE: u64 = 64;
const WINDOW_ALIGN: u64 = 16;
