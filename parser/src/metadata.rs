//! Metadata nodes and their operands.

mod fields;

use irtool_ir::dwarf::{ENCODINGS, OPERATIONS};
use irtool_ir::{MdData, MdKind, Metadata};

use crate::cursor::Parser;
use crate::error::Result;
use crate::lexer::Tok;

impl Parser<'_> {
    /// `!{...}` or `!DIKind(...)`, after any `distinct`.
    pub(crate) fn node_data(&mut self, distinct: bool) -> Result<MdData> {
        let start = self.token;
        let kind = match start.kind {
            Tok::Bang => Some(MdKind::Tuple),
            Tok::MdName => MdKind::from_name(&self.text()[1..]),
            _ => None,
        };
        let Some(kind) = kind else { return Err(self.expected("a metadata node")) };
        self.bump();

        // Nodes nest, so the operands of those that are being read are kept on one stack.
        let base = self.md_operands.len();
        match kind {
            MdKind::Tuple => self.push_tuple_operands()?,
            MdKind::Expression => self.push_expression_elements()?,
            _ => self.push_fields(kind)?,
        }
        let mut data = MdData::new(kind, &self.md_operands[base..]);
        self.md_operands.truncate(base);
        data.set_distinct(distinct).set_pos(Some(start.pos()));
        match fields::conflict(self.ctx, &data) {
            Some(message) => Err(start.error(message.to_owned())),
            None => Ok(data),
        }
    }

    /// `!0`, `!"text"`, a node, or a typed constant.
    #[inline]
    pub(crate) fn metadata_operand(&mut self) -> Result<Metadata> {
        match self.kind() {
            Tok::Bang if self.peek().kind == Tok::Str => {
                self.bump();
                Ok(self.string_symbol()?.into())
            }
            Tok::MdId | Tok::MdName | Tok::Bang => Ok(self.node()?.into()),
            _ => Ok(self.typed_constant()?.into()),
        }
    }

    #[inline]
    fn operand_or_null(&mut self) -> Result<Metadata> {
        if self.eat_word("null") { Ok(Metadata::NULL) } else { self.metadata_operand() }
    }

    /// `{operands}`
    fn push_tuple_operands(&mut self) -> Result<()> {
        self.expect(Tok::LBrace)?;
        self.list(Tok::RBrace, |parser| {
            let operand = parser.operand_or_null()?;
            parser.md_operands.push(operand);
            Ok(())
        })
    }

    /// `(DW_OP_constu, 4)`
    fn push_expression_elements(&mut self) -> Result<()> {
        self.expect(Tok::LParen)?;
        self.list(Tok::RParen, |parser| {
            let element = match parser.kind() {
                Tok::Word => {
                    let code = parser.keyword(|word| OPERATIONS.value(word).or_else(|| ENCODINGS.value(word)));
                    code.ok_or_else(|| parser.expected("a DWARF operation"))?.into()
                }
                _ => parser.number_in(0, u64::MAX)?,
            };
            parser.md_operands.push(Metadata::int(parser.ctx, element));
            Ok(())
        })
    }
}
