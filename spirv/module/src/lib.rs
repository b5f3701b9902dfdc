//! SPIR-V modules for kernel and shader compilers: build, inspect, encode, decode, assemble and disassemble them.
//!
//! ```
//! use irtool_spirv::*;
//!
//! let mut m = Module::new(AddressingModel::Physical64, MemoryModel::OpenCL);
//! let (void, double) = (m.type_void(), m.type_float(64, None));
//! let pointer = m.type_pointer(StorageClass::CrossWorkgroup, double);
//! let signature = m.type_function(void, &[pointer]);
//!
//! let kernel = m.function(void, FunctionControl::None, signature);
//! let data = m.function_parameter(pointer);
//! m.label();
//! let value = m.load(double, data, (MemoryAccess::Aligned, 8));
//! let root = m.opencl().sqrt(double, value);
//! m.store(data, root, ());
//! m.return_();
//! m.function_end();
//! m.entry_point(ExecutionModel::Kernel, kernel, "root", &[]);
//!
//! m.infer(&Target::new(Version::V1_4))?;
//! assert!(m.capabilities().any(|capability| capability == Capability::Float64));
//! assert_eq!(m.version(), Version::V1_0);
//! let words = m.encode()?;
//! # assert_eq!(words[0], 0x0723_0203);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | build | [`Module`], with a method for each instruction, and [`ext`] for the extended sets |
//! | declare capabilities, extensions and the version | [`Module::infer`], with a [`Target`] |
//! | look | [`Module::instructions`], [`Instruction`], and a [`Visitor`] |
//! | read and write words | [`Module::decode`], [`Module::encode`], [`Module::write_to`] |
//! | read and write text | [`Module::assemble`], [`Module::disassemble`] |
//! | ask what the specification says | [`grammar`] |
//!
//! Opcodes and enumerants are numbers with named constants, not enums, so those that the grammar lacks can be held too.

#![forbid(unsafe_code)]

#[macro_use]
pub mod grammar;

mod decode;
mod encode;
mod generated;
mod infer;
mod instruction;
mod module;
mod operands;
mod parallel;
mod precise;
mod text;
mod visit;

pub use decode::{DecodeError, DecodeErrorKind};
pub use generated::ext;
use grammar::generated::enums;
pub use grammar::generated::enums::*;
pub use grammar::{ExtInstSet, Extension, Op, Version};
pub use infer::{InferError, InferErrorKind, Requirements, Site, Target};
pub use instruction::{Instruction, Instructions, Malformed, Operand, OperandIter};
pub use module::{BuildError, BuildErrorKind, Function, Module, Renumbering, Section};
pub use operands::{Id, MAX_WORDS, OperandList, Operands, With};
pub use text::{AssembleError, AssembleErrorKind};
pub use visit::{Direction, Location, Phase, Visitor};
