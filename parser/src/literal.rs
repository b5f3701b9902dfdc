//! Reading strings, integers and alignments.

use std::borrow::Cow;

use irtool_ir::{Align, ApInt, LlvmVersion, Symbol};

use crate::MAX_INT_DIGITS;
use crate::cursor::Parser;
use crate::decode::{short_integer, unescape};
use crate::error::{ParseErrorKind, Result};
use crate::lexer::Tok;

impl<'a> Parser<'a> {
    /// Notes that no LLVM before `version` reads a spelling which the module will not show.
    #[inline]
    pub(crate) fn note_spelling(&mut self, version: LlvmVersion) {
        self.deferred.spelling = self.deferred.spelling.max(version);
    }

    /// The bytes of a quoted string.
    #[inline]
    pub(crate) fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        let text = self.expect(Tok::Str)?.text(self.source);
        Ok(unescape(&text[1..text.len() - 1]))
    }

    pub(crate) fn string_symbol(&mut self) -> Result<Symbol> {
        let text = self.string()?;
        Ok(self.unescaped_symbol(text))
    }

    #[inline]
    pub(crate) fn unescaped_symbol(&mut self, text: Cow<'a, [u8]>) -> Symbol {
        match text {
            Cow::Borrowed(text) => self.symbol(text),
            Cow::Owned(text) => self.ctx.symbol(text),
        }
    }

    #[inline]
    pub(crate) fn symbol(&mut self, text: &'a [u8]) -> Symbol {
        self.caches.symbols.get_or(text, || self.ctx.symbol(text))
    }

    /// An integer that fits `T`.
    #[inline]
    pub(crate) fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let token = self.token;
        let value = match (token.kind == Tok::Int).then(|| short_integer(self.text())).flatten() {
            Some(value) => {
                self.bump();
                Some(value.into())
            }
            None => self.wide_integer()?.to_i128(),
        };
        value.and_then(|value| T::try_from(value).ok()).ok_or_else(|| token.error("this number is out of range"))
    }

    /// An integer of any size, in a width that holds it as a signed number.
    pub(crate) fn wide_integer(&mut self) -> Result<ApInt> {
        let (token, text) = (self.token, self.text());
        let (digits, radix) = match token.kind {
            Tok::Int => (text, 10),
            Tok::HexInt => (&text[3..], 16),
            _ => return Err(self.expected("an integer")),
        };
        if digits.len() > MAX_INT_DIGITS {
            return Err(token
                .error(format!("this integer is longer than the limit of {MAX_INT_DIGITS} digits"))
                .of_kind(ParseErrorKind::Limit));
        }
        self.bump();
        let width = (4 * digits.len() as u32 + 1).max(128);
        let value = ApInt::parse(width, digits, radix).ok_or_else(|| token.error("this is not an integer"))?;
        Ok(match text[0] {
            // The highest bit that is set is the sign.
            b's' if !value.is_zero() => value.sext_or_trunc(width - value.leading_zeros()).sext_or_trunc(width),
            _ => value,
        })
    }

    /// The number of an alignment.
    #[inline]
    pub(crate) fn alignment(&mut self) -> Result<Align> {
        let token = self.token;
        match Align::new(self.integer()?) {
            Some(align) if align.bytes() <= 1 << 32 => Ok(align),
            Some(_) => Err(token.error("an alignment cannot be more than 2^32")),
            None => Err(token.error("an alignment must be a power of two")),
        }
    }
}
