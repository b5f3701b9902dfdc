//! Instructions: their operations, their typing rules, and the views and visitor that read them.

mod call;
mod effects;
mod flags;
mod op;
mod operator;
mod operators;
mod typing;
mod view;
pub mod views;
mod visitor;

pub use call::{CallInfo, CallSig, CallingConv};
pub use flags::Flags;
pub use op::{Access, Indices, Op};
pub use operator::{Operator, PointerStep};
pub use operators::*;
pub use typing::result_type;
pub use view::Instruction;
pub use visitor::{InstKind, InstVisitor};
