//! `inline`: decides which calls to replace by the body of their callee.

mod legality;
mod metadata;
mod splice;

use irtool_ir::{AttrKind, Function, GlobalId, IdMap, Inst, InstKind, Module};

pub use self::legality::InlineError;
use self::legality::{check_call, check_callee};
pub use self::splice::inline_call;
use super::global_dce::remove_unused;
use crate::{CallGraph, ModulePass, PassContext, PassError};

/// Inlines the functions that are small, `alwaysinline`, or local and called once, and removes the local ones that
/// this leaves unused.
///
/// It leaves recursive and `noinline` functions, whatever [`inline_call`] refuses, and in an `optnone` function all
/// but the `alwaysinline` calls.
#[derive(Clone, Debug)]
pub struct Inline {
    threshold: usize,
}

/// Copying stops when the module has grown by this many instructions and this many times its size, since
/// `alwaysinline` calls can ask for exponentially many.
const GROWTH_ALLOWANCE: usize = 100_000;
const GROWTH_FACTOR: usize = 100;

impl Default for Inline {
    fn default() -> Self {
        Self { threshold: 200 }
    }
}

impl Inline {
    /// The same pass, taking functions of up to so many instructions as small. The default is 200.
    #[must_use]
    pub fn with_threshold(mut self, instructions: usize) -> Self {
        self.threshold = instructions;
        self
    }
}

/// Debug information does not count, so that it never changes the code.
fn size_of(function: Function<'_>) -> usize {
    function.instructions().filter(|inst| !inst.is_debug_info()).count()
}

/// One run of the pass.
#[derive(Default)]
struct Inliner {
    /// The size of each function that can be inlined somewhere.
    sizes: IdMap<GlobalId, Option<usize>>,
    was_inlined: IdMap<GlobalId, bool>,
    count: usize,
}

impl Inliner {
    fn measure(&mut self, module: &Module, graph: &CallGraph, id: GlobalId) {
        let is_wanted = graph.calls_to(id).next().is_some() && !graph.is_recursive(id);
        self.sizes[id] = module.function(id).filter(|&callee| is_wanted && check_callee(callee).is_ok()).map(size_of);
    }

    /// The callee of a call that may be inlined, its size, and whether it must be.
    fn candidate(&self, caller: Function<'_>, call: Inst) -> Option<(GlobalId, usize, bool)> {
        let InstKind::Call(call) = caller.inst(call).kind() else { return None };
        let callee = call.called_function()?;
        let is_forced = call.has_attribute(AttrKind::AlwaysInline);
        let is_forbidden = call.has_attribute(AttrKind::NoInline)
            || (!is_forced && caller.global().has_attribute(caller.context(), AttrKind::OptimizeNone));
        Some((callee, self.sizes[callee].filter(|_| !is_forbidden)?, is_forced))
    }

    /// Inlines a call if its place allows, and returns the calls that this adds.
    fn inline(&mut self, module: &mut Module, caller: GlobalId, call: Inst) -> Result<Option<Vec<Inst>>, PassError> {
        let Ok(callee) = check_call(module, caller, call) else { return Ok(None) };
        self.was_inlined[callee] = true;
        self.count += 1;
        Ok(Some(splice::splice(module, caller, call, callee)?))
    }

    /// Callees first, so that each is measured and copied with its own calls inlined.
    fn inline_small(&mut self, module: &mut Module, graph: &CallGraph, threshold: usize) -> Result<(), PassError> {
        let mut budget = GROWTH_ALLOWANCE + GROWTH_FACTOR * module.functions().map(size_of).sum::<usize>();
        for &caller in graph.components().flatten() {
            for (_, call) in graph.calls_from(caller) {
                let candidate = module.function(caller).and_then(|function| self.candidate(function, call));
                if let Some((_, size, is_forced)) = candidate
                    && (is_forced || size <= threshold)
                    && size <= budget
                    && self.inline(module, caller, call)?.is_some()
                {
                    budget -= size;
                }
            }
            self.measure(module, graph, caller);
        }
        Ok(())
    }

    /// Callers first, so that a chain of such functions is copied once and not once for each link.
    fn inline_once_called(&mut self, module: &mut Module, graph: &CallGraph) -> Result<(), PassError> {
        let mut has_moved = IdMap::<GlobalId, bool>::new();
        for &caller in graph.components().rev().flatten() {
            let mut calls: Vec<Inst> =
                graph.calls_from(caller).filter(|_| !has_moved[caller]).map(|(_, call)| call).collect();
            calls.reverse();
            while let Some(call) = calls.pop() {
                if let Some((callee, ..)) = module.function(caller).and_then(|function| self.candidate(function, call))
                    && module[callee].linkage().is_local()
                    && !graph.is_address_taken(callee)
                    && graph.calls_to(callee).nth(1).is_none()
                    && let Some(added) = self.inline(module, caller, call)?
                {
                    has_moved[callee] = true;
                    calls.extend(added.into_iter().rev());
                }
            }
        }
        Ok(())
    }

    fn remove_inlined(&mut self, module: &mut Module) -> usize {
        let was_inlined = std::mem::take(&mut self.was_inlined);
        let mut may_go = IdMap::<GlobalId, bool>::new();
        for (id, _) in was_inlined.iter().filter(|&(_, &inlined)| inlined) {
            may_go[id] = module[id].linkage().is_local();
        }
        if may_go.iter().any(|(_, &may)| may) { remove_unused(module, |id| may_go[id]) } else { 0 }
    }
}

impl ModulePass for Inline {
    fn name(&self) -> &str {
        "inline"
    }

    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError> {
        let mut inliner = Inliner::default();
        let graph = cx.get_for_module::<CallGraph>(module);
        for &id in graph.components().flatten() {
            inliner.measure(module, &graph, id);
        }
        // Removing the small functions may leave others with one call.
        for threshold in [None, Some(self.threshold), None] {
            let (graph, before) = (cx.get_for_module::<CallGraph>(module), inliner.count);
            match threshold {
                Some(threshold) => inliner.inline_small(module, &graph, threshold)?,
                None => inliner.inline_once_called(module, &graph)?,
            }
            if inliner.count != before {
                cx.count("functions removed", inliner.remove_inlined(module));
                cx.invalidate_all();
            }
        }
        cx.count("calls inlined", inliner.count);
        Ok(inliner.count != 0)
    }
}
