//! Builtins: declared functions whose calls become instructions.
//!
//! Each declaration is recognised once. The family that knows its name gives back a [`Lowering`], a closure that holds
//! whatever the name said, and that is run for each call.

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

use irtool_ir::mangling::{ParamType, Signature};
use irtool_ir::views::Call;
use irtool_ir::{Context, Global, GlobalId, Type, Value};
use irtool_spirv::Id;

use crate::error::{Error, Result};
use crate::function::FunctionWriter;
pub(crate) use crate::function::Lowering;
use crate::plan::{Activation, Recognized, Settings};
pub(crate) use instruction::{Arg, args_of};

/// How an extension module recognises its builtins.
pub(crate) trait BuiltinHooks: Activation {
    /// Recognises a declared function as a builtin. It is asked once for each declaration, before the families are.
    fn builtin(&self, declaration: &Declaration<'_>) -> Option<Lowering>;
}

/// A [`Lowering`] from a closure.
pub(crate) fn lowering(
    lower: impl Fn(&mut FunctionWriter<'_>, Call<'_>) -> Result<Option<Id>> + Sync + 'static,
) -> Option<Lowering> {
    Some(Box::new(lower))
}

/// The families, each of which recognises some names.
const FAMILIES: [fn(&Declaration<'_>) -> Option<Lowering>; 13] = [
    intrinsics::recognise,
    constrained::recognise,
    work_item::recognise,
    friendly::recognise,
    math::recognise,
    convert::recognise,
    relational::recognise,
    atomics::recognise,
    barriers::recognise,
    groups::recognise,
    images::recognise,
    simple::recognise,
    enqueue::recognise,
];

/// A declared function, as the families see it.
pub(crate) struct Declaration<'a> {
    pub(crate) ctx: &'a Context,
    pub(crate) settings: &'a Settings<'a>,
    pub(crate) global: &'a Global,
    /// Its name, without the mangling if it has any.
    pub(crate) name: &'a str,
    /// The source types of its parameters, if it is mangled.
    pub(crate) mangled: Option<&'a [ParamType]>,
    pub(crate) params: &'a [Type],
    pub(crate) result: Type,
}

impl Declaration<'_> {
    /// Its name, if that is mangled as those of OpenCL C's overloaded builtins are.
    pub(crate) fn opencl_name(&self) -> Option<&str> {
        self.mangled.map(|_| self.name)
    }

    /// Whether a parameter is, holds or points to an unsigned integer.
    pub(crate) fn is_unsigned(&self, index: usize) -> bool {
        self.mangled.and_then(|params| params.get(index)).is_some_and(ParamType::is_unsigned)
    }

    /// Whether a parameter is a float or a vector of floats.
    pub(crate) fn is_float(&self, index: usize) -> bool {
        self.params.get(index).is_some_and(|ty| ty.scalar(self.ctx).is_float())
    }

    /// Whether a parameter is an integer or a vector of integers.
    pub(crate) fn is_int(&self, index: usize) -> bool {
        self.params.get(index).is_some_and(|ty| ty.scalar(self.ctx).is_int(self.ctx))
    }

    pub(crate) fn is_pointer(&self, index: usize) -> bool {
        self.params.get(index).is_some_and(|ty| ty.is_pointer(self.ctx))
    }
}

/// How the calls of a declared function are translated, if it is a builtin, and what the plan needs to know of it.
pub(crate) fn recognise(
    settings: &Settings<'_>,
    hooks: &[&dyn BuiltinHooks],
    id: GlobalId,
) -> (Option<Lowering>, Recognized) {
    let (ctx, global) = (settings.module.context(), &settings.module[id]);
    let (Some(name), Some(ty)) =
        (global.name().and_then(|name| name.as_str(ctx)), global.value_type().as_function(ctx))
    else {
        return (None, Recognized::default());
    };
    let signature = Signature::demangle(name.as_bytes()).or_else(|| simple::implied_signature(name));
    let declaration = Declaration {
        ctx,
        settings,
        global,
        name: signature.as_ref().map_or(name, Signature::name),
        mangled: signature.as_ref().map(Signature::params),
        params: ty.params(),
        result: ty.result(),
    };
    let lowering = (hooks.iter().find_map(|hooks| hooks.builtin(&declaration)))
        .or_else(|| FAMILIES.iter().find_map(|family| family(&declaration)))
        .or_else(|| intrinsics::refuse_unknown(&declaration));
    let params = declaration.mangled.unwrap_or_default().to_vec();
    let recognized = Recognized { is_builtin: lowering.is_some(), params, variable: work_item::variable(&declaration) };
    (lowering, recognized)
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
