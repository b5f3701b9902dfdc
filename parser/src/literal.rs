//! The values of single tokens: strings, names and integers.

use std::borrow::Cow;

use irtool_ir::{Align, ApInt, LlvmVersion, Symbol};

use crate::MAX_INT_DIGITS;
use crate::cursor::Parser;
use crate::error::Result;
use crate::lexer::{Tok, Token};
use crate::scan::leading_number;

/// What a value, a block, a type or a global is called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Name<'a> {
    Number(u32),
    Text(Cow<'a, [u8]>),
}

/// The value of some decimal digits, if there are too few to overflow.
#[inline]
fn short_decimal(digits: &[u8]) -> Option<u64> {
    (digits.len() <= 18).then(|| digits.iter().fold(0, |value, digit| value * 10 + u64::from(digit & 15)))
}

/// The value of some decimal digits, if it fits.
#[inline]
pub(crate) fn decimal_u32(digits: &[u8]) -> Option<u32> {
    short_decimal(digits)?.try_into().ok()
}

/// The value of the text of an [`Tok::Int`], if it is short.
#[inline]
pub(crate) fn short_integer(text: &[u8]) -> Option<i64> {
    match text {
        [b'-', digits @ ..] => short_decimal(digits).map(|value| -(value as i64)),
        digits => short_decimal(digits).map(|value| value as i64),
    }
}

pub(crate) fn hex_digit(byte: u8) -> Option<u8> {
    char::from(byte).to_digit(16).map(|digit| digit as u8)
}

/// Replaces `\\` and `\` with two hexadecimal digits. Any other backslash stands for itself.
#[inline]
pub(crate) fn unescape(text: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\\', text).is_none() {
        return Cow::Borrowed(text);
    }
    let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text);
    loop {
        let (byte, len) = match *rest {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => hex_digit(high).zip(hex_digit(low)).map_or((b'\\', 1), |(h, l)| (h << 4 | l, 3)),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[len..];
    }
}

impl Token {
    /// The name in a label, or after a sigil.
    #[inline]
    pub(crate) fn name(self, source: &[u8]) -> Result<Name<'_>> {
        let text = self.text(source);
        let text = if self.kind == Tok::Label { &text[..text.len() - 1] } else { &text[1..] };
        match text {
            [b'0'..=b'9', rest @ ..] if self.kind != Tok::Label || rest.iter().all(u8::is_ascii_digit) => {
                decimal_u32(text).map(Name::Number).ok_or_else(|| self.error("this number is too large"))
            }
            [b'"', quoted @ .., b'"'] => match unescape(quoted) {
                name if name.contains(&0) => Err(self.error("a name cannot hold a zero byte")),
                name => Ok(Name::Text(name)),
            },
            _ => Ok(Name::Text(Cow::Borrowed(text))),
        }
    }

    /// The number after a sigil.
    #[inline]
    pub(crate) fn number(self, source: &[u8]) -> Result<u32> {
        let short = leading_number(source, self.start as usize + 1).map(|(number, _)| number);
        short.or_else(|| decimal_u32(&self.text(source)[1..])).ok_or_else(|| self.error("this number is too large"))
    }
}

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
            return Err(token.error(format!("this integer is longer than the limit of {MAX_INT_DIGITS} digits")));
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
