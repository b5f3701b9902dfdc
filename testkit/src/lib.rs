//! An interpreter and a generator of LLVM IR, for testing transformations with no LLVM at hand.
//!
//! - An [`Interpreter`] runs a module. It tracks poison and undefined bits, keeps address spaces apart, and reports
//!   undefined behaviour with its place.
//! - A [`Program`] is a valid, terminating module free of undefined behaviour, made from a seed or from any bytes.
//!   With the feature `proptest`, `programs` is a strategy for them.
//! - A [`Checker`] runs a program before and after a transformation, and compares what it computes.
//!
//! ```
//! use irtool_ir::{BinaryOp, Op};
//! use irtool_testkit::{Checker, GenerateOptions, Verdict};
//!
//! // A wrong pass: it takes every arithmetic shift for a logical one.
//! let outcome = Checker::default().check_seeds(0..100, &GenerateOptions::default(), |module| {
//!     for function in module.function_ids() {
//!         let mut editor = module.edit(function);
//!         let shifts: Vec<_> = editor.insts().filter(|&inst| editor.op(inst) == Op::Binary(BinaryOp::AShr)).collect();
//!         shifts.into_iter().for_each(|shift| editor.set_op(shift, Op::Binary(BinaryOp::LShr)));
//!     }
//!     Ok(())
//! });
//! assert!(matches!(outcome.unwrap_err().verdict(), Verdict::Differs(_) | Verdict::Faults(_)));
//! ```

#![forbid(unsafe_code)]

mod check;
mod generator;
mod interpreter;
mod space;

pub use check::{CheckError, Checker, Verdict};
#[cfg(feature = "proptest")]
pub use generator::programs;
pub use generator::{Feature, GenerateOptions, Program};
pub use interpreter::{ExternalCall, Fault, Interpreter, Memory, MemoryModel, Partial, RunError, RunOptions, Val};
