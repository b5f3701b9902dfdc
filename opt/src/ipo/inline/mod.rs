//! `cost-inline`: inlines the calls that cost little, from the callees up.
//!
//! It is a bottom-up parallel pass, so a function has been through the passes that follow this one before its callers
//! measure and copy it. Functions of one level of the call graph cannot read each other, and so recursion stays.

mod cost;
mod heat;

use std::sync::OnceLock;

use irtool_ir::views::Call;
use irtool_ir::{AttrKind, Editor, Function, GlobalId, IdMap, Inst, Module};
use irtool_passes::{Analyses, CallGraph, InlineRequest, ModuleAnalysis, ParallelPass, PassContext, PassError};

use self::cost::{Callee, call_cost};
use self::heat::Heat;

/// The most that a local function may cost which moves into its only caller.
const ONLY_CALL: u32 = 2000;
/// Such a function may be this many times as long as its caller, so that a chain of them is not copied over and over.
const ONLY_CALL_RATIO: usize = 50;
/// A function gains at most this many instructions, and this many times its own.
const GROWTH: usize = 20_000;
const GROWTH_RATIO: usize = 20;
/// How far the calls in inlined code are looked at again, with what their new place tells.
const MAX_DEPTH: u32 = 3;
/// The bytes of stack that a call may bring into a recursive function, and into any other.
const MAX_STACK_RECURSIVE: u64 = 1024;
const MAX_STACK: u64 = 1 << 16;

/// Inlines `alwaysinline` calls, and those whose callee costs little once the call's arguments are put in.
#[derive(Clone, Copy, Debug)]
pub struct CostInline {
    threshold: u32,
}

impl Default for CostInline {
    fn default() -> Self {
        Self { threshold: 60 }
    }
}

impl CostInline {
    /// The same pass, letting an ordinary call grow by about so many instructions. The default is 60.
    #[must_use]
    pub fn with_threshold(self, instructions: u32) -> Self {
        Self { threshold: instructions }
    }

    fn limit(self, call: Call<'_>, heat: Heat) -> u32 {
        let caller_has = |kind| call.function().global().has_attribute(call.context(), kind);
        let hint = if call.has_attribute(AttrKind::InlineHint) { self.threshold / 2 } else { 0 };
        let allowed = match heat {
            _ if caller_has(AttrKind::MinSize) => 0,
            Heat::Cold => self.threshold / 16,
            _ if caller_has(AttrKind::OptimizeForSize) || call.has_attribute(AttrKind::Cold) => self.threshold / 6,
            Heat::Plain => self.threshold.saturating_add(hint),
            Heat::InLoop => self.threshold.saturating_mul(2).saturating_add(hint),
        };
        allowed.saturating_add(call_cost(call))
    }
}

#[derive(Clone, Default)]
struct Facts {
    /// Its level in the call graph, from 1.
    level: usize,
    is_recursive: bool,
    /// The function that holds its one call, if nothing else can reach it.
    only_caller: Option<GlobalId>,
    /// What it is before its turn, and after. A call that has become direct may come before.
    callee: [OnceLock<Option<Box<Callee>>>; 2],
}

struct Plan(IdMap<GlobalId, Facts>);

impl ModuleAnalysis for Plan {
    fn compute(module: &Module, analyses: &mut Analyses) -> Self {
        let (graph, mut plan) = (analyses.get_for_module::<CallGraph>(module), IdMap::<GlobalId, Facts>::new());
        for (level, ids) in (1..).zip(graph.levels()) {
            for id in ids {
                let mut callers = graph.calls_to(id).map(|(caller, _)| caller);
                let is_private = module[id].linkage().is_local() && !graph.is_address_taken(id);
                let only_caller = callers.next().filter(|_| is_private && callers.next().is_none());
                plan[id] = Facts { level, is_recursive: graph.is_recursive(id), only_caller, ..Facts::default() };
            }
        }
        Self(plan)
    }
}

impl Plan {
    fn callee<'m>(&self, module: &'m Module, call: Call<'_>) -> Option<(Function<'m>, &Callee)> {
        let function = module.function(call.called_function()?)?;
        // A function that was added after the plan was made has no facts of its own.
        let facts = Some(&self.0[function.id()]).filter(|facts| facts.level != 0)?;
        let is_done = facts.level < self.0[call.function().id()].level;
        let callee = facts.callee[usize::from(is_done)].get_or_init(|| Callee::of(function).map(Box::new));
        Some((function, callee.as_deref()?))
    }
}

impl ParallelPass for CostInline {
    fn name(&self) -> &str {
        "cost-inline"
    }

    /// An `alwaysinline` call is inlined in an `optnone` function too.
    fn is_required(&self) -> bool {
        true
    }

    fn order(&self, module: &Module, analyses: &mut Analyses) -> Option<Vec<Vec<GlobalId>>> {
        Some(analyses.get_for_module::<CallGraph>(module).levels())
    }

    fn prepare(&self, module: &Module, analyses: &mut Analyses) {
        analyses.get_for_module::<Plan>(module);
    }

    /// With one function alone there is no callee to read.
    fn run(&self, _: &mut Editor<'_>, _: &mut PassContext) -> Result<bool, PassError> {
        Ok(false)
    }

    fn run_in(&self, module: &Module, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let Some(plan) = cx.prepared::<Plan>() else { return Ok(false) };
        let (function, mut size, mut calls) = (editor.function(), 0, Vec::new());
        for inst in function.instructions().filter(|inst| !inst.is_debug_info()) {
            size += 1;
            let is_wanted =
                |call| InlineRequest::of(call) != InlineRequest::Never && plan.callee(module, call).is_some();
            calls.extend(
                inst.as_call().filter(|&call| is_wanted(call)).and(inst.block()).map(|block| (inst.id(), block)),
            );
        }
        if calls.is_empty() {
            return Ok(false);
        }
        let (id, heat) = (function.id(), heat::of_blocks(function, cx));
        let mut work: Vec<(Inst, Heat, u32)> =
            calls.into_iter().rev().map(|(call, block)| (call, heat[block], 0)).collect();
        let max_stack = if plan.0[id].is_recursive { MAX_STACK_RECURSIVE } else { MAX_STACK };
        let (mut budget, mut count) = (GROWTH + GROWTH_RATIO * size, 0);
        while let Some((inst, heat, depth)) = work.pop() {
            let Some(call) = editor.inst(inst).as_call() else { continue };
            let Some((function, callee)) = plan.callee(module, call) else { continue };
            let (facts, length) = (&plan.0[function.id()], callee.summary.size());
            let moves = facts.only_caller == Some(id) && callee.cost <= ONLY_CALL && length <= ONLY_CALL_RATIO * size;
            let pays = match InlineRequest::of(call) {
                _ if length > budget || callee.calls_itself || (facts.is_recursive && depth > 0) => false,
                _ if call.info().function_type() != function.global().value_type() => false,
                InlineRequest::Never => false,
                InlineRequest::Always => true,
                InlineRequest::Open => {
                    callee.stack <= max_stack && (moves || callee.costs_at_most(function, call, self.limit(call, heat)))
                }
            };
            if pays && let Some(added) = callee.summary.inline(editor, inst, function)? {
                (budget, count) = (budget - length, count + 1);
                let again = added.into_iter().rev().filter(|_| depth < MAX_DEPTH);
                work.extend(again.map(|call| (call, heat::of_copied(editor.function(), call, heat), depth + 1)));
            }
        }
        cx.count("calls inlined", count);
        Ok(count != 0)
    }
}
