//! Tokens. Keywords are all one class, and the parser tells them apart by their text.

mod shortcut;

use std::ops::Range;

use irtool_ir::SourcePos;
use logos::Logos;

use crate::ParseError;
use crate::ParseErrorKind;
pub(crate) use shortcut::plain_token;

/// The class of a token.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(skip br"[ \t\r\n\x00]+")]
pub(crate) enum Tok {
    /// A keyword. As in LLVM, `i32x` is `i32` and then `x`.
    #[regex(br"[a-hj-zA-Z_][a-zA-Z0-9_]*|i([a-zA-Z_][a-zA-Z0-9_]*)?")]
    Word,
    #[regex(br"i[0-9]+")]
    IntType,
    #[regex(br"b[0-9]+", priority = 10)]
    ByteType,
    /// `name:`, which starts a block or a field.
    #[regex(br"[-a-zA-Z$._0-9]+:")]
    #[regex(br#""[^"]*":"#)]
    Label,
    #[regex(br"-?[0-9]+")]
    Int,
    #[regex(br"[us]0x[0-9A-Fa-f]+", priority = 10)]
    HexInt,
    #[regex(br"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")]
    Float,
    #[regex(br"0x[KLMHR]?[0-9A-Fa-f]+")]
    HexFloat,
    /// The literals that LLVM 23 added: `f0x3C00`, `0x1.8p3`, `+inf`, `-qnan`, `+snan(0x1)`.
    #[regex(br"f0x[0-9A-Fa-f]+", priority = 10)]
    #[regex(br"[-+]?0x[0-9A-Fa-f]+\.[0-9A-Fa-f]*[pP][-+]?[0-9]+")]
    #[regex(br"[-+](inf|qnan|s?nan\(0x[0-9A-Fa-f]+\))")]
    NewFloat,
    #[regex(br#""[^"]*""#)]
    Str,
    #[regex(br#"%([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+|"[^"]*")"#)]
    Local,
    #[regex(br#"@([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+|"[^"]*")"#)]
    Global,
    #[regex(br#"\$([-a-zA-Z$._][-a-zA-Z$._0-9]*|"[^"]*")"#)]
    Comdat,
    /// `!12`
    #[regex(br"![0-9]+")]
    MdId,
    /// `!dbg` or `!DILocation`
    #[regex(br"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    MdName,
    /// `#12`
    #[regex(br"#[0-9]+")]
    Group,
    /// `#dbg_value`
    #[regex(br"#[a-z_]+")]
    Record,
    /// `^12`
    #[regex(br"\^[0-9]+")]
    Summary,
    #[token(b"!")]
    Bang,
    #[token(b"=")]
    Equal,
    #[token(b",")]
    Comma,
    #[token(b":")]
    Colon,
    #[token(b"*")]
    Star,
    #[token(b"|")]
    Pipe,
    #[token(b"...")]
    Ellipsis,
    #[token(b"(")]
    LParen,
    #[token(b")")]
    RParen,
    #[token(b"[")]
    LBracket,
    #[token(b"]")]
    RBracket,
    #[token(b"{")]
    LBrace,
    #[token(b"}")]
    RBrace,
    #[token(b"<")]
    Less,
    #[token(b">")]
    Greater,
    /// Skipped by [`any_token`], whose loop takes no stack however many there are in a row.
    #[token(b";", line_comment)]
    #[token(b"/*", block_comment)]
    Comment,
    Invalid,
    Eof,
}

fn line_comment(lexer: &mut logos::Lexer<'_, Tok>) {
    let rest = lexer.remainder();
    lexer.bump(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
}

fn block_comment(lexer: &mut logos::Lexer<'_, Tok>) -> bool {
    let rest = lexer.remainder();
    let end = memchr::memmem::find(rest, b"*/");
    lexer.bump(end.map_or(rest.len(), |end| end + 2));
    end.is_some()
}

impl Tok {
    /// What to call it after "expected".
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Word => "a keyword",
            Self::IntType => "an integer type",
            Self::ByteType => "a byte type",
            Self::Label => "a label",
            Self::Int | Self::HexInt => "an integer",
            Self::Float | Self::HexFloat | Self::NewFloat => "a floating-point number",
            Self::Str => "a string",
            Self::Local => "a local name",
            Self::Global => "a global name",
            Self::Comdat => "a comdat name",
            Self::MdId => "a metadata node",
            Self::MdName => "a metadata name",
            Self::Group => "an attribute group",
            Self::Record => "a debug record",
            Self::Summary => "a summary entry",
            Self::Bang => "`!`",
            Self::Equal => "`=`",
            Self::Comma => "`,`",
            Self::Colon => "`:`",
            Self::Star => "`*`",
            Self::Pipe => "`|`",
            Self::Ellipsis => "`...`",
            Self::LParen => "`(`",
            Self::RParen => "`)`",
            Self::LBracket => "`[`",
            Self::RBracket => "`]`",
            Self::LBrace => "`{`",
            Self::RBrace => "`}`",
            Self::Less => "`<`",
            Self::Greater => "`>`",
            Self::Comment | Self::Invalid => "a token",
            Self::Eof => "the end of the input",
        }
    }
}

/// A token, and the bytes that it covers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Tok,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Token {
    #[inline]
    pub(crate) fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub(crate) fn text(self, source: &[u8]) -> &[u8] {
        &source[self.span()]
    }

    #[inline]
    pub(crate) fn pos(self) -> SourcePos {
        SourcePos::new(self.start as usize)
    }

    #[cold]
    pub(crate) fn error(self, message: impl Into<String>) -> ParseError {
        ParseError::new(self.span(), message)
    }

    #[cold]
    pub(crate) fn type_error(self, error: irtool_ir::TypeError) -> ParseError {
        self.error(error.to_string()).of_kind(ParseErrorKind::Type)
    }
}

/// The first token from `offset` on, by the patterns of [`Tok`].
#[inline(never)]
pub(crate) fn any_token(source: &[u8], offset: usize) -> Token {
    let mut lexer = Tok::lexer(source);
    lexer.bump(offset);
    let (kind, span) = loop {
        match lexer.next() {
            Some(Ok(Tok::Comment)) => {}
            Some(kind) => break (kind.unwrap_or(Tok::Invalid), lexer.span()),
            None => break (Tok::Eof, source.len()..source.len()),
        }
    };
    Token { kind, start: span.start as u32, end: span.end as u32 }
}

/// The first token from `offset` on: `Eof` at the end.
pub(crate) fn token_at(source: &[u8], offset: u32) -> Token {
    plain_token(source, offset as usize).unwrap_or_else(|| any_token(source, offset as usize))
}

/// The tokens of a text from some offset on.
pub(crate) struct Lexer<'a> {
    source: &'a [u8],
    offset: u32,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(source: &'a [u8], offset: usize) -> Self {
        Self { source, offset: offset as u32 }
    }

    /// The next token: `Eof`, again and again, at the end.
    pub(crate) fn next_token(&mut self) -> Token {
        let token = token_at(self.source, self.offset);
        self.offset = token.end;
        token
    }

    /// The tokens before the end.
    pub(crate) fn tokens(mut self) -> impl Iterator<Item = Token> {
        std::iter::repeat_with(move || self.next_token()).take_while(|token| token.kind != Tok::Eof)
    }
}
