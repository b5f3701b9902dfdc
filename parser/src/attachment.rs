//! How metadata nodes are numbered, named and attached. What is inside a node is read in `metadata`.

use irtool_ir::{Attachment, MdKind, MdNode, Symbol};

use crate::cursor::Parser;
use crate::decode::{decimal_u32, unescape};
use crate::error::Result;
use crate::lexer::{Tok, Token, token_at};
use crate::scan::leading_number;

/// The number of the node whose definition is at `start`. If it has none, reading the definition will say why.
#[inline]
pub(crate) fn defined_number(source: &[u8], start: u32) -> Option<(u32, Token)> {
    if let Some((number, end)) = leading_number(source, start as usize + 1) {
        return Some((number, Token { kind: Tok::MdId, start, end: end as u32 }));
    }
    let token = token_at(source, start + 1);
    (token.kind == Tok::Int).then_some((decimal_u32(token.text(source))?, Token { start, ..token }))
}

impl Parser<'_> {
    /// `!N`, or a node written in place.
    #[inline]
    pub(crate) fn node(&mut self) -> Result<MdNode> {
        if self.kind() == Tok::MdId { self.numbered_node() } else { self.other_node() }
    }

    fn other_node(&mut self) -> Result<MdNode> {
        match self.kind() {
            Tok::Bang if self.peek().kind == Tok::Int => self.numbered_node(),
            Tok::Bang | Tok::MdName => {
                let data = self.nested(|p| p.node_data(false))?;
                // Most debug records have an empty expression, and one node serves them all.
                Ok(match data.kind() == MdKind::Expression && data.operands().is_empty() {
                    true => *self.caches.empty_expression.get_or_insert_with(|| self.ctx.add_node(data)),
                    false => self.ctx.add_node(data),
                })
            }
            _ => Err(self.expected("a metadata node")),
        }
    }

    /// `!N`, which may have spaces after the `!`.
    #[inline]
    fn numbered_node(&mut self) -> Result<MdNode> {
        let first = self.bump();
        let number = if first.kind == Tok::MdId { first.number(self.source)? } else { self.integer()? };
        self.scope.nodes.get(number).ok_or_else(|| self.undefined(self.since(first), "metadata"))
    }

    /// `!N = ...`
    pub(crate) fn node_definition(&mut self) -> Result<()> {
        let node = self.numbered_node()?;
        self.expect(Tok::Equal)?;
        let distinct = self.eat_word("distinct");
        if !matches!(self.kind(), Tok::Bang | Tok::MdName) {
            return Err(self.expected("`!{` or a specialised metadata node"));
        }
        self.md_operands.clear();
        let data = self.node_data(distinct)?;
        self.ctx.define_node(node, data).map_err(|error| self.token.error(error.message().to_owned()))
    }

    /// The text of a `!name`.
    pub(crate) fn metadata_name(&mut self) -> Result<Symbol> {
        let name = unescape(&self.expect(Tok::MdName)?.text(self.source)[1..]);
        Ok(self.unescaped_symbol(name))
    }

    /// `!name = !{!0, !1}`
    pub(crate) fn named_metadata(&mut self) -> Result<(Symbol, Vec<MdNode>)> {
        let (name, mut nodes) = (self.metadata_name()?, Vec::new());
        for kind in [Tok::Equal, Tok::Bang, Tok::LBrace] {
            self.expect(kind)?;
        }
        self.list(Tok::RBrace, |p| {
            nodes.push(match p.kind() {
                Tok::MdId | Tok::Bang => p.numbered_node()?,
                _ if p.text() == b"!DIExpression" => p.node()?,
                _ => return Err(p.expected("a numbered metadata node")),
            });
            Ok(())
        })?;
        Ok((name, nodes))
    }

    /// `!kind !node`
    #[inline]
    pub(crate) fn attachment(&mut self) -> Result<Attachment> {
        Ok(Attachment::new(self.metadata_name()?, self.node()?))
    }

    /// Steps over attachments, short of the offset `limit`.
    pub(crate) fn skip_attachments(&mut self, limit: u32) -> Result<()> {
        while self.eat(Tok::MdName) {
            if self.eat(Tok::MdId) {
                continue;
            }
            if !self.eat(Tok::Bang) && !self.eat(Tok::MdName) {
                return Err(self.expected("a metadata node"));
            }
            if !self.eat(Tok::Int) {
                self.skip_brackets(limit)?;
            }
        }
        Ok(())
    }
}
