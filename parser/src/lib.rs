//! A parser for the textual IR of LLVM 7 to 23.
//!
//! [`parse`] reads a module as it was written: nothing is dropped, upgraded or folded. It checks the syntax, that
//! every name is defined, and the types of operands. The rest is for the verifier.
//!
//! ```
//! let module = irtool_parser::parse("define i32 @id(i32 %x) {\n  ret i32 %x\n}\n")?;
//! assert!(module.find_function("id").is_some());
//!
//! let error = irtool_parser::parse("define void @f() {\n  rte void\n}\n").unwrap_err();
//! assert_eq!(error.to_string(), "2:3: expected an instruction, found `rte`");
//! # Ok::<(), irtool_parser::ParseError>(())
//! ```
//!
//! With the `threads` feature, the functions and metadata of a large input are read on rayon's current pool. The
//! module, or the error, is the same for any number of threads.

#![forbid(unsafe_code)]

mod attachment;
mod attribute;
mod body;
mod cache;
mod constant;
mod cursor;
mod decode;
mod encoding;
mod error;
mod expression;
mod float;
mod function;
mod global;
mod lexer;
mod literal;
mod metadata;
mod module;
mod outline;
mod scan;
mod scope;
mod top_level;
mod types;

use irtool_ir::Module;

pub use error::{ParseError, ParseErrorKind};
use outline::Outline;

/// The longest input, in bytes.
pub const MAX_INPUT_SIZE: usize = 1 << 30;
/// How deeply types, constants and inline metadata nodes may nest.
pub const MAX_NESTING: u32 = 256;
/// The widest integer type, in bits.
pub const MAX_INT_WIDTH: u32 = irtool_ir::Type::MAX_INT_WIDTH;
/// The most digits in an integer literal.
pub const MAX_INT_DIGITS: usize = 100_000;
/// The most bytes that a type alias (`%name = type T`, where `T` is no struct) may stand for, aliases in it expanded.
pub const MAX_ALIAS_SIZE: usize = 4096;

/// Reads a module from LLVM text.
pub fn parse(text: impl AsRef<[u8]>) -> Result<Module, ParseError> {
    parse_bytes(text.as_ref()).map_err(|error| error.located_in(text.as_ref()))
}

fn parse_bytes(text: &[u8]) -> Result<Module, ParseError> {
    let start = encoding::start_of_text(text)?;
    // Reading proves or refutes the guess, so only an error or an unusual layout pays for the exact outline.
    match Outline::guess(text, start).map(|outline| module::read(text, outline)) {
        Some(Ok(module)) => Ok(module),
        _ => module::read(text, Outline::exact(text, start)),
    }
}

/// Cuts the text into tokens, and counts them: the floor under the time that [`parse`] takes.
pub fn count_tokens(text: impl AsRef<[u8]>) -> usize {
    lexer::Lexer::new(text.as_ref(), 0).tokens().count()
}
