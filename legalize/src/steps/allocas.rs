//! `hoist-allocas`: SPIR-V's variables are made once, where a function starts.
//!
//! An `alloca` in a loop gives new memory each time round. One variable serves for all only if no address is
//! still in use when the next is made.

use irtool_ir::{DomTree, Function, GlobalId, Inst, Module, Op, Value};
use rustc_hash::FxHashSet;

use super::Steps;
use crate::LegalizeError;
use crate::error::Result;
use crate::rules::{Rules, is_builtin};
use irtool_passes::{Analyses, LoopForest, PointerUse};

pub(super) fn run(module: &mut Module, rules: &Rules, functions: &[GlobalId]) -> Result<()> {
    let mut harmless = FxHashSet::default();
    for &id in functions {
        let Some(function) = module.function(id) else { continue };
        let is_stray = |&inst: &Inst| {
            matches!(function.op(inst), Op::Alloca { .. }) && rules.of_inst(function, inst).contains(Steps::ALLOCAS)
        };
        let strays: Vec<Inst> = function.insts().filter(is_stray).collect();
        if strays.is_empty() {
            continue;
        }
        let mut analyses = Analyses::new();
        let (loops, dominators) = (analyses.get::<LoopForest>(function), analyses.get::<DomTree>(function));
        for &alloca in &strays {
            let is_in_loop = function.block_of(alloca).is_some_and(|block| loops.depth(block) > 0);
            if is_in_loop && outlives_iteration(module, function, &dominators, alloca, &mut harmless) {
                let message = "an `alloca` in a loop, whose address may outlive the iteration, has no form in SPIR-V";
                return Err(LegalizeError::new(message, function.inst(alloca).place(), None));
            }
        }
        let mut editor = module.edit(id);
        let Some(start) = editor.insts().find(|&inst| !matches!(editor.op(inst), Op::Alloca { .. })) else { continue };
        for alloca in strays {
            editor.move_before(alloca, start);
        }
    }
    Ok(())
}

/// Follows an address through its function and those that it is passed to. `harmless` has the values of callees
/// that were followed before.
fn outlives_iteration(
    module: &Module,
    owner: Function<'_>,
    dominators: &DomTree,
    alloca: Inst,
    harmless: &mut FxHashSet<(GlobalId, Value)>,
) -> bool {
    let ctx = module.context();
    let mut own = FxHashSet::default();
    let mut work = vec![(owner, Value::from(alloca))];
    while let Some((function, address)) = work.pop() {
        let is_owner = function.id() == owner.id();
        let is_new = if is_owner { own.insert(address) } else { harmless.insert((function.id(), address)) };
        if !is_new {
            continue;
        }
        for usage in function.uses(address) {
            let user = function.inst(usage.user());
            let is_followed = match PointerUse::of(user, usage.index()) {
                PointerUse::Accessed | PointerUse::NullTest | PointerUse::Compared | PointerUse::Returned => false,
                // A phi below the alloca is passed again before its value can be used again.
                PointerUse::Derived if user.op() == Op::Phi => {
                    let blocks = owner.block_of(alloca).zip(user.block());
                    if is_owner && !blocks.is_some_and(|(made, joined)| dominators.strictly_dominates(made, joined)) {
                        return true;
                    }
                    true
                }
                PointerUse::Derived => true,
                PointerUse::Argument(call, index) => {
                    let Some(callee) = call.called_function() else { return true };
                    match module.function(callee) {
                        Some(callee) => work.extend(callee.args().nth(index).map(|arg| (callee, arg))),
                        None if is_builtin(ctx, &module[callee]) => {}
                        None => return true,
                    }
                    user.ty().scalar(ctx).is_pointer(ctx)
                }
                _ => return true,
            };
            work.extend(is_followed.then_some((function, user.result())));
        }
    }
    false
}
