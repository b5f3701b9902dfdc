//! The points at which an extension takes part in translation. The core knows extensions only through these.

use irtool_ir::views::Call;
use irtool_ir::{Const, GlobalId, Instruction, Linkage, MdNode, Type};
use irtool_spirv::ext::opencl;
use irtool_spirv::{
    ExecutionMode, FPFastMathMode, FunctionControl, Id, LinkageType, LoopControl, MemoryAccess, Op, StorageClass,
};

use crate::builtins::{Declaration, Lowering};
use crate::error::Result;
use crate::mask::Mask;
use crate::translator::{Settings, Translator};

/// What an extension adds. Every method does nothing by default.
///
/// A method that returns an `Option` is asked before the core, which goes on only if every extension answers `None`.
/// Capabilities and `OpExtension`s follow from what is emitted, so there is no hook for them.
#[allow(unused_variables)]
pub(crate) trait Hooks: Sync {
    /// Whether the other methods are to be called at all.
    fn is_active(&self, settings: &Settings<'_>) -> bool;

    /// Whether only [`Hooks::builtin`] is to be called, which spares every instruction the other calls.
    fn is_for_builtins_only(&self) -> bool {
        false
    }

    /// Recognises a declared function as a builtin. It is asked once for each declaration.
    fn builtin(&self, declaration: &Declaration<'_>) -> Option<Lowering> {
        None
    }

    /// Translates a type. It is asked once for each type.
    fn ty(&self, t: &mut Translator<'_>, ty: Type) -> Result<Option<Id>> {
        Ok(None)
    }

    /// The type of every pointer in a storage class, whatever it points to.
    fn pointer_type(&self, t: &mut Translator<'_>, class: StorageClass) -> Option<Id> {
        None
    }

    /// Emits a struct type or a composite with more members than the core can give one.
    fn long_composite(&self, t: &mut Translator<'_>, op: Op, ty: Option<Id>, members: &[Id]) -> Option<Id> {
        None
    }

    /// The linkage type of a definition that other modules can see.
    fn linkage(&self, linkage: Linkage) -> Option<LinkageType> {
        None
    }

    /// Translates a constant that is not an integer or a float. It is asked once for each constant.
    fn constant(&self, t: &mut Translator<'_>, constant: Const) -> Result<Option<Id>> {
        Ok(None)
    }

    /// Translates an instruction that is not a terminator, and gives its result if it has one.
    fn instruction(&self, t: &mut Translator<'_>, inst: Instruction<'_>) -> Result<Option<Option<Id>>> {
        Ok(None)
    }

    /// Emits an instruction of `OpenCL.std` whose operands are all ids, and decorates it.
    fn opencl_instruction(
        &self,
        t: &mut Translator<'_>,
        call: Call<'_>,
        op: opencl::Op,
        ty: Id,
        args: &[Id],
    ) -> Option<Id> {
        None
    }

    /// Decorates the result of an instruction.
    fn decorate_instruction(&self, t: &mut Translator<'_>, inst: Instruction<'_>, result: Id) -> Result<()> {
        Ok(())
    }

    /// Decorates a function or a global variable.
    fn decorate_global(&self, t: &mut Translator<'_>, global: GlobalId, id: Id) -> Result<()> {
        Ok(())
    }

    /// Decorates a function's parameter.
    fn decorate_parameter(&self, t: &mut Translator<'_>, function: GlobalId, index: usize, id: Id) -> Result<()> {
        Ok(())
    }

    /// Turns an annotation into decorations, in place of `UserSemantic`.
    fn annotation(&self, t: &mut Translator<'_>, target: Id, text: &str) -> Result<Option<()>> {
        Ok(None)
    }

    /// Adds to a function's control mask.
    fn function_control(&self, t: &Translator<'_>, function: GlobalId, control: &mut FunctionControl) {}

    /// Changes the fast-math mask of an instruction that may have one.
    fn fast_math_mode(&self, t: &Translator<'_>, inst: Instruction<'_>, mode: &mut FPFastMathMode) {}

    /// Adds to the memory operands of a load, a store or a copy.
    fn memory_access(
        &self,
        t: &mut Translator<'_>,
        inst: Instruction<'_>,
        access: &mut Mask<MemoryAccess>,
    ) -> Result<()> {
        Ok(())
    }

    /// Adds to the controls of the loop with this `!llvm.loop` node.
    fn loop_control(&self, t: &mut Translator<'_>, node: MdNode, control: &mut Mask<LoopControl>) -> Result<()> {
        Ok(())
    }

    /// Gives its controls to a loop that has no merge block, and tells whether it did.
    fn endless_loop(&self, t: &mut Translator<'_>, control: &Mask<LoopControl>) -> bool {
        false
    }

    /// Says in another way what an execution mode with these parameters says, and tells whether it did.
    fn replace_execution_mode(&self, t: &mut Translator<'_>, entry: Id, mode: ExecutionMode, words: &[u32]) -> bool {
        false
    }

    /// Adds execution modes to `entry`, the entry point of a kernel.
    fn execution_modes(&self, t: &mut Translator<'_>, kernel: GlobalId, entry: Id) -> Result<()> {
        Ok(())
    }

    /// Adds whatever comes after all functions.
    fn finish(&self, t: &mut Translator<'_>) -> Result<()> {
        Ok(())
    }
}

impl Translator<'_> {
    /// The first answer of the active extensions.
    #[inline]
    pub(crate) fn ask_hooks<T>(
        &mut self,
        mut ask: impl FnMut(&dyn Hooks, &mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        for &hooks in &self.settings.hooks {
            if let Some(answer) = ask(hooks, self)? {
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }

    /// Lets every active extension act.
    #[inline(always)]
    pub(crate) fn run_hooks(&mut self, mut act: impl FnMut(&dyn Hooks, &mut Self) -> Result<()>) -> Result<()> {
        self.settings.hooks.iter().try_for_each(|&hooks| act(hooks, self))
    }
}
