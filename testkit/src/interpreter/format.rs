//! The software float of each IEEE format.

use irtool_ir::{ApInt, Type};
use rustc_apfloat::Float;

use super::{Fault, Val};

/// Evaluates an expression with `$format` naming the software float of a [`FloatKind`].
macro_rules! in_format {
    ($kind:expr, $format:ident => $body:expr) => {
        in_format!(@ $kind, $format => $body;
            Half Half, BFloat BFloat, Float Single, Double Double, X86Fp80 X87DoubleExtended, Fp128 Quad)
    };
    (@ $kind:expr, $format:ident => $body:expr; $($name:ident $software:ident),*) => {
        match $kind {
            $(irtool_ir::FloatKind::$name => {
                type $format = rustc_apfloat::ieee::$software;
                Ok($body)
            })*
            other => Err($crate::Fault::Unsupported(format!("arithmetic on `{other}`"))),
        }
    };
}
pub(crate) use in_format;

pub(crate) fn read<F: Float>(bits: &ApInt) -> F {
    F::from_bits(bits.to_u128().unwrap_or(0))
}

/// Whether a scalar is a NaN.
pub(crate) fn is_nan(ty: Type, value: &Val) -> bool {
    let Some((kind, bits)) = ty.float_kind().zip(value.as_bits()) else { return false };
    in_format!(kind, F => read::<F>(bits).is_nan()).unwrap_or_else(|_: Fault| false)
}
