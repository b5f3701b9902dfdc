//! The limits that keep the work proportional to the size of the program: which calls are followed, and when to stop.

use rustc_hash::FxHashMap;

use super::frame::Frame;
use crate::program::{Program, Symbol};
use crate::term::ContextId;

/// A function is always run in this many contexts.
const FREE_CONTEXTS: usize = 4;
/// A function of at most this size is run for each call that is written.
const SMALL_FUNCTION: usize = 200;
/// Further contexts of one function may hold this many instructions.
const MAX_COPIED: usize = 100_000;
/// A call that reaches no collective may take this share of the work that is left, so that those that do are reached.
const COLLECTIVE_FREE_SHARE: usize = 128;
/// While most of the work is left, it may take this share.
const EARLY_SHARE: usize = 16;

pub(super) struct Budget {
    functions: FxHashMap<Symbol, Usage>,
    /// The instructions in all contexts, and how many there may be before contexts are rationed.
    copied: usize,
    allowance: usize,

    /// The most work in all.
    limit: usize,
}

/// A function that a call reaches.
pub(super) struct Callee {
    pub(super) symbol: Symbol,
    pub(super) size: usize,
    pub(super) communicates: bool,
    /// Whether it has been run for this call in this context.
    pub(super) has_context: bool,
}

/// What one function has taken.
struct Usage {
    first_context: ContextId,
    contexts: usize,
    /// The work of its last call.
    cost: usize,
}

impl Budget {
    pub(super) fn new(program: &Program<'_>) -> Self {
        let functions = program.functions().iter().filter_map(|&function| program.function(function));
        let size: usize = functions.map(|function| function.inst_capacity()).sum();
        let (allowance, limit) = (150_000 + 2 * size, 30_000_000 + 100 * size);
        Self { functions: FxHashMap::default(), copied: 0, allowance, limit }
    }

    /// The work that may still be done after some.
    pub(super) fn fuel(&self, work: usize) -> usize {
        self.limit.saturating_sub(work)
    }

    /// Whether a call may be followed when so much work has been done.
    pub(super) fn allows(&self, caller: &Frame<'_>, callee: &Callee, work: usize) -> bool {
        let (count, cost) = self.functions.get(&callee.symbol).map_or((0, 0), |usage| (usage.contexts, usage.cost));
        let collective_free_work = caller.collective_free_since.map_or(0, |start| work - start);
        let share = if work < self.limit / 4 { EARLY_SHARE } else { COLLECTIVE_FREE_SHARE };
        if !callee.communicates && collective_free_work + cost > self.fuel(work) / share {
            return false;
        }
        let is_first_context =
            self.functions.get(&caller.symbol).is_some_and(|usage| usage.first_context == caller.context);
        let allowance = if callee.communicates { 2 * self.allowance } else { self.allowance };
        count < FREE_CONTEXTS
            || (callee.size <= SMALL_FUNCTION && is_first_context)
            || (count * callee.size < MAX_COPIED && self.copied < allowance)
            || callee.has_context
    }

    pub(super) fn has_run(&self, function: Symbol) -> bool {
        self.functions.contains_key(&function)
    }

    pub(super) fn add_context(&mut self, function: Symbol, context: ContextId, size: usize) {
        self.functions.entry(function).or_insert(Usage { first_context: context, contexts: 0, cost: 0 }).contexts += 1;
        self.copied += size;
    }

    pub(super) fn note_cost(&mut self, function: Symbol, cost: usize) {
        self.functions.entry(function).and_modify(|usage| usage.cost = cost);
    }
}
