//! What a user's external function sees of its call.

use irtool_ir::{Context, Type};

use super::operation::Operand;
use super::{Fault, Memory, Val};

/// A call of a function that was supplied with [`RunOptions::external`](crate::RunOptions::external).
#[derive(Debug)]
pub struct ExternalCall<'a, 'm> {
    pub(super) name: &'m [u8],
    pub(super) result_type: Type,
    pub(super) args: &'a [Operand],
    pub(super) memory: &'a mut Memory<'m>,
}

impl<'a, 'm> ExternalCall<'a, 'm> {
    /// The name of the function.
    pub fn name(&self) -> &'m [u8] {
        self.name
    }

    /// The module's context.
    pub fn context(&self) -> &'m Context {
        self.memory.ctx
    }

    /// The type of the value to return. For `void`, return [`Val::Void`].
    pub fn result_type(&self) -> Type {
        self.result_type
    }

    /// The number of arguments.
    pub fn arg_count(&self) -> usize {
        self.args.len()
    }

    /// An argument.
    pub fn arg(&self, index: usize) -> Result<&'a Val, Fault> {
        Ok(&self.operand(index)?.val)
    }

    /// The type of an argument.
    pub fn arg_type(&self, index: usize) -> Result<Type, Fault> {
        Ok(self.operand(index)?.ty)
    }

    /// An integer or pointer argument, read as unsigned. One that is not defined is undefined behaviour.
    pub fn arg_u64(&self, index: usize) -> Result<u64, Fault> {
        self.arg(index)?.require_u64("an argument")
    }

    /// Loads a value through a pointer argument.
    pub fn load(&self, index: usize, ty: Type) -> Result<Val, Fault> {
        self.memory.load(self.operand(index)?.space(self.context()), self.arg_u64(index)?, ty)
    }

    /// Stores a value through a pointer argument.
    pub fn store(&mut self, index: usize, ty: Type, value: &Val) -> Result<(), Fault> {
        let (space, address) = (self.operand(index)?.space(self.context()), self.arg_u64(index)?);
        self.memory.store(space, address, ty, value)
    }

    /// The program's memory.
    pub fn memory(&mut self) -> &mut Memory<'m> {
        self.memory
    }

    /// The first argument if it points into the address space of the result, and null if not.
    pub(super) fn pointer_if_in_result_space(&self) -> Result<Val, Fault> {
        let (address, space) = (self.arg_u64(0)?, self.result_type.address_space(self.context()).unwrap_or(0));
        Ok(self.memory.pointer(space, if self.memory.space_of(address) == Some(space) { address } else { 0 }))
    }

    fn operand(&self, index: usize) -> Result<&'a Operand, Fault> {
        self.args.get(index).ok_or_else(|| Fault::invalid("an external function lacks an argument"))
    }
}
