//! `SPV_INTEL_inline_assembly`: calls of `asm`. The text and the constraints are passed on as they are.

use irtool_ir::{AsmFlags, ConstKind, Instruction, Type};
use irtool_spirv::{Decoration, Extension, Id, Op};

use crate::error::Result;
use crate::function::{FunctionHooks, FunctionWriter};
use crate::plan::{Activation, Settings};
use crate::text::text;

pub(super) struct InlineAssembly;

impl Activation for InlineAssembly {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_inline_assembly)
    }
}

impl FunctionHooks for InlineAssembly {
    fn instruction(&self, t: &mut FunctionWriter<'_>, inst: Instruction<'_>) -> Result<Option<Option<Id>>> {
        let Some(call) = inst.as_call() else { return Ok(None) };
        let Some(ConstKind::InlineAsm(asm)) = call.callee().as_const().map(|callee| callee.kind(t.ctx)) else {
            return Ok(None);
        };
        let mut args = Vec::new();
        for (index, &arg) in call.args().iter().enumerate() {
            // An operand in memory has the type that its `elementtype` attribute gives.
            let element = call.info().attributes().param(t.ctx, index).ty(t.ctx, irtool_ir::AttrKind::ElementType);
            args.push(match element {
                Some(element) => t.ty(element).and_then(|element| t.typed_argument(call, index, element))?,
                None => t.value(arg)?,
            });
        }
        let (result_type, params) = (t.ty(call.ty())?, Vec::from_iter(args.iter().map(|&arg| t.type_of(arg))));
        let signature = t.out.type_function(result_type, &params);
        let target = t.emit.out.emit(Op::AsmTargetINTEL, None, &*text(t.module.triple()));
        let [code, constraints] = [asm.text(), asm.constraints()].map(|symbol| text(symbol.text(t.ctx)));
        let declared = t.out.emit(Op::AsmINTEL, result_type, (signature, target, &*code, &*constraints));
        if asm.flags().contains(AsmFlags::SIDEEFFECT) {
            t.out.decorate(declared, Decoration::SideEffectsINTEL);
        }
        let result = t.out.emit(Op::AsmCallINTEL, result_type, (declared, &args[..]));
        Ok(Some(Some(result).filter(|_| call.ty() != Type::VOID)))
    }
}
