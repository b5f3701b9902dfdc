//! The bitcode of LLVM 7 to 22, and the bitcode inside archives and object files.
//!
//! [`read()`] gives the module of a file, in the dialect of the LLVM that wrote it. To take only what is needed of a
//! library, list its [`members`], ask each for its [`symbols`](Member::symbols), [`open`](Member::open) those that
//! have something to give, and [`materialize`](LazyModule::materialize) the functions that are wanted:
//!
//! ```
//! # fn take(library: &[u8]) -> Result<(), irtool_bitcode::ReadError> {
//! for member in irtool_bitcode::members(library)? {
//!     if member.symbols()?.iter().any(|symbol| symbol.is_definition() && symbol.name() == "sqrt") {
//!         let mut lazy = member.open()?;
//!         let wanted = lazy.module().find_global("sqrt");
//!         lazy.materialize(wanted)?;
//!         assert!(lazy.module().find_function("sqrt").is_some());
//!     }
//! }
//! # Ok(()) }
//! ```
//!
//! [`write()`] gives the bitcode of a module for any of those releases.
//!
//! With the `threads` feature of `irtool-ir`, the bodies and metadata of a large module are decoded and encoded on
//! rayon's current pool. The result is the same for any number of threads.

#![forbid(unsafe_code)]

mod codes;
mod container;
mod error;
mod read;
mod stream;
mod write;

use irtool_ir::Module;

pub use container::{Member, is_bitcode, members};
pub use error::{ReadError, WriteError};
pub use read::{LazyModule, MemberSymbol};
pub use write::{write, write_in_own_dialect};

/// The longest module, in bytes.
pub const MAX_MODULE_SIZE: usize = 1 << 30;
/// How deeply types and constants may nest.
pub const MAX_NESTING: u32 = 256;
/// How many parts a type may have when it is spelled out, besides one for each bit of the module.
pub const MAX_TYPE_SIZE: u64 = 1 << 12;
/// How many parts a constant may have when it is spelled out, besides one for each bit of the module.
pub const MAX_CONSTANT_SIZE: u64 = 1 << 26;

/// Reads the one module in a bitcode file, an object file or an archive. The result is not yet verified.
pub fn read(bytes: impl AsRef<[u8]>) -> Result<Module, ReadError> {
    match &members(bytes.as_ref())?[..] {
        [member] => member.read(),
        [] => Err(error::fault!("the file holds no bitcode").at_byte(0)),
        all => Err(error::fault!("the file holds {} modules, where one is expected", all.len()).at_byte(0)),
    }
}
