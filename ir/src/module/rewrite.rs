//! Replacing constants everywhere in a module, and globals by others.

use crate::{Const, ConstMemo, Context, Global, GlobalId, Inst, MdNode, Module};

impl Module {
    /// Removes a global, and adds one with another header, such as a [retyped](Global::retyped) one, that takes its
    /// name, its position and its body.
    ///
    /// The new global has another address. [`replace_constants`](Self::replace_constants) gives it the old one's uses.
    pub fn replace_global(&mut self, old: GlobalId, header: Global) -> GlobalId {
        let body = self.set_body(old, None);
        let new = self.globals.replace(&self.ctx, old, header);
        self.set_body(new, body);
        new
    }

    /// Replaces constants in every instruction, initializer and metadata node, and inside other constants.
    ///
    /// `replace` sees each constant once, outer ones first, and gives one of the same type or `None` to look
    /// inside it. This visits the whole module, so make all the replacements in one call.
    pub fn replace_constants(&mut self, replace: impl FnMut(&Context, Const) -> Option<Const>) {
        self.replace_constants_in(&self.globals.ids().collect::<Vec<GlobalId>>(), replace);
    }

    /// Like [`replace_constants`](Self::replace_constants), in all metadata but only in these globals.
    pub fn replace_constants_in(
        &mut self,
        ids: &[GlobalId],
        mut replace: impl FnMut(&Context, Const) -> Option<Const>,
    ) {
        self.mark_edited();
        let mut memo = ConstMemo::new();
        let mut rewrite = |ctx: &Context, root| {
            memo.compute_pruned(ctx, root, |old| replace(ctx, old), |old, operands| old.rebuilt(ctx, operands))
        };
        for &id in ids {
            for constant in self.globals[id].constants_mut() {
                *constant = rewrite(&self.ctx, *constant);
            }
            let Some(body) = &mut self.bodies[id] else { continue };
            for inst in (0..body.inst_capacity()).map(Inst::at) {
                for index in 0..body.operands(inst).len() {
                    if let Some(old) = body.operands(inst)[index].as_const() {
                        body.set_operand(inst, index, rewrite(&self.ctx, old));
                    }
                }
            }
        }
        for node in (0..self.ctx.node_count()).map(MdNode::at) {
            for index in 0..node.operands(&self.ctx).len() {
                let Some(old) = node.operand(&self.ctx, index).as_const() else { continue };
                let new = rewrite(&self.ctx, old);
                self.node_mut(node).map(|data| data.set_operand(index, new.into()));
            }
        }
    }
}
