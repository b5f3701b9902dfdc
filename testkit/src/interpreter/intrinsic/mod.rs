//! The intrinsic functions.

mod float;
mod integer;
mod memory;
mod vector;

use irtool_ir::{AttrList, Intrinsic};

use super::operation::Operation;
use super::{Fault, Interpreter, Memory, Result, Val};

impl Interpreter<'_> {
    /// `attributes` are those of the call, which hold the alignments of its pointers.
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, call: Operation<'_>, attributes: AttrList) -> Result<Val> {
        use Intrinsic::*;
        match intrinsic {
            DbgAddr
            | DbgAssign
            | DbgDeclare
            | DbgLabel
            | DbgValue
            | Donothing
            | ExperimentalNoaliasScopeDecl
            | FakeUse
            | InvariantEnd
            | InvariantStart
            | IsConstant
            | Prefetch
            | Pseudoprobe
            | Sideeffect
            | VarAnnotation => Val::zero(call.ctx, call.ty),
            Annotation
            | Expect
            | ExpectWithProbability
            | LaunderInvariantGroup
            | PtrAnnotation
            | SsaCopy
            | StripInvariantGroup
            | ThreadlocalAddress => Ok(call.val(0).clone()),
            Assume if call.val(0).require("an assumption")?.is_zero() => {
                Err(Fault::UndefinedBehaviour("an assumption is false"))
            }
            Assume => Ok(Val::Void),
            Trap | Debugtrap | Ubsantrap => Err(Fault::Trap),
            // "Unknown" is always a right answer: nothing at least, and everything at most.
            Objectsize => Ok(Val::int(call.width(), if call.val(1).to_u64() == Some(0) { -1 } else { 0 })),
            // A saved stack is the number of objects on it.
            Stacksave => Ok(Val::int(call.width(), self.stack.len() as i128)),
            Stackrestore => {
                self.restore_stack(call.val(0).require_u64("a saved stack")?);
                Ok(Val::Void)
            }
            LifetimeStart | LifetimeEnd | Memcpy | MemcpyInline | Memmove | Memset | MemsetInline | MaskedLoad
            | MaskedStore | MaskedGather | MaskedScatter | MaskedExpandload | MaskedCompressstore => {
                self.memory_intrinsic(intrinsic, call, attributes)
            }
            _ => compute(intrinsic, call, &self.memory),
        }
    }
}

/// An intrinsic that only computes a value.
pub(super) fn compute(intrinsic: Intrinsic, call: Operation<'_>, memory: &Memory<'_>) -> Result<Val> {
    if let Some(result) = vector::compute(intrinsic, call, memory)? {
        return Ok(result);
    }
    let is_float = call.operands.first().is_some_and(|operand| operand.ty.scalar(call.ctx).is_float());
    // `part` chooses among the members of a result that is a struct.
    let lanewise = |call: Operation<'_>, part: usize| match is_float {
        true => call.strict(|args| float::compute(intrinsic, call.format()?, args, part, call.width())),
        false => call.strict(|args| integer::compute(intrinsic, args, part, call.width())),
    };
    match call.ty.as_struct(call.ctx) {
        Some(ty) => {
            ty.fields().iter().enumerate().map(|(part, &ty)| lanewise(Operation { ty, ..call }, part)).collect()
        }
        None if call.operands.is_empty() || call.ty == irtool_ir::Type::VOID => Err(Fault::unsupported(intrinsic)),
        None => lanewise(call, 0),
    }
}
