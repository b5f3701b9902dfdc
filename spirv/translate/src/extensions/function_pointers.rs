//! `SPV_INTEL_function_pointers`: the addresses of functions, and calls through them.

use irtool_ir::views::Call;
use irtool_ir::{AttrKind, Const, ConstKind, GlobalId, Instruction, Type};
use irtool_spirv::{Decoration, Extension, FunctionParameterAttribute as Attribute, Id, Op};

use crate::emit::{EmitHooks, Emitter};
use crate::error::{Error, Result};
use crate::function::{FunctionHooks, FunctionWriter};
use crate::plan::{Activation, Settings};

/// The attributes that change how an argument is passed. The others are hints, and are left out because validators do
/// not know the decoration that would carry them.
const ATTRIBUTES: [(AttrKind, Attribute); 4] = [
    (AttrKind::ZExt, Attribute::Zext),
    (AttrKind::SExt, Attribute::Sext),
    (AttrKind::ByVal, Attribute::ByVal),
    (AttrKind::StructRet, Attribute::Sret),
];

pub(super) struct FunctionPointers;

impl Activation for FunctionPointers {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_function_pointers)
    }
}

impl EmitHooks for FunctionPointers {
    fn ty(&self, t: &mut Emitter<'_>, ty: Type) -> Result<Option<Id>> {
        let Some(signature) = ty.as_function(t.ctx).filter(|signature| !signature.is_variadic()) else {
            return Ok(None);
        };
        let params = signature.params().iter().map(|&param| t.ty(param)).collect::<Result<Vec<_>>>()?;
        let result = t.ty(signature.result())?;
        Ok(Some(t.out.type_function(result, &params)))
    }

    fn constant(&self, t: &mut Emitter<'_>, constant: Const) -> Result<Option<Id>> {
        let Some(global) = constant.as_global(t.ctx).filter(|&global| t.module[global].is_function()) else {
            return Ok(None);
        };
        let Some((function, header)) = t.functions[global].clone() else {
            t.signature(global)?;
            return Err(Error::unsupported(format_args!("the address of the builtin `@{}`", t.global_name(global))));
        };
        let ty = t.out.type_pointer(t.storage_class(t.module[global].address_space())?, header.ty);
        Ok(Some(t.out.emit(Op::ConstantFunctionPointerINTEL, ty, function)))
    }

    fn decorate_global(&self, t: &mut Emitter<'_>, global: GlobalId, id: Id) -> Result<()> {
        if t.module[global].attributes().function(t.ctx).string(t.ctx, "referenced-indirectly").is_some() {
            t.out.decorate(id, Decoration::ReferencedIndirectlyINTEL);
        }
        Ok(())
    }
}

impl FunctionHooks for FunctionPointers {
    fn instruction(&self, t: &mut FunctionWriter<'_>, inst: Instruction<'_>) -> Result<Option<Option<Id>>> {
        let Some(call) = inst.as_call().filter(|&call| is_indirect(t, call)) else { return Ok(None) };
        let result = call_pointer(t, call)?;
        Ok(Some(Some(result).filter(|_| call.ty() != Type::VOID)))
    }
}

/// Whether the callee is a pointer, or a function that is called as if it had another signature.
fn is_indirect(t: &FunctionWriter<'_>, call: Call<'_>) -> bool {
    let ctx = t.ctx;
    let Some(callee) = crate::plan::callee(call) else {
        return !matches!(call.callee().as_const().map(|callee| callee.kind(ctx)), Some(ConstKind::InlineAsm(_)));
    };
    let [own, used] = [t.module[callee].value_type(), call.info().function_type()].map(|ty| ty.children(ctx));
    let agree = |(&a, &b): (&Type, &Type)| a == b || a.is_pointer(ctx) && a.address_space(ctx) == b.address_space(ctx);
    t.functions[callee].is_some() && (own.len() != used.len() || !own.iter().zip(used).all(agree))
}

fn call_pointer(t: &mut FunctionWriter<'_>, call: Call<'_>) -> Result<Id> {
    if call.info().function_type().as_function(t.ctx).is_some_and(|signature| signature.is_variadic()) {
        return Err(Error::unsupported("an indirect call with variable arguments"));
    }
    let (ctx, attributes) = (t.ctx, call.info().attributes());
    let mut args = Vec::new();
    for (index, &arg) in call.args().iter().enumerate() {
        let in_memory = [AttrKind::ByVal, AttrKind::StructRet].map(|kind| attributes.param(ctx, index).ty(ctx, kind));
        args.push(match in_memory[0].or(in_memory[1]) {
            Some(pointee) => t.ty(pointee).and_then(|pointee| t.typed_argument(call, index, pointee))?,
            None => t.value(arg)?,
        });
    }
    let (result_type, params) = (t.ty(call.ty())?, Vec::from_iter(args.iter().map(|&arg| t.type_of(arg))));
    let (signature, pointer) = (t.out.type_function(result_type, &params), t.address(call.callee())?);
    let pointer = t.typed_pointer(pointer, signature)?;
    let result = t.out.emit(Op::FunctionPointerCallINTEL, result_type, (pointer, &args[..]));
    for index in 0..args.len() {
        for (_, attribute) in ATTRIBUTES.iter().filter(|row| attributes.param(ctx, index).has(ctx, row.0)) {
            t.out.decorate(result, (Decoration::ArgumentAttributeINTEL, index as u32, *attribute));
        }
    }
    Ok(result)
}
