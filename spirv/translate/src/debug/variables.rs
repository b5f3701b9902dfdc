//! Local and global variables.

use irtool_ir::dwarf::*;
use irtool_ir::{Field, GlobalId, IdMap, MdKind, MdNode};
use irtool_spirv::Id;

use super::emit::{Op, Operands};
use super::scopes::INTEL_MODULE;
use super::walk::Entry;
use super::{Describer, flags};

impl Describer<'_, '_> {
    pub(super) fn local_variable(&mut self, node: MdNode) -> Option<Entry> {
        let ctx = self.ctx;
        let argument = Some(node.number(ctx, Field::Arg) as u32).filter(|&number| number != 0);
        let operands = Operands::new().text(node.name(ctx)).id(self.type_id(node, Field::Type)).at(self.place(node));
        let operands = operands.id(self.parent(node)).number(flags::of(ctx, node)).numbers(argument);
        self.emit(Op::DebugLocalVariable, operands)
    }

    /// Notes where each global variable is kept. Returns the variables, each with its compile unit.
    pub(super) fn find_storage(
        &mut self,
        units: &[MdNode],
        ids: &IdMap<GlobalId, Option<Id>>,
    ) -> Vec<(MdNode, MdNode)> {
        let (ctx, dbg) = (self.ctx, self.ctx.find_symbol("dbg"));
        let listed = units.iter().flat_map(|&unit| {
            unit.list(ctx, Field::Globals).iter().filter_map(move |pair| Some((unit, pair.as_node()?, None)))
        });
        let attached =
            self.module.globals().iter().filter(|(_, global)| !global.is_function()).flat_map(|(id, global)| {
                let attachments = global.attachments().iter().filter(move |attachment| Some(attachment.kind()) == dbg);
                attachments.map(move |attachment| (units[0], attachment.node(), ids[id]))
            });
        let mut variables = Vec::new();
        for (unit, pair, id) in listed.chain(attached) {
            let Some(variable) = pair.node(ctx, Field::Var) else { continue };
            if id.is_some() || !self.storage.contains_key(&variable) {
                self.storage.insert(variable, (id, pair.node(ctx, Field::Expr)));
            }
            variables.push((unit, variable));
        }
        variables
    }

    /// Describes a global variable after the struct that it may be a static member of.
    pub(super) fn describe_global_variable(&mut self, variable: MdNode) {
        self.describe(variable.node(self.ctx, Field::Declaration).and_then(|member| member.scope(self.ctx)));
        self.describe(variable);
    }

    pub(super) fn global_variable(&mut self, node: MdNode) -> Option<Entry> {
        let ctx = self.ctx;
        let member = self.info.id_if(node.node(ctx, Field::Declaration), &[Op::DebugTypeMember]);
        let operands = Operands::new().text(node.name(ctx)).id(self.type_id(node, Field::Type)).at(self.place(node));
        let parent = self.info.id_if(node.scope(ctx), &[INTEL_MODULE]).or_else(|| self.parent(node));
        let operands = operands.id(parent).text(node.text(ctx, Field::LinkageName)).id(self.whereabouts(node));
        self.emit(Op::DebugGlobalVariable, operands.number(flags::of(ctx, node)).ids(member))
    }

    /// The `OpVariable` of a global variable, or the constant or the expression that it was reduced to.
    fn whereabouts(&mut self, variable: MdNode) -> Option<Id> {
        let (id, expression) = *self.storage.get(&variable)?;
        let expression = expression.filter(|node| node.kind(self.ctx) == MdKind::Expression);
        let operations = || expression.into_iter().flat_map(|node| node.operations(self.ctx));
        let codes: Vec<u32> = operations().map(|operation| operation.code()).take(4).collect();
        match codes[..] {
            // The second is how clang names an address space, which an `OpVariable` has anyway.
            [] | [DW_OP_constu, DW_OP_swap, DW_OP_xderef] => id.filter(|&id| self.writer.out.is_defined(id)),
            _ if id.is_some() => None,
            _ if self.set().is_200() => self.expression(expression?),
            [DW_OP_constu | DW_OP_consts, DW_OP_stack_value] => {
                let bits = *operations().next()?.arguments().first()?;
                Some(self.constant_of(variable.node(self.ctx, Field::Type), bits))
            }
            _ => None,
        }
    }
}
