//! The state of one thread's parser, and the steps that every rule is made of.

use irtool_ir::{Context, Globals, Metadata, Module, Type};

use crate::MAX_NESTING;
use crate::body::{Locals, Templates};
use crate::cache::Caches;
use crate::error::{ParseError, ParseErrorKind, Result, non_ascii, quote};
use crate::lexer::plain_token;
use crate::lexer::{Tok, Token, any_token, token_at};
use crate::scope::{Deferred, Scope};

/// Reads top-level entities, from wherever it is [sent](Self::seek). It only reads the module's tables, or adds to
/// its context, so several can work at once.
pub(crate) struct Parser<'a> {
    pub(crate) source: &'a [u8],
    /// The next token to be taken.
    pub(crate) token: Token,
    /// The end of the last token that was taken.
    taken_end: u32,
    depth: u32,
    pub(crate) ctx: &'a Context,
    pub(crate) globals: &'a Globals,
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) caches: Caches<'a>,
    pub(crate) locals: Locals<'a>,
    pub(crate) templates: Option<Templates>,
    pub(crate) deferred: Deferred,
    /// The operands of the metadata nodes that are being read, innermost last.
    pub(crate) md_operands: Vec<Metadata>,
    /// How deeply the last type that was read nests.
    pub(crate) type_height: u32,
    /// The bytes that type aliases have stood for so far.
    pub(crate) alias_bytes: usize,
}

impl<'a> Parser<'a> {
    /// A parser at the end of the text.
    pub(crate) fn new(source: &'a [u8], module: &'a Module, scope: &'a Scope<'a>) -> Self {
        Self {
            source,
            token: Token { kind: Tok::Eof, start: source.len() as u32, end: source.len() as u32 },
            taken_end: 0,
            depth: 0,
            ctx: module.context(),
            globals: module.globals(),
            scope,
            caches: Caches::default(),
            locals: Locals::default(),
            templates: scope.is_first_try.then(Templates::default),
            deferred: Deferred::default(),
            md_operands: Vec::new(),
            type_height: 0,
            alias_bytes: 0,
        }
    }

    /// Goes to the token at an offset.
    #[inline]
    pub(crate) fn seek(&mut self, offset: u32) {
        if self.token.start != offset {
            self.token.end = offset;
            self.advance();
        }
    }

    #[inline]
    pub(crate) fn kind(&self) -> Tok {
        self.token.kind
    }

