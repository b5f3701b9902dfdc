//! An instruction together with its function, for reading.

use crate::{Attachment, Block, Context, Flags, Function, Inst, MdNode, Op, Place, Type, Value};

/// An instruction, with all that is needed to read it. [`kind`](Self::kind) gives its operands by name.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'m> {
    pub(crate) function: Function<'m>,
    pub(crate) id: Inst,
}

impl<'m> Instruction<'m> {
    /// Its id in its body.
    #[inline]
    pub fn id(self) -> Inst {
        self.id
    }

    /// Its result.
    #[inline]
    pub fn result(self) -> Value {
        self.id.into()
    }

    /// The function that it is in.
    #[inline]
    pub fn function(self) -> Function<'m> {
        self.function
    }

    /// The module's context.
    #[inline]
    pub fn context(self) -> &'m Context {
        self.function.context()
    }

    /// The block that it is in.
    #[inline]
    pub fn block(self) -> Option<Block> {
        self.function.block_of(self.id)
    }

    /// What it does.
    #[inline]
    pub fn op(self) -> Op {
        self.function.op(self.id)
    }

    /// The type of its result.
    #[inline]
    pub fn ty(self) -> Type {
        self.function.inst_type(self.id)
    }

    /// Its flags.
    #[inline]
    pub fn flags(self) -> Flags {
        self.function.flags(self.id)
    }

    /// Its operands, in the order that [`Op`] lists.
    #[inline]
    pub fn operands(self) -> &'m [Value] {
        self.function.body().operands(self.id)
    }

    /// Its `!dbg` location.
    #[inline]
    pub fn location(self) -> Option<MdNode> {
        self.function.location(self.id)
    }

    /// The node attached as `!kind`. For `!dbg`, use [`location`](Self::location).
    pub fn metadata(self, kind: &str) -> Option<MdNode> {
        Attachment::find(self.context(), self.function.attachments(self.id), kind)
    }

    /// Its place, for an error message.
    pub fn place(self) -> Place {
        self.function.global().place_at(self.context(), self.function.pos(self.id))
    }
}
