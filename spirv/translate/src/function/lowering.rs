//! What the calls of a declared function become, where they do not stay calls. [`crate::builtins`] decides and does it.

use irtool_conventions::builtin::{Builtin, Declaration};
use irtool_ir::views::Call;
use irtool_spirv::ext::opencl::Op as Std;
use irtool_spirv::{Id, Op};

use super::FunctionWriter;
use crate::error::Result;
use crate::plan::{Activation, Settings};

/// How the calls of one declared function are translated.
#[derive(Clone, Copy)]
pub(crate) enum Lowering {
    Builtin(Builtin),
    Intrinsic(IntrinsicForm),
    /// An intrinsic that may state its rounding.
    Constrained(ConstrainedForm),
    /// An extension module writes this instruction for it.
    Extension(&'static dyn BuiltinHooks, Op),
    /// It is declared with types that its instruction does not take.
    Mistyped,
}

/// What an intrinsic becomes.
#[derive(Clone, Copy)]
pub(crate) enum IntrinsicForm {
    /// Nothing, or its first argument.
    Ignored,
    ArithmeticFence,
    /// An instruction of `OpenCL.std`, or the native one where the call allows an approximation.
    Math {
        op: Std,
        native: Option<Std>,
    },
    /// An instruction whose operands are the arguments.
    Direct(Op),
    Saturating(Op),
    Canonicalize,
    /// An instruction that gives the second of two results through a pointer.
    TwoResults(Std),
    Memcpy,
    Memset,
    Lifetime(Op),
    Annotation,
    /// An error.
    Unknown,
}

/// What a constrained intrinsic computes.
#[derive(Clone, Copy)]
pub(crate) enum ConstrainedForm {
    /// An instruction of the IR, of this many operands.
    Instruction(irtool_ir::Op, usize),
    SinCos,
    Math(Std),
}

/// A declared function, as an extension module sees it.
pub(crate) struct Candidate<'a> {
    pub(crate) settings: &'a Settings<'a>,
    pub(crate) declaration: &'a Declaration<'a>,
    /// What the conventions take it for.
    pub(crate) builtin: Option<Builtin>,
}

impl Candidate<'_> {
    /// The instruction that a `__spirv_OpName` declaration stands for.
    pub(crate) fn friendly_op(&self) -> Option<Op> {
        let Builtin::Instruction(instruction) = self.builtin? else { return None };
        Some(instruction.op)
    }

    pub(crate) fn intrinsic(&self) -> Option<irtool_ir::Intrinsic> {
        self.declaration.global().intrinsic()
    }
}

/// How an extension module takes over the calls of some declared functions.
pub(crate) trait BuiltinHooks: Activation {
    /// The instruction that it writes for a function's calls. It is asked once for each declaration, before the core is.
    fn recognize(&self, candidate: &Candidate<'_>) -> Option<Op>;

    /// Translates one call, and gives its result if it has one. `op` is what `recognize` gave.
    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>>;
}
