//! A function together with its module, for reading.

use bstr::BStr;

use crate::{Body, Context, Global, GlobalId, Globals, Inst, Instruction, Place, Symbol, Type, Value};

/// A defined function, with all that is needed to read it. It dereferences to its [`Body`].
#[derive(Clone, Copy)]
pub struct Function<'m> {
    pub(crate) ctx: &'m Context,
    pub(crate) globals: &'m Globals,
    pub(crate) body: &'m Body,
    pub(crate) id: GlobalId,
}

impl<'m> Function<'m> {
    /// Its id in its module.
    #[inline]
    pub fn id(self) -> GlobalId {
        self.id
    }

    /// The module's context.
    #[inline]
    pub fn context(self) -> &'m Context {
        self.ctx
    }

    /// The module's globals.
    #[inline]
    pub fn globals(self) -> &'m Globals {
        self.globals
    }

    /// Its linkage, attributes and the rest of its header.
    #[inline]
    pub fn global(self) -> &'m Global {
        &self.globals[self.id]
    }

    /// Its name, without `@`; empty if it is numbered.
    pub fn function_name(self) -> &'m BStr {
        self.global().name().unwrap_or(Symbol::EMPTY).text(self.ctx)
    }

    /// Its body.
    #[inline]
    pub fn body(self) -> &'m Body {
        self.body
    }

    /// The type that it returns.
    pub fn return_type(self) -> Type {
        self.global().value_type().as_function(self.ctx).map_or(Type::VOID, |ty| ty.result())
    }

    /// The type of any value.
    #[inline]
    pub fn type_of(self, value: impl Into<Value>) -> Type {
        self.body.value_type(self.ctx, value.into())
    }

    /// One instruction.
    #[inline]
    pub fn inst(self, id: Inst) -> Instruction<'m> {
        Instruction { function: self, id }
    }

    /// The instruction whose result a value is.
    #[inline]
    pub fn definition(self, value: Value) -> Option<Instruction<'m>> {
        value.as_inst().map(|id| self.inst(id))
    }

    /// Every instruction, in order, debug records among them.
    #[inline]
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'m>> {
        self.body.insts().map(move |id| self.inst(id))
    }

    /// Its place, for an error message.
    pub fn place(self) -> Place {
        self.global().place(self.ctx)
    }
}

impl std::ops::Deref for Function<'_> {
    type Target = Body;

    #[inline]
    fn deref(&self) -> &Body {
        self.body
    }
}

impl std::fmt::Debug for Function<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "@{}", self.function_name())
    }
}
