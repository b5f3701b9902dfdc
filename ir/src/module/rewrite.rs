//! Replacing constants everywhere in a module.

use crate::{Const, Context, GlobalId, IdMap, Inst, MdNode, Module};

/// Applies a replacement to constants and to the constants inside them, once for each, without recursion.
struct Rewriter<F> {
    replace: F,
    done: IdMap<Const, Option<Const>>,
}

impl<F: FnMut(&Context, Const) -> Option<Const>> Rewriter<F> {
    fn rewrite(&mut self, ctx: &Context, root: Const) -> Const {
        if let Some(done) = self.done[root] {
            return done;
        }
        let mut stack = vec![(root, false)];
        while let Some((constant, operands_done)) = stack.pop() {
            let operands = constant.operands(ctx);
            if operands_done {
                let new: Vec<Const> = operands.iter().map(|&old| self.done[old].unwrap_or(old)).collect();
                let rebuilt = (new != operands).then(|| ctx.const_with_operands(constant, constant.ty(ctx), &new));
                self.done[constant] = rebuilt.or(Some(constant));
            } else if self.done[constant].is_none() {
                self.done[constant] = (self.replace)(ctx, constant);
                if self.done[constant].is_none() {
                    stack.push((constant, true));
                    stack.extend(operands.iter().map(|&operand| (operand, false)));
                }
            }
        }
        self.done[root].unwrap_or(root)
    }
}

impl Module {
    /// Replaces constants in every instruction, initializer and metadata node, and inside other constants.
    ///
    /// `replace` sees each constant once, outer ones first, and gives one of the same type or `None` to look
    /// inside it. This visits the whole module, so make all the replacements in one call.
    pub fn replace_constants(&mut self, replace: impl FnMut(&Context, Const) -> Option<Const>) {
        self.mark_edited();
        let mut rewriter = Rewriter { replace, done: IdMap::new() };
        for id in self.globals.ids().collect::<Vec<GlobalId>>() {
            for constant in self.globals[id].constants_mut() {
                *constant = rewriter.rewrite(&self.ctx, *constant);
            }
            let Some(body) = &mut self.bodies[id] else { continue };
            for inst in (0..body.inst_capacity()).map(Inst::at) {
                for index in 0..body.operands(inst).len() {
                    if let Some(old) = body.operands(inst)[index].as_const() {
                        body.set_operand(inst, index, rewriter.rewrite(&self.ctx, old));
                    }
                }
            }
        }
        for node in (0..self.ctx.node_count()).map(MdNode::at) {
            for index in 0..node.operands(&self.ctx).len() {
                let Some(old) = node.operand(&self.ctx, index).as_const() else { continue };
                let new = rewriter.rewrite(&self.ctx, old);
                self.node_mut(node).map(|data| data.set_operand(index, new.into()));
            }
        }
    }
}
