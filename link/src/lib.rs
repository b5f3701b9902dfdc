//! Several modules of LLVM IR into one, by the rules of `llvm-link`.
//!
//! ```
//! use irtool_link::{Library, Link};
//!
//! let mut module = irtool_parser::parse("
//!     declare i32 @one()
//!     define i32 @main() {
//!       %x = call i32 @one()
//!       ret i32 %x
//!     }")?;
//! let numbers = "define i32 @one() { ret i32 1 }  define i32 @two() { ret i32 2 }";
//! module.link(Library::new("numbers.ll", numbers.as_bytes()))?;
//!
//! assert!(module.find_function("one").is_some() && module.find_global("two").is_none());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Linker`] takes any number of modules and libraries at once. It finds what is needed of the libraries, decides
//! what becomes of each global of the whole program, and only then moves the winners into a new module.

#![forbid(unsafe_code)]

mod comdats;
pub mod dialect;
mod error;
mod flags;
mod header;
mod intrinsics;
mod library;
mod linker;
mod mover;
mod plan;
mod references;
mod rules;
mod structs;
mod symbols;
mod unit;
mod versions;

pub use error::{LinkError, LinkErrorKind, Origin};
pub use library::Library;
pub use linker::{Input, Link, Linker};
