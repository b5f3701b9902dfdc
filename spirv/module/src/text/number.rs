//! Literal numbers as text, for integers of any width and floats of every encoding, without losing a bit.

use std::fmt::Write;

use crate::module::NumberType;
use crate::{FPEncoding, OperandList};

/// Wider integers are written word by word, since converting digits takes quadratic time.
const WIDEST_INTEGER: u32 = 8192;

/// Appends the number in `words`. False, with nothing written, if no number would read back as these words.
pub(super) fn write(out: &mut String, ty: NumberType, words: &[u32]) -> bool {
    let (bits, width) = match *words {
        [low] if ty.words() == 1 => (u64::from(low), ty.width()),
        [low, high] if ty.words() == 2 => (u64::from(high) << 32 | u64::from(low), ty.width()),
        _ => return false,
    };
    let used = u64::MAX >> (64 - 32 * words.len());
    if width == 0 || ty.extend(bits) & used != bits {
        return false;
    }
    match ty {
        NumberType::Int { signed: true, .. } => out.push_str(itoa::Buffer::new().format(ty.extend(bits) as i64)),
        NumberType::Int { .. } => out.push_str(itoa::Buffer::new().format(bits)),
        NumberType::Float { .. } => return Format::of(ty).map(|format| format.write(out, bits)).is_some(),
    }
    true
}

/// Appends the words of the number `text`. `None` if it is not a number of this type.
pub(super) fn parse(text: &str, ty: NumberType, list: &mut OperandList) -> Option<()> {
    let (is_negative, digits) = match text.strip_prefix('-') {
        Some(digits) => (true, digits),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    };
    match ty {
        NumberType::Int { width, signed } => parse_integer(is_negative, digits, width, signed, &mut list.words),
        NumberType::Float { .. } => {
            let bits = Format::of(ty)?.parse(digits)? | u64::from(is_negative) << (ty.width() - 1);
            list.push(&[bits as u32, (bits >> 32) as u32][..ty.words()]);
            Some(())
        }
    }
}

fn strip_hex(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

fn parse_integer(is_negative: bool, text: &str, width: u32, signed: bool, out: &mut Vec<u32>) -> Option<()> {
    let (radix, digits) =
        strip_hex(text).map_or((if text.starts_with('0') { 8 } else { 10 }, text), |digits| (16, digits));
    if digits.is_empty() || !(1..=WIDEST_INTEGER).contains(&width) || is_negative && !signed {
        return None;
    }
    let start = out.len();
    out.resize(start + width.div_ceil(32) as usize, 0);
    let words = &mut out[start..];
    for digit in digits.chars() {
        if multiply_add(words, radix, digit.to_digit(radix)?) != 0 {
            return None;
        }
    }
    let (top, unused) = (words.len() - 1, width.wrapping_neg() % 32);
    if words[top].leading_zeros() < unused {
        return None;
    }
    let is_negative = is_negative && words.iter().any(|&word| word != 0);
    if is_negative {
        words.iter_mut().for_each(|word| *word = !*word);
        multiply_add(words, 1, 1);
    }
    if signed {
        words[top] = ((words[top] << unused) as i32 >> unused) as u32;
        // Hexadecimal digits may give the bits of a negative number.
        if ((words[top] as i32) < 0) != is_negative && (is_negative || radix != 16) {
            return None;
        }
    }
    Some(())
}

/// Gives the carry.
fn multiply_add(words: &mut [u32], factor: u32, term: u32) -> u32 {
    words.iter_mut().fold(term, |carry, word| {
        let sum = u64::from(*word) * u64::from(factor) + u64::from(carry);
        *word = sum as u32;
        (sum >> 32) as u32
    })
}

/// A binary floating-point format. In hexadecimal, infinities and NaNs are written as if the highest exponent were an
/// ordinary one: `0x1p+128` and `0x1.8p+128`.
#[derive(Clone, Copy, PartialEq)]
struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
    /// The bits of the largest finite number.
    largest: u64,
}

impl Format {
    const SINGLE: Self = Self::ieee(8, 23);
    const DOUBLE: Self = Self::ieee(11, 52);

    const fn ieee(exponent_bits: u32, fraction_bits: u32) -> Self {
        Self { exponent_bits, fraction_bits, largest: (((1 << exponent_bits) - 1) << fraction_bits) - 1 }
    }

