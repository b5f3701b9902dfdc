//! What LLVM IR for GPUs means by agreement: address spaces, kernels, builtins and their mangled names.
//!
//! Each fact is a row of a table that can be read both ways.
//!
//! ```
//! use irtool_conventions::builtin::{Builtin, Operation, Spelling};
//! use irtool_conventions::mangling::{ParamType, Primitive};
//! use irtool_spirv::ext::opencl;
//!
//! let module = irtool_parser::parse("declare i32 @_Z3maxjj(i32, i32)")?;
//! let (_, function) = module.globals().iter().next().unwrap();
//! let operation = Builtin::of(module.context(), function).unwrap().operation();
//! assert_eq!(operation, Operation::Extended(opencl::Op::u_max));
//!
//! let int = ParamType::Primitive(Primitive::Int);
//! let friendly = Builtin::for_operation(operation, Spelling::Spirv).next().unwrap();
//! assert_eq!(friendly.symbol(&[int.clone(), int.clone()], &int).unwrap(), "_Z17__spirv_ocl_u_maxjj");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod address_space;
pub mod builtin;
mod kernel;
pub mod mangling;
mod memory_model;

pub use address_space::{AddressSpace, Numbering};
/// The crate whose opcodes and enumerants the tables hold.
pub use irtool_spirv as spirv;
pub use kernel::{is_kernel, is_kernel_convention, kernels};
pub use memory_model::{FenceFlags, MemoryOrder, MemoryScope};
