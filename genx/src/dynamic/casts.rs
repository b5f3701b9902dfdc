//! Which spaces can reach a generic pointer in each function, judged by the casts in the kernels that reach it.

use irtool_ir::{CallingConv, CastOp, Context, Function, Global, GlobalId, IdMap, Module, Op};
use irtool_passes::{Analyses, CallGraph, ModuleAnalysis};

use crate::space::{Space, Spaces, is_generic};

/// Whether a function is entered from the host.
pub(crate) fn is_kernel(ctx: &Context, function: &Global) -> bool {
    function.calling_conv() == CallingConv::SPIR_KERNEL
        || function.attributes().function(ctx).string(ctx, "CMGenxMain").is_some()
}

/// The spaces that the `addrspacecast` instructions in a kernel's call graph make generic, for each function in it.
///
/// A kernel is `spir_kernel` or has the attribute `"CMGenxMain"`. One that makes an indirect call can have any space,
/// and so can a function that no kernel reaches. As in Intel's analysis, casts in constant expressions do not count.
#[derive(Clone, Debug)]
pub struct CastAnalysis {
    spaces: IdMap<GlobalId, Option<Spaces>>,
}

impl CastAnalysis {
    /// The spaces that a generic pointer in a function can point into.
    pub fn spaces(&self, function: GlobalId) -> Spaces {
        self.spaces[function].unwrap_or(Spaces::ANY)
    }
}

impl ModuleAnalysis for CastAnalysis {
    fn compute(module: &Module, analyses: &mut Analyses) -> Self {
        let calls = analyses.get_for_module::<CallGraph>(module);
        let callees = |id| calls.calls_from(id).map(|(callee, _)| callee);

        // Upwards, the casts in each function and in all that it reaches.
        let mut below = IdMap::<GlobalId, Spaces>::new();
        for component in calls.components() {
            let mut spaces = Spaces::NONE;
            for function in component.iter().filter_map(|&id| module.function(id)) {
                spaces |= if calls.indirect_calls(function.id()).is_empty() { casts_in(function) } else { Spaces::ANY };
                callees(function.id()).for_each(|callee| spaces |= below[callee]);
            }
            component.iter().for_each(|&id| below[id] = spaces);
        }

        // Downwards, those of every kernel that reaches it.
        let mut spaces = IdMap::<GlobalId, Option<Spaces>>::new();
        for component in calls.components().rev() {
            let kernels = component.iter().filter(|&&id| is_kernel(module.context(), &module[id])).map(|&id| below[id]);
            let Some(union) = kernels.chain(component.iter().filter_map(|&id| spaces[id])).reduce(|a, b| a | b) else {
                continue;
            };
            for id in component.iter().flat_map(|&id| callees(id).chain([id])) {
                *spaces[id].get_or_insert_default() |= union;
            }
        }
        Self { spaces }
    }
}

fn casts_in(function: Function<'_>) -> Spaces {
    let ctx = function.context();
    (function.instructions())
        .filter(|inst| inst.op() == Op::Cast(CastOp::AddrSpaceCast) && is_generic(ctx, inst.ty()))
        .filter_map(|cast| Space::of(ctx, function.type_of(cast.operands()[0])))
        .fold(Spaces::NONE, |spaces, space| spaces | space)
}
