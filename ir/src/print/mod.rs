//! LLVM text from the IR.

use std::fmt;

use crate::{Context, Type};

impl Type {
    /// Its spelling, for messages.
    pub fn display(self, ctx: &Context) -> impl fmt::Display {
        fmt::from_fn(move |f| write!(f, "{:?}", self.kind(ctx)))
    }
}
