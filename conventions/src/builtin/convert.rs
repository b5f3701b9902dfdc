//! `convert_T`, and the postfixes of a name that ask for saturation and rounding.

use std::fmt;

use irtool_spirv::{FPRoundingMode, Op};

use super::declaration::Declaration;
use super::family::{Family, NUMBERS, name_of, type_name, value_of};
use super::operation::Operation;
use super::parameter::{Parameter, Parameters, list};
use crate::mangling::ParamType;

pub(super) const ROUNDINGS: [(&str, FPRoundingMode); 4] = [
    ("rte", FPRoundingMode::RTE),
    ("rtz", FPRoundingMode::RTZ),
    ("rtp", FPRoundingMode::RTP),
    ("rtn", FPRoundingMode::RTN),
];

/// The rounding mode that `rte`, `rtz`, `rtp` or `rtn` is, in either case.
pub(super) fn rounding_named(name: &str) -> Option<FPRoundingMode> {
    ROUNDINGS.iter().find(|row| row.0.eq_ignore_ascii_case(name)).map(|row| row.1)
}

/// The decorations that the end of a name asks for. They are displayed as that end: `_sat_rte`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Postfixes {
    /// `SaturatedConversion`
    pub saturates: bool,
    /// `FPRoundingMode`
    pub rounding: Option<FPRoundingMode>,
}

impl Postfixes {
    pub(super) fn of<'a>(mut words: impl Iterator<Item = &'a str> + Clone) -> Self {
        Self { saturates: words.clone().any(|word| word == "sat"), rounding: words.find_map(rounding_named) }
    }
}

impl fmt::Display for Postfixes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = [self.saturates.then_some("sat"), self.rounding.and_then(|mode| name_of(&ROUNDINGS, mode))];
        words.into_iter().flatten().try_for_each(|word| write!(f, "_{word}"))
    }
}

/// `convert_T`. Between equal types it changes nothing, unless it [always saturates](Self::always_saturates).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Conversion {
    /// Its instruction.
    pub op: Op,
    /// Whether `T` is unsigned.
    pub to_unsigned: bool,
    /// The decorations that the instruction needs.
    pub postfixes: Postfixes,
}

/// A kind of number.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Signed,
    Unsigned,
    Float,
}

impl Conversion {
    fn between(from: Kind, to: Kind, mut postfixes: Postfixes) -> Self {
        let op = match (from, to) {
            (Kind::Float, Kind::Float) => Op::FConvert,
            (Kind::Float, Kind::Unsigned) => Op::ConvertFToU,
            (Kind::Float, Kind::Signed) => Op::ConvertFToS,
            (Kind::Unsigned, Kind::Float) => Op::ConvertUToF,
            (Kind::Signed, Kind::Float) => Op::ConvertSToF,
            (Kind::Unsigned, Kind::Signed) if postfixes.saturates => Op::SatConvertUToS,
            (Kind::Signed, Kind::Unsigned) if postfixes.saturates => Op::SatConvertSToU,
            (Kind::Unsigned, _) => Op::UConvert,
            (Kind::Signed, _) => Op::SConvert,
        };
        postfixes.rounding = postfixes.rounding.filter(|_| from == Kind::Float || to == Kind::Float);
        let mut conversion = Self { op, to_unsigned: to == Kind::Unsigned, postfixes };
        conversion.postfixes.saturates &= to != Kind::Float && !conversion.always_saturates();
        conversion
    }

    /// Whether its instruction saturates without a decoration.
    pub fn always_saturates(self) -> bool {
        matches!(self.op, Op::SatConvertUToS | Op::SatConvertSToU)
    }
}

/// Whether a conversion takes an unsigned integer.
pub(super) fn is_from_unsigned(op: Op) -> bool {
    matches!(op, Op::ConvertUToF | Op::UConvert | Op::SatConvertUToS)
}

impl Family for Conversion {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        let mut words = declaration.opencl_name()?.strip_prefix("convert_")?.split('_');
        let target = value_of(&NUMBERS, words.next()?.trim_end_matches(|c: char| c.is_ascii_digit()))?;
        let (ctx, &[from]) = (declaration.context(), declaration.params()) else { return None };
        let kind = |ty: irtool_ir::Type, is_unsigned| match ty.scalar(ctx) {
            lane if lane.is_float() => Some(Kind::Float),
            lane => lane.is_int(ctx).then_some(if is_unsigned { Kind::Unsigned } else { Kind::Signed }),
        };
        let (from, to) = (kind(from, declaration.is_unsigned(0))?, kind(declaration.result(), target.is_unsigned())?);
        let is_postfix = |word| word == "sat" || rounding_named(word).is_some();
        words.clone().all(is_postfix).then(|| Self::between(from, to, Postfixes::of(words)))
    }

    fn rows() -> Vec<Self> {
        let (kinds, mut rows) = ([Kind::Signed, Kind::Unsigned, Kind::Float], Vec::new());
        for (from, to) in kinds.into_iter().flat_map(|from| kinds.map(|to| (from, to))) {
            for rounding in [None].into_iter().chain(ROUNDINGS.map(|row| Some(row.1))) {
                for saturates in [false, true] {
                    let row = Self::between(from, to, Postfixes { saturates, rounding });
                    if !rows.contains(&row) {
                        rows.push(row);
                    }
                }
            }
        }
        rows
    }

    fn name(&self, _: &[ParamType], result: &ParamType) -> Option<String> {
        let postfixes = Postfixes { saturates: self.postfixes.saturates || self.always_saturates(), ..self.postfixes };
        Some(format!("convert_{}{postfixes}", type_name(result, self.to_unsigned)?))
    }

    fn operation(&self) -> Operation {
        Operation::Core(self.op)
    }

    fn parameters(&self, _: usize) -> Parameters {
        list(&[], Parameter::integer(is_from_unsigned(self.op)))
    }
}
