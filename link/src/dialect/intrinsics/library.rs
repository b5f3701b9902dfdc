//! The functions of floats that became intrinsics late: they go back to older intrinsics, or to the calls of the C
//! library that a back end makes of them.

use irtool_ir::{BuildError, Builder, Editor, Flags, FloatKind, FloatPredicate, Inst, Intrinsic, Type, Value};

use super::exponent::Format;
use crate::dialect::Result;

type Built = std::result::Result<Value, BuildError>;

/// How the triples start of the targets that have no C library. That of NVPTX is libdevice.
const BARE: [&str; 7] = ["air", "amdgcn", "amdgpu", "bpf", "dxil", "r600", "spir"];

/// A vector with more lanes is not taken apart.
const MAX_LANES: u32 = 1 << 12;

/// `None` if the target has no such function.
pub(super) fn replace(editor: &mut Editor<'_>, inst: Inst, triple: &[u8]) -> Result<Option<()>> {
    let (ctx, result, flags) = (editor.context(), editor.inst_type(inst), editor.flags(inst) & Flags::FAST);
    let args = crate::dialect::edit::arguments(editor.inst(inst)).to_vec();
    let (Some(id), Some(&x)) = (editor.inst(inst).called_intrinsic(), args.first()) else { return Ok(None) };
    let ty = editor.type_of(x);
    let b = &mut editor.before(inst);
    let call = |b: &mut Builder<'_>, id, args: &[Value]| b.with_flags(flags).call_intrinsic(id, &[ty], ty, args);
    let value = match id {
        Intrinsic::Ldexp if let Some(format) = Format::of(b, ty) => format.ldexp(b, x, args[1])?,
        Intrinsic::Frexp if let Some(format) = Format::of(b, ty) => {
            let members = format.frexp(b, x)?;
            pair(b, result, members)?
        }
        // Outside constrained code, the rounding mode is to the nearest even number.
        Intrinsic::Roundeven => call(b, Intrinsic::Nearbyint, &[x])?,
        Intrinsic::Exp10 => call(b, Intrinsic::Pow, &[ctx.const_float(ty, 10.0).into(), x])?,
        Intrinsic::Sincos => {
            let members = [call(b, Intrinsic::Sin, &[x])?, call(b, Intrinsic::Cos, &[x])?];
            pair(b, result, members)?
        }
        Intrinsic::Modf => {
            let whole = call(b, Intrinsic::Trunc, &[x])?;
            // An infinity is whole, but its difference from itself is no zero.
            let (is_whole, rest) = (b.fcmp(FloatPredicate::Oeq, x, whole)?, b.fsub(x, whole)?);
            let fraction = b.select(is_whole, ctx.const_zero(ty), rest)?;
            let fraction = call(b, Intrinsic::Copysign, &[fraction, x])?;
            pair(b, result, [fraction, whole])?
        }
        _ => {
            let Some((name, float)) = function(id, ty.scalar(ctx), triple) else { return Ok(None) };
            let is_another = b.globals().find(ctx, &name).is_some_and(|own| b.globals()[own].linkage().is_local());
            match ty.vector_shape(ctx) {
                _ if is_another => return Ok(None),
                None if id == Intrinsic::Frexp => frexp(b, &name, float, x, result)?,
                None => in_format(b, &name, float, &args)?,
                Some((lanes @ ..=MAX_LANES, false)) => {
                    (0..lanes).try_fold(ctx.undef(ty).into(), |whole: Value, lane| {
                        let lane = ctx.const_int(Type::I32, lane.into());
                        let args: Vec<Value> = args
                            .iter()
                            .map(|&arg| b.extract_element(arg, lane))
                            .collect::<std::result::Result<_, _>>()?;
                        let value = in_format(b, &name, float, &args)?;
                        b.insert_element(whole, value, lane)
                    })?
                }
                Some(_) => return Ok(None),
            }
        }
    };
    editor.replace(inst, value);
    Ok(Some(()))
}

/// The name of the function for an intrinsic on a type, and the type that it works on.
fn function(id: Intrinsic, ty: Type, triple: &[u8]) -> Option<(String, Type)> {
    let is_for = |start: &str| triple.starts_with(start.as_bytes());
    let (suffix, float) = match ty.float_kind().filter(|_| !BARE.into_iter().any(is_for))? {
        FloatKind::Half | FloatKind::BFloat | FloatKind::Float => ("f", Type::FLOAT),
        FloatKind::Double => ("", ty),
        _ if is_for("nvptx") => return None,
        FloatKind::Fp128 if is_for("x86_64") || is_for("powerpc") => ("f128", ty),
        _ => ("l", ty),
    };
    let prefix = if is_for("nvptx") { "__nv_" } else { "" };
    Some((format!("{prefix}{}{suffix}", id.name().strip_prefix("llvm.")?), float))
}

/// Calls a function with the floats among `args` extended to `float`, and rounds its result.
fn in_format(b: &mut Builder<'_>, name: &str, float: Type, args: &[Value]) -> Built {
    let ty = b.type_of(args[0]);
    let extended = args.iter().map(|&arg| if b.type_of(arg) == ty { b.fpext(arg, float) } else { Ok(arg) });
    let args: Vec<Value> = extended.collect::<std::result::Result<_, _>>()?;
    let value = b.call_named(name, float, &args)?;
    b.fptrunc(value, ty)
}

fn frexp(b: &mut Builder<'_>, name: &str, float: Type, x: Value, result: Type) -> Built {
    let entry = b.entry().ok_or_else(|| b.error("the function has no blocks"))?;
    let slot = b.at_start(entry).alloca(Type::I32)?;
    let fraction = in_format(b, name, float, &[x, slot])?;
    let exponent = b.load(Type::I32, slot)?;
    pair(b, result, [fraction, exponent])
}

fn pair(b: &mut Builder<'_>, ty: Type, [first, second]: [Value; 2]) -> Built {
    let empty = b.context().undef(ty);
    let half = b.insert_value(empty, first, &[0])?;
    b.insert_value(half, second, &[1])
}
