//! The functions whose calls are all in sight, so that both sides of those can be changed together.

use irtool_conventions::kernels;
use irtool_ir::views::Call;
use irtool_ir::{AttrKind, CallInfo, CallSig, Context, Editor, Flags, Function, GlobalId, IdMap, Inst, Module, Op};
use irtool_passes::CallGraph;

/// Whether a function is to be left as it is, and nothing is to be learned from its body.
pub(super) fn is_opaque(function: Function<'_>) -> bool {
    use AttrKind::*;
    [OptimizeNone, Naked, NoIpa, PresplitCoroutine]
        .into_iter()
        .any(|kind| function.global().has_attribute(function.context(), kind))
}

/// A call that names its callee itself, and agrees with it on the type. A `musttail` one must stay as it is.
pub(super) fn plain_call(module: &Module, caller: GlobalId, inst: Inst) -> Option<Call<'_>> {
    let call = module.function(caller).filter(|&caller| !is_opaque(caller))?.inst(inst).as_call()?;
    let callee = &module[call.called_function()?];
    let agrees =
        call.info().function_type() == callee.value_type() && call.info().calling_conv() == callee.calling_conv();
    (agrees && !call.flags().contains(Flags::MUSTTAIL) && !matches!(call.op(), Op::CallBr(_))).then_some(call)
}

/// Whether a parameter stands for more than the value that is passed.
pub(super) fn is_passed_specially(function: Function<'_>, index: usize) -> bool {
    use AttrKind::*;
    let set = function.global().attributes().param(function.context(), index);
    [ByVal, InAlloca, Preallocated, SwiftError, SwiftAsync].into_iter().any(|kind| set.has(function.context(), kind))
}

/// The local functions that are used by plain calls alone, and by at least one, in the module's order.
pub(super) fn private_functions<'m>(module: &'m Module, graph: &CallGraph) -> Vec<Function<'m>> {
    let mut is_kernel = IdMap::<GlobalId, bool>::new();
    kernels(module).for_each(|id| is_kernel[id] = true);
    let is_private = |function: &Function<'_>| {
        let id = function.id();
        function.global().linkage().is_local()
            && !(is_kernel[id] || graph.is_address_taken(id) || is_opaque(*function) || function.has_addressed_blocks())
            && graph.calls_to(id).next().is_some()
            && graph.calls_to(id).all(|(caller, inst)| plain_call(module, caller, inst).is_some())
    };
    module.functions().filter(is_private).collect()
}

/// Changes the signature of a plain call.
pub(super) fn change_call(editor: &mut Editor<'_>, call: Inst, change: impl FnOnce(&Context, &mut CallInfo)) {
    let (ctx, op) = (editor.context(), editor.op(call));
    let Some(mut info) = op.call_sig().map(|sig| sig.info(ctx).clone()) else { return };
    change(ctx, &mut info);
    let sig = CallSig::new(ctx, info);
    editor.set_op(call, if let Op::Invoke(_) = op { Op::Invoke(sig) } else { Op::Call(sig) });
}
