//! Floats as LLVM 23 reads and writes them, in every format.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Float, Round, Status};

use crate::FloatKind;

/// Calls a function that is generic over the format.
macro_rules! in_format {
    ($kind:expr, $function:ident($argument:expr)) => {
        match $kind {
            FloatKind::Half => $function::<Half>($argument),
            FloatKind::BFloat => $function::<BFloat>($argument),
            FloatKind::Float => $function::<Single>($argument),
            FloatKind::Double => $function::<Double>($argument),
            FloatKind::X86Fp80 => $function::<X87DoubleExtended>($argument),
            FloatKind::Fp128 => $function::<Quad>($argument),
            FloatKind::PpcFp128 => $function::<DoubleDouble>($argument),
        }
    };
}

/// The bits of the nearest value, unless that is zero or infinite and the number is not.
fn nearest<F: Float>(text: &str) -> Option<u128> {
    let parsed = F::from_str_r(text, Round::NearestTiesToEven).ok()?;
    let is_lost = parsed.status.contains(Status::OVERFLOW) || parsed.status != Status::OK && parsed.value.is_zero();
    (!is_lost).then(|| parsed.value.to_bits())
}

/// Six digits, if they read back as these bits.
fn six_digits<F: Float>(bits: u128) -> Option<String> {
    let value = Some(F::from_bits(bits)).filter(|value| value.is_finite())?;
    Some(format!("{value:#0$.6}", 0)).filter(|text| nearest::<F>(text) == Some(bits))
}

impl FloatKind {
    /// The sign bit, the bits of positive infinity, and the bit that makes a NaN quiet, below which is its payload.
    fn special_bits(self) -> (u128, u128, u128) {
        // The special values of a pair of doubles are those of its first.
        let (width, fraction) = [(16, 10), (16, 7), (32, 23), (64, 52), (80, 63), (128, 112), (64, 52)][self as usize];
        let sign = 1u128 << (width - 1);
        (sign, sign - (1 << fraction), 1 << (fraction - 1))
    }

    /// The bits of a decimal or hexadecimal number, `+inf`, `+qnan`, `+nan(0x1)` or `+snan(0x1)`, if it is in range.
    pub fn parse_literal(self, text: &str) -> Option<u128> {
        let (sign, infinity, quiet) = self.special_bits();
        let payload = |digits| u128::from_str_radix(digits, 16).ok().filter(|&payload| payload < quiet);
        let magnitude = text.trim_start_matches(['+', '-']);
        let fraction = match magnitude.trim_end_matches(')').split_once("(0x").unwrap_or((magnitude, "")) {
            ("inf", _) => 0,
            ("qnan", _) => quiet,
            ("nan", digits) => quiet | payload(digits)?,
            // With no payload it would be an infinity.
            ("snan", digits) => payload(digits).map(|payload| if payload == 0 { quiet >> 1 } else { payload })?,
            _ => return in_format!(self, nearest(text)),
        };
        Some(if text.starts_with('-') { sign } else { 0 } | infinity | fraction)
    }

    /// The literal for some bits.
    pub(crate) fn literal(self, bits: u128) -> String {
        let (sign, infinity, quiet) = self.special_bits();
        let in_hex = || format!("f0x{bits:00$X}", self.bits() as usize / 4);
        if bits & !sign > sign {
            return in_hex();
        }
        if bits & infinity != infinity {
            return in_format!(self, six_digits(bits)).unwrap_or_else(in_hex);
        }
        let sign = if bits & sign == 0 { '+' } else { '-' };
        match (bits & quiet != 0, bits & (quiet - 1)) {
            (false, 0) => format!("{sign}inf"),
            (true, 0) => format!("{sign}qnan"),
            (false, payload) => format!("{sign}snan(0x{payload:X})"),
            (true, payload) => format!("{sign}nan(0x{payload:X})"),
        }
    }
}
