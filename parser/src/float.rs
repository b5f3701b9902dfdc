//! Floating-point literals.
//!
//! Up to LLVM 22 a literal is the bits of its type's format, or a double that the type holds exactly. LLVM 23 rounds
//! a number to its type, and has more forms.

use irtool_ir::{Const, ConstKind, FloatKind, LlvmVersion, Type};

use crate::MAX_INT_DIGITS;
use crate::cursor::Parser;
use crate::decode::hex_digit;
use crate::error::{ParseErrorKind, Result};
use crate::lexer::{Tok, Token};

impl Parser<'_> {
    pub(crate) fn float_constant(&mut self, ty: Type) -> Result<Const> {
        let (ctx, token) = (self.ctx, self.bump());
        let kind = ty.float_kind().ok_or_else(|| self.not_of_type(token, ty))?;
        let bits = match (token.kind != Tok::NewFloat).then(|| token.float(self.source)).transpose()? {
            Some((written, bits)) if written == kind => bits,
            Some((FloatKind::Double, bits)) if kind.bits() < 64 => {
                match kind.bits_from_f64(f64::from_bits(bits as u64)) {
                    (bits, true) => bits,
                    _ if token.kind == Tok::Float => self.new_float(token, kind)?,
                    _ => return Err(token.error(format!("`{kind}` cannot hold this floating-point constant exactly"))),
                }
            }
            _ if token.kind == Tok::HexFloat => return Err(self.not_of_type(token, ty)),
            _ => self.new_float(token, kind)?,
        };
        Ok(self.caches.scalars.get_or((ty, token.text(self.source)), || ctx.constant(ty, ConstKind::Float(bits))))
    }

    /// The bits of a literal that only LLVM 23 reads.
    fn new_float(&mut self, token: Token, kind: FloatKind) -> Result<u128> {
        self.note_spelling(LlvmVersion::V23);
        let text = str::from_utf8(token.text(self.source)).unwrap_or_default();
        if text.len() > MAX_INT_DIGITS {
            return Err(token
                .error(format!("this number is longer than the limit of {MAX_INT_DIGITS} digits"))
                .of_kind(ParseErrorKind::Limit));
        }
        if let Some(digits) = text.strip_prefix("f0x") {
            let count = kind.bits() as usize / 4;
            let bits = u128::from_str_radix(digits, 16).ok().filter(|_| digits.len() == count);
            return bits.ok_or_else(|| token.error(format!("the bits of `{kind}` are {count} hexadecimal digits")));
        }
        kind.parse_literal(text).ok_or_else(|| token.error(format!("this constant is out of the range of `{kind}`")))
    }
}

impl Token {
    /// The format that an older literal is written in, and its bits.
    fn float(self, source: &[u8]) -> Result<(FloatKind, u128)> {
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
