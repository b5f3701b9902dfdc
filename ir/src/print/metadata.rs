//! Metadata nodes, and their numbers.

use super::Writer;
use crate::{Context, IdMap, MdNode, Metadata, MetadataKind};

/// The number of each node that has a line of its own.
#[derive(Default)]
pub(super) struct NodeNumbers {
    numbers: IdMap<MdNode, Option<u32>>,
    pub(super) order: Vec<MdNode>,
    stack: Vec<MdNode>,
}

impl NodeNumbers {
    /// Numbers a node and then, depth first, those that it refers to.
    #[inline]
    pub(super) fn add(&mut self, ctx: &Context, root: MdNode) {
        let mut next = Some(root);
        while let Some(node) = next {
            if self.numbers[node].is_none() {
                self.numbers[node] = Some(self.order.len() as u32);
                self.order.push(node);
                self.stack.extend(node.operands(ctx).iter().rev().filter_map(|operand| operand.as_node()));
            }
            next = self.stack.pop();
        }
    }
}

impl Writer<'_> {
    /// A reference to a node.
    #[inline]
    pub(super) fn node(&mut self, node: MdNode) -> &mut Self {
        let number = self.slots.nodes.numbers[node].unwrap_or(node.index() as u32);
        self.text("!").int(number)
    }

    /// `!0 = ...` and the end of the line.
    pub(super) fn node_definition(&mut self, node: MdNode) -> &mut Self {
        let data = node.data(self.ctx);
        self.node(node).text(" = ").text_if(data.distinct(), "distinct ");
        self.text("!{").list(data.operands().iter().copied(), Self::metadata).text("}\n")
    }

    fn metadata(&mut self, operand: Metadata) -> &mut Self {
        match operand.kind() {
            MetadataKind::Node(node) => self.node(node),
            MetadataKind::String(text) => self.text("!").string(text),
            MetadataKind::Const(constant) if !self.names_removed_global(constant) => self.typed_constant(constant),
            _ => self.text("null"),
        }
    }
}
