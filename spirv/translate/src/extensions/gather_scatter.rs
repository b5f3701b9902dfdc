//! `SPV_INTEL_masked_gather_scatter`: vectors of pointers, with `llvm.masked.gather` and `llvm.masked.scatter`.

use irtool_ir::views::Call;
use irtool_ir::{AttrKind, Flags, Instruction, Intrinsic, Op as IrOp, Type, Value};
use irtool_spirv::{Extension, Id, Op};

use crate::builtins::{bad_call, constant_of};
use crate::error::{Error, Result};
use crate::function::{BuiltinHooks, Candidate, FunctionHooks, FunctionWriter};
use crate::plan::{Activation, Settings};

pub(super) struct GatherScatter;

impl Activation for GatherScatter {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_masked_gather_scatter)
    }
}

impl BuiltinHooks for GatherScatter {
    fn recognize(&self, candidate: &Candidate<'_>) -> Option<Op> {
        match candidate.intrinsic()? {
            Intrinsic::MaskedGather => Some(Op::MaskedGatherINTEL),
            Intrinsic::MaskedScatter => Some(Op::MaskedScatterINTEL),
            _ => None,
        }
    }

    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>> {
        match (op, call.args()) {
            (Op::MaskedGatherINTEL, &[_, .., mask, fill]) => {
                let ty = t.ty(call.ty())?;
                let operands = (addresses(t, call, 0, ty)?, t.value(mask)?, t.value(fill)?);
                Ok(Some(t.out.emit(op, ty, operands)))
            }
            (Op::MaskedScatterINTEL, &[data, _, .., mask]) => {
                let data = t.value(data)?;
                let operands = (data, addresses(t, call, 1, t.type_of(data))?, t.value(mask)?);
                t.out.emit_void(op, operands);
                Ok(None)
            }
            _ => Err(bad_call(call)),
        }
    }
}

impl FunctionHooks for GatherScatter {
    fn instruction(&self, t: &mut FunctionWriter<'_>, inst: Instruction<'_>) -> Result<Option<Option<Id>>> {
        let (IrOp::Gep { source }, Some(lanes)) = (inst.op(), inst.ty().lanes(t.ctx)) else { return Ok(None) };
        let pointers = (0..lanes).map(|lane| lane_address(t, inst, source, lane)).collect::<Result<Vec<_>>>()?;
        let ty = t.ty(inst.ty())?;
        Ok(Some(Some(t.assemble(ty, pointers))))
    }
}

/// The argument at `index` as pointers to the lanes of a `data`, and their alignment.
fn addresses(t: &mut FunctionWriter<'_>, call: Call<'_>, index: usize, data: Id) -> Result<(Id, u32)> {
    // Until LLVM 22 the alignment was the next argument.
    let align = match call.args().len() {
        4 => constant_of(t.ctx, call.args()[index + 1]),
        _ => call.info().attributes().param(t.ctx, index).int(t.ctx, AttrKind::Align),
    };
    let pointers = t.value(call.args()[index])?;
    let class = t.class_of(t.component_of(t.type_of(pointers))).ok_or_else(|| bad_call(call))?;
    let pointer = t.emit.pointer_type(class, t.component_of(data));
    let ty = t.with_component(data, pointer);
    let align = align.unwrap_or(1).min(1 << 31) as u32;
    let Some((_, lanes)) = t.vector_parts(data).filter(|_| t.type_of(pointers) != ty) else {
        return Ok((pointers, align));
    };
    // `OpBitcast` takes no vector of pointers.
    let cast = |lane| lane_of(t, call.args()[index], lane).and_then(|address| t.coerce(address, pointer));
    let pointers = (0..lanes).map(cast).collect::<Result<Vec<_>>>()?;
    Ok((t.assemble(ty, pointers), align))
}

/// One lane of a `getelementptr` that gives a vector.
fn lane_address(t: &mut FunctionWriter<'_>, gep: Instruction<'_>, source: Type, lane: u32) -> Result<Id> {
    let operands = gep.operands().iter().map(|&operand| lane_of(t, operand, lane)).collect::<Result<Vec<_>>>()?;
    let pointee = operands.iter().skip(2).try_fold(source, |ty, &index| {
        let field = ty.as_struct(t.ctx).and_then(|_| t.out.constant_value(index));
        ty.member(t.ctx, field.unwrap_or(0))
    });
    let pointee = t.ty(pointee.ok_or_else(|| Error::new("an index of `getelementptr` names no member"))?)?;
    let (source, component) = (t.ty(source)?, t.emit.ty(gep.ty().scalar(t.ctx))?);
    let address = match operands[1..] {
        [] => operands[0],
        ref indices => {
            let base = t.require_pointer(operands[0])?;
            t.access_chain(gep.flags().contains(Flags::INBOUNDS), source, base, indices, pointee)
        }
    };
    t.coerce(address, component)
}

/// A lane of a vector; a scalar as it is.
fn lane_of(t: &mut FunctionWriter<'_>, value: Value, lane: u32) -> Result<Id> {
    if !t.ir_type_of(value).is_vector(t.ctx) {
        return t.value(value);
    } else if let Some(member) = value.as_const().and_then(|vector| vector.member(t.ctx, lane.into())) {
        return t.constant(member);
    }
    let vector = t.value(value)?;
    Ok(t.emit.out.composite_extract(t.component_of(t.type_of(vector)), vector, &[lane]))
}
