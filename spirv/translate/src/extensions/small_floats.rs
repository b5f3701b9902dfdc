//! Conversions to and from floats of 8 bits or fewer and 4-bit integers: `SPV_EXT_float8`,
//! `SPV_EXT_ocp_microscaling_types`, `SPV_INTEL_float4`, `SPV_INTEL_int4` and `SPV_INTEL_fp_conversions`.
//!
//! LLVM has no such floats. Calls like `__builtin_spirv_ConvertE4M3ToFP16EXT` hold their bits in integers, into which
//! several may be packed.

use irtool_ir::views::Call;
use irtool_ir::{Context, Type};
use irtool_spirv::{Decoration, Extension, FPEncoding, Id, Op};

use crate::builtins::{bad_call, declaration_of};
use crate::emit::Emitter;
use crate::error::{Error, Result};
use crate::function::{BuiltinHooks, Candidate, FunctionWriter};
use crate::plan::{Activation, Settings};

/// A kind of number, and its width.
#[derive(Clone, Copy)]
enum Format {
    Int(u32),
    Float(u32, Option<FPEncoding>),
}

const FORMATS: [(&str, Format); 11] = [
    ("FP16", Format::Float(16, None)),
    ("FP32", Format::Float(32, None)),
    ("FP64", Format::Float(64, None)),
    ("BF16", Format::Float(16, Some(FPEncoding::BFloat16KHR))),
    ("E4M3", Format::Float(8, Some(FPEncoding::Float8E4M3EXT))),
    ("E5M2", Format::Float(8, Some(FPEncoding::Float8E5M2EXT))),
    ("E2M3", Format::Float(6, Some(FPEncoding::Float6E2M3EXT))),
    ("E3M2", Format::Float(6, Some(FPEncoding::Float6E3M2EXT))),
    ("E2M1", Format::Float(4, Some(FPEncoding::Float4E2M1EXT))),
    ("Int4", Format::Int(4)),
    ("Int8", Format::Int(8)),
];

impl Format {
    fn width(self) -> u32 {
        let (Self::Int(width) | Self::Float(width, _)) = self;
        width
    }

    /// The type that the IR has for it, if it is a float.
    fn native(self) -> Option<Type> {
        match self {
            Self::Float(16, None) => Some(Type::HALF),
            Self::Float(16, Some(_)) => Some(Type::BFLOAT),
            Self::Float(32, _) => Some(Type::FLOAT),
            Self::Float(64, _) => Some(Type::DOUBLE),
            _ => None,
        }
    }

    fn declare(self, t: &mut Emitter<'_>) -> Id {
        match self {
            Self::Int(width) => t.int_type(width),
            Self::Float(width, encoding) => t.out.type_float(width, encoding),
        }
    }
}

struct Conversion {
    op: Op,
    from: Format,
    to: Format,
    /// Whether a decoration is to clamp the result to the largest finite value.
    saturates: bool,
}

pub(super) struct SmallFloats;

impl Activation for SmallFloats {
    /// No library defines these functions, so with the extensions off their calls are refused and not imported.
    fn is_active(&self, _: &Settings<'_>) -> bool {
        true
    }
}

impl BuiltinHooks for SmallFloats {
    fn recognize(&self, candidate: &Candidate<'_>) -> Option<Op> {
        Conversion::named(candidate.declaration.name(), candidate.settings).map(|conversion| conversion.op)
    }

    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>, _: Op) -> Result<Option<Id>> {
        let conversion = Conversion::named(declaration_of(call)?.name(), t.settings).ok_or_else(|| bad_call(call))?;
        conversion.lower(t, call).map(Some)
    }
}

