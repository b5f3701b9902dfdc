//! `inline`: decides which calls to replace by the body of their callee.
//!
//! It works in rounds. In each, the callers are edited side by side and their callees are only read.

mod attributes;
mod explain;
mod legality;
mod metadata;
mod splice;
mod summary;
mod unwind;

use irtool_ir::{BuildError, Editor, Function, GlobalId, IdMap, Inst, Module};

pub use self::legality::{InlineError, InlineRequest};
pub use self::splice::inline_call;
pub use self::summary::InlineSummary;
use self::summary::size_of;
use super::global_dce::remove_unused;
use crate::{CallGraph, ModulePass, PassContext, PassError, threads};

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

/// A call that may be inlined.
struct Candidate {
    callee: GlobalId,
    summary: InlineSummary,
    is_forced: bool,
}

/// What a round did to one caller.
#[derive(Default)]
struct Outcome {
    /// The callee of each call that was inlined.
    inlined: Vec<GlobalId>,
    summary: Option<InlineSummary>,
    /// The functions that are called only from here, and stay apart all the same.
    left: Vec<GlobalId>,
}

/// One run of the pass.
#[derive(Default)]
struct Inliner {
    /// The functions that can be inlined somewhere.
    summaries: IdMap<GlobalId, Option<InlineSummary>>,
    was_inlined: IdMap<GlobalId, bool>,
    count: usize,
}

fn summarize(function: Function<'_>, graph: &CallGraph) -> Option<InlineSummary> {
    let is_wanted = graph.calls_to(function.id()).next().is_some() && !graph.is_recursive(function.id());
    is_wanted.then(|| InlineSummary::of(function).ok())?
}

impl Inliner {
    fn candidate(&self, caller: Function<'_>, call: Inst) -> Option<Candidate> {
        let call = caller.inst(call).as_call()?;
        let callee = call.called_function()?;
        let (summary, request) = (self.summaries[callee]?, InlineRequest::of(call));
        (request != InlineRequest::Never).then_some(Candidate {
            callee,
            summary,
            is_forced: request == InlineRequest::Always,
        })
    }

    /// Inlines a call if its place allows, and returns the calls that this adds.
    fn inline(
        &self,
        module: &Module,
        editor: &mut Editor<'_>,
        call: Inst,
        outcome: &mut Outcome,
    ) -> Result<Option<Vec<Inst>>, BuildError> {
        if let Some(Candidate { callee, summary, .. }) = self.candidate(editor.function(), call)
            && let Some(callee) = module.function(callee)
            && let Some(added) = summary.inline(editor, call, callee)?
        {
            tracing::debug!(target: "inline", "inlined @{:.200}{}", explain::name(callee), editor.inst(call).place());
            outcome.inlined.push(callee.id());
            return Ok(Some(added));
        }
        Ok(None)
    }

