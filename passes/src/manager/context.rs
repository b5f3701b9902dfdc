//! What a running pass can ask for, and the counters that it keeps.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::Analyses;

/// What a pass is given besides the IR. It dereferences to the cached [`Analyses`].
#[derive(Debug, Default)]
pub struct PassContext {
    analyses: Analyses,
    counts: Vec<(&'static str, u64)>,
}

impl PassContext {
    /// A context with nothing cached, for running a pass outside a [`Pipeline`](crate::Pipeline).
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds to one of the running pass's counters, named for what it counts: `"allocas promoted"`.
    pub fn count(&mut self, counter: &'static str, amount: usize) {
        match self.counts.iter_mut().find(|(name, _)| *name == counter) {
            Some((_, total)) => *total += amount as u64,
            None => self.counts.push((counter, amount as u64)),
        }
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
}

impl Statistics {
    pub(super) fn record(&mut self, pass: &str, changed: bool, cx: &mut PassContext) {
        self.changed |= changed;
        for (counter, amount) in cx.counts.drain(..).filter(|&(_, amount)| amount != 0) {
            *self.counters.entry((pass.to_owned(), counter)).or_default() += amount;
        }
    }

    /// Whether any pass changed the module.
    pub fn changed(&self) -> bool {
        self.changed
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
