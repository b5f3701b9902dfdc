//! The body of a function: its instructions, their order, and their uses.

mod data;
mod layout;
mod names;
mod uses;
mod value;
mod view;

pub use data::{Body, UseListOrder};
pub use uses::Use;
pub use value::{Arg, Block, Inst, Value, ValueKind};
pub use view::Function;