    /// Edits callers side by side, and returns the functions that they have [left](Outcome::left).
    fn round(
        &mut self,
        module: &mut Module,
        graph: &CallGraph,
        cx: &mut PassContext,
        callers: &[GlobalId],
        edit: impl Fn(&Self, &Module, &mut Editor<'_>, &mut Outcome) -> Result<(), BuildError> + Sync,
    ) -> Result<Vec<GlobalId>, PassError> {
        let outcomes = cx.edit_functions(module, callers, |module, editor, _| {
            let mut outcome = Outcome::default();
            edit(self, module, editor, &mut outcome)?;
            outcome.summary = summarize(editor.function(), graph);
            Ok(outcome)
        })?;
        let mut left = Vec::new();
        for (&caller, outcome) in callers.iter().zip(outcomes) {
            self.summaries[caller] = outcome.summary;
            self.count += outcome.inlined.len();
            outcome.inlined.iter().for_each(|&callee| self.was_inlined[callee] = true);
            left.extend(outcome.left);
        }
        Ok(left)
    }

    /// The calls in a function that are small or forced, and can be inlined, with their sizes.
    fn small_calls(
        &self,
        module: &Module,
        graph: &CallGraph,
        caller: Function<'_>,
        threshold: usize,
    ) -> Vec<(Inst, usize)> {
        let calls = graph.calls_from(caller.id()).filter_map(|(_, call)| {
            let Candidate { callee, summary, is_forced } = self.candidate(caller, call)?;
            let (view, callee) = (caller.inst(call).as_call()?, module.function(callee)?);
            let is_wanted = is_forced || summary.size <= threshold;
            (is_wanted && legality::obstacle(view, callee, summary, is_forced).is_none())
                .then_some((call, summary.size))
        });
        calls.collect()
    }

    /// Callees first, so that each is measured and copied with its own calls inlined.
    fn inline_small(
        &mut self,
        module: &mut Module,
        graph: &CallGraph,
        cx: &mut PassContext,
        threshold: usize,
    ) -> Result<(), PassError> {
        let size: usize = threads::map_functions(module, size_of).into_iter().sum();
        let mut budget = GROWTH_ALLOWANCE + GROWTH_FACTOR * size;
        let mut chosen = IdMap::<GlobalId, Vec<(Inst, usize)>>::new();
        for level in graph.levels() {
            let functions: Vec<Function<'_>> = level.iter().filter_map(|&id| module.function(id)).collect();
            let work = functions.iter().map(|function| function.inst_capacity()).sum();
            let wanted = threads::map(functions, work, |it| (it.id(), self.small_calls(module, graph, it, threshold)));
            let mut callers = Vec::new();
            for (caller, mut calls) in wanted {
                calls.retain(|&(_, size)| budget.checked_sub(size).map(|rest| budget = rest).is_some());
                callers.extend((!calls.is_empty()).then_some(caller));
                chosen[caller] = calls;
            }
            self.round(module, graph, cx, &callers, |this, module, editor, outcome| {
                let mut calls = chosen[editor.function().id()].iter();
                calls.try_for_each(|&(call, _)| this.inline(module, editor, call, outcome).map(drop))
            })?;
        }
        Ok(())
    }

    /// Callers first, so that a chain of such functions is copied once and not once for each link.
    fn inline_once_called(
        &mut self,
        module: &mut Module,
        graph: &CallGraph,
        cx: &mut PassContext,
    ) -> Result<(), PassError> {
        let (mut may_move, mut has_work) = (IdMap::<GlobalId, bool>::new(), IdMap::<GlobalId, bool>::new());
        for id in module.globals().ids().filter(|&id| self.summaries[id].is_some()) {
            let mut calls = graph.calls_to(id);
            if let (Some((caller, _)), None) = (calls.next(), calls.next())
                && module[id].linkage().is_local()
                && !graph.is_address_taken(id)
            {
                (may_move[id], has_work[caller]) = (true, true);
            }
        }
        let mut callers: Vec<GlobalId> = module.globals().ids().filter(|&id| has_work[id] && !may_move[id]).collect();
        while !callers.is_empty() {
            callers = self.round(module, graph, cx, &callers, |this, module, editor, outcome| {
                let mut calls: Vec<Inst> = graph.calls_from(editor.function().id()).map(|(_, call)| call).collect();
                calls.reverse();
                while let Some(call) = calls.pop() {
                    let Some(callee) = CallGraph::callee(editor.inst(call)) else { continue };
                    match may_move[callee].then(|| this.inline(module, editor, call, outcome)).transpose()? {
                        Some(Some(added)) => calls.extend(added.into_iter().rev()),
                        Some(None) if has_work[callee] => outcome.left.push(callee),
                        _ => {}
                    }
                }
                Ok(())
            })?;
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
        for (id, summary) in threads::map_functions(module, |function| (function.id(), summarize(function, &graph))) {
            inliner.summaries[id] = summary;
        }
        // Removing the small functions may leave others with one call.
        for threshold in [None, Some(self.threshold), None] {
            let (graph, before) = (cx.get_for_module::<CallGraph>(module), inliner.count);
            match threshold {
                Some(threshold) => inliner.inline_small(module, &graph, cx, threshold)?,
                None => inliner.inline_once_called(module, &graph, cx)?,
            }
            if inliner.count != before {
                cx.count("functions removed", inliner.remove_inlined(module));
                cx.invalidate_all();
            }
        }
        if tracing::enabled!(target: "inline", tracing::Level::DEBUG) {
            inliner.explain_calls_left(module, &cx.get_for_module::<CallGraph>(module), self.threshold);
        }
        cx.count("calls inlined", inliner.count);
        Ok(inliner.count != 0)
    }
}
