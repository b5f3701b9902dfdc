//! What a call through an unknown pointer may reach.

use irtool_ir::{ConstKind, Context, Instruction, Type};
use rustc_hash::FxHashMap;

use super::link::{Program, Symbol};
use super::summary::Summaries;
use crate::library::Model;

/// Of a result and of each parameter, its size and whether it is a pointer or a float. That holds across modules.
type Signature = Vec<(Option<u64>, bool, bool)>;

fn signature(ctx: &Context, result: Type, params: impl Iterator<Item = Type>) -> Signature {
    std::iter::once(result).chain(params).map(|ty| (ty.store_size(ctx), ty.is_pointer(ctx), ty.is_float())).collect()
}

/// By signature, the functions that lead to a collective and whose address is taken.
pub(crate) struct IndirectCallees(FxHashMap<Signature, Vec<Symbol>>);

impl IndirectCallees {
    pub(crate) fn new(program: &Program<'_>, summaries: &Summaries<'_, '_>) -> Self {
        let mut taken = program.address_taken();
        // Only the runtime calls constructors and the bodies of parallel regions.
        for function in program.constructors().into_iter().chain(parallel_regions(program)) {
            taken.remove(&function);
        }
        let mut taken: Vec<_> = taken.into_iter().collect();
        taken.retain(|&symbol| {
            summaries.communicates(symbol) || matches!(program.model(symbol), Some(Model::Collective(_)))
        });
        taken.sort_unstable();
        let mut by_signature = FxHashMap::<_, Vec<_>>::default();
        for symbol in taken {
            let (ctx, ty) = (program.context(symbol.unit), program.global(symbol).value_type());
            let Some(ty) = ty.as_function(ctx) else { continue };
            by_signature.entry(signature(ctx, ty.result(), ty.params().iter().copied())).or_default().push(symbol);
        }
        Self(by_signature)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that have the signature of a call.
    pub(crate) fn of(&self, call: Instruction<'_>) -> &[Symbol] {
        let ctx = call.context();
        let is_asm =
            call.operands()[0].as_const().is_some_and(|callee| matches!(callee.kind(ctx), ConstKind::InlineAsm(_)));
        let args = call.as_call().map_or(&[][..], |call| call.args()).iter().map(|&arg| call.function().type_of(arg));
        self.0.get(&signature(ctx, call.ty(), args)).filter(|_| !is_asm).map_or(&[], |candidates| candidates)
    }
}

/// The functions that OpenMP's runtime is given to run.
fn parallel_regions(program: &Program<'_>) -> Vec<Symbol> {
    let mut regions = Vec::new();
    for (caller, function) in program.functions().iter().filter_map(|&caller| Some((caller, program.function(caller)?)))
    {
        let (ctx, unit) = (function.context(), caller.unit);
        let is_fork = |&inst: &Instruction<'_>| {
            matches!(program.callee(unit, inst).and_then(|callee| program.model(callee)), Some(Model::Fork))
        };
        let region =
            |inst: Instruction<'_>| inst.as_call()?.args().get(2)?.as_const()?.strip_pointer_casts(ctx).as_global(ctx);
        regions.extend(function.instructions().filter(is_fork).filter_map(region).map(|id| program.link(unit, id)));
    }
    regions
}
