//! Parallel passes that follow one another, which each function goes through while it is in the processor's cache.

use irtool_ir::{Editor, Function, Module};

use super::context::Counts;
use super::pass::is_optnone;
use crate::{ParallelPass, PassContext, PassError, Statistics};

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

    /// Returns whether anything changed. If the pipeline ends here, each thread frees the analyses that it made.
    pub(super) fn run(
        &self,
        module: &mut Module,
        cx: &mut PassContext,
        statistics: &mut Statistics,
        is_last: bool,
    ) -> Result<bool, PassError> {
        self.passes.iter().for_each(|pass| pass.prepare(module, cx));
        let is_required = self.passes.iter().any(|pass| pass.is_required());
        let ids: Vec<_> = module.functions().filter(|&it| is_required || !is_optnone(it)).map(Function::id).collect();
        let results = cx.edit_functions(module, &ids, |_, editor, cx| {
            let mut counts = vec![Counts::default(); self.passes.len()];
            let changed = self.run_stages(&self.stages, editor, cx, &mut counts)?;
            if is_last {
                cx.clear();
            }
            Ok((changed, counts))
        })?;
        let changed = results.iter().any(|(changed, _)| *changed);
        for (index, pass) in self.passes.iter().enumerate() {
            let mut total = Counts::default();
            results.iter().for_each(|(_, counts)| total.add_all(&counts[index]));
            statistics.record(pass.name(), changed, total);
        }
        Ok(changed)
    }

    fn run_stages(
        &self,
        stages: &[Stage],
        editor: &mut Editor<'_>,
        cx: &mut PassContext,
        counts: &mut [Counts],
    ) -> Result<bool, PassError> {
        let mut changed = false;
        for stage in stages {
            match *stage {
                Stage::Pass(index) if !self.passes[index].is_required() && is_optnone(editor.function()) => {}
                Stage::Pass(index) => {
                    let pass = self.passes[index];
                    if pass.run(editor, cx).map_err(|error| error.in_pass(pass.name()))? {
                        cx.invalidate(editor.function().id());
                        changed = true;
                    }
                    counts[index].add_all(&cx.take_counts());
                }
                Stage::Repeat(times, ref inner) => {
                    for _ in 0..times {
                        if !self.run_stages(inner, editor, cx, counts)? {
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
