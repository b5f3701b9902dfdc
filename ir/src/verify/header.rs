//! What a function says outside its body: its type, convention and attributes.

use super::attribute::{self, Holder};
use super::function::Checked;
use super::{Check, Facts, function_attribute};
use crate::{AttrKind, Context, FunctionType, Global, GlobalId, Type, UnnamedAddr};

pub(super) fn check(facts: &Facts<'_>, id: GlobalId, checked: &mut Checked) -> Check {
    let (ctx, global) = (facts.ctx, &facts.module[id]);
    let Some(ty) = global.value_type().as_function(ctx) else { fail!("a function must have a function type") };
    let is_intrinsic = facts.intrinsics[id].is_some();
    ensure!(!is_intrinsic || global.is_declaration(), "an intrinsic cannot be defined");
    ensure!(global.personality().is_none() || !global.is_declaration(), "a declaration cannot have a personality");
    check_type(ctx, ty, is_intrinsic)?;
    if !is_intrinsic {
        global.value_type().children(ctx).iter().try_for_each(|&ty| facts.check_passed(ty))?;
    }
    check_convention(ctx, global, ty)?;
    if let Some(function) = facts.module.function(id) {
        ensure!(function.arg_types() == ty.params(), "the arguments of the body differ from those of the function");
        let uses_argument = || function.instructions().any(|inst| inst.operands().iter().any(|v| v.as_arg().is_some()));
        let fits = !global.has_attribute(ctx, AttrKind::Naked) || !uses_argument();
        ensure_since!(facts.release, 20, fits, "a `naked` function cannot use its arguments");
    }
    // LLVM gives an intrinsic that it knows its own attributes, whatever was written.
    if facts.intrinsics[id].is_some_and(|declared| declared.is_known_to_llvm) {
        return Ok(());
    }
    let list = global.attributes();
    let is_jump_table = list.function(ctx).has(ctx, AttrKind::JumpTable);
    ensure!(!is_jump_table || global.unnamed_addr() == Some(UnnamedAddr::Global), "`jumptable` needs `unnamed_addr`");
    if is_intrinsic || !checked.headers.contains(&(global.value_type(), list)) {
        attribute::check_list(facts, list, ty, ty.params(), Holder { is_call: false, is_intrinsic })?;
        checked.check_function_attributes(list.function(ctx), |set| function_attribute::check_set(facts, set))?;
        function_attribute::check_against_type(facts, list, ty)?;
        ensure!(!list.function(ctx).has(ctx, AttrKind::Builtin), "only a call can be marked `builtin`");
        let is_for_calls = list.function(ctx).string(ctx, "aarch64_zt0_undef").is_some();
        ensure!(!is_for_calls, "only a call can be marked \"aarch64_zt0_undef\"");
        let returns_in_memory = (0..2).any(|index| list.param(ctx, index).has(ctx, AttrKind::StructRet));
        ensure!(!returns_in_memory || ty.result() == Type::VOID, "a function with `sret` must return `void`");
        checked.headers.extend((!is_intrinsic).then_some((global.value_type(), list)));
    }
    Ok(())
}

fn check_type(ctx: &Context, ty: &FunctionType, is_intrinsic: bool) -> Check {
    let result = ty.result();
    let can_return = result.as_function(ctx).is_none() && !matches!(result, Type::LABEL | Type::METADATA);
    ensure!(can_return, "a function cannot return `{}`", result.display(ctx));
    if let Some(param) = ty.params().iter().find(|param| !param.is_first_class(ctx)) {
        fail!("a parameter cannot have type `{}`", param.display(ctx));
    }
    let is_special = |ty: &&Type| matches!(**ty, Type::METADATA | Type::TOKEN | Type::X86_AMX);
    if let Some(special) = ty.params().iter().chain([&result]).find(is_special) {
        ensure!(is_intrinsic, "only an intrinsic can take or return `{}`", special.display(ctx));
    }
    Ok(())
}

fn check_convention(ctx: &Context, global: &Global, ty: &FunctionType) -> Check {
    let Some(name) = global.calling_conv().name().filter(|&name| name != "ccc" && name != "spir_func") else {
        return Ok(());
    };
    let has = |kind| global.attributes().params(ctx).iter().any(|set| set.has(ctx, kind));
    let is_kernel = matches!(name, "amdgpu_kernel" | "spir_kernel" | "amdgpu_cs_chain" | "amdgpu_cs_chain_preserve");
    let is_shader = is_kernel || matches!(name, "amdgpu_vs" | "amdgpu_hs" | "amdgpu_gs" | "amdgpu_ps" | "amdgpu_cs");
    let is_fixed = is_shader || matches!(name, "fastcc" | "coldcc" | "intel_ocl_bicc" | "ptx_kernel" | "ptx_device");
    ensure!(!is_kernel || ty.result() == Type::VOID, "a `{name}` function must return `void`");
    ensure!(!is_shader || !has(AttrKind::StructRet), "a `{name}` function cannot have an `sret` parameter");
    ensure!(!is_fixed || !ty.is_variadic(), "a `{name}` function cannot be variadic");
    if is_shader && name != "spir_kernel" {
        for kind in [AttrKind::ByVal, AttrKind::Preallocated, AttrKind::InAlloca] {
            ensure!(!has(kind), "a `{name}` function cannot have a `{kind}` parameter");
        }
        let stack = Some(ctx.data_layout().alloca_space());
        let mut params = global.attributes().params(ctx).iter().zip(ty.params());
        let has_stack_ref = params.any(|(set, ty)| set.has(ctx, AttrKind::ByRef) && ty.address_space(ctx) == stack);
        ensure!(!has_stack_ref, "a `{name}` function cannot have a `byref` parameter on the stack");
    }
    if name == "amdgpu_gfx_whole_wave" {
        let has_mask =
            ty.params().first() == Some(&Type::I1) && !global.attributes().param(ctx, 0).has(ctx, AttrKind::InReg);
        ensure!(
            has_mask && !ty.is_variadic(),
            "a `{name}` function must start with a plain `i1`, and cannot be variadic"
        );
    }
    if name == "x86_intrcc" && !ty.params().is_empty() {
        let is_copied = global.attributes().param(ctx, 0).has(ctx, AttrKind::ByVal);
        ensure!(is_copied, "the first parameter of an `x86_intrcc` function must be `byval`");
    }
    Ok(())
}
