//! Making instructions from templates.

use irtool_ir::{Attachment, Block, MdNode, SourcePos, Type, Value};
use smallvec::SmallVec;

use super::trie::{Capture, MAX_HOLES};
use super::{NAMED, Part, Role, Templates, UNNAMED};
use crate::cursor::Parser;
use crate::decode::Name;
use crate::error::Result;
use crate::lexer::{Tok, token_at};

impl Parser<'_> {
    /// Adds instructions to `block` for as long as they fit templates. Returns whether a terminator was among them.
    pub(in crate::body) fn replay(&mut self, templates: &mut Templates, block: Block) -> Result<bool> {
        let (source, mut start) = (self.source, self.token.start as usize);
        let mut captures = [Capture::default(); MAX_HOLES];
        let is_terminated = loop {
            let name = (source.get(start) == Some(&b'%')).then(|| Capture::at(source, start)).flatten();
            let (root, rest) = name.map_or((UNNAMED, start), |name| (NAMED, name.end as usize));
            let Some((index, end)) = templates.trie.find(root, source, rest, &mut captures) else { break false };
            let template = &templates.templates[index as usize];
            let (mut location, mut attachments) = (None, SmallVec::<[Attachment; 4]>::new());
            let is_filled = templates.parts[template.parts.clone()]
                .iter()
                .all(|&part| self.fill(part, &captures, &mut location, &mut attachments).is_some());
            if !is_filled {
                self.locals.operands.clear();
                break false;
            }
            templates.unused = templates.unused.saturating_sub(1);
            let inst = self.locals.append_inst(block, template.op, template.ty);
            let body = &mut self.locals.body;
            body.set_flags(inst, template.flags);
            body.set_pos(inst, Some(SourcePos::new(start)));
            body.set_location(inst, location);
            if !attachments.is_empty() {
                body.set_attachments(inst, &attachments);
            }
            match name {
                Some(name @ Capture { number: Some(number), .. }) => {
                    self.define_value(Some(Name::Number(number)), name.token(Tok::Local), inst.into(), template.ty)?;
                }
                None if template.ty == Type::VOID => {}
                _ => self.define_result(name, start, inst.into(), template.ty)?,
            }
            start = end + source[end..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            if template.op.is_terminator() {
                break true;
            }
        };
        self.seek(start as u32);
        Ok(is_terminated)
    }

    /// Adds one part to the instruction. Gives nothing if a name does not fit, which is left to the parser proper.
    #[inline(always)]
    fn fill(
        &mut self,
        part: Part,
        captures: &[Capture; MAX_HOLES],
        location: &mut Option<MdNode>,
        attachments: &mut SmallVec<[Attachment; 4]>,
    ) -> Option<()> {
        let operand = match part {
            Part::Fixed(value) => value,
            Part::Filled(index, role) => {
                let capture = &captures[usize::from(index) % MAX_HOLES];
                let node = || self.scope.nodes.get(capture.number?);
                match role {
                    Role::Local(ty) => self.filled_local(capture, ty)?,
                    Role::WrappedLocal(ty) => {
                        let value = self.filled_local(capture, ty)?;
                        self.locals.wrap(&[value], false)
                    }
                    Role::Global(ty) => {
                        let name = capture.token(Tok::Global).name(self.source).ok()?;
                        self.scope.globals.get(&name).filter(|address| address.ty == ty)?.value.into()
                    }
                    Role::Node => node()?.into(),
                    Role::Location => return node().map(|node| *location = Some(node)),
                    Role::Attachment(kind) => return node().map(|node| attachments.push(Attachment::new(kind, node))),
                }
            }
        };
        self.locals.operands.push(operand);
        Some(())
    }

    #[inline(always)]
    fn filled_local(&mut self, capture: &Capture, ty: Type) -> Option<Value> {
        let value = match capture.number.and_then(|number| self.locals.defined(number, ty)) {
            Some(value) => value,
            None => self.local(capture.token(Tok::Local), ty).ok()?,
        };
        // The typing rules want a block, and not any value of type `label`.
        (ty != Type::LABEL || value.as_block().is_some()).then_some(value)
    }

    #[inline(never)]
    fn define_result(&mut self, name: Option<Capture>, start: usize, value: Value, ty: Type) -> Result<()> {
        let token = name.map_or_else(|| token_at(self.source, start as u32), |name| name.token(Tok::Local));
        self.define_value(name.map(|_| token.name(self.source)).transpose()?, token, value, ty)
    }
}
