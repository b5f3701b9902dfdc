//! Metadata nodes, and their numbers.

use super::Writer;
use crate::dwarf::{DW_OP_LLVM_convert, ENCODINGS, OPERATIONS};
use crate::{Context, FlagNames, Form, IdMap, MdData, MdKind, MdNode, Metadata, MetadataKind, Symbol, Vocabulary};

/// The number of each node that has a line of its own, which every node but an expression does.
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
                let data = node.data(ctx);
                if data.kind() != MdKind::Expression {
                    self.numbers[node] = Some(self.order.len() as u32);
                    self.order.push(node);
                    self.stack.extend(data.references().rev().filter(|&node| self.numbers[node].is_none()));
                }
            }
            next = self.stack.pop();
        }
    }
}

impl Writer<'_> {
    /// A reference to a node.
    #[inline]
    pub(super) fn node(&mut self, node: MdNode) -> &mut Self {
        match self.slots.nodes.numbers[node] {
            Some(number) => self.text("!").int(number),
            None if node.kind(self.ctx) == MdKind::Expression => self.debug_expression(node),
            None => self.text("!").int(node.index()),
        }
    }

    /// `!0 = ...` and the end of the line.
    pub(super) fn node_definition(&mut self, node: MdNode) -> &mut Self {
        let data = node.data(self.ctx);
        self.node(node).text(" = ").text_if(data.is_distinct(), "distinct ").text("!");
        match data.kind() {
            MdKind::Tuple => self.tuple(data.operands()).text("\n"),
            kind => self.text(kind.name()).text("(").fields(data).text(")\n"),
        }
    }

    fn tuple(&mut self, operands: &[Metadata]) -> &mut Self {
        self.text("{").list(operands.iter().copied(), Self::metadata).text("}")
    }

    #[inline]
    fn metadata(&mut self, operand: Metadata) -> &mut Self {
        match operand.kind() {
            MetadataKind::Node(node) => self.node(node),
            MetadataKind::String(text) => self.text("!").string(text),
            MetadataKind::Const(constant) if !self.names_removed_global(constant) => self.typed_constant(constant),
            MetadataKind::Int(value) => self.int(value),
            MetadataKind::WideInt(value) => self.constant(value),
            _ => self.text("null"),
        }
    }

    /// The fields that were written, and those that must be.
    fn fields(&mut self, data: &MdData) -> &mut Self {
        let mut is_first = true;
        for (position, spec) in data.kind().fields().iter().enumerate() {
            let value = data.operands().get(position).copied().unwrap_or_default();
            if value == Metadata::ABSENT && !spec.is_required() {
                continue;
            }
            self.text_if(!std::mem::take(&mut is_first), ", ").text(spec.field().name()).text(": ");
            let number = || value.as_u64(self.ctx).unwrap_or(0);
            match spec.form() {
                Form::String => self.string(value.as_string().unwrap_or(Symbol::EMPTY)),
                Form::Bool => self.text(if number() == 0 { "false" } else { "true" }),
                Form::Word(vocabulary) => self.named_number(vocabulary, number()),
                Form::Flags(names) => self.debug_flags(names, number()),
                Form::Rest => self.tuple(&data.operands()[position..]),
                Form::Number { .. } | Form::BigNumber if value == Metadata::ABSENT => self.text("0"),
                Form::Number { .. } | Form::BigNumber | Form::NumberOrMetadata { .. } | Form::Metadata => {
                    self.metadata(value)
                }
            };
        }
        self
    }

    fn named_number(&mut self, vocabulary: &Vocabulary, value: u64) -> &mut Self {
        match vocabulary.word(value) {
            Some(word) => self.text(word),
            None => self.int(value),
        }
    }

    fn debug_flags(&mut self, names: &FlagNames, bits: u64) -> &mut Self {
        let mut separator = "";
        let unnamed = names.split(bits, |name| {
            self.text(separator).text(name);
            separator = " | ";
        });
        if unnamed != 0 || bits == 0 { self.text(separator).int(unnamed) } else { self }
    }

    /// An expression that is not valid is written as bare numbers.
    fn debug_expression(&mut self, node: MdNode) -> &mut Self {
        let ctx = self.ctx;
        let elements = node.operands(ctx);
        self.text("!DIExpression(");
        if elements.is_empty() || !node.is_valid_expression(ctx) {
            return self.list(elements, |out, element| out.int(element.as_u64(ctx).unwrap_or(0))).text(")");
        }
        self.list(node.operations(ctx), |out, operation| {
            out.named_number(&OPERATIONS, operation.number());
            for (position, &argument) in operation.arguments().iter().enumerate() {
                match (operation.code() == DW_OP_LLVM_convert, position) {
                    (true, 1) => out.text(", ").named_number(&ENCODINGS, argument),
                    _ => out.text(", ").int(argument),
                };
            }
            out
        })
        .text(")")
    }
}
