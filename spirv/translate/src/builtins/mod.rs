//! Builtins: declared functions whose calls become instructions.
//!
//! Each declaration is recognized once, as a [`Lowering`], and each call is translated by matching on that. The names
//! of OpenCL C and SPIR-V-friendly IR are known to [`irtool_conventions`], and those of intrinsics here.

mod atomics;
mod barriers;
mod constrained;
mod convert;
mod enqueue;
mod friendly;
mod groups;
mod images;
mod instruction;
mod intrinsics;
mod math;
mod memory_model;
mod operands;
mod relational;
mod signatures;
mod simple;
mod work_item;

use irtool_conventions::builtin::{Builtin, Declaration, Simple};
use irtool_ir::views::Call;
use irtool_ir::{Context, GlobalId, Value};
use irtool_spirv::{Id, Op};

use crate::error::{Error, Result};
use crate::function::{BuiltinHooks, Candidate, FunctionWriter, Lowering};
use crate::plan::{Recognized, Settings};
pub(crate) use instruction::{Arg, args_of};

/// How the calls of a declared function are translated, if it is a builtin, and what the plan needs to know of it.
pub(crate) fn recognize(
    settings: &Settings<'_>,
    hooks: &[&'static dyn BuiltinHooks],
    id: GlobalId,
) -> (Option<Lowering>, Recognized) {
    let Some(declaration) = Declaration::of(settings.module.context(), &settings.module[id]) else {
        return (None, Recognized::default());
    };
    let builtin = Builtin::recognize(&declaration);
    let candidate = Candidate { settings, declaration: &declaration, builtin };
    let lowering = (hooks.iter().find_map(|&hooks| Some(Lowering::Extension(hooks, hooks.recognize(&candidate)?))))
        .or_else(|| core_lowering(&declaration, builtin?))
        .or_else(|| intrinsics::recognize(&declaration).map(Lowering::Intrinsic))
        .or_else(|| constrained::recognize(&declaration).map(Lowering::Constrained))
        .or_else(|| intrinsics::refuse_unknown(settings, &declaration).map(Lowering::Intrinsic));
    let params = match declaration.is_mangled() {
        true => declaration.source_types().to_vec(),
        false => Vec::from_iter(Simple::implied_handle(declaration.name())),
    };
    let variable = match builtin {
        Some(Builtin::WorkItem(function)) => Some((function.variable, work_item::variable_type(&declaration))),
        _ => None,
    };
    (lowering, Recognized { is_builtin: lowering.is_some(), is_unfused: is_unfused(&candidate), params, variable })
}

/// `None` for a builtin that only an extension can translate, and that without it stays an imported function.
fn core_lowering(declaration: &Declaration<'_>, builtin: Builtin) -> Option<Lowering> {
    let is_well_typed = match builtin {
        Builtin::Transfer(_) | Builtin::Bfloat16Conversion(_) => return None,
        Builtin::Instruction(instruction) => signatures::suits_instruction(declaration, instruction.op),
        Builtin::Extended(instruction) => signatures::suits_opencl(declaration, instruction.op),
        _ => true,
    };
    Some(if is_well_typed { Lowering::Builtin(builtin) } else { Lowering::Mistyped })
}

/// Whether its calls become a sum or a product that may not be fused.
fn is_unfused(candidate: &Candidate<'_>) -> bool {
    let precise = candidate.declaration.name().strip_prefix("llvm.fpbuiltin.");
    precise.is_some_and(|name| ["fadd", "fsub", "fmul"].iter().any(|start| name.starts_with(start)))
        || matches!(candidate.friendly_op(), Some(Op::FAdd | Op::FSub | Op::FMul | Op::VectorTimesScalar))
}

/// Translates one call, and gives its result if it has one.
pub(crate) fn lower(t: &mut FunctionWriter<'_>, call: Call<'_>, lowering: Lowering) -> Result<Option<Id>> {
    let builtin = match lowering {
        Lowering::Builtin(builtin) => builtin,
        Lowering::Intrinsic(form) => return intrinsics::lower(t, call, form),
        Lowering::Constrained(form) => return constrained::lower(t, call, form),
        Lowering::Extension(hooks, op) => return hooks.lower(t, call, op),
        Lowering::Mistyped => return Err(bad_call(call)),
    };
    match builtin {
        Builtin::WorkItem(function) => work_item::lower(t, call, function).map(Some),
        Builtin::Extended(instruction) => friendly::lower_extended(t, call, instruction).map(Some),
        Builtin::Instruction(instruction) => friendly::lower(t, call, instruction),
        Builtin::VectorAccess(access) => math::lower_vector_access(t, call, access).map(Some),
        Builtin::Dot(dot) => math::lower_dot(t, call, dot),
        Builtin::Math(function) => math::lower(t, call, function.op).map(Some),
        Builtin::Conversion(conversion) => convert::lower(t, call, conversion).map(Some),
        Builtin::Relational(test) => relational::lower(t, call, test).map(Some),
        Builtin::Atomic(atomic) => atomics::lower(t, call, atomic),
        Builtin::Barrier(barrier) => barriers::lower(t, call, barrier),
        Builtin::Group(function) => groups::lower(t, call, function),
        Builtin::Image(function) => images::lower(t, call, function),
        Builtin::AddressQuery(query) => simple::lower_address_query(t, call, query),
        Builtin::Simple(function) => simple::lower(t, call, function),
        Builtin::Enqueue(function) => enqueue::lower(t, call, function),
        _ => Err(Error::unsupported(format_args!("the builtin `@{}`", call.callee_name().unwrap_or_default()))),
    }
}

/// The declaration of the builtin that a call names.
pub(crate) fn declaration_of(call: Call<'_>) -> Result<Declaration<'_>> {
    let callee = crate::plan::callee(call).map(|id| &call.function().globals()[id]);
    callee.and_then(|callee| Declaration::of(call.context(), callee)).ok_or_else(|| bad_call(call))
}

/// The first `N` arguments of a call.
#[inline]
pub(crate) fn arguments<const N: usize>(call: Call<'_>) -> Result<[Value; N]> {
    call.args().first_chunk().copied().ok_or_else(|| bad_call(call))
}

/// The error for a call whose arguments are not those of the builtin.
#[cold]
pub(crate) fn bad_call(call: Call<'_>) -> Error {
    Error::new(format_args!(
        "`@{}` is called with arguments that it does not take",
        call.callee_name().unwrap_or_default()
    ))
}

/// The value of a scalar integer that is constant.
#[inline]
pub(crate) fn constant_of(ctx: &Context, value: Value) -> Option<u64> {
    value.as_const()?.as_u64(ctx)
}
