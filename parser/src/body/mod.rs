//! The body of a function: its blocks, and what surrounds each instruction.

mod call;
mod control;
mod instruction;
mod locals;
mod memory;
mod operand;
mod template;

use irtool_ir::{Attachment, Block, Body, DebugRecordKind, Flags, Inst, MdNode, Op, Type, result_type};
use smallvec::SmallVec;

use crate::cursor::Parser;
use crate::error::Result;
use crate::lexer::{Tok, Token};
pub(crate) use locals::Locals;
use template::Role;
pub(crate) use template::Templates;

/// An instruction but for its operands, which are gathered in [`Locals`].
struct Operation {
    op: Op,
    flags: Flags,
    /// The type of the result, if the text spells it out.
    stated: Type,
}

impl Operation {
    #[inline]
    fn new(op: Op, flags: Flags, stated: Type) -> Self {
        Self { op, flags, stated }
    }
}

impl From<Op> for Operation {
    #[inline]
    fn from(op: Op) -> Self {
        Self::new(op, Flags::empty(), Type::VOID)
    }
}

impl Parser<'_> {
    /// `{ ... }`, up to the offset `end`, for a function of type `ty` whose parameters have these names.
    pub(crate) fn body(&mut self, ty: Type, params: &[Token], end: u32) -> Result<Box<Body>> {
        self.begin_function(ty, params, end)?;
        self.expect(Tok::LBrace)?;
        let mut templates = self.templates.take();
        let blocks = self.blocks(templates.as_mut());
        self.templates = templates;
        blocks?;
        while !self.eat(Tok::RBrace) {
            let first = self.token;
            self.expect_word("uselistorder")?;
            let ty = self.ty()?;
            let value = self.value(ty)?;
            let order = self.use_list_order_of(value, first)?;
            self.locals.body.use_list_orders_mut().push(order);
        }
        self.end_function()
    }

    fn blocks(&mut self, mut templates: Option<&mut Templates>) -> Result<()> {
        loop {
            self.block(templates.as_deref_mut())?;
            if self.kind() == Tok::RBrace || self.is_word("uselistorder") {
                return Ok(());
            }
        }
    }

    fn block(&mut self, mut templates: Option<&mut Templates>) -> Result<()> {
        let first = self.token;
        let name = self.eat(Tok::Label).then(|| first.name(self.source)).transpose()?;
        let block = self.define_block(name, first)?;
        loop {
            if let Some(templates) = &mut templates
                && self.replay(templates, block)?
            {
                return Ok(());
            }
            let first = self.token;
            self.locals.holes.clear();
            let inst = if first.kind == Tok::Record { self.debug_record(block)? } else { self.instruction(block)? };
            if let Some(templates) = &mut templates {
                self.learn(templates, inst, first);
            }
            if self.locals.body.op(inst).is_terminator() {
                return Ok(());
            }
        }
    }

    fn instruction(&mut self, block: Block) -> Result<Inst> {
        let first = self.token;
        let name =
            if self.eat(Tok::Local) { Some(self.expect(Tok::Equal).and(first.name(self.source))?) } else { None };
        let opcode = self.token;
        let operation = self.operation()?;
        let (inst, ty) = self.append(block, operation, first, opcode)?;
        if self.locals.at_attachments || self.kind() == Tok::Comma {
            self.attachments(inst)?;
        }
        match name {
            None if ty == Type::VOID => {}
            Some(_) if ty == Type::VOID => return Err(first.error("an instruction with no result cannot have a name")),
            name => self.define_value(name, first, inst.into(), ty)?,
        }
        Ok(inst)
    }

    /// Checks the operands that were gathered, and adds the instruction that starts at `first`.
    fn append(&mut self, block: Block, operation: Operation, first: Token, opcode: Token) -> Result<(Inst, Type)> {
        let (Operation { op, flags, stated }, locals) = (operation, &mut self.locals);
        let ty = result_type(self.ctx, op, stated, &locals.operands, |index| locals.operand_types[index]);
        let ty = ty.map_err(|error| opcode.type_error(error))?;
        let inst = locals.append_inst(block, op, ty);
        locals.operand_types.clear();
        locals.body.set_flags(inst, flags);
        locals.body.set_pos(inst, Some(first.pos()));
        Ok((inst, ty))
    }

    /// Notes that the next token, if it is of this kind, names the next operand or an attachment.
    #[inline]
    fn note_hole(&mut self, kind: Tok, role: Role) {
        if self.kind() == kind {
            self.locals.holes.note(self.token, role, self.locals.operands.len());
        }
    }

    /// A node that is noted however it is written, since a later one may override an earlier.
    #[inline]
    fn attached_node(&mut self, role: Role) -> Result<MdNode> {
        self.note_hole(self.kind(), role);
        self.node()
    }

    /// Takes a comma, and tells whether more of the instruction follows it, and not its attachments.
    #[inline]
    fn more(&mut self) -> bool {
        let has_comma = self.eat(Tok::Comma);
        self.locals.at_attachments |= has_comma && self.kind() == Tok::MdName;
        has_comma && !self.locals.at_attachments
    }

    #[inline(never)]
    fn attachments(&mut self, inst: Inst) -> Result<()> {
        let mut attachments = SmallVec::<[Attachment; 4]>::new();
        while std::mem::take(&mut self.locals.at_attachments) || self.eat(Tok::Comma) {
            if self.text() == b"!dbg" {
                self.bump();
                let location = self.attached_node(Role::Location)?;
                self.locals.body.set_location(inst, Some(location));
            } else {
                let kind = self.metadata_name()?;
                attachments.push(Attachment::new(kind, self.attached_node(Role::Attachment(kind))?));
            }
        }
        if attachments.len() > 1 {
            // Of two of one kind, the later stays.
            let mut seen = rustc_hash::FxHashSet::default();
            let has_twins = attachments.len() > 8
                || (1..attachments.len()).any(|i| attachments[..i].iter().any(|a| a.kind() == attachments[i].kind()));
            if has_twins {
                attachments.reverse();
                attachments.retain(|attachment| seen.insert(attachment.kind()));
                attachments.reverse();
            }
        }
        if !attachments.is_empty() {
            self.locals.body.set_attachments(inst, &attachments);
        }
        Ok(())
    }

    /// `#dbg_value(...)` and its like, whose last operand is a location.
    fn debug_record(&mut self, block: Block) -> Result<Inst> {
        let kind = DebugRecordKind::from_name(self.text()).ok_or_else(|| self.expected("a debug record"))?;
        let first = self.bump();
        // Whether each operand can be any metadata, and not just a node.
        let operands: &[bool] = match kind {
            DebugRecordKind::Label => &[false],
            DebugRecordKind::Assign => &[true, false, false, false, true, false],
            _ => &[true, false, false],
        };
        self.expect(Tok::LParen)?;
        for &is_any in operands {
            let operand = if is_any { self.metadata_value()? } else { self.node_value()? };
            self.locals.push(operand, Type::METADATA);
            self.expect(Tok::Comma)?;
        }
        let location = self.attached_node(Role::Location)?;
        self.expect(Tok::RParen)?;
        let (inst, _) = self.append(block, Op::DebugRecord(kind).into(), first, first)?;
        self.locals.body.set_location(inst, Some(location));
        Ok(inst)
    }
}