    /// The whole text of the next token.
    #[inline]
    pub(crate) fn text(&self) -> &'a [u8] {
        self.token.text(self.source)
    }

    /// The text of the next token if it is a keyword, and otherwise nothing.
    #[inline]
    pub(crate) fn word(&self) -> &'a [u8] {
        if self.kind() == Tok::Word { self.text() } else { b"" }
    }

    /// The token after the next, which is lexed again when it is reached.
    pub(crate) fn peek(&self) -> Token {
        token_at(self.source, self.token.end)
    }

    /// Takes the next token.
    #[inline]
    pub(crate) fn bump(&mut self) -> Token {
        let token = self.token;
        self.advance();
        token
    }

    // Each step stores the token itself: one returned through memory stalls the load that follows.
    #[inline(never)]
    fn advance(&mut self) {
        self.taken_end = self.token.end;
        match plain_token(self.source, self.token.end as usize) {
            Some(token) => self.token = token,
            None => self.advance_to_any(),
        }
    }

    #[inline(never)]
    fn advance_to_any(&mut self) {
        self.token = any_token(self.source, self.token.end as usize);
    }

    /// One token that covers all that was taken from `first` on.
    #[inline]
    pub(crate) fn since(&self, first: Token) -> Token {
        Token { end: self.taken_end.max(first.end), ..first }
    }

    #[inline]
    pub(crate) fn eat(&mut self, kind: Tok) -> bool {
        let found = self.kind() == kind;
        if found {
            self.advance();
        }
        found
    }

    #[inline]
    pub(crate) fn expect(&mut self, kind: Tok) -> Result<Token> {
        if self.kind() == kind { Ok(self.bump()) } else { Err(self.expected(kind.description())) }
    }

    #[inline]
    pub(crate) fn is_word(&self, word: &str) -> bool {
        self.kind() == Tok::Word && self.text() == word.as_bytes()
    }

    #[inline]
    pub(crate) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.is_word(word);
        if found {
            self.advance();
        }
        found
    }

    #[inline]
    pub(crate) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// Takes a keyword that `lookup` knows.
    #[inline]
    pub(crate) fn keyword<T>(&mut self, lookup: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let found = (self.kind() == Tok::Word).then(|| lookup(self.text()))??;
        self.advance();
        Some(found)
    }

    #[inline]
    pub(crate) fn expect_keyword<T>(&mut self, what: &str, lookup: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
        self.keyword(lookup).ok_or_else(|| self.expected(what))
    }

    /// Reads any number of items with commas between them, and then `close`.
    #[inline]
    pub(crate) fn list(&mut self, close: Tok, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(Tok::Comma) {
                return if self.eat(close) { Ok(()) } else { Err(self.expected_comma_or(close)) };
            }
        }
    }

    /// Reads something between `(` and `)`.
    pub(crate) fn in_parens<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(Tok::LParen)?;
        let value = inner(self)?;
        self.expect(Tok::RParen)?;
        Ok(value)
    }

    /// Takes tokens until the bracket that is next has been closed, short of the offset `limit`.
    pub(crate) fn skip_brackets(&mut self, limit: u32) -> Result<()> {
        let mut open = 0usize;
        loop {
            match self.kind() {
                _ if self.token.start >= limit => return Err(self.expected("a closing bracket")),
                Tok::LParen | Tok::LBrace => open += 1,
                _ if open == 0 => return Err(self.expected("`(`")),
                Tok::RParen | Tok::RBrace => open -= 1,
                _ => {}
            }
            self.advance();
            if open == 0 {
                return Ok(());
            }
        }
    }

    /// Runs a rule that may lead back to itself, within the limit on nesting.
    #[inline]
    pub(crate) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_NESTING {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    #[cold]
    pub(crate) fn too_deep(&self) -> ParseError {
        self.token
            .error(format!("this nests more deeply than the limit of {MAX_NESTING} levels"))
            .of_kind(ParseErrorKind::Limit)
    }

    /// The error that the next token is not `what`.
    #[cold]
    pub(crate) fn expected(&self, what: &str) -> ParseError {
        let found = match (self.kind(), self.text()) {
            (Tok::Eof, _) => Tok::Eof.description().to_owned(),
            (Tok::Invalid, [b'"', ..] | [_, b'"', ..]) => "a string with no closing quote".to_owned(),
            (Tok::Invalid, [b'/', b'*', ..]) => "a comment with no end".to_owned(),
            (Tok::Invalid, _) if let Some(found) = non_ascii(&self.source[self.token.start as usize..]) => found,
            (_, text) => quote(text).to_string(),
        };
        self.token.error(format!("expected {what}, found {found}")).of_kind(ParseErrorKind::Syntax)
    }

    #[cold]
    fn expected_comma_or(&self, close: Tok) -> ParseError {
        self.expected(&format!("`,` or {}", close.description()))
    }

    /// The error that something, such as "value", has no definition.
    #[cold]
    pub(crate) fn undefined(&self, name: Token, what: &str) -> ParseError {
        name.error(format!("use of undefined {what} {}", quote(name.text(self.source))))
            .of_kind(ParseErrorKind::Undefined)
    }

    /// The error that a value is used with a type other than its own.
    #[cold]
    pub(crate) fn mismatch(&self, value: Token, wanted: Type, found: Type) -> ParseError {
        let (text, wanted, found) = (quote(value.text(self.source)), wanted.display(self.ctx), found.display(self.ctx));
        value
            .error(format!("expected a value of type `{wanted}`, found {text} of type `{found}`"))
            .of_kind(ParseErrorKind::Type)
    }
}

/// The error that something, such as "value", is defined twice.
#[cold]
pub(crate) fn redefinition(source: &[u8], name: Token, what: &str) -> ParseError {
    name.error(format!("redefinition of {what} {}", quote(name.text(source)))).of_kind(ParseErrorKind::Redefinition)
}
