//! The limits that keep the work proportional to the size of the program: which calls are followed, and when to stop.

use irtool_ir::Instruction;
use rustc_hash::FxHashMap;

use super::Machine;
use super::trace::ContextId;
use crate::program::{Program, Symbol};

/// A function is always run in this many contexts.
const FREE_CONTEXTS: usize = 4;
/// A function of at most this size is run for each call that is written.
const SMALL_FUNCTION: usize = 200;
/// Further contexts of one function may hold this many instructions.
const MAX_COPIED: usize = 100_000;
/// A call that reaches no collective may take this share of the work that is left, so that those that do are reached.
const QUIET_SHARE: usize = 128;

pub(super) struct Budget {
    functions: FxHashMap<Symbol, Usage>,
    /// The instructions in all contexts, and how many there may be before contexts are rationed.
    copied: usize,
    allowance: usize,
    /// The instructions and pieces of memory that were gone through.
    spent: usize,
    /// The most work in all.
    limit: usize,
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
        Self { functions: FxHashMap::default(), copied: 0, allowance, spent: 0, limit }
    }

    pub(super) fn spend(&mut self, work: usize) {
        self.spent += work;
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

impl<'m> Machine<'_, 'm> {
    /// The work that has been done.
    pub(super) fn work(&self) -> usize {
        self.budget.spent + self.trace.terms.work()
    }

    /// The work that may still be done.
    pub(super) fn fuel(&self) -> usize {
        self.budget.limit.saturating_sub(self.work())
    }

    pub(super) fn may_follow(&self, call: Instruction<'m>, callee: Symbol) -> bool {
        let (budget, frame) = (&self.budget, self.frame());
        let (count, cost) = budget.functions.get(&callee).map_or((0, 0), |usage| (usage.contexts, usage.cost));
        let size = self.program.function(callee).map_or(0, |function| function.inst_capacity());
        let communicates = self.program.communicates(callee);
        let quiet_work = frame.quiet_since.map_or(0, |start| self.work() - start);
        if !communicates && quiet_work + cost > self.fuel() / QUIET_SHARE {
            return false;
        }
        let is_first_context =
            budget.functions.get(&frame.symbol).is_some_and(|usage| usage.first_context == frame.context);
        let allowance = if communicates { 2 * budget.allowance } else { budget.allowance };
        count < FREE_CONTEXTS
            || (size <= SMALL_FUNCTION && is_first_context)
            || (count * size < MAX_COPIED && budget.copied < allowance)
            || self.trace.contexts.contains_key(&(Some(self.site(call.id())), callee))
    }
}
