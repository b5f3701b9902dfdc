//! Which functions are kernels: those that the host launches.

use irtool_ir::{CallingConv, Context, Global, GlobalId, IdMap, Module};

/// Whether a calling convention is one that only kernels have. It is all that an indirect call says of its callee.
#[inline]
pub fn is_kernel_convention(convention: CallingConv) -> bool {
    [CallingConv::SPIR_KERNEL, CallingConv::PTX_KERNEL, CallingConv::AMDGPU_KERNEL].contains(&convention)
}

/// Whether a function's header marks it as a kernel: by `spir_kernel`, `ptx_kernel` or `amdgpu_kernel`, or by the
/// attribute `"CMGenxMain"`. It may be a declaration.
///
/// Before LLVM 20, CUDA marked its kernels in the module's metadata instead. [`kernels`] finds those too.
#[inline]
pub fn is_kernel(ctx: &Context, function: &Global) -> bool {
    is_kernel_convention(function.calling_conv())
        || function.attributes().function(ctx).string(ctx, "CMGenxMain").is_some()
}

/// The kernels of a module, in its order: those that [`is_kernel`] knows, and those that `!nvvm.annotations` lists.
pub fn kernels(module: &Module) -> impl Iterator<Item = GlobalId> {
    let ctx = module.context();
    let mut is_annotated = IdMap::<GlobalId, bool>::new();
    for annotation in module.named_metadata("nvvm.annotations") {
        if let Some((function, keys)) = annotation.operands(ctx).split_first()
            && keys.iter().filter_map(|key| key.as_string()).any(|key| key.text(ctx) == "kernel")
            && let Some(id) = function.as_const().and_then(|address| address.as_global(ctx))
        {
            is_annotated[id] = true;
        }
    }
    let functions = module.globals().iter().filter(|(_, global)| global.is_function());
    functions.filter(move |&(id, function)| is_annotated[id] || is_kernel(ctx, function)).map(|(id, _)| id)
}
