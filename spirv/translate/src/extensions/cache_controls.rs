//! `SPV_INTEL_cache_controls`: `!spirv.DecorationCacheControlINTEL`, which gives controls to an instruction's operands.
//!
//! Each of its nodes holds a decoration, a cache level, a control and the index of an operand. The decorations go on a
//! copy of that pointer, so that its other uses keep their own controls.

use irtool_ir::{Instruction, MdNode, Op as IrOp, Value};
use irtool_spirv::{Decoration, Extension, Id};

use super::support::word_at;
use crate::error::{Error, Result};
use crate::function::{FunctionHooks, FunctionWriter};
use crate::plan::{Activation, Settings};

const KIND: &str = "spirv.DecorationCacheControlINTEL";

pub(super) struct CacheControls;

impl Activation for CacheControls {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_cache_controls)
    }
}

impl FunctionHooks for CacheControls {
    fn instruction(&self, t: &mut FunctionWriter<'_>, inst: Instruction<'_>) -> Result<Option<Option<Id>>> {
        let Some(list) = inst.metadata(KIND) else { return Ok(None) };
        let operands = inst.as_call().map_or(inst.operands(), |call| call.args());
        // Each pointer, its copy, and what it stood for before.
        let mut copies: Vec<(Value, Id, Option<Id>)> = Vec::new();
        for node in list.operands(t.ctx).iter().filter_map(|node| node.as_node()) {
            let wrong = || Error::new(format_args!("`!{KIND}` does not hold a cache control for a pointer operand"));
            let (decoration, level, control, index) = fields(t, node).ok_or_else(wrong)?;
            let pointer = *operands.get(index).filter(|&&it| t.ir_type_of(it).is_pointer(t.ctx)).ok_or_else(wrong)?;
            let copy = match copies.iter().find(|copy| copy.0 == pointer) {
                Some(&(_, copy, _)) => copy,
                None => {
                    let copy = copy_pointer(t, inst, index, pointer)?;
                    copies.push((pointer, copy, t.rebind(pointer, Some(copy))));
                    copy
                }
            };
            t.out.decorate(copy, (decoration, level, control));
        }
        let result = t.core_instruction(inst);
        copies.into_iter().for_each(|(pointer, _, original)| _ = t.rebind(pointer, original));
        result.map(Some)
    }
}

fn fields(t: &FunctionWriter<'_>, node: MdNode) -> Option<(Decoration, u32, u32, usize)> {
    let word = |index| word_at(t.ctx, node, index);
    let decoration = Decoration(word(0)?);
    let is_control = matches!(decoration, Decoration::CacheControlLoadINTEL | Decoration::CacheControlStoreINTEL);
    is_control.then_some((decoration, word(1)?, word(2)?, word(3)? as usize))
}

/// The copy has the type that the instruction needs, so that no cast comes between them.
fn copy_pointer(t: &mut FunctionWriter<'_>, inst: Instruction<'_>, index: usize, pointer: Value) -> Result<Id> {
    let address = t.pointer(pointer)?;
    let accessed = match (inst.op(), inst.as_call()) {
        (IrOp::Load(_), _) => Some(t.ty(inst.ty())?),
        (IrOp::Store(_), _) if index == 1 => Some(t.emit.ty(t.ir_type_of(inst.operands()[0]))?),
        (_, Some(call)) => t.stated_pointee(call, index)?,
        _ => None,
    };
    let pointee = accessed.or(address.pointee).unwrap_or_else(|| t.int_type(8));
    let zero = t.word(0u32);
    Ok(t.access_chain(false, pointee, address, &[zero], pointee))
}
