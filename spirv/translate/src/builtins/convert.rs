//! `convert_T`, with its saturation and rounding.

use irtool_spirv::{Decoration, FPRoundingMode, Id, Op};

use super::{Declaration, Lowering, arguments, lowering};
use crate::error::Result;
use crate::function::FunctionWriter;

const TYPES: [&str; 11] =
    ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"];

/// The rounding mode that `rte`, `rtz`, `rtp` or `rtn` is.
pub(super) fn rounding_named(name: &str) -> Option<FPRoundingMode> {
    FPRoundingMode::from_name(&name.to_ascii_uppercase())
}

/// The decorations that the end of a name asks for.
#[derive(Clone, Copy, Default)]
pub(super) struct Postfixes {
    pub(super) saturates: bool,
    pub(super) rounding: Option<FPRoundingMode>,
}

impl Postfixes {
    pub(super) fn of<'a>(mut words: impl Iterator<Item = &'a str> + Clone) -> Self {
        Self { saturates: words.clone().any(|word| word == "sat"), rounding: words.find_map(rounding_named) }
    }

    pub(super) fn decorate(self, t: &mut FunctionWriter<'_>, result: Id) -> Result<()> {
        if self.saturates {
            t.out.decorate(result, Decoration::SaturatedConversion);
        }
        self.rounding.map_or(Ok(()), |mode| t.decorate_rounding(result, mode))
    }
}

pub(super) fn recognise(declaration: &Declaration<'_>) -> Option<Lowering> {
    let mut words = declaration.opencl_name()?.strip_prefix("convert_")?.split('_');
    let target = words.next()?.trim_end_matches(|c: char| c.is_ascii_digit());
    let (&[from], to) = (declaration.params, declaration.result) else { return None };
    let is_postfix = |word| word == "sat" || rounding_named(word).is_some();
    let to_float = to.scalar(declaration.ctx).is_float();
    let is_number = to_float || to.scalar(declaration.ctx).is_int(declaration.ctx);
    if !TYPES.contains(&target) || !words.clone().all(is_postfix) || !is_number {
        return None;
    }
    let (from_unsigned, to_unsigned) = (declaration.is_unsigned(0), target.starts_with('u'));
    let mut postfixes = Postfixes::of(words);
    let op = match (declaration.is_float(0), to_float) {
        (true, true) => Op::FConvert,
        (true, false) if to_unsigned => Op::ConvertFToU,
        (true, false) => Op::ConvertFToS,
        _ if !declaration.is_int(0) => return None,
        (false, true) if from_unsigned => Op::ConvertUToF,
        (false, true) => Op::ConvertSToF,
        (false, false) => {
            postfixes.rounding = None;
            match (from_unsigned, postfixes.saturates && from_unsigned != to_unsigned) {
                (true, true) => Op::SatConvertUToS,
                (false, true) => Op::SatConvertSToU,
                (true, false) => Op::UConvert,
                (false, false) => Op::SConvert,
            }
        }
    };
    let always_saturates = matches!(op, Op::SatConvertUToS | Op::SatConvertSToU);
    postfixes.saturates &= !to_float && !always_saturates;
    lowering(move |t, call| {
        let [value] = arguments(call)?;
        if from == to && !always_saturates {
            return t.value(value).map(Some);
        }
        let result = t.unary(op, to, value)?;
        postfixes.decorate(t, result)?;
        Ok(Some(result))
    })
}
