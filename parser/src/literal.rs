//! The values of single tokens: strings, names and numbers.

use std::borrow::Cow;

use irtool_ir::{Align, ApInt, FloatKind, Symbol};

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

fn hex_digit(byte: u8) -> Option<u8> {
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

    /// The format that a float literal is written in, and its bits.
    pub(crate) fn float(self, source: &[u8]) -> Result<(FloatKind, u128)> {
        let text = self.text(source);
        let too_large = || self.error("this floating-point constant has too many digits");
        let hex = |digits: &[u8]| {
            let step = |value: u64, &byte| value.checked_mul(16).zip(hex_digit(byte)).map(|(v, d)| v | u64::from(d));
            digits.iter().try_fold(0, step).map(u128::from).ok_or_else(too_large)
        };
        Ok(match text {
            [b'0', b'x', b'H', digits @ ..] => (FloatKind::Half, hex(digits)? & 0xffff),
            [b'0', b'x', b'R', digits @ ..] => (FloatKind::BFloat, hex(digits)? & 0xffff),
            [b'0', b'x', b'K', digits @ ..] if digits.len() <= 20 => {
                let (high, low) = digits.split_at(digits.len().min(4));
                (FloatKind::X86Fp80, hex(high)? << 64 | hex(low)?)
            }
            [b'0', b'x', letter @ (b'L' | b'M'), digits @ ..] if digits.len() <= 32 => {
                let (low, high) = digits.split_at_checked(16).unwrap_or((&[], digits));
                (if *letter == b'L' { FloatKind::Fp128 } else { FloatKind::PpcFp128 }, hex(high)? << 64 | hex(low)?)
            }
            [b'0', b'x', digits @ ..] => (FloatKind::Double, hex(digits)?),
            _ => {
                let value: Option<f64> = str::from_utf8(text).ok().and_then(|text| text.parse().ok());
                (FloatKind::Double, value.ok_or_else(too_large)?.to_bits().into())
            }
        })
    }
}

impl<'a> Parser<'a> {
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
