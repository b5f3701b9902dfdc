//! What a function does with the generic pointers that it is given.

use irtool_conventions::FenceFlags;
use irtool_conventions::builtin::{Access, AddressQuery, Builtin, Declaration, Operation, Spelling};
use irtool_conventions::spirv::Op;
use irtool_ir::{Context, Global, GlobalId, IdMap, Instruction, Intrinsic, Module, Type};

use crate::space::{Space, is_generic};

/// The start of the names of the intrinsics behind `to_private`, `to_local` and `to_global`.
pub(crate) const EXPLICIT_CAST: &str = "llvm.vc.internal.cast.to.ptr.explicit";

/// What a called function is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Callee {
    /// It takes and returns tagged pointers.
    #[default]
    Tagged,
    /// It is defined here, has generic pointers in its signature, and can be copied.
    Specializable,
    /// A builtin or an intrinsic with an overload for each space. It accesses memory through the operand at this
    /// position, or through all.
    Accessor(Option<usize>),
    /// An overloaded intrinsic whose result is made of its first operands, so many of them.
    Passing(usize),
    /// A builtin that takes or gives generic pointers as plain data.
    Carrier,
    /// `to_private`, `to_local` and `to_global`.
    Query,
    /// It gives these numbers for private, local and global memory.
    Fence([u32; 3]),
    /// `__spirv_PtrCastToGeneric`
    Cast,
    /// A builtin that exists only for generic pointers.
    Unsupported,
}

pub(crate) fn classify_declaration(ctx: &Context, function: &Global) -> Callee {
    use Intrinsic::*;
    let Some(declaration) = Declaration::of(ctx, function) else { return Callee::Tagged };
    let gives_generic = is_generic(ctx, declaration.result());
    let overloaded = if gives_generic { Callee::Carrier } else { Callee::Accessor(None) };
    let starts_with = |prefix| declaration.name().starts_with(prefix);
    match function.intrinsic() {
        Some(MaskedLoad | MaskedGather | MaskedExpandload) => Callee::Accessor(Some(1)),
        Some(MaskedStore | MaskedScatter | MaskedCompressstore) => Callee::Accessor(Some(2)),
        Some(VectorInsert) => Callee::Passing(2),
        Some(FakeUse | IsConstant | Stacksave) => Callee::Carrier,
        Some(_) if gives_generic => Callee::Passing(1),
        Some(_) => Callee::Accessor(None),
        None if starts_with(EXPLICIT_CAST) => Callee::Query,
        None if starts_with("llvm.genx.rdregion") || starts_with("llvm.genx.wrregion") => Callee::Carrier,
        None => match Builtin::recognize(&declaration) {
            Some(builtin) => classify_builtin(&declaration, builtin).unwrap_or(overloaded),
            None if starts_with("llvm.") || declaration.spirv_name().is_some() => overloaded,
            None => Callee::Tagged,
        },
    }
}

/// `None` for an instruction of SPIR-V that needs no special care.
fn classify_builtin(declaration: &Declaration<'_>, builtin: Builtin) -> Option<Callee> {
    let parameters = || builtin.parameters(declaration.params().len());
    let flags = Space::ALL.map(|space| FenceFlags::of_space(space.into()));
    Some(match builtin.operation() {
        _ if builtin == Builtin::AddressQuery(AddressQuery::Fence) => Callee::Fence(flags.map(|it| it.bits())),
        Operation::Core(Op::GenericPtrMemSemantics) => Callee::Fence(flags.map(|it| it.semantics().0)),
        Operation::Core(Op::GenericCastToPtr | Op::GenericCastToPtrExplicit) => Callee::Query,
        Operation::Core(Op::PtrCastToGeneric) => Callee::Cast,
        _ if parameters().any(|parameter| parameter.is_generic_only()) => Callee::Unsupported,
        _ if builtin.spelling() == Spelling::OpenCl => {
            let accesses = parameters().any(|parameter| parameter.access() != Access::None);
            if accesses && declaration.is_mangled() { Callee::Accessor(None) } else { Callee::Tagged }
        }
        Operation::Core(Op::Load | Op::Store) => Callee::Accessor(Some(1)),
        operation if operation.is_atomic() => Callee::Accessor(Some(1)),
        Operation::Core(Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff | Op::ConvertPtrToU) => Callee::Carrier,
        Operation::Core(Op::PtrAccessChain | Op::PtrCastToCrossWorkgroupINTEL) => Callee::Carrier,
        _ => return None,
    })
}

/// Whether a declared function is one that the device provides.
fn is_builtin(ctx: &Context, function: &Global) -> bool {
    classify_declaration(ctx, function) != Callee::Tagged
        || Declaration::of(ctx, function).and_then(|it| Builtin::recognize(&it.with_plain_names())).is_some_and(
            |builtin| {
                // The program may have a `min` of its own, but hardly a `barrier`.
                builtin.other_memory().writes()
                    || builtin.convergence().is_some()
                    || Builtin::of(ctx, function).is_some()
            },
        )
}

/// Tells the calls that run code from outside the module.
pub(crate) struct ForeignCalls {
    is_known: IdMap<GlobalId, bool>,
}

impl ForeignCalls {
    pub(crate) fn new(module: &Module) -> Self {
        let (ctx, mut is_known) = (module.context(), IdMap::new());
        for (id, global) in module.globals().iter().filter(|(_, global)| global.is_function()) {
            is_known[id] = match global.is_declaration() {
                true => is_builtin(ctx, global),
                false => !module.globals().is_interposable(ctx, id),
            };
        }
        Self { is_known }
    }

    /// Whether a direct call may run what is neither a builtin nor a definition of the module.
    pub(crate) fn is_foreign(&self, call: Instruction<'_>) -> bool {
        let callee = call.operands().first().and_then(|callee| callee.as_const());
        let callee = callee.and_then(|callee| call.function().globals().resolve_aliases(call.context(), callee));
        callee.is_none_or(|id| !self.is_known[id])
    }

    /// Whether a direct call may hand the module a pointer that was tagged elsewhere: in memory, or in any result.
    pub(crate) fn may_bring_tags(&self, call: Instruction<'_>) -> bool {
        self.is_foreign(call) && (call.may_write_memory() || call.ty() != Type::VOID)
    }
}
