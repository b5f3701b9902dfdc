//! What a function does with denormal floats, in either of the spellings that LLVM has had for that.

use crate::{AttrKind, Context, FloatKind, Global};

keywords! {
    /// What becomes of a denormal number. The names are those in `"denormal-fp-math"`.
    pub enum DenormalKind {
        Ieee = "ieee",
        PreserveSign = "preserve-sign",
        PositiveZero = "positive-zero",
        Dynamic = "dynamic",
    }
}

/// What operations do with the denormal numbers that they give and take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DenormalMode {
    output: DenormalKind,
    input: DenormalKind,
}

impl DenormalMode {
    /// The default, in which denormal numbers are kept.
    pub const IEEE: Self = Self { output: DenormalKind::Ieee, input: DenormalKind::Ieee };

    /// What may become of a denormal result.
    pub fn output(self) -> DenormalKind {
        self.output
    }

    /// What a denormal operand is taken for.
    pub fn input(self) -> DenormalKind {
        self.input
    }

    fn from_bits(bits: u64) -> Self {
        let [output, input] = [bits, bits >> 2].map(|bits| DenormalKind::ALL[bits as usize & 3]);
        Self { output, input }
    }

    /// Reads `output,input`, or one kind for both.
    pub(crate) fn from_text(text: &[u8]) -> Option<Self> {
        let mut words = text.splitn(2, |&byte| byte == b',');
        let mut kind =
            |default| words.next().filter(|word| !word.is_empty()).map_or(Some(default), DenormalKind::from_name);
        let output = kind(DenormalKind::Ieee)?;
        Some(Self { output, input: kind(output)? })
    }
}

impl Global {
    /// A function's mode for one format, from `denormal_fpenv` or from `"denormal-fp-math"` and
    /// `"denormal-fp-math-f32"`. As in LLVM, a string that names no mode says nothing.
    pub fn denormal_mode(&self, ctx: &Context, format: FloatKind) -> DenormalMode {
        let (set, is_float) = (self.attributes().function(ctx), format == FloatKind::Float);
        if let Some(bits) = set.int(ctx, AttrKind::DenormalFpEnv) {
            return DenormalMode::from_bits(if is_float { bits >> 4 } else { bits });
        }
        let written = |key| DenormalMode::from_text(set.string(ctx, key)?.text(ctx));
        let own = written("denormal-fp-math-f32").filter(|_| is_float);
        own.or_else(|| written("denormal-fp-math")).unwrap_or(DenormalMode::IEEE)
    }
}
