//! Constants.

mod ap_int;
mod float;
mod float_literal;
mod kind;
mod memo;
mod query;

pub use ap_int::ApInt;
pub use kind::{AsmFlags, Const, ConstExpr, ConstKind, InRange, InlineAsm};
pub use memo::ConstMemo;
