//! The small top-level entities: settings, comdats, summary entries and `uselistorder` directives.

use irtool_ir::{ComdatKind, DataLayout, LlvmVersion, Symbol, UseListOrder, Value};

use crate::cursor::Parser;
use crate::decode::Name;
use crate::error::Result;
use crate::lexer::{Tok, Token};
use crate::outline::Entity;
use crate::scope::{BlockPurpose, BlockUse};

const GUID_COMMENT: &[u8] = b" ; guid = ";

/// An entity that refers to no other.
pub(crate) enum Setting {
    SourceFilename(Vec<u8>),
    Triple(Vec<u8>),
    DataLayout(Box<DataLayout>),
    /// Lines, with their target features and CPU.
    Assembly(Vec<Vec<u8>>, [Symbol; 2]),
    Comdat(Token, Symbol, ComdatKind),
    Summary(Symbol),
}

impl Parser<'_> {
    /// Reads an entity with `rule`, which must take all of it.
    #[inline]
    pub(crate) fn whole<T>(&mut self, entity: Entity, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.seek(entity.start);
        let value = rule(self)?;
        self.expect_end(entity.end).map(|()| value)
    }

    /// Checks that the next token is the one that the outline took for the start of the next entity.
    #[inline]
    pub(crate) fn expect_end(&self, end: u32) -> Result<()> {
        if self.token.start == end { Ok(()) } else { Err(self.expected("a top-level entity")) }
    }

    pub(crate) fn setting(&mut self, end: u32) -> Result<Option<Setting>> {
        let first = self.token;
        Ok(Some(match first.kind {
            Tok::Comdat => {
                self.bump();
                self.expect(Tok::Equal)?;
                self.expect_word("comdat")?;
                let kind = self.expect_keyword("a comdat selection kind", ComdatKind::from_name)?;
                let Name::Text(name) = first.name(self.source)? else { return Err(first.error("expected a name")) };
                Setting::Comdat(first, self.ctx.symbol(name), kind)
            }
            Tok::Summary => self.summary_entry(end)?,
            _ if self.eat_word("source_filename") => Setting::SourceFilename(self.assigned_string()?),
            _ if self.eat_word("target") => self.target()?,
            _ if self.eat_word("module") => self.assembly()?,
            // No LLVM since 3.2 has given it a meaning.
            _ if self.eat_word("deplibs") => {
                self.expect(Tok::Equal)?;
                self.expect(Tok::LBracket)?;
                return self.list(Tok::RBracket, |p| p.string().map(drop)).map(|()| None);
            }
            _ => return Err(self.expected("a top-level entity")),
        }))
    }

    /// `asm "line"`, or `asm(target_cpu: "name") "line" "line"`
    fn assembly(&mut self) -> Result<Setting> {
        self.expect_word("asm")?;
        let (mut target, has_properties) = ([Symbol::EMPTY; 2], self.eat(Tok::LParen));
        if has_properties {
            self.list(Tok::RParen, |p| {
                let key =
                    p.eat_key(|word| [&b"target_features"[..], b"target_cpu"].iter().position(|&key| key == word))?;
                let key = key.ok_or_else(|| p.expected("`target_features:` or `target_cpu:`"))?;
                target[key] = p.string_symbol()?;
                Ok(())
            })?;
        }
        let mut lines = Vec::new();
        while lines.is_empty() || self.kind() == Tok::Str {
            lines.push(self.string()?.into_owned());
        }
        if has_properties || lines.len() > 1 {
            self.note_spelling(LlvmVersion::V23);
        }
        Ok(Setting::Assembly(lines, target))
    }

    fn assigned_string(&mut self) -> Result<Vec<u8>> {
        self.expect(Tok::Equal)?;
        Ok(self.string()?.into_owned())
    }

    fn target(&mut self) -> Result<Setting> {
        if self.eat_word("triple") {
            return self.assigned_string().map(Setting::Triple);
        }
        if !self.eat_word("datalayout") {
            return Err(self.expected("`triple` or `datalayout`"));
        }
        let string = self.peek();
        match String::from_utf8_lossy(&self.assigned_string()?).parse() {
            Ok(layout) => Ok(Setting::DataLayout(Box::new(layout))),
            Err(error) => Err(string.error(error.to_string())),
        }
    }

    /// `^0 = tag: (...)` or `^0 = tag: 1`, kept as text.
    fn summary_entry(&mut self, end: u32) -> Result<Setting> {
        let first = self.bump();
        self.expect(Tok::Equal)?;
        if self.eat(Tok::Word) {
            self.expect(Tok::Colon)?;
        } else {
            self.expect(Tok::Label)?;
        }
        if !self.eat(Tok::Int) {
            self.skip_brackets(end)?;
        }
        // LLVM follows an entry with a comment that gives the hash of its name.
        let span = self.since(first).span();
        let guid = self.source[span.end..].strip_prefix(GUID_COMMENT);
        let comment =
            guid.map_or(0, |rest| GUID_COMMENT.len() + rest.iter().take_while(|b| b.is_ascii_digit()).count());
        Ok(Setting::Summary(self.ctx.symbol(&self.source[span.start..span.end + comment])))
    }

    /// A `uselistorder` outside any function, or a `uselistorder_bb`, which has to wait for its block.
    pub(crate) fn module_use_list_order(&mut self) -> Result<Option<UseListOrder>> {
        let first = self.token;
        if self.eat_word("uselistorder") {
            let value = self.typed_constant()?;
            return self.use_list_order_of(value.into(), first).map(Some);
        }
        self.expect_word("uselistorder_bb")?;
        let (function, label) = self.function_and_block()?;
        let purpose = BlockPurpose::Order(self.permutation()?);
        self.deferred.blocks.push(BlockUse { function, label, purpose });
        Ok(None)
    }

    /// The rest of a `uselistorder` that starts at `first`.
    pub(crate) fn use_list_order_of(&mut self, value: Value, first: Token) -> Result<UseListOrder> {
        Ok(UseListOrder::new(value, None, &self.permutation()?, Some(first.pos())))
    }

    /// `, { 1, 0, 2 }`
    fn permutation(&mut self) -> Result<Vec<u32>> {
        self.expect(Tok::Comma)?;
        let first = self.expect(Tok::LBrace)?;
        let mut indexes = Vec::new();
        self.list(Tok::RBrace, |p| p.integer().map(|index| indexes.push(index)))?;
        let mut sorted = indexes.clone();
        sorted.sort_unstable();
        if sorted == indexes || !sorted.iter().copied().eq(0..indexes.len() as u32) {
            return Err(self.since(first).error("expected a permutation that changes the order of the uses"));
        }
        Ok(indexes)
    }
}
