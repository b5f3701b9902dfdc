//! The walk over the constants inside a constant.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::{Const, Context};

/// Something that is worked out for constants from the inside out: once for each, and without recursion.
///
/// ```
/// # use irtool_ir::{ConstMemo, Module, Type};
/// let module = Module::new();
/// let ctx = module.context();
/// let one = ctx.const_int(Type::I32, 1);
/// let pair = ctx.const_aggregate(ctx.array_type(Type::I32, 2), &[one, one]);
///
/// let mut sizes = ConstMemo::new();
/// assert_eq!(sizes.compute(ctx, pair, |_, operands: &[usize]| 1 + operands.iter().sum::<usize>()), 3);
/// ```
#[derive(Clone, Debug)]
pub struct ConstMemo<T>(FxHashMap<Const, T>);

impl<T> Default for ConstMemo<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Copy> ConstMemo<T> {
    /// A memo in which nothing is known yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The result for `root`. `combine` is given each constant in it that has none yet, with the results for its
    /// [operands](Const::operands).
    pub fn compute(&mut self, ctx: &Context, root: Const, combine: impl FnMut(Const, &[T]) -> T) -> T {
        self.compute_pruned(ctx, root, |_| None, combine)
    }

    /// Like [`compute`](Self::compute), but first asks `settle`, outer constants first, for a result that spares
    /// the look inside.
    #[inline]
    pub fn compute_pruned(
        &mut self,
        ctx: &Context,
        root: Const,
        mut settle: impl FnMut(Const) -> Option<T>,
        mut combine: impl FnMut(Const, &[T]) -> T,
    ) -> T {
        if let Some(&known) = self.0.get(&root) {
            return known;
        }
        let mut stack: SmallVec<[_; 8]> = smallvec![(root, false)];
        while let Some((constant, operands_done)) = stack.pop() {
            let operands = constant.operands(ctx);
            if operands_done {
                let results: SmallVec<[T; 4]> = operands.iter().map(|operand| self.0[operand]).collect();
                self.0.insert(constant, combine(constant, &results));
            } else if let Entry::Vacant(entry) = self.0.entry(constant) {
                if let Some(result) = settle(constant) {
                    entry.insert(result);
                } else {
                    stack.push((constant, true));
                    stack.extend(operands.iter().rev().map(|&operand| (operand, false)));
                }
            }
        }
        self.0[&root]
    }
}

impl ConstMemo<()> {
    /// Visits `root` and the constants inside it, but for those that have been visited before.
    pub fn visit(&mut self, ctx: &Context, root: Const, mut visit: impl FnMut(Const)) {
        self.compute(ctx, root, |constant, _| visit(constant));
    }
}

impl ConstMemo<Const> {
    /// `root` with `change` applied to each constant in it, inner ones first. `change` keeps the type.
    pub fn rewrite(&mut self, ctx: &Context, root: Const, mut change: impl FnMut(Const) -> Const) -> Const {
        self.compute(ctx, root, |old, operands| change(old.rebuilt(ctx, operands)))
    }
}

impl Const {
    /// The same constant made of `operands`, which have the types of its own.
    pub(crate) fn rebuilt(self, ctx: &Context, operands: &[Const]) -> Self {
        if operands == self.operands(ctx) { self } else { ctx.const_with_operands(self, self.ty(ctx), operands) }
    }
}
