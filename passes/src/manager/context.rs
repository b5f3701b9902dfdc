//! What a running pass can ask for, and the counters that it keeps.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};

use irtool_ir::{Editor, GlobalId, Module};
use smallvec::SmallVec;

use crate::{Analyses, PassError, Transformation, threads};

/// The counters of one pass.
#[derive(Clone, Debug, Default)]
pub(super) struct Counts(SmallVec<[(&'static str, u64); 2]>);

impl Counts {
    fn add(&mut self, counter: &'static str, amount: u64) {
        match self.0.iter_mut().find(|(name, _)| *name == counter) {
            Some((_, total)) => *total += amount,
            None => self.0.push((counter, amount)),
        }
    }

    pub(super) fn add_all(&mut self, other: &Self) {
        other.0.iter().for_each(|&(counter, amount)| self.add(counter, amount));
    }
}

/// What a pass is given besides the IR. It dereferences to the cached [`Analyses`].
#[derive(Debug, Default)]
pub struct PassContext {
    analyses: Analyses,
    counts: Counts,
}

impl PassContext {
    /// A context with nothing cached, for running a pass outside a [`Pipeline`](crate::Pipeline).
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds to one of the running pass's counters, named for what it counts: `"allocas promoted"`.
    pub fn count(&mut self, counter: &'static str, amount: usize) {
        self.counts.add(counter, amount as u64);
    }

    pub(super) fn add_counts(&mut self, counts: &Counts) {
        self.counts.add_all(counts);
    }

    pub(super) fn take_counts(&mut self) -> Counts {
        std::mem::take(&mut self.counts)
    }

    /// Edits defined functions side by side, and gives what `edit` returns for each, or the error of the first in `ids`
    /// that fails.
    ///
    /// `edit` can read the module, which lacks the bodies of `ids` meanwhile; going through the
    /// [levels](crate::CallGraph::levels) of the call graph, it reads callees that are done. It gets the function's own
    /// context, in which it [invalidates](Analyses::invalidate) the function if it changes it.
    /// [`Module::edit_together`] says what it sees of the globals.
    pub fn edit_functions<R: Send>(
        &mut self,
        module: &mut Module,
        ids: &[GlobalId],
        edit: impl Fn(&Module, &mut Editor<'_>, &mut Self) -> Result<R, PassError> + Sync,
    ) -> Result<Vec<R>, PassError> {
        self.edit_functions_on(true, module, ids, edit)
    }

    pub(super) fn edit_functions_on<R: Send>(
        &mut self,
        many_threads: bool,
        module: &mut Module,
        ids: &[GlobalId],
        edit: impl Fn(&Module, &mut Editor<'_>, &mut Self) -> Result<R, PassError> + Sync,
    ) -> Result<Vec<R>, PassError> {
        let edited = module.edit_together(ids, |module, editors| {
            let work = editors.iter().filter(|_| many_threads).map(|editor| editor.inst_capacity()).sum();
            threads::map(editors.into_iter().zip(self.analyses.split(ids)).collect(), work, |(mut editor, analyses)| {
                let mut cx = Self { analyses, counts: Counts::default() };
                (edit(module, &mut editor, &mut cx), cx)
            })
        });
        let mut results = Vec::with_capacity(ids.len());
        for (&id, (result, cx)) in ids.iter().zip(edited?) {
            self.counts.add_all(&cx.counts);
            self.analyses.join(id, cx.analyses);
            results.push(result);
        }
        results.into_iter().collect()
    }
}

impl Deref for PassContext {
    type Target = Analyses;

    fn deref(&self) -> &Analyses {
        &self.analyses
    }
}

impl DerefMut for PassContext {
    fn deref_mut(&mut self) -> &mut Analyses {
        &mut self.analyses
    }
}

/// What the passes of a pipeline did. It displays as a table with one line for each counter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    counters: BTreeMap<(String, &'static str), u64>,
    changed: bool,
    pub(super) last: Option<Transformation>,
}

impl Statistics {
    pub(super) fn record(&mut self, pass: &str, changed: bool, counts: Counts) {
        tracing::debug!(target: "pipeline", changed, "ran `{pass}`");
        self.changed |= changed;
        for (counter, amount) in counts.0.into_iter().filter(|&(_, amount)| amount != 0) {
            *self.counters.entry((pass.to_owned(), counter)).or_default() += amount;
        }
    }

    /// Whether any pass changed the module.
    pub fn changed(&self) -> bool {
        self.changed
    }

    /// The last change that a pipeline [with a limit](crate::Pipeline::with_limit) made.
    pub fn last_transformation(&self) -> Option<&Transformation> {
        self.last.as_ref()
    }

    /// The total of one counter of one pass.
    pub fn get(&self, pass: &str, counter: &str) -> u64 {
        self.iter().find(|&(p, c, _)| (p, c) == (pass, counter)).map_or(0, |(.., total)| total)
    }

    /// The pass, the name and the total of each counter that is not zero, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, u64)> {
        self.counters.iter().map(|((pass, counter), &total)| (pass.as_str(), *counter, total))
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.iter().map(|(pass, ..)| pass.len()).max().unwrap_or(0);
        self.iter().try_for_each(|(pass, counter, total)| writeln!(f, "{total:>8}  {pass:width$}  {counter}"))
    }
}
