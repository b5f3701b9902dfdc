//! What the text of one token stands for: a name, a number or some bytes.

use std::borrow::Cow;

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
