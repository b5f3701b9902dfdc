//! The blocks of a function.

use super::Writer;
use crate::{Block, Body, Function, UseListOrder};

/// The column of the comment after a label.
const COMMENT_COLUMN: usize = 50;

/// Each edge as (to, from), sorted by `to`, and then last first, as LLVM lists predecessors after reading text.
fn edges_by_destination(body: &Body) -> Vec<(Block, Block)> {
    let mut edges: Vec<_> = body.blocks().flat_map(|from| body.successors(from).map(move |to| (to, from))).collect();
    edges.reverse();
    edges.sort_by_key(|&(to, _)| to);
    edges
}

impl Writer<'_> {
    /// ` { ... }` and the end of the line.
    pub(super) fn body(&mut self, function: Function<'_>) -> &mut Self {
        let edges = edges_by_destination(&function);
        self.text(" {");
        for block in function.blocks() {
            let first = edges.partition_point(|&(to, _)| to < block);
            let predecessors = edges[first..].iter().take_while(|&&(to, _)| to == block).map(|&(_, from)| from);
            self.label(&function, block, predecessors);
            for inst in function.block_insts(block) {
                self.text("  ").text_if(function.op(inst).is_debug_record(), "  ");
                self.instruction(function.inst(inst)).text("\n");
            }
        }
        if self.slots.module.is_some_and(|module| !module.is_edited()) {
            self.use_list_orders(function.use_list_orders(), "  ");
        }
        self.text("}\n")
    }

    fn label(&mut self, body: &Body, block: Block, predecessors: impl Iterator<Item = Block>) {
        let is_entry = body.entry() == Some(block);
        if let Some(locals) = self.locals.filter(|_| !is_entry || body.name(block).is_some()) {
            let start = self.text("\n").out.len();
            // LLVM 8 cannot read a number as a label, and writes it in a comment.
            self.text_if(self.ctx.omits_argument_numbers && body.name(block).is_none(), "; <label>:");
            self.local_name(locals, block.into()).text(":");
            if !is_entry {
                self.out.resize((start + COMMENT_COLUMN).max(self.out.len() + 1), b' ');
                let mut predecessors = predecessors.peekable();
                self.text(if predecessors.peek().is_some() { "; preds = " } else { "; No predecessors!" });
                self.list(predecessors, |writer, from| writer.value(from.into()));
            }
        }
        self.text("\n");
    }

    pub(super) fn use_list_orders(&mut self, orders: &[UseListOrder], indent: &str) -> &mut Self {
        self.text_if(!orders.is_empty(), "\n; uselistorder directives\n");
        for order in orders {
            self.text(indent);
            match order.function().and_then(|id| Some((id, self.slots.locals_of(id)?))) {
                Some((id, locals)) => {
                    self.text("uselistorder_bb ").global_name(id).text(", %").local_name(locals, order.value())
                }
                None => self.text("uselistorder ").typed(order.value()),
            };
            self.text(", { ").list(order.indexes(), |writer, &index| writer.int(index)).text(" }\n");
        }
        self
    }
}
