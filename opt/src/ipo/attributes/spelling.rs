//! Adding promises to a function's attributes, in the words that the module's LLVM has.

use irtool_ir::{AttrKind, AttrList, AttrSet, AttrValue, Attribute, Context, LlvmVersion, Module};
use irtool_passes::{Analyses, ModuleAnalysis};
use rustc_hash::FxHashSet;

use super::memory::{self, ARGUMENTS, READS, WRITES};

/// The oldest LLVM that has the attributes of a module's globals. Every later one reads what it would write.
pub(super) struct Spelling(pub(super) LlvmVersion);

impl ModuleAnalysis for Spelling {
    fn compute(module: &Module, _: &mut Analyses) -> Self {
        let ctx = module.context();
        let lists: FxHashSet<AttrList> = module.globals().iter().map(|(_, global)| global.attributes()).collect();
        let sets = lists.into_iter().flat_map(|list| list.params(ctx).iter().copied().chain([list.function(ctx)]));
        let kinds = sets.flat_map(|set: AttrSet| set.attributes(ctx)).filter_map(Attribute::kind);
        let pointers = if ctx.has_typed_pointers() { LlvmVersion::OLDEST } else { LlvmVersion::V15 };
        Self(kinds.map(AttrKind::since).fold(pointers.max(ctx.spelling()), Ord::max))
    }
}

/// A function's attributes, as they gain promises.
pub(super) struct Promises<'c> {
    pub(super) ctx: &'c Context,
    pub(super) llvm: LlvmVersion,
    pub(super) list: AttrList,
}

impl Promises<'_> {
    pub(super) fn function(&mut self, kind: AttrKind) {
        let set = self.list.function(self.ctx);
        if kind.since() <= self.llvm && !set.has(self.ctx, kind) {
            self.list = self.list.with_function(self.ctx, set.with(self.ctx, kind));
        }
    }

    pub(super) fn result(&mut self, kind: AttrKind) {
        self.list = self.list.with_result(self.ctx, self.list.result(self.ctx).with(self.ctx, kind));
    }

    /// It does at most this to memory.
    pub(super) fn memory(&mut self, mut bits: u64) {
        let (ctx, set) = (self.ctx, self.list.function(self.ctx));
        // `writable` is only valid where the argument's memory may be written.
        if self.list.params(ctx).iter().any(|param| param.has(ctx, AttrKind::Writable)) {
            bits |= ARGUMENTS & WRITES;
        }
        let old = memory::allowed(ctx, set);
        if old & bits != old {
            let set = memory::allowing(ctx, set, old & bits, AttrKind::Memory.since() <= self.llvm);
            self.list = self.list.with_function(ctx, set);
        }
    }

    /// It does not capture a pointer, and does at most `bits` through it.
    pub(super) fn parameter(&mut self, index: usize, bits: u64) {
        use AttrKind::*;
        let (ctx, mut set) = (self.ctx, self.list.param(self.ctx, index));
        if Captures.since() > self.llvm {
            set = set.with(ctx, NoCapture);
        } else if !set.has(ctx, NoCapture) {
            set = set.with(ctx, Attribute::Known(Captures, AttrValue::Int(0)));
        }
        let access = match (bits & READS != 0, bits & WRITES != 0) {
            (false, false) => Some(ReadNone),
            (true, false) => Some(ReadOnly),
            (false, true) => Some(WriteOnly),
            (true, true) => None,
        };
        let settled = [ReadNone, ReadOnly, WriteOnly, Writable, Initializes, InAlloca, Preallocated, ByVal, SwiftError];
        if let Some(access) = access.filter(|_| !settled.into_iter().any(|kind| set.has(ctx, kind))) {
            set = set.with(ctx, access);
        }
        self.list = self.list.with_param(ctx, index, set);
    }
}