    fn of(ty: NumberType) -> Option<Self> {
        let NumberType::Float { width, encoding } = ty else { return None };
        let finite = |exponent_bits, fraction_bits, largest| Self { exponent_bits, fraction_bits, largest };
        Some(match (width, encoding) {
            (16, None) => Self::ieee(5, 10),
            (32, None) => Self::SINGLE,
            (64, None) => Self::DOUBLE,
            (16, Some(FPEncoding::BFloat16KHR)) => Self::ieee(8, 7),
            (8, Some(FPEncoding::Float8E5M2EXT)) => Self::ieee(5, 2),
            (8, Some(FPEncoding::Float8E4M3EXT)) => finite(4, 3, 0x7E),
            (6, Some(FPEncoding::Float6E2M3EXT)) => finite(2, 3, 0x1F),
            (6, Some(FPEncoding::Float6E3M2EXT)) => finite(3, 2, 0x1F),
            (4, Some(FPEncoding::Float4E2M1EXT | FPEncoding::Float4E2M1INTEL)) => finite(2, 1, 0x7),
            _ => return None,
        })
    }

    fn bias(self) -> i64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    fn sign_bit(self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    /// The magnitude `bits` as `significand * 2^exponent`.
    fn unpack(self, bits: u64) -> (u64, i64) {
        let (biased, fraction) = (bits >> self.fraction_bits, bits & ((1 << self.fraction_bits) - 1));
        let significand = fraction | u64::from(biased != 0) << self.fraction_bits;
        (significand, biased.max(1) as i64 - self.bias() - i64::from(self.fraction_bits))
    }

    /// The bits of `significand * 2^exponent`, rounded towards zero as SPIRV-Tools does. `None` if it is too large.
    fn pack(self, significand: u64, exponent: i64) -> Option<u64> {
        if significand == 0 {
            return Some(0);
        }
        let biased = exponent + i64::from(significand.ilog2()) + self.bias();
        if biased >= 1 << self.exponent_bits {
            return None;
        }
        let dropped = i64::from(63 - self.fraction_bits) + (1 - biased).max(0);
        let kept = (significand << significand.leading_zeros()).unbounded_shr(dropped.min(64) as u32);
        // The leading one of a normal number adds the last unit to the exponent.
        Some((((biased.max(1) - 1) as u64) << self.fraction_bits) + kept)
    }

    fn write(self, out: &mut String, bits: u64) {
        if bits & self.sign_bit() != 0 {
            out.push('-');
        }
        let bits = bits & !self.sign_bit();
        let is_ordinary = bits == 0 || (1 << self.fraction_bits..=self.largest).contains(&bits);
        let (significand, exponent) = self.unpack(bits);
        let _ = match self {
            Self::SINGLE if is_ordinary => write!(out, "{:?}", f32::from_bits(bits as u32)),
            Self::DOUBLE if is_ordinary => write!(out, "{:?}", f64::from_bits(bits)),
            _ if bits == 0 => write!(out, "0x0p+0"),
            _ => {
                let fraction = format!(".{:016x}", significand << significand.leading_zeros() << 1);
                let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
                write!(out, "0x1{fraction}p{:+}", exponent + i64::from(significand.ilog2()))
            }
        };
        if out.ends_with(".0") {
            out.truncate(out.len() - 2);
        }
    }

    /// The bits of a number without a sign.
    fn parse(self, text: &str) -> Option<u64> {
        if let Some(hex) = strip_hex(text) {
            return self.parse_hex(hex);
        }
        text.starts_with(|c: char| c.is_ascii_digit() || c == '.').then_some(())?;
        let bits = match self {
            Self::DOUBLE => text.parse::<f64>().ok()?.to_bits(),
            _ => {
                let single = text.parse::<f32>().ok().filter(|single| single.is_finite())?;
                let (significand, exponent) = Self::SINGLE.unpack(single.to_bits().into());
                self.pack(significand, exponent)?
            }
        };
        (bits <= self.largest).then_some(bits)
    }

    fn parse_hex(self, text: &str) -> Option<u64> {
        let (digits, exponent) = text.split_once(['p', 'P'])?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let (mut significand, mut exponent) =
            (0u64, i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64);
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = digit.to_digit(16)?;
            match significand.leading_zeros() {
                4.. => significand = significand << 4 | u64::from(digit),
                _ => exponent += 4,
            }
        }
        self.pack(significand, exponent).filter(|_| whole.len() + fraction.len() > 0)
    }
}
