//! An arena-allocated LLVM IR, with its builder, editor, visitor, verifier and printer.
//!
//! Everything is a small `Copy` id. A [`Module`] holds a [`Context`] (types, constants, names, attributes and
//! metadata, all made through `&self`), its [`Global`]s, and one [`Body`] for each defined function.
//! Read a function through [`Function`] and [`Instruction`], or an [`InstVisitor`]. Change it through an
//! [`Editor`], and add to it with a [`Builder`].
//!
//! ```
//! use irtool_ir::{BinaryOp, Module, Type};
//!
//! let mut module = Module::new();
//! let signature = module.context().function_type(Type::I32, &[Type::I32], false);
//! let twice = module.add_function("twice", signature);
//!
//! let mut editor = module.edit(twice);
//! let entry = editor.append_block("entry");
//! let x = editor.arg(0);
//! let mut builder = editor.at_end(entry);
//! let sum = builder.binary(BinaryOp::Add, x, x)?;
//! builder.ret(sum)?;
//!
//! assert!(module.to_string().contains("%1 = add i32 %0, %0"));
//! # Ok::<(), irtool_ir::BuildError>(())
//! ```
//!
//! An id means something only to the module or body that made it. Using it with another is a programming error,
//! which may panic or stand for something else, as an index into the wrong slice does.
//!
//! Items that this documentation hides are there for irtool's other crates, and are no part of the stable API.

#![forbid(unsafe_code)]

#[macro_use]
mod macros;

mod attribute;
mod body;
mod cfg;
mod constant;
mod context;
mod edit;
mod error;
pub mod escape;
mod instruction;
mod intrinsic;
mod map;
mod metadata;
mod module;
mod oldest;
pub mod parallel;
mod place;
mod print;
mod storage;
mod types;
mod verify;
mod version;

pub use attribute::*;
pub use body::*;
/// A name or a string, which is bytes that need not be UTF-8. It compares with `str`, and displays as text.
#[doc(no_inline)]
pub use bstr::BStr;
pub use cfg::*;
pub use constant::*;
pub use context::{Context, Symbol};
pub use edit::*;
pub use error::{BuildError, BuildErrorKind, TypeError, TypeErrorKind};
pub use instruction::*;
pub use intrinsic::*;
pub use map::*;
pub use metadata::*;
pub use module::*;
pub use oldest::forms;
pub use place::{Place, SourceFile, SourceMap, SourcePos};
pub use print::FunctionPrinter;
pub use storage::{Id, IdMap};
pub use types::*;
pub use verify::{Diagnostic, VerifyErrors};
pub use version::LlvmVersion;
