//! The points at which an extension takes part in writing a function.

use irtool_ir::views::Call;
use irtool_ir::{GlobalId, Instruction, MdNode};
use irtool_spirv::ext::opencl;
use irtool_spirv::{FunctionControl, Id, LoopControl, MemoryAccess};

use super::{FunctionWriter, Mask};
use crate::error::Result;
use crate::plan::Activation;

/// What an extension adds to the [`FunctionWriter`], in the manner of [`crate::emit::EmitHooks`].
#[allow(unused_variables)]
pub(crate) trait FunctionHooks: Activation {
    /// Translates an instruction that is not a terminator, and gives its result if it has one.
    fn instruction(&self, t: &mut FunctionWriter<'_>, inst: Instruction<'_>) -> Result<Option<Option<Id>>> {
        Ok(None)
    }

    /// Emits an instruction of `OpenCL.std` whose operands are all ids, and decorates it.
    fn opencl_instruction(
        &self,
        t: &mut FunctionWriter<'_>,
        call: Call<'_>,
        op: opencl::Op,
        ty: Id,
        args: &[Id],
    ) -> Option<Id> {
        None
    }

    /// Decorates the result of an instruction.
    fn decorate_instruction(&self, t: &mut FunctionWriter<'_>, inst: Instruction<'_>, result: Id) -> Result<()> {
        Ok(())
    }

    /// Decorates a function's parameter.
    fn decorate_parameter(&self, t: &mut FunctionWriter<'_>, function: GlobalId, index: usize, id: Id) -> Result<()> {
        Ok(())
    }

    /// Adds to the memory operands of a load, a store or a copy.
    fn memory_access(
        &self,
        t: &mut FunctionWriter<'_>,
        inst: Instruction<'_>,
        access: &mut Mask<MemoryAccess>,
    ) -> Result<()> {
        Ok(())
    }

    /// Adds to the controls of the loop with this `!llvm.loop` node.
    fn loop_control(&self, t: &mut FunctionWriter<'_>, node: MdNode, control: &mut Mask<LoopControl>) -> Result<()> {
        Ok(())
    }

    /// Gives its controls to a loop that has no merge block, and tells whether it did.
    fn endless_loop(&self, t: &mut FunctionWriter<'_>, control: &Mask<LoopControl>) -> bool {
        false
    }

    /// Adds to a function's control mask.
    fn function_control(&self, t: &FunctionWriter<'_>, function: GlobalId, control: &mut FunctionControl) {}
}
