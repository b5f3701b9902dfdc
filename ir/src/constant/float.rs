//! Conversions between float formats and `f64`.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

use crate::FloatKind;

/// The bits of the nearest value in another format, and whether nothing was lost.
fn convert<From: FloatConvert<To>, To: Float>(bits: u128) -> (u128, bool) {
    let mut loses_info = false;
    (From::from_bits(bits).convert(&mut loses_info).value.to_bits(), !loses_info)
}

impl FloatKind {
    /// The bits in the exponent and in the stored fraction, for the formats that LLVM writes as doubles.
    fn narrow_fields(self) -> Option<(u32, u32)> {
        match self {
            Self::Half => Some((5, 10)),
            Self::BFloat => Some((8, 7)),
            Self::Float => Some((8, 23)),
            _ => None,
        }
    }

    /// The bits of the nearest value in this format, and whether it is exact. A signalling NaN stays signalling.
    pub fn bits_from_f64(self, value: f64) -> (u128, bool) {
        let bits = u128::from(value.to_bits());
        if let Some((exponent, fraction)) = self.narrow_fields().filter(|_| value.is_nan()) {
            let payload = bits & ((1 << 52) - 1);
            let kept = payload >> (52 - fraction);
            let nan = (bits >> 63) << (exponent + fraction) | ((1 << exponent) - 1) << fraction;
            let quiet = u128::from(kept == 0) << (fraction - 1);
            return (nan | kept | quiet, kept << (52 - fraction) == payload);
        }
        match self {
            Self::Half => convert::<Double, Half>(bits),
            Self::BFloat => convert::<Double, BFloat>(bits),
            Self::Float => ((value as f32).to_bits().into(), f64::from(value as f32) == value),
            Self::Double | Self::PpcFp128 => (bits, true),
            Self::X86Fp80 => convert::<Double, X87DoubleExtended>(bits),
            Self::Fp128 => convert::<Double, Quad>(bits),
        }
    }

    /// The `f64` nearest to the value with these bits. A signalling NaN stays signalling.
    pub fn bits_to_f64(self, bits: u128) -> f64 {
        let double = match (self, self.narrow_fields()) {
            (_, Some((exponent, fraction))) if !bits >> fraction & ((1 << exponent) - 1) == 0 => {
                let payload = bits & ((1 << fraction) - 1);
                (bits >> (exponent + fraction)) << 63 | 0x7ff << 52 | payload << (52 - fraction)
            }
            (Self::Half, _) => convert::<Half, Double>(bits).0,
            (Self::BFloat, _) => convert::<BFloat, Double>(bits).0,
            (Self::Float, _) => convert::<Single, Double>(bits).0,
            (Self::Double | Self::PpcFp128, _) => bits,
            (Self::X86Fp80, _) => convert::<X87DoubleExtended, Double>(bits).0,
            (Self::Fp128, _) => convert::<Quad, Double>(bits).0,
        };
        f64::from_bits(double as u64)
    }
}
