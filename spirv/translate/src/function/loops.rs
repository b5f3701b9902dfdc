//! Loop controls: `!llvm.loop` on a latch becomes `OpLoopMerge` in the loop's header.
//!
//! A kernel's control flow need not be structured, so only a loop that has something to say gets one.

use irtool_ir::{Block, Function, MdKind, MdNode};
use irtool_passes::LoopForest;
use irtool_spirv::{Id, LoopControl, Version};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{FunctionWriter, Mask};
use crate::emit::attached;
use crate::error::Result;

#[derive(Default)]
pub(super) struct Loops {
    /// The latch and the metadata of each loop that has hints, by its header.
    annotated: FxHashMap<Block, (Block, MdNode)>,
    /// The blocks that are the merge block of some loop. Each can be that of only one.
    merges: FxHashSet<Block>,
    /// Merge blocks that were made for loops with no exit of their own.
    unreachable: Vec<Id>,
}

impl FunctionWriter<'_> {
    pub(super) fn find_loops(&mut self, function: Function<'_>) {
        let ctx = self.ctx;
        let Some(kind) = ctx.find_symbol("llvm.loop") else { return };
        // Clang says of nearly every loop that it makes progress, for which there is no control.
        let is_hint = |hint: MdNode| {
            let name = hint.operand(ctx, 0).as_string().filter(|_| hint.kind(ctx) == MdKind::Tuple);
            name.is_some_and(|name| name.text(ctx) != "llvm.loop.mustprogress")
        };
        for latch in function.blocks() {
            let node = function.terminator(latch).and_then(|branch| attached(function.inst(branch), Some(kind)));
            let Some(node) = node.filter(|node| node.operands(ctx).iter().filter_map(|it| it.as_node()).any(is_hint))
            else {
                continue;
            };
            let loops = self.state.analyses.get::<LoopForest>(function);
            let mut around = std::iter::successors(loops.innermost(latch), |inner| inner.parent());
            if let Some(closed) = around.find(|it| function.successors(latch).any(|to| to == it.header())) {
                self.state.loops.annotated.entry(closed.header()).or_insert((latch, node));
            }
        }
    }

    /// Adds the `OpLoopMerge` that precedes the branch of `header`, if it has one.
    pub(super) fn loop_merge(&mut self, header: Block) -> Result<()> {
        let (Some(&(latch, node)), Some(function)) = (self.state.loops.annotated.get(&header), self.locals.function)
        else {
            return Ok(());
        };
        let control = self.loop_control(node)?;
        // A header that became several blocks has no block that both starts the loop and ends in this branch.
        if control.is_empty() || self.out.current_block() != self.labels[header] {
            return Ok(());
        }
        let labels = &self.labels;
        let mut exits = function.successors(latch).chain(function.successors(header));
        let exit = exits.find(|&block| labels[block] > labels[latch] && !self.state.loops.merges.contains(&block));
        let merge = match exit {
            Some(exit) => {
                self.state.loops.merges.insert(exit);
                self.label(exit)?
            }
            None if self.shared.hooks.iter().any(|hooks| hooks.endless_loop(self, &control)) => return Ok(()),
            None => {
                let label = self.out.id();
                self.state.loops.unreachable.push(label);
                label
            }
        };
        self.emit.out.loop_merge(merge, self.label(latch)?, control);
        Ok(())
    }

    pub(super) fn complete_loops(&mut self) {
        for label in self.state.loops.unreachable.drain(..) {
            self.emit.out.begin_block(label);
            self.emit.out.unreachable();
        }
    }

    fn loop_control(&mut self, node: MdNode) -> Result<Mask<LoopControl>> {
        let ctx = self.ctx;
        let hint = |name: &str| {
            let mut hints = node.operands(ctx).iter().filter_map(|hint| hint.as_node());
            hints.find(|hint| hint.operand(ctx, 0).as_string().is_some_and(|key| key.text(ctx) == name))
        };
        let number = |name| u32::try_from(hint(name)?.operand(ctx, 1).as_u64(ctx)?).ok();
        let mut control = Mask::new();
        let count = number("llvm.loop.unroll.count");
        if hint("llvm.loop.unroll.disable").is_some() || count == Some(1) {
            control.set(LoopControl::DontUnroll, &[]);
        } else if let Some(count) = count.filter(|_| self.settings.allows_version(Version::V1_4)) {
            control.set(LoopControl::PartialCount, &[count]);
        } else if hint("llvm.loop.unroll.enable").or(hint("llvm.loop.unroll.full")).is_some() || count.is_some() {
            control.set(LoopControl::Unroll, &[]);
        }
        if self.settings.allows_version(Version::V1_1) {
            if let Some(distance) = number("llvm.loop.ivdep.safelen") {
                control.set(LoopControl::DependencyLength, &[distance]);
            } else if hint("llvm.loop.ivdep.enable").is_some() {
                control.set(LoopControl::DependencyInfinite, &[]);
            }
        }
        self.shared.hooks.iter().try_for_each(|hooks| hooks.loop_control(self, node, &mut control))?;
        Ok(control)
    }
}
