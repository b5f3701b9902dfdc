//! Making a template of an instruction that has just been parsed.

use irtool_ir::{Attachment, Flags, Inst, Op, ValueKind};

use super::trie::MAX_HOLES;
use super::{Hole, NAMED, Part, Role, Template, Templates, UNNAMED};
use crate::cursor::Parser;
use crate::lexer::{Tok, Token};

/// A longer instruction is not likely to come again.
const LONGEST: usize = 512;
/// A trie of this many steps is dropped and learnt afresh, so that it stays in the processor's cache.
const MOST_STEPS: usize = 16_000;
/// Text that seldom repeats itself is not worth learning. This far ahead of the repeats, one line in `SAMPLED` is learnt.
const MOST_UNUSED: usize = 1000;
const SAMPLED: usize = 16;

impl Parser<'_> {
    /// Learns the instruction that was read from `first` on, if it can be a template.
    pub(in crate::body) fn learn(&mut self, templates: &mut Templates, inst: Inst, first: Token) {
        if templates.unused >= MOST_UNUSED {
            templates.skipped = (templates.skipped + 1) % SAMPLED;
            if templates.skipped != 0 {
                return;
            }
        }
        templates.unused = MOST_UNUSED.min(templates.unused + 1);
        if templates.trie.len() > MOST_STEPS {
            *templates = Templates { unused: templates.unused, ..Templates::default() };
        }
        let parts_before = templates.parts.len();
        if self.try_to_learn(templates, inst, first).is_none() {
            templates.parts.truncate(parts_before);
        }
    }

    fn try_to_learn(&mut self, templates: &mut Templates, inst: Inst, first: Token) -> Option<()> {
        let body = &self.locals.body;
        let (op, ty, flags) = (body.op(inst), body.inst_type(inst), body.flags(inst));
        let text = self.since(first).span();
        let end = text.end + [&b"\n"[..], b"\r\n"].iter().find(|end| self.source[text.end..].starts_with(end))?.len();
        // LLVM itself goes on to another line for optional clauses, and `musttail` depends on the caller.
        let is_unfit = op == Op::LandingPad || flags.contains(Flags::MUSTTAIL);
        if is_unfit || text.len() > LONGEST || self.locals.holes.0.len() > MAX_HOLES {
            return None;
        }
        self.locals.holes.0.sort_unstable_by_key(|hole| hole.token.start);
        let parts_start = templates.parts.len();
        self.push_operand_parts(&mut templates.parts, inst)?;
        self.push_metadata_parts(&mut templates.parts, inst)?;
        let (root, start) = if first.kind == Tok::Local { (NAMED, first.end as usize) } else { (UNNAMED, text.start) };
        let holes = self.locals.holes.0.iter().map(|hole| hole.token);
        templates.trie.insert(root, self.source, start..end, holes, templates.templates.len() as u32)?;
        templates.templates.push(Template { op, ty, flags, parts: parts_start..templates.parts.len() });
        Some(())
    }

    fn holes(&self) -> impl Iterator<Item = (u8, &Hole)> {
        (0..).zip(&self.locals.holes.0)
    }

    fn push_operand_parts(&self, parts: &mut Vec<Part>, inst: Inst) -> Option<()> {
        for (position, &operand) in self.locals.body.operands(inst).iter().enumerate() {
            let is_here =
                |hole: &Hole| !matches!(hole.role, Role::Location | Role::Attachment(_)) && hole.operand == position;
            parts.push(match (self.holes().find(|(_, hole)| is_here(hole)), operand.kind()) {
                (Some((index, hole)), _) => Part::Filled(index, hole.role),
                (None, ValueKind::Const(_) | ValueKind::String(_)) => Part::Fixed(operand),
                (None, ValueKind::Node(node)) if self.caches.empty_expression == Some(node) => Part::Fixed(operand),
                _ => return None,
            });
        }
        Some(())
    }

    /// The holes must give all the attachments, since a node that is written in place is a new one each time.
    fn push_metadata_parts(&self, parts: &mut Vec<Part>, inst: Inst) -> Option<()> {
        let (mut location, mut attachments) = (None, self.locals.body.attachments(inst));
        for (index, hole) in self.holes() {
            let token = Some(hole.token).filter(|token| token.kind == Tok::MdId);
            let node = || self.scope.nodes.get(token?.number(self.source).ok()?);
            match hole.role {
                Role::Location => location = Some(node()?),
                Role::Attachment(kind) => attachments = attachments.strip_prefix(&[Attachment::new(kind, node()?)])?,
                _ => continue,
            }
            parts.push(Part::Filled(index, hole.role));
        }
        (attachments.is_empty() && location == self.locals.body.location(inst)).then_some(())
    }
}
