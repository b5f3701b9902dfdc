//! Handing the functions to their writers, in runs that are written side by side.

use std::borrow::Cow;

use irtool_ir::GlobalId;
use irtool_spirv::Id;

use super::ModuleWriter;
use crate::emit::{Emitter, MAX_BOUND};
use crate::error::Result;
use crate::function::{FunctionWriter, Shared};

/// The least instructions in a run. Each run looks up again the types and the constants that it uses.
const LEAST_RUN: usize = 4000;
/// About the most runs, which is enough to keep any number of cores even.
const MOST_RUNS: usize = 64;

impl ModuleWriter<'_> {
    pub(super) fn define_functions(&mut self, shared: Shared<'_>) -> Result<()> {
        let runs = self.runs_of_functions();
        let Emitter { plan, emit_hooks, ref functions, ref mut out, module, ctx, .. } = self.emit;
        let written = out.fork_join(runs, |fork, run| -> Result<_> {
            let mut writer =
                FunctionWriter::new(Emitter::new(plan, emit_hooks, Cow::Borrowed(functions), fork), shared);
            for id in run {
                writer.emit.origins.enter_global(writer.emit.out.bound(), Some(id));
                let written = writer.define_function(id).and_then(|()| writer.checkpoint());
                written.map_err(|error| error.at(module[id].place(ctx)))?;
            }
            Ok((writer.emit.origins, writer.emit.shader_decoration))
        })?;
        for ((origins, shader_decoration), numbers) in written {
            self.shader_decoration = self.shader_decoration.or(shader_decoration);
            self.runs.push((origins, numbers));
        }
        let last = || Id::new(MAX_BOUND).and_then(|id| self.place_of(id));
        self.checkpoint().map_err(|error| error.at(last().unwrap_or_default()))
    }

    /// The functions in order, cut by their sizes alone.
    fn runs_of_functions(&self) -> Vec<Vec<GlobalId>> {
        let size = |id: GlobalId| self.module.function(id).map_or(1, |function| function.inst_capacity());
        let all = || self.module.globals().ids().filter(|&id| self.functions[id].is_some());
        let least = LEAST_RUN.max(all().map(size).sum::<usize>() / MOST_RUNS);
        let (mut runs, mut room) = (Vec::<Vec<GlobalId>>::new(), 0);
        for id in all() {
            match runs.last_mut().filter(|_| room > 0) {
                Some(run) => run.push(id),
                None => {
                    runs.push(vec![id]);
                    room = least;
                }
            }
            room = room.saturating_sub(size(id));
        }
        runs
    }
}
