//! What each function, and each instruction, does with the generic pointers that it is given.

use irtool_conventions::is_kernel;
use irtool_ir::{CastOp, Flags, Function, GlobalId, IdMap, Instruction, Module, Op};
use irtool_passes::CallGraph;

use super::types::Types;
use crate::callee::{Callee, classify_declaration};

/// What an instruction does with an operand that holds generic pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The result is made of it.
    Flows,
    /// Memory is accessed through it.
    Address,
    /// It goes where it cannot be followed: into memory, an integer or an unknown function.
    Escapes,
    /// It is compared, tested or cast to a named space.
    Inspected,
    /// It is passed to a function that can be specialized.
    Argument,
    Returned,
}

/// The functions of a module, by what they are.
pub(super) struct Callees {
    kinds: IdMap<GlobalId, Callee>,
    is_exposed: IdMap<GlobalId, bool>,
}

impl Callees {
    pub(super) fn new(module: &Module, calls: &CallGraph, types: &mut Types) -> Self {
        let ctx = module.context();
        let mut this = Self { kinds: IdMap::new(), is_exposed: IdMap::new() };
        for (id, global) in module.globals().iter().filter(|(_, global)| global.is_function()) {
            let has_generic = global.value_type().children(ctx).iter().any(|&ty| types.holds_generic(ctx, ty));
            this.kinds[id] = match module.function(id) {
                None => classify_declaration(ctx, global),
                Some(function) if has_generic && can_copy(function) => Callee::Specializable,
                Some(_) => Callee::Tagged,
            };
            let is_indirect =
                |(caller, call)| module.function(caller).is_some_and(|f| direct_callee(f.inst(call)).is_none());
            this.is_exposed[id] = calls.is_address_taken(id) || calls.calls_to(id).any(is_indirect);
        }
        this
    }

    pub(super) fn kind(&self, function: GlobalId) -> Callee {
        self.kinds[function]
    }

    /// Whether a function is used other than by plain calls that agree with its type.
    pub(super) fn is_exposed(&self, function: GlobalId) -> bool {
        self.is_exposed[function]
    }

    /// What a call calls; `None` for any other instruction.
    pub(super) fn of_call(&self, inst: Instruction<'_>) -> Option<Callee> {
        inst.op().call_sig().map(|_| direct_callee(inst).map_or(Callee::Tagged, |id| self.kinds[id]))
    }

    /// What an instruction that has not been rewritten does with one of its operands.
    pub(super) fn role(&self, inst: Instruction<'_>, index: usize) -> Role {
        let arguments = inst.as_call().map_or(0, |call| call.args().len());
        match (inst.op(), self.of_call(inst)) {
            (_, Some(_)) if index == 0 || index > arguments => Role::Escapes,
            (_, Some(Callee::Specializable)) => Role::Argument,
            (_, Some(Callee::Accessor(only))) if only.is_none_or(|only| only == index) => {
                let is_declared = inst
                    .op()
                    .call_sig()
                    .is_some_and(|sig| index < sig.info(inst.context()).function_type().children(inst.context()).len());
                if is_declared { Role::Address } else { Role::Escapes }
            }
            (_, Some(Callee::Passing(count))) if index <= count => Role::Flows,
            (_, Some(Callee::Query | Callee::Fence(_))) => Role::Inspected,
            (Op::Ret, _) => Role::Returned,
            (Op::ICmp(_) | Op::Cast(CastOp::AddrSpaceCast), _) => Role::Inspected,
            (Op::VaArg, _) => Role::Address,
            (op, _) if op.address_operand() == Some(index) => Role::Address,
            (op, _) if is_made_of_operands(op) => Role::Flows,
            _ => Role::Escapes,
        }
    }
}

/// Whether every pointer in the result of an operation is in one of its operands, or at an offset from one.
pub(super) fn is_made_of_operands(op: Op) -> bool {
    use Op::*;
    matches!(op, Phi | Select | Freeze | Gep { .. } | Cast(CastOp::BitCast) | ExtractValue(_) | InsertValue(_))
        || matches!(op, ExtractElement | InsertElement | ShuffleVector)
}

/// The function that a plain `call` names, with its own type, so that both can change together.
pub(super) fn direct_callee(inst: Instruction<'_>) -> Option<GlobalId> {
    let call =
        inst.as_call().filter(|_| matches!(inst.op(), Op::Call(_)) && !inst.flags().contains(Flags::MUSTTAIL))?;
    call.called_function().filter(|&id| inst.function().globals()[id].value_type() == call.info().function_type())
}

fn can_copy(function: Function<'_>) -> bool {
    let (ctx, global) = (function.context(), function.global());
    !(function.globals().is_interposable(ctx, function.id())
        || is_kernel(ctx, global)
        || global.value_type().as_function(ctx).is_some_and(|ty| ty.is_variadic())
        || function.has_addressed_blocks()
        || function.instructions().any(|inst| inst.op().call_sig().is_some() && inst.flags().contains(Flags::MUSTTAIL)))
}
