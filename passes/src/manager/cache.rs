//! Results of analyses, kept until they are stale.

use std::any::Any;
use std::sync::Arc;

use irtool_ir::{Cfg, Function, GlobalId, Module};
use rustc_hash::FxHashMap;

/// Something computed from one function, which [`Analyses`] can keep.
pub trait FunctionAnalysis: Any + Send + Sync {
    /// Whether it depends on the edges between blocks alone, and so outlives changes that leave those as they are.
    const CONTROL_FLOW_ONLY: bool = false;

    /// Computes it, asking `analyses` for what it builds on.
    fn compute(function: Function<'_>, analyses: &mut Analyses) -> Self;
}

/// Something computed from a whole module, which [`Analyses`] can keep.
pub trait ModuleAnalysis: Any + Send + Sync {
    /// Computes it, asking `analyses` for what it builds on.
    fn compute(module: &Module, analyses: &mut Analyses) -> Self;
}

type Held = Arc<dyn Any + Send + Sync>;

fn find<'h, A: Any + Send + Sync>(mut held: impl Iterator<Item = &'h Held>) -> Option<Arc<A>> {
    held.find(|held| held.is::<A>())?.clone().downcast().ok()
}

#[derive(Debug, Default)]
struct OfFunction {
    of_control_flow: Vec<Held>,
    others: Vec<Held>,
    /// The [`Analyses::epoch`] in which the results were last known to hold.
    epoch: Option<u64>,
}

/// The analyses of one module that have been asked for.
///
/// A pipeline invalidates them after each pass that reports a change. Whoever changes a function and then asks
/// about it again, within one pass or outside any, calls [`invalidate`](Self::invalidate) in between.
#[derive(Debug, Default)]
pub struct Analyses {
    /// Not a dense table, which would cost the size of the module in a cache that is made for one function.
    functions: FxHashMap<GlobalId, OfFunction>,
    of_module: Vec<Held>,
    /// In the cache of one function among several that are being edited: what was known of the module before that.
    prepared: Option<Arc<[Held]>>,
    /// Whether anything has been invalidated since the cache was split off.
    has_changed: bool,
    epoch: u64,
}

impl Analyses {
    /// An empty cache.
    pub fn new() -> Self {
        Self::default()
    }

    /// An analysis of a function. The result borrows nothing, so the function can be edited while it is held.
    pub fn get<A: FunctionAnalysis>(&mut self, function: Function<'_>) -> Arc<A> {
        let kept = self.functions.entry(function.id()).or_default();
        if kept.epoch.replace(self.epoch) != Some(self.epoch) {
            // Passes don't say what they preserve, so they cannot say it wrongly: the edges are compared.
            kept.others.clear();
            if !find::<Cfg>(kept.of_control_flow.iter()).is_some_and(|cfg| cfg.describes(&function)) {
                kept.of_control_flow.clear();
            }
        }
        if let Some(found) = find(kept.of_control_flow.iter().chain(&kept.others)) {
            return found;
        }
        let result = Arc::new(A::compute(function, self));
        let kept = self.functions.entry(function.id()).or_default();
        let list = if A::CONTROL_FLOW_ONLY { &mut kept.of_control_flow } else { &mut kept.others };
        list.push(result.clone());
        result
    }

    /// An analysis of the module.
    pub fn get_for_module<A: ModuleAnalysis>(&mut self, module: &Module) -> Arc<A> {
        find(self.of_module.iter()).unwrap_or_else(|| {
            let result = Arc::new(A::compute(module, self));
            self.of_module.push(result.clone());
            result
        })
    }

    /// An analysis of the module that has been [asked for](Self::get_for_module), as a
    /// [`ParallelPass`](crate::ParallelPass) does when it prepares. While functions are being edited side by side, it
    /// describes the module as it was before that.
    pub fn prepared<A: ModuleAnalysis>(&self) -> Option<Arc<A>> {
        find(self.prepared.as_deref().unwrap_or(&self.of_module).iter())
    }

    /// Says that a function has changed, and the module with it.
    pub fn invalidate(&mut self, function: GlobalId) {
        if let Some(kept) = self.functions.get_mut(&function) {
            kept.epoch = None;
        }
        self.has_changed = true;
        self.of_module.clear();
    }

    /// Says that anything may have changed.
    pub fn invalidate_all(&mut self) {
        self.epoch += 1;
        self.has_changed = true;
        self.of_module.clear();
    }

    /// Keeps what is known of the module now as what is [prepared](Self::prepared), whatever changes, or stops that.
    pub(super) fn pin(&mut self, is_pinned: bool) {
        self.prepared = is_pinned.then(|| self.of_module.as_slice().into());
    }

    /// Frees what is known of functions.
    pub(super) fn clear(&mut self) {
        self.functions = FxHashMap::default();
    }

    /// Moves what is known of each of these functions into a cache of its own.
    pub(super) fn split(&mut self, ids: &[GlobalId]) -> impl Iterator<Item = Self> {
        let prepared = self.prepared.clone().unwrap_or_else(|| self.of_module.as_slice().into());
        ids.iter().map(move |id| Self {
            functions: self.functions.remove_entry(id).into_iter().collect(),
            prepared: Some(prepared.clone()),
            epoch: self.epoch,
            ..Self::default()
        })
    }

    /// Takes back the cache that was [split](Self::split) off for a function.
    pub(super) fn join(&mut self, id: GlobalId, mut part: Self) {
        if let Some(mut kept) = part.functions.remove(&id) {
            kept.epoch = (kept.epoch == Some(part.epoch)).then_some(self.epoch);
            self.functions.insert(id, kept);
        }
        if part.has_changed {
            self.has_changed = true;
            self.of_module.clear();
        }
    }
}
