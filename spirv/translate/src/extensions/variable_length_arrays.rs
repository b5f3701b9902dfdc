//! `SPV_INTEL_variable_length_array`: `alloca` with a count that is not constant, `llvm.stacksave` and
//! `llvm.stackrestore`.

use irtool_ir::views::Call;
use irtool_ir::{Instruction, Intrinsic, Op as IrOp};
use irtool_spirv::{Extension, Id, Op, StorageClass};

use crate::builtins::{arguments, constant_of};
use crate::error::Result;
use crate::function::{BuiltinHooks, Candidate, FunctionHooks, FunctionWriter};
use crate::plan::{Activation, Settings};

pub(super) struct VariableLengthArrays;

impl Activation for VariableLengthArrays {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_variable_length_array)
    }
}

impl BuiltinHooks for VariableLengthArrays {
    fn recognize(&self, candidate: &Candidate<'_>) -> Option<Op> {
        match candidate.intrinsic()? {
            Intrinsic::Stacksave => Some(Op::SaveMemoryINTEL),
            Intrinsic::Stackrestore => Some(Op::RestoreMemoryINTEL),
            _ => None,
        }
    }

    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>> {
        let ty = saved_type(t);
        if op == Op::SaveMemoryINTEL {
            let (stated, saved) = (t.ty(call.ty())?, t.out.emit(op, ty, ()));
            return t.coerce(saved, stated).map(Some);
        }
        let saved = t.value_as(arguments::<1>(call)?[0], ty)?;
        t.out.emit_void(op, saved);
        Ok(None)
    }
}

impl FunctionHooks for VariableLengthArrays {
    fn instruction(&self, t: &mut FunctionWriter<'_>, inst: Instruction<'_>) -> Result<Option<Option<Id>>> {
        let (IrOp::Alloca { allocated, align }, &[count]) = (inst.op(), inst.operands()) else { return Ok(None) };
        if constant_of(t.ctx, count).is_some() || t.specialized_count(inst).is_some() {
            return Ok(None);
        }
        let (element, count) = (t.ty(allocated)?, t.value(count)?);
        // It is typed even among untyped pointers, since validators reject the other instruction.
        let ty = t.out.type_pointer(StorageClass::Function, element);
        let array = t.out.emit(Op::VariableLengthArrayINTEL, ty, count);
        t.decorate_alignment(array, align);
        let class = t.storage_class(inst.ty().address_space(t.ctx).unwrap_or(0))?;
        t.cast_class(array, class).map(|array| Some(Some(array)))
    }
}

fn saved_type(t: &mut FunctionWriter<'_>) -> Id {
    let byte = t.int_type(8);
    t.pointer_type(StorageClass::Function, byte)
}
