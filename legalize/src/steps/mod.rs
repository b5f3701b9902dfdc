//! What each step does.

mod aggregates;
mod aliases;
mod allocas;
mod atomics;
mod bitcasts;
mod blocks;
mod booleans;
pub(super) mod bytes;
mod callers;
mod carriers;
pub(super) mod chosen;
mod constants;
mod constructors;
mod fence_queries;
mod flatten;
mod freeze;
mod globals;
mod initializers;
mod intrinsics;
mod local_memory;
mod memory;
mod padding;
mod parts;
mod phis;
mod private_constants;
mod promote;
mod rounding;
mod scalarize;
mod selectors;
mod signatures;
mod split;
mod traps;
mod variables;
mod wide;

use irtool_ir::{Editor, GlobalId, Id, Inst, Module, Op, Type, Value};

use super::emit::{Emit, Old};
use super::error::Result;
use super::rules::Rules;
use crate::step::{Step, Steps};
use crate::target::Target;

/// Gives what is to stand for an instruction, or `None` to leave it.
type Rewrite = fn(&Emit<'_>, &Old) -> Option<Value>;

/// What a step works on. It is given only what needs it.
#[derive(Clone, Copy)]
pub(super) enum Action {
    /// Replaces globals, which may change any function.
    Globals(fn(&mut Module, &Rules, &[GlobalId]) -> Result<()>),
    /// Changes some functions, and may read others.
    Functions(fn(&mut Module, &Rules, &[GlobalId]) -> Result<()>),
    Function(fn(&mut Editor<'_>, &Rules) -> Result<()>),
    Instruction(Rewrite),
}

/// How a step does its work.
pub(super) fn action(step: Step) -> Action {
    use Action::*;
    match step {
        Step::LowerBytes => Globals(bytes::run),
        Step::ResolveAliases => Globals(aliases::run),
        Step::ExpandRounding => Globals(rounding::run),
        Step::MergeConstructors => Globals(constructors::run),
        Step::ExposeVariables => Globals(variables::expose),
        Step::LowerTraps => Globals(traps::run),
        Step::LowerPrivateConstants => Globals(private_constants::run),
        Step::InitializeLocalMemory => Globals(local_memory::run),
        Step::LegalizeGlobals => Globals(globals::run),
        Step::SplitLongArrays => Globals(variables::split_long_arrays),
        Step::LegalizeSignatures => Globals(signatures::run),
        Step::OrderBlocks => Function(blocks::run),
        Step::LowerConstants => Function(constants::run),
        Step::LowerFreeze => Functions(freeze::run),
        Step::TraceFenceQueries => Function(fence_queries::run),
        Step::ExpandAtomics => Globals(atomics::run),
        Step::ExpandIntrinsics => Instruction(intrinsics::rewrite),
        Step::SplitAggregates => Instruction(aggregates::rewrite),
        Step::FlattenAggregates => Function(parts::run::<flatten::Leaves>),
        Step::SplitPhis => Function(phis::run),
        Step::ExpandBitcasts => Instruction(bitcasts::rewrite),
        Step::ScalarizeVectors => Function(parts::run::<scalarize::Lanes>),
        Step::LegalizeMemory => Instruction(memory::rewrite),
        Step::LegalizeBooleans => Instruction(booleans::rewrite),
        Step::LegalizeSelectors => Instruction(selectors::rewrite),
        Step::ExpandWideArithmetic => Instruction(wide::rewrite),
        Step::PromoteIntegers => Function(parts::run::<promote::Promote>),
        Step::SplitIntegers => Function(parts::run::<split::Limbs>),
        Step::HoistAllocas => Functions(allocas::run),
    }
}

/// The rules of a target, which leave it the intrinsics that no step can expand.
pub(super) fn rules_for(target: Target) -> Rules {
    Rules::new(target, |id| intrinsics::expansion(id).is_some())
}

pub(super) fn run_on_function(step: Step, editor: &mut Editor<'_>, rules: &Rules) -> Result<()> {
    match action(step) {
        Action::Globals(_) | Action::Functions(_) => Ok(()),
        Action::Function(run) => run(editor, rules),
        Action::Instruction(rewrite) => rewrite_each(editor, rules, step.flag(), rewrite),
    }
}

/// The instructions that need a step, in order.
fn needing(editor: &Editor<'_>, rules: &Rules, step: Steps) -> Vec<Inst> {
    editor.insts().filter(|&inst| rules.of_inst(editor.function(), inst).contains(step)).collect()
}

fn rewrite_each(editor: &mut Editor<'_>, rules: &Rules, step: Steps, rewrite: Rewrite) -> Result<()> {
    // Backwards, a block that is split many times hands over its successors' phis only once.
    for inst in needing(editor, rules, step).into_iter().rev() {
        let old = Old::of(editor, inst);
        if let Some(new) = Emit::before(editor, rules, inst, |e| rewrite(e, &old))? {
            replace(editor, inst, new);
        }
    }
    Ok(())
}

fn replace(editor: &mut Editor<'_>, inst: Inst, new: Value) {
    if editor.inst_type(inst) == Type::VOID { editor.erase(inst) } else { editor.replace(inst, new) }
}

/// Erases the instructions from index `first` on that have no use and no effect, so that a step may build
/// every lane or limb without asking which are wanted.
pub(super) fn remove_unused(editor: &mut Editor<'_>, first: usize) {
    for inst in (first..editor.inst_capacity()).rev().map(Inst::from_index) {
        if editor.block_of(inst).is_some() && !editor.is_used(inst) && editor.inst(inst).is_removable_if_unused() {
            editor.erase(inst);
        }
    }
}

/// What stands for an instruction that gives a struct of `members`. Those who take it apart get the members directly.
fn struct_result(e: &Emit<'_>, old: &Old, members: &[Value]) -> Value {
    e.with(|editor| {
        for user in editor.users(old.id).collect::<Vec<_>>() {
            if let Op::ExtractValue(path) = editor.op(user)
                && let &[index] = path.as_slice(e.ctx)
            {
                editor.replace(user, members[index as usize]);
            }
        }
    });
    e.compose(old.ty, members)
}
