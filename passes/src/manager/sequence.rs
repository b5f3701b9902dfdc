//! Parallel passes that follow one another, which each function goes through while it is in the processor's cache.

use irtool_ir::{Editor, GlobalId, Module};

use super::context::Counts;
use super::limit::Limit;
use super::pass::is_optnone;
use crate::{ParallelPass, PassContext, PassError};

enum Stage {
    /// A position in [`Sequence::passes`].
    Pass(usize),
    Repeat(u32, Vec<Stage>),
}

#[derive(Default)]
pub(super) struct Sequence<'p> {
    passes: Vec<&'p dyn ParallelPass>,
    stages: Vec<Stage>,
}

impl<'p> Sequence<'p> {
    pub(super) fn push(&mut self, pass: &'p dyn ParallelPass) {
        self.stages.push(Stage::Pass(self.passes.len()));
        self.passes.push(pass);
    }

    /// Repeats what `fill` adds. Each function stops at its own first round that changes nothing.
    pub(super) fn push_repeat(&mut self, times: u32, fill: impl FnOnce(&mut Self)) {
        let first = self.stages.len();
        fill(self);
        let inner = self.stages.split_off(first);
        self.stages.push(Stage::Repeat(times, inner));
    }

    pub(super) fn passes(&self) -> &[&'p dyn ParallelPass] {
        &self.passes
    }

    /// Prepares the passes and pins what they asked for, and gives the sets of functions to run them on in turn.
    pub(super) fn start(&self, module: &Module, cx: &mut PassContext) -> Vec<Vec<GlobalId>> {
        self.passes.iter().for_each(|pass| pass.prepare(module, cx));
        let order = self.passes.iter().find_map(|pass| pass.order(module, cx));
        let mut batches = order.unwrap_or_else(|| vec![module.function_ids()]);
        cx.pin(true);
        let is_required = self.passes.iter().any(|pass| pass.is_required());
        let is_wanted = |&id: &GlobalId| module.function(id).is_some_and(|it| is_required || !is_optnone(it));
        batches.iter_mut().for_each(|ids| ids.retain(is_wanted));
        batches
    }

    /// Returns whether anything changed, and the counters of each pass. With `frees`, each thread frees the analyses
    /// that it made.
    pub(super) fn run(
        &self,
        module: &mut Module,
        ids: &[GlobalId],
        cx: &mut PassContext,
        limit: &Limit,
        frees: bool,
    ) -> Result<(bool, Vec<Counts>), PassError> {
        let none = vec![Counts::default(); self.passes.len()];
        let results = cx.edit_functions_on(!limit.is_set(), module, ids, |module, editor, cx| {
            let mut counts = none.clone();
            let changed = self.run_stages(&self.stages, (module, limit), editor, cx, &mut counts)?;
            if frees {
                cx.clear();
            }
            Ok((changed, counts))
        })?;
        let mut totals = none;
        for (_, counts) in &results {
            totals.iter_mut().zip(counts).for_each(|(total, counts)| total.add_all(counts));
        }
        Ok((results.iter().any(|(changed, _)| *changed), totals))
    }

    fn run_stages(
        &self,
        stages: &[Stage],
        (module, limit): (&Module, &Limit),
        editor: &mut Editor<'_>,
        cx: &mut PassContext,
        counts: &mut [Counts],
    ) -> Result<bool, PassError> {
        let mut changed = false;
        for stage in stages.iter().take_while(|_| !limit.is_reached()) {
            match *stage {
                Stage::Pass(index) if !self.passes[index].is_required() && is_optnone(editor.function()) => {}
                Stage::Pass(index) => {
                    let pass = self.passes[index];
                    if pass.run_in(module, editor, cx).map_err(|error| error.in_pass(pass.name()))? {
                        cx.invalidate(editor.function().id());
                        limit.note(pass.name(), || editor.function().place());
                        changed = true;
                    }
                    counts[index].add_all(&cx.take_counts());
                }
                Stage::Repeat(times, ref inner) => {
                    for _ in 0..times {
                        if !self.run_stages(inner, (module, limit), editor, cx, counts)? {
                            break;
                        }
                        changed = true;
                    }
                }
            }
        }
        Ok(changed)
    }
}
