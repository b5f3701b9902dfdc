//! `SPV_INTEL_memory_access_aliasing`: `!alias.scope` and `!noalias`.
//!
//! Loads and stores name their lists in memory operands. Calls and atomic instructions are decorated with them.

use irtool_ir::views::Call;
use irtool_ir::{Instruction, MdNode, Op as IrOp, Type};
use irtool_spirv::{Decoration, Extension, Id, MemoryAccess, Op};

use crate::error::Result;
use crate::function::Mask;
use crate::function::{FunctionHooks, FunctionWriter, Lowering};
use crate::plan::{Activation, Settings};

const KINDS: [(&str, MemoryAccess, Decoration); 2] = [
    ("alias.scope", MemoryAccess::AliasScopeINTELMask, Decoration::AliasScopeINTEL),
    ("noalias", MemoryAccess::NoAliasINTELMask, Decoration::NoAliasINTEL),
];

pub(super) struct Aliasing;

impl Activation for Aliasing {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_memory_access_aliasing)
    }
}

impl FunctionHooks for Aliasing {
    /// A call that gives nothing still has an id, which the core does not offer for decoration.
    fn instruction(&self, t: &mut FunctionWriter<'_>, inst: Instruction<'_>) -> Result<Option<Option<Id>>> {
        if let Some(call) = inst.as_call()
            && call.ty() == Type::VOID
            && KINDS.iter().any(|kind| inst.metadata(kind.0).is_some())
            && let Some(callee) = t.called_function(call)
        {
            let id = t.call_function(call, callee)?;
            decorate(t, inst, id);
            return Ok(Some(None));
        }
        Ok(None)
    }

    fn decorate_instruction(&self, t: &mut FunctionWriter<'_>, inst: Instruction<'_>, result: Id) -> Result<()> {
        let is_atomic = matches!(inst.op(), IrOp::AtomicRmw(..));
        let is_call =
            inst.as_call().is_some_and(|call| t.called_function(call).is_some() || is_atomic_builtin(t, call));
        if is_atomic || is_call {
            decorate(t, inst, result);
        }
        Ok(())
    }

    fn memory_access(
        &self,
        t: &mut FunctionWriter<'_>,
        inst: Instruction<'_>,
        access: &mut Mask<MemoryAccess>,
    ) -> Result<()> {
        for (kind, bit, _) in KINDS {
            if let Some(list) = scope_list(t, inst, kind) {
                access.set(bit, &[list.get()]);
            }
        }
        Ok(())
    }
}

fn is_atomic_builtin(t: &FunctionWriter<'_>, call: Call<'_>) -> bool {
    let lowering = crate::plan::callee(call).and_then(|callee| t.shared.builtins.get(&callee));
    matches!(lowering, Some(Lowering::Builtin(builtin)) if builtin.operation().is_atomic())
}

fn decorate(t: &mut FunctionWriter<'_>, inst: Instruction<'_>, target: Id) {
    for (kind, _, decoration) in KINDS {
        if let Some(list) = scope_list(t, inst, kind) {
            t.out.emit_void(Op::DecorateId, (target, decoration, list));
        }
    }
}

/// A list is kept whole or not at all, since a part of one may promise more than the whole.
fn scope_list(t: &mut FunctionWriter<'_>, inst: Instruction<'_>, kind: &str) -> Option<Id> {
    let (ctx, list) = (t.ctx, inst.metadata(kind)?);
    let with_domain = |scope: MdNode| Some((scope, scope.operand(ctx, 1).as_node()?));
    let scopes = list.operands(ctx).iter().map(|scope| with_domain(scope.as_node()?));
    let scopes = scopes.collect::<Option<Vec<_>>>().filter(|scopes| !scopes.is_empty())?;
    let scopes = Vec::from_iter(scopes.into_iter().map(|(scope, domain)| {
        let domain = declare(t, Op::AliasDomainDeclINTEL, domain, &[]);
        declare(t, Op::AliasScopeDeclINTEL, scope, &[domain])
    }));
    Some(declare(t, Op::AliasScopeListDeclINTEL, list, &scopes))
}

fn declare(t: &mut FunctionWriter<'_>, op: Op, node: MdNode, operands: &[Id]) -> Id {
    *t.state.alias_scopes.entry((op, node)).or_insert_with(|| t.emit.out.emit(op, None, operands))
}
