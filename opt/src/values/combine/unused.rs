//! Work whose result is not used: stores that nothing can tell from none, and values that only one branch needs.

use irtool_ir::{Block, ConstKind, Flags, Function, Inst, Intrinsic, Op};

use super::{Combiner, Outcome};

/// The instructions that write to an alloca or mark it, if nothing reads it or takes its address.
fn only_writers(function: Function<'_>, alloca: Inst) -> Option<Vec<Inst>> {
    use Intrinsic::*;
    let ctx = function.context();
    let (mut pointers, mut writers) = (vec![alloca], Vec::new());
    while let Some(pointer) = pointers.pop() {
        for usage in function.uses(pointer) {
            let user = function.inst(usage.user());
            let writes = match user.op() {
                Op::Gep { .. } | Op::Cast(_) if function.operator(user.result())?.as_pointer_step().is_some() => {
                    pointers.push(user.id());
                    continue;
                }
                Op::Store(access) => {
                    usage.index() == 1 && access.ordering().is_none() && !user.flags().contains(Flags::VOLATILE)
                }
                Op::Call(sig) if sig.info(ctx).bundles().is_empty() => match user.called_intrinsic()? {
                    Memcpy | Memmove | Memset => usage.index() == 1 && user.operands().last()?.as_const()?.is_zero(ctx),
                    _ => user.is_lifetime_marker(),
                },
                _ => false,
            };
            writers.push(writes.then_some(user.id())?);
        }
    }
    Some(writers)
}

impl Combiner<'_, '_> {
    /// Whatever the memory holds can stand for poison.
    pub(super) fn store(&self, inst: Inst) -> Outcome {
        let (ctx, store) = (self.editor.context(), self.editor.inst(inst));
        let is_simple =
            store.flags().is_empty() && store.op().access().is_some_and(|access| access.ordering().is_none());
        let is_poison = store.operands()[0].as_const().is_some_and(|value| *value.kind(ctx) == ConstKind::Poison);
        if is_simple && is_poison { Outcome::Needless } else { Outcome::Kept }
    }

    pub(super) fn erase_unread_allocas(&mut self) {
        let function = self.editor.function();
        let insts = function.entry().into_iter().flat_map(|entry| function.body().block_insts(entry));
        let allocas = insts.filter(|&inst| matches!(function.op(inst), Op::Alloca { .. }));
        let writers: Vec<Inst> = allocas.filter_map(|alloca| only_writers(function, alloca)).flatten().collect();
        writers.into_iter().for_each(|writer| self.erase(writer));
    }

    /// The successor in which all the uses of an instruction are, if its block is the only way there.
    fn sole_branch(&self, inst: Inst, block: Block) -> Option<Block> {
        let function = self.editor.function();
        let mut blocks = function.uses(inst).map(|usage| match function.op(usage.user()) {
            Op::Phi => function.operands(usage.user())[usage.index() + 1].as_block(),
            _ => function.block_of(usage.user()),
        });
        let first = blocks.next()?.filter(|&first| first != block && self.cfg.predecessors(first) == [block])?;
        blocks.all(|other| other == Some(first)).then_some(first)
    }

    /// Moves each computation to the one branch that uses it, by one block.
    pub(super) fn sink(&mut self) {
        for &block in self.cfg.reverse_post_order().iter().rev() {
            let Some(end) =
                self.editor.terminator(block).filter(|&end| matches!(self.editor.op(end), Op::CondBr | Op::Switch))
            else {
                continue;
            };
            let mut previous = self.editor.prev_inst(end);
            while let Some(inst) = previous {
                previous = self.editor.prev_inst(inst);
                let view = self.editor.inst(inst);
                let is_pure = matches!(
                    view.op(),
                    Op::Binary(_) | Op::Cast(_) | Op::Gep { .. } | Op::ICmp(_) | Op::Select | Op::ExtractValue(_)
                );
                let Some(branch) = is_pure.then(|| self.sole_branch(inst, block)).flatten() else { continue };
                let Some(start) = self.editor.at_start(branch).current_inst() else { continue };
                self.editor.move_before(inst, start);
                // A variable has no value where it is no longer computed.
                let function = self.editor.function();
                let is_elsewhere =
                    |wrap: Inst| function.users(wrap).any(|record| function.block_of(record) != Some(branch));
                let stale: Vec<_> = function
                    .all_uses(inst)
                    .filter(|usage| matches!(function.op(usage.user()), Op::Wrap { .. }) && is_elsewhere(usage.user()))
                    .collect();
                let poison = self.editor.context().poison(self.editor.inst_type(inst));
                stale.into_iter().for_each(|usage| self.editor.set_operand(usage.user(), usage.index(), poison));
                self.changes += 1;
            }
        }
    }
}