impl Conversion {
    /// Reads `[Clamp]{Convert,StochasticRound}<from>To<to>{EXT,INTEL}[_sat]`.
    fn named(name: &str, settings: &Settings<'_>) -> Option<Self> {
        let name = name.strip_prefix("__builtin_spirv_")?;
        let clamped = name.strip_prefix("Clamp").or(name.strip_suffix("_sat"));
        let (clamps, name) = (clamped.is_some(), clamped.unwrap_or(name));
        let stochastic = name.strip_prefix("StochasticRound");
        let name = stochastic.or(name.strip_prefix("Convert"))?;
        let intel = name.strip_suffix("INTEL");
        let (from, to) = intel.or(name.strip_suffix("EXT"))?.split_once("To")?;
        // E2M1 has an older encoding of Intel's. Stochastic rounding has one name for both.
        let has_ocp = settings.allows(Extension::SPV_EXT_ocp_microscaling_types);
        let is_intel_encoding = intel.is_some() && !(stochastic.is_some() && has_ocp);
        let format = |name| match FORMATS.iter().find(|row| row.0 == name)?.1 {
            Format::Float(4, _) if is_intel_encoding => Some(Format::Float(4, Some(FPEncoding::Float4E2M1INTEL))),
            format => Some(format),
        };
        let (from, to) = (format(from)?, format(to)?);
        let op = match (from, to, stochastic.is_some(), clamps) {
            (Format::Float(..), Format::Float(..), false, _) => Op::FConvert,
            (Format::Float(..), Format::Float(..), true, _) => Op::StochasticRoundFToFINTEL,
            (Format::Float(..), Format::Int(_), false, false) => Op::ConvertFToS,
            (Format::Float(..), Format::Int(_), false, true) => Op::ClampConvertFToSINTEL,
            (Format::Float(..), Format::Int(_), true, true) => Op::ClampStochasticRoundFToSINTEL,
            (Format::Int(_), Format::Float(..), false, false) => Op::ConvertSToF,
            (Format::Int(_), Format::Int(_), false, false) => Op::SConvert,
            _ => return None,
        };
        // Floats of under 8 bits have no infinity, and always clamp.
        Some(Self { op, from, to, saturates: clamps && matches!(to, Format::Float(8.., _)) })
    }

    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>) -> Result<Id> {
        let (&value, rest) = call.args().split_first().ok_or_else(|| bad_call(call))?;
        let counts = [(t.ir_type_of(value), self.from), (call.ty(), self.to)].map(|(ty, it)| count(t.ctx, ty, it));
        let lanes = counts[0].filter(|_| counts[0] == counts[1]).ok_or_else(|| bad_call(call))?;
        if self.saturates && self.to.width() != 8 {
            return Err(Error::unsupported("a conversion that clamps to a float of over 8 bits"));
        }
        let (value, stated) = (t.value(value)?, t.ty(call.ty())?);
        let holder = t.type_of(value);
        let (from, to) = (shaped(t, holder, self.from, lanes), shaped(t, stated, self.to, lanes));
        let mut operands = vec![reinterpret(t, value, from)];
        match (rest, self.op.entry().map_or(0, |entry| entry.inputs().len())) {
            ([], 1) => {}
            (&[seed], 3) => operands.push(t.value(seed)?),
            (&[seed, next_seed], 3) => {
                let seed = t.value(seed)?;
                operands.extend([seed, t.emit.pointer_as(next_seed, t.type_of(seed))?]);
            }
            _ => return Err(bad_call(call)),
        }
        let result = t.out.emit(self.op, to, &operands[..]);
        if self.saturates {
            t.out.decorate(result, Decoration::SaturatedToLargestFloat8NormalConversionEXT);
        }
        t.state.operation = Some((call.id(), result));
        Ok(reinterpret(t, result, stated))
    }
}

/// How many numbers of a format a value holds. A matrix counts as its component.
fn count(ctx: &Context, ty: Type, format: Format) -> Option<u32> {
    let component = ty.as_target(ctx).and_then(|matrix| matrix.types().first().copied());
    let ty = component.unwrap_or(ty);
    // A float of the IR is never a holder of bits.
    let is_held = ty.scalar(ctx).is_int(ctx) || Some(ty.scalar(ctx)) == format.native();
    let bits = ty.size_in_bits(ctx).filter(|_| is_held)?;
    let bits = u32::try_from(bits).ok().filter(|bits| bits % format.width() == 0)?;
    Some(bits / format.width()).filter(|&count| count == 1 || component.is_none())
}

/// The type of `lanes` numbers of a format, or of a matrix of them if `holder` is a matrix type.
fn shaped(t: &mut Emitter<'_>, holder: Id, format: Format, lanes: u32) -> Id {
    let number = format.declare(t);
    match t.out.definition(holder).filter(|ty| ty.op() == Op::TypeCooperativeMatrixKHR) {
        Some(matrix) => {
            let shape = matrix.inputs()[1..].to_vec();
            t.out.emit(Op::TypeCooperativeMatrixKHR, None, (number, shape))
        }
        None if lanes > 1 => t.out.type_vector(number, lanes),
        None => number,
    }
}

fn reinterpret(t: &mut Emitter<'_>, value: Id, ty: Id) -> Id {
    if t.type_of(value) == ty { value } else { t.out.bitcast(ty, value) }
}
