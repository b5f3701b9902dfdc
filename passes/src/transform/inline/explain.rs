//! Says in the log why each call that is left was not inlined.

use irtool_ir::{BStr, Function, Inst, Module};

use super::summary::InlineSummary;
use super::{Candidate, Inliner, legality};
use crate::CallGraph;

pub(super) fn name(function: Function<'_>) -> &BStr {
    function.global().name().map_or("(unnamed)".into(), |name| name.text(function.context()))
}

impl Inliner {
    pub(super) fn explain_calls_left(&self, module: &Module, graph: &CallGraph, threshold: usize) {
        for callee in module.functions() {
            let everywhere = match graph.is_recursive(callee.id()) {
                true => Some("it is recursive".to_owned()),
                false => InlineSummary::of(callee).err().map(|error| error.to_string()),
            };
            for (caller, call) in
                graph.calls_to(callee.id()).filter_map(|(id, call)| Some((module.function(id)?, call)))
            {
                let reason = everywhere.clone().unwrap_or_else(|| self.reason(caller, call, callee, threshold));
                tracing::debug!(target: "inline", "left a call of @{:.200}{}: {reason}", name(callee), caller.inst(call).place());
            }
        }
    }

    fn reason(&self, caller: Function<'_>, call: Inst, callee: Function<'_>, threshold: usize) -> String {
        let Some((Candidate { summary, is_forced, .. }, view)) =
            self.candidate(caller, call).zip(caller.inst(call).as_call())
        else {
            return "it is `noinline`, or its caller is `optnone`".to_owned();
        };
        match legality::obstacle(view, callee, summary, is_forced) {
            Some(obstacle) => format!("cannot inline {obstacle}"),
            None if !is_forced && summary.size > threshold => {
                format!(
                    "its size of {} is over the threshold of {threshold}, and the call is not the only use of a local function",
                    summary.size
                )
            }
            None => "the module has grown too much, or inlining has only just made this call".to_owned(),
        }
    }
}
