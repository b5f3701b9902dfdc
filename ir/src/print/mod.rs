//! LLVM text from the IR, in LLVM's own spelling.

mod attribute;
mod constant;
mod display;
mod function;
mod global;
mod instruction;
mod locals;
mod metadata;
mod module;
mod slots;
mod types;
mod writer;

pub use display::FunctionPrinter;
use writer::Writer;
