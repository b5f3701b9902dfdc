//! Which spaces can reach a generic pointer in each function, judged by the casts in the kernels that reach it.

use irtool_conventions::is_kernel;
use irtool_ir::{CastOp, Const, ConstMemo, Context, Function, GlobalId, IdMap, Instruction, Module, Op, Type};
use irtool_passes::{Analyses, CallGraph, ModuleAnalysis};

use crate::callee::{Callee, ForeignCalls, classify_declaration};
use crate::space::{Space, Spaces, is_generic};

/// The spaces that are made generic in a kernel's call graph, by instructions and constants, for each function in it.
///
/// A kernel is `spir_kernel` or has the attribute `"CMGenxMain"`. One that makes an indirect call can have any space,
/// and so can a function whose address is taken or that no kernel reaches. A generic pointer that comes from the host,
/// from memory or from an integer can also be a global one, or any if the kernel calls an unknown function.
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
        let (mut below, mut constants) = (IdMap::<GlobalId, Sources>::new(), ConstMemo::new());
        let foreign = ForeignCalls::new(module);
        for component in calls.components() {
            let mut sources = Sources::default();
            for function in component.iter().filter_map(|&id| module.function(id)) {
                sources.add_function(function, &foreign, &mut constants);
                if !calls.indirect_calls(function.id()).is_empty() {
                    sources.made = Spaces::ANY;
                }
                callees(function.id()).for_each(|callee| sources.add(below[callee]));
            }
            component.iter().for_each(|&id| below[id] = sources);
        }

        // Downwards, those of every kernel that reaches it.
        let mut spaces = IdMap::<GlobalId, Option<Spaces>>::new();
        for component in calls.components().rev() {
            let kernels =
                component.iter().filter(|&&id| is_kernel(module.context(), &module[id])).map(|&id| below[id].spaces());
            let anywhere =
                component.iter().any(|&id| calls.is_address_taken(id) && !is_kernel(module.context(), &module[id]));
            let Some(union) = kernels
                .chain(anywhere.then_some(Spaces::ANY))
                .chain(component.iter().filter_map(|&id| spaces[id]))
                .reduce(|a, b| a | b)
            else {
                continue;
            };
            for id in component.iter().flat_map(|&id| callees(id).chain([id])) {
                *spaces[id].get_or_insert_default() |= union;
            }
        }
        Self { spaces }
    }
}

/// The spaces that a constant makes generic.
pub(super) fn made_by(ctx: &Context, root: Const, known: &mut ConstMemo<Spaces>) -> Spaces {
    if root.operands(ctx).is_empty() && !is_generic(ctx, root.ty(ctx)) {
        return Spaces::NONE;
    }
    known.compute(ctx, root, |constant, operands| {
        let inside = operands.iter().fold(Spaces::NONE, |all, &one| all | one);
        match constant.as_expr(ctx).map(|expr| (expr.op(), expr.operands())) {
            _ if !is_generic(ctx, constant.ty(ctx)) || constant.strip_pointer_casts(ctx).is_zero(ctx) => inside,
            Some((Op::Cast(CastOp::AddrSpaceCast), [from])) => inside | space_of(ctx, from.ty(ctx)),
            Some((Op::Cast(CastOp::IntToPtr), _)) => inside | Space::Global,
            _ if constant.as_global(ctx).is_some() => Space::Global.into(),
            _ => inside,
        }
    })
}

/// Any space that has no tag is accessed as global memory.
fn space_of(ctx: &Context, ty: Type) -> Space {
    Space::of(ctx, ty).unwrap_or(Space::Global)
}

/// What a call of a declared function is.
pub(super) fn builtin_kind(inst: Instruction<'_>) -> Option<Callee> {
    let callee = &inst.function().globals()[inst.as_call()?.called_function()?];
    callee.is_declaration().then(|| classify_declaration(inst.context(), callee))
}

/// The space that an instruction casts to a generic pointer, or allocates one in.
pub(super) fn cast_from(inst: Instruction<'_>) -> Option<Space> {
    let ctx = inst.context();
    if let Op::Alloca { .. } = inst.op() {
        return is_generic(ctx, inst.ty()).then_some(Space::Private);
    }
    let is_cast = is_generic(ctx, inst.ty())
        && (inst.op() == Op::Cast(CastOp::AddrSpaceCast) || builtin_kind(inst) == Some(Callee::Cast));
    Some(space_of(ctx, inst.function().type_of(*inst.operands().last().filter(|_| is_cast)?)))
}

/// Where the generic pointers of some functions come from.
#[derive(Clone, Copy, Default)]
struct Sources {
    made: Spaces,
    /// Whether any comes from the host, from memory, from an integer or from another module.
    receives: bool,
    /// Whether code of another module may have made one.
    runs_foreign_code: bool,
}

impl Sources {
    fn spaces(self) -> Spaces {
        match (self.receives, self.runs_foreign_code) {
            (false, _) => self.made,
            (true, false) => self.made | Space::Global,
            (true, true) => Spaces::ANY,
        }
    }

    fn add(&mut self, other: Self) {
        self.made |= other.made;
        self.receives |= other.receives;
        self.runs_foreign_code |= other.runs_foreign_code;
    }

    fn add_function(&mut self, function: Function<'_>, foreign: &ForeignCalls, constants: &mut ConstMemo<Spaces>) {
        let ctx = function.context();
        let may_hold = |ty: Type| is_generic(ctx, ty) || ty.is_aggregate(ctx);
        self.receives |= is_kernel(ctx, function.global()) && function.arg_types().iter().any(|&ty| may_hold(ty));
        for inst in function.instructions() {
            let is_foreign = CallGraph::callee(inst).is_some() && foreign.may_bring_tags(inst);
            let is_read = inst.op().access().is_some() || matches!(inst.op(), Op::VaArg | Op::Cast(CastOp::IntToPtr));
            self.runs_foreign_code |= is_foreign;
            match cast_from(inst) {
                Some(space) => self.made |= space,
                None => self.receives |= may_hold(inst.ty()) && (is_read || is_foreign || builtin_kind(inst).is_some()),
            }
            for constant in inst.operands().iter().filter_map(|operand| operand.as_const()) {
                self.made |= made_by(ctx, constant, constants);
            }
        }
    }
}
